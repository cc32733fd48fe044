"""The box around an actor, where each of its components has a size that files tell."""

from contextlib import suppress

from loomle_core.api import Import, PackageError, SalError
from loomle_level.model.actors import Actor, Component, numbers_of
from loomle_level.model.classes import ENGINE
from loomle_level.model.transforms import IDENTITY, Triple, box_corners

_SHAPES = {
    f"/Engine/BasicShapes/{name}.{name}": (50.0, 50.0, 50.0 * (name != "Plane"))
    for name in ("Cube", "Sphere", "Cylinder", "Cone", "Plane")
}
_PLAIN_WIDGET = {
    "Space": "EWidgetSpace::World",
    "GeometryMode": "EWidgetGeometryMode::Plane",
    "bDrawAtDesiredSize": False,
}
_SIZED = ("PrimitiveComponent", "LightComponentBase", "DecalComponent", "AudioComponent", "ReflectionCaptureComponent")


def corners_of(actor: Actor) -> tuple[list[Triple], bool]:
    """In the world, those of each component's own box. And whether these are all: none unknown, and none scripted."""
    found: list[Triple] = []
    is_whole = not actor.cls.runs_script
    for each in filter(_may_have_size, actor.components):
        if (box := _box_of(each)) and (transform := each.transform):
            found += map(transform.point_in_world, box_corners(*box))
            is_whole = is_whole and not any(map(_may_differ, each.chain))
        else:
            is_whole = False
    return found, is_whole


def _may_differ(component: Component) -> bool:
    """A project's C++ constructor may size, move or socket its components, and no file shows that."""
    is_unseen = component.source == "native" and not component.actor.cls.native_path.startswith(ENGINE)
    return is_unseen or component.value("BoundsScale") not in (None, 1)


def _may_have_size(component: Component) -> bool:
    is_placed = component.get("AttachParent") or component == component.actor.root
    is_a, path = component.actor.cls.reflection.is_a, component.class_path
    is_sized = any(is_a(path, ENGINE + name) is not False for name in _SIZED)
    return bool(is_placed) and is_sized and path != f"{ENGINE}BillboardComponent"


def _box_of(component: Component) -> tuple[Triple, Triple] | None:
    """Its centre and half its size."""
    if component.class_path == f"{ENGINE}BoxComponent":
        return (IDENTITY.location, extent) if (extent := numbers_of(component.value("BoxExtent"))) else None
    if component.class_path == "/Script/UMG.WidgetComponent":
        size, pivot = ([tag.value for tag in component.value(name) or ()] for name in ("DrawSize", "Pivot"))
        is_plain = all(component.value(name) in (None, usual) for name, usual in _PLAIN_WIDGET.items())
        is_plain = is_plain and len(size) == 2 and pivot in ([], [0.5, 0.5])
        return (IDENTITY.location, (1.0, size[0] / 2, size[1] / 2)) if is_plain else None
    mesh = component.value("StaticMesh") if component.class_path == f"{ENGINE}StaticMeshComponent" else None
    if not isinstance(mesh, Import):
        return None
    if mesh.path in _SHAPES:
        return IDENTITY.location, _SHAPES[mesh.path]
    with suppress(PackageError, SalError):
        asset = component.actor.level.workspace.read(mesh.path.partition(".")[0]).find(mesh.path)
        bounds = asset and asset.properties.get("ExtendedBounds")
        if bounds and (extent := numbers_of(bounds.get("BoxExtent"))):
            return numbers_of(bounds.get("Origin")) or IDENTITY.location, extent
    return None
