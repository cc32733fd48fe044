"""The properties of placed actors and components, by the rules of the level's details panel."""

from functools import cache
from itertools import islice
from typing import Any

from loomle_core.api import (
    ComponentTail,
    Export,
    Opaque,
    PatchRequest,
    Properties,
    Request,
    SalError,
    StaticMeshComponentTail,
    Values,
    editing,
    reflected,
    refs_in,
    sal,
)
from loomle_level.edits import placing
from loomle_level.edits.rules import note_construction, note_geometry, why_stays
from loomle_level.model.actors import Actor, Component
from loomle_level.model.classes import ACTOR, COMPONENT, ENGINE, SCENE_COMPONENT
from loomle_level.model.level import actor_holding
from loomle_level.model.transforms import ABSOLUTE, RELATIVE


def _names(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


MESH_CACHES = _names(
    "StaticMeshDerivedDataKey StreamingTextureData MaterialStreamingRelativeBoxes VisibilityId CachedBounds"
)
BOOKKEEPING = MESH_CACHES | _names(
    "RootComponent ActorGuid ActorLabel FolderPath FolderGuid InstanceComponents BlueprintCreatedComponents",
    "AttachParent AttachSocketName CreationMethod UCSSerializationIndex UCSModifiedProperties bNetAddressable",
    "LightGuid OriginalLightGuid MapBuildDataId VolumeGuid StaticMeshImportVersion bStaticLightingBuiltGUID",
    "Brush BrushBuilder BrushBodySetup BrushType BookmarkArray BookMarks ParentComponent ChildActor",
)
_DESCRIBED = _names(
    "bIsSpatiallyLoaded RuntimeGrid bIsEditorOnlyActor bEnableAutoLODGeneration",
    "HLODLayer DataLayers DataLayerAssets WorldAsset",
)
_PARTITION_SETTINGS = ("WorldPartition", "DefaultWorldPartitionSettings", "bEnableWorldComposition")
_SKINNED = ("SkeletalMesh", "SkinnedAsset", "SkeletalMeshAsset")
_PLACEMENT = (*RELATIVE.values(), *ABSOLUTE.values())


class _Context(reflected.ReflectedContext):
    """Knows the actors that a value names, which may be saved in other files."""

    named: dict[str, Any]

    def resolve(self, path: str, class_path: str, object_class: str) -> Any:
        return self.named[path]() if path in self.named else super().resolve(path, class_path, object_class)


class PlacedValues(Values):
    def __init__(self, request: Request[Any], subject: Actor | Component, unknown: str = "") -> None:
        """`unknown` is a property that no source describes, to look for on other placed objects of the class."""
        self.subject = subject
        self.actor = actor = subject if isinstance(subject, Actor) else subject.actor
        archetypes = actor.cls.archetypes(subject.name, subject.source) if isinstance(subject, Component) else []
        export, workspace, others = subject.export, actor.level.workspace, actor.level.precedents
        siblings = [Properties(islice(others.tags(export, unknown), 1))] if unknown else []
        super().__init__(request, export, archetypes=archetypes, workspace=workspace, siblings=siblings)
        self.context = self._context = _Context(self.reflection, self.package)
        self._context.named = {}
        base = ACTOR if subject is actor else SCENE_COMPONENT if subject == actor.root else COMPONENT
        if subject is actor.level.settings:
            base = f"{ENGINE}WorldSettings"
        if not self.reflection.is_a(self.owner, base):
            self.assume_base(base)

    def is_editable(self, member: reflected.Property) -> bool:
        stored = self.stored.get(member.name)
        is_part = isinstance(stored, Export) and stored.outer is self.outer and self.actor.component(stored.name)
        is_listed = member.role == "variable" or super().is_editable(member)
        return member.name not in BOOKKEEPING and not is_part and is_listed

    def holds_fixed_objects(self, member: reflected.Property) -> bool:
        """Other actors and their components are only pointed to."""
        held = [each for each in refs_in(self.own_tags(member)) if isinstance(each, Export)]
        is_pointer = all(each is actor_holding(each) or self.actor.level.component_at(each) for each in held)
        is_own = any(each.outer is self.outer for each in held)
        return super().holds_fixed_objects(member) and not (held and is_pointer and not is_own)

    def why_read_only(self, member: reflected.Property) -> str | None:
        name, subject = member.name, self.subject
        if member.flags & reflected.CPF.DisableEditOnInstance or not super().is_editable(member):
            hint = "; in its Blueprint, `PropertyFlags` needs `Edit` and no `DisableEditOnInstance`"
            return f"it is not instance editable{hint}" if member.role else "only a class's defaults can set it"
        if name in _PARTITION_SETTINGS or (self.actor.file and subject is self.actor and name in _DESCRIBED):
            return "World Partition's settings can be changed only in the Editor"
        if isinstance(subject, Component) and (why := self._why_not_on_component(subject, name)):
            return why
        return super().why_read_only(member)

    def why_ignored(self, member: reflected.Property) -> str | None:
        """Such a value can only be reset."""
        stored = self.stored.tag(member.name)
        if stored and self.actor.level.precedents.is_left_over(self.subject.export, stored):
            return "its class no longer declares it, so Unreal ignores it"
        return None

    def _why_not_on_component(self, component: Component, name: str) -> str | None:
        if name in _PLACEMENT and component == self.actor.root:
            return why_stays(self.actor)
        tail = component.export.to_read.tail
        scripted = [each[1] for each in tail.modified] if isinstance(tail, ComponentTail) else []
        if name in scripted or any(
            each.get("MemberName") == name for each in component.get("UCSModifiedProperties", ())
        ):
            return "the construction script sets it, and would undo the change"
        if component.source != "instance" and component.value("bEditableWhenInherited") is False:
            return "its class does not let instances edit this component"
        if name == "PrecomputeParams":
            return "only the Editor can compute the fog's textures again"
        if name == "ChildActorClass":
            return "only the Editor can spawn the child actor"
        if isinstance(tail, Opaque) and self.reflection.is_a(self.owner, f"{ENGINE}StaticMeshComponent"):
            return "the component holds instances or vertex paint, which only the Editor can rebuild"
        return None

    def with_paths(self, tree: Any) -> Any:
        """Plain data with a path in place of each actor and component."""
        if isinstance(tree, Actor | Component):
            path, session = tree.export.path, self.request.opened.editing
            self._context.named[path] = lambda: session.reference(tree, self.package)
            return path
        if isinstance(tree, editing.ElementEdit):
            return editing.ElementEdit(tree.verb, self.with_paths(tree.value), tree.anchor, tree.after)
        if isinstance(tree, dict):
            return {key: self.with_paths(item) for key, item in tree.items()}
        return [self.with_paths(item) for item in tree] if isinstance(tree, list) else tree


def change(patch: PatchRequest[Any], subject: Actor | Component, name: str, steps: sal.Steps, *value: Any) -> None:
    """`set`, or without a value `reset`."""
    session, actor = patch.opened.editing, subject if isinstance(subject, Actor) else subject.actor
    if name in _PLACEMENT:
        session.open_to_move(actor)
    export = session.open(subject)
    values = PlacedValues(patch, subject)
    if not values.find(name):
        values = PlacedValues(patch, subject, unknown=name)
    member = values.require(name)
    if value and (why := values.why_ignored(member)):
        raise SalError(values.read_only_code, f"`{name}` cannot be set: {why}.")
    tree = [values.with_paths(patch.plain(each)) for each in value]

    def write() -> bool:
        return values.assign(member, steps, *tree) if tree else values.clear(member, steps)

    try:
        is_changed = write()
    except SalError:  # other maps may show a member or an entry that no source describes, but take long to read
        values.context.observed = cache(lambda: actor.level.precedents.observed(export, member.name))
        is_changed = write()
    if not is_changed:
        return
    session.has_changed_actors |= actor is not actor.level.settings
    note_construction(patch, actor)
    if isinstance(subject, Component):
        _follow(patch, subject, export, name)


def _follow(patch: PatchRequest[Any], component: Component, export: Export, name: str) -> None:
    actor = component.actor
    if name == "StaticMesh":
        export.properties.tags[:] = [tag for tag in export.properties if tag.name not in MESH_CACHES]
        if isinstance(export.tail, StaticMeshComponentTail):
            export.tail.lods.clear()
    if name == "bIsEditorOnly":
        is_editor_only = bool(component.value(name))
        export.entry.not_for_client = is_editor_only
        export.entry.not_for_server = is_editor_only or export.class_name == "TextRenderComponent"
    is_simulated = name == "BodyInstance" and (body := component.get(name)) and body.get("bSimulatePhysics")
    if is_simulated and component.mobility in ("Static", "Stationary"):
        # Unreal simulates only what is Movable, and the details panel makes it so.
        change(patch, component, "Mobility", (), "Movable")
        patch.effect(f"made Movable: {component.label}", f"would make Movable: {component.label}")
    if name == "Mobility":
        roots = (each.root for each in actor.level.attached.get(actor, ()))
        for each in (*actor.components, *filter(None, roots)):
            if (parent := each.parent) and component in (each, parent):
                placing.require_mobility(each, parent)
    is_shape = name in ("StaticMesh", "BoundsScale", "DrawSize", *_SKINNED) or name.endswith(
        ("Extent", "Radius", "HalfHeight")
    )
    if is_shape or name in (*_PLACEMENT, "Mobility") or "Light" in export.class_name:
        note_geometry(patch, actor)
    if is_shape or (name in _PLACEMENT and component != actor.root):
        patch.opened.editing.reshaped.add(actor)
