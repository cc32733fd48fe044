"""How an actor's components are attached to each other, inherited ones included."""

from typing import Any

from loomle_blueprint.edits.templates import values_of
from loomle_blueprint.model import Blueprint, Component, ancestors
from loomle_blueprint.model.inherited import AnyComponent, InheritedComponent, NativeComponent, inherited_components
from loomle_core.api import Export, Request, Values, fold, reflected

SCENE_COMPONENT = "/Script/Engine.SceneComponent"
PLACEMENT = ("RelativeLocation", "RelativeRotation", "RelativeScale3D")

_ABSOLUTE = ("bAbsoluteLocation", "bAbsoluteRotation", "bAbsoluteScale")
_MOBILITIES = ("Static", "Stationary", "Movable")


class Scene:
    """A snapshot of an actor's attachment tree. Make a new one after changing the tree."""

    def __init__(self, request: Request[Any], blueprint: Blueprint) -> None:
        self.request = request
        self.blueprint = blueprint
        self.reflection = request.workspace.reflection
        self.inherited = inherited_components(request.workspace, blueprint)
        parent = blueprint.parent_class
        self._subobjects = {fold(each.name): each for each in self.reflection.subobjects(parent.path)} if parent else {}

    def is_scene(self, component: AnyComponent) -> bool | None:
        """Whether it is a scene component. None when neither reflection nor the files tell."""
        if (known := self.reflection.is_a(component.class_path, SCENE_COMPONENT)) is not None:
            return known
        node = _node_of(component)
        attached = node and (node.children or node.parent or node.get("ParentComponentOrVariableName"))
        saved = (node or component).template
        placed = saved and any(name in saved.properties for name in (*PLACEMENT, "AttachParent"))
        return True if attached or placed or component == self._native_root() else None

    def inherited_root(self) -> AnyComponent | None:
        return self._native_root() or next((each for each in self.inherited if self.is_scene(each)), None)

    def root(self) -> AnyComponent | None:
        return self.inherited_root() or next((each for each in self.blueprint.components if self.is_scene(each)), None)

    def parent(self, component: AnyComponent) -> AnyComponent | None:
        """The component that it is attached to. A scene component that names none is attached to the root."""
        if isinstance(component, NativeComponent):
            saved = component.template and component.template.properties.get("AttachParent")
            subobject = self._subobjects.get(fold(component.object_name))
            found = self._native(saved.name if saved else (subobject and subobject.attach_parent) or "")
        else:
            node = component if isinstance(component, Component) else component.declared
            if above := node.parent:
                return above if node is component else InheritedComponent(self.blueprint, above)
            name = str(node.get("ParentComponentOrVariableName", ""))
            declared = (each for each in self.inherited if isinstance(each, InheritedComponent))
            found = self._native(name) if node.get("bIsParentComponentNative") else None
            found = found or next((each for each in declared if fold(each.name) == fold(name)), None)
        root = self.root()
        return found or (root if root != component and self.is_scene(component) else None)

    def chain(self, component: AnyComponent) -> list[AnyComponent]:
        """The component, then what it hangs from, up to the root."""
        found = [component]
        while (parent := self.parent(found[-1])) and parent not in found:
            found.append(parent)
        return found

    def attachment_problem(self, child: AnyComponent, parent: AnyComponent) -> str | None:
        for each in (child, parent):
            if (is_scene := self.is_scene(each)) is None:
                hint = self.reflection.supplier(each.class_path)
                return f"it is not known whether {each.class_path} is a scene component. {hint.rstrip('.')}"
            if not is_scene:
                return f"{each.name} is not a scene component"
        below, above = (values_of(self.request, each) for each in (child, parent))
        if _mobility(below) < _mobility(above):
            kinds = _MOBILITIES[_mobility(below)], _MOBILITIES[_mobility(above)]
            return f"{child.name} is {kinds[0]}, and cannot follow {parent.name}, which is {kinds[1]}"
        if _value(above, "bIsEditorOnly") and not _value(below, "bIsEditorOnly"):
            return f"{parent.name} exists only in the Editor, and {child.name} does not"
        return None

    def placement_under(self, component: Component, parent: AnyComponent) -> reflected.Transform | None:
        """The relative transform that leaves the component where it is. None when that cannot be worked out."""
        old, new = self.chain(component), self.chain(parent)
        shared = [each for each in old if each in new]
        # Only a shared ancestor's scale and rotation can matter, and then only where they shear.
        start = self._compose(shared, reflected.Transform()) or reflected.Transform()
        here, there = (self._compose([each for each in chain if each not in shared], start) for chain in (old, new))
        return here.within(there) if here and there else None

    def relative(self, component: AnyComponent) -> reflected.Transform:
        values = values_of(self.request, component)
        location, rotation, scale = (
            _triple(values, name, unset) for name, unset in zip(PLACEMENT, (0, 0, 1), strict=True)
        )
        return reflected.Transform(location, rotation, scale)

    def _compose(self, chain: list[AnyComponent], start: reflected.Transform) -> reflected.Transform | None:
        for each in reversed(chain):
            node, values = _node_of(each), values_of(self.request, each)
            socket = node.get("AttachToName") if node else _value(values, "AttachSocketName")
            if socket not in (None, "None") or any(_value(values, name) for name in _ABSOLUTE):
                return None
            # A constructor may have placed it.
            if node is None and not all(values.find(name) and values.effective(name).is_certain for name in PLACEMENT):
                return None
            start = self.relative(each).in_world(start)
        return start

    def _native(self, object_name: str) -> AnyComponent | None:
        native = (each for each in self.inherited if isinstance(each, NativeComponent))
        return next((each for each in native if fold(each.object_name) == fold(object_name)), None)

    def _native_root(self) -> AnyComponent | None:
        for each in ancestors(self.request.workspace, self.blueprint):
            saved = each.default_object and each.default_object.properties.get("RootComponent")
            if isinstance(saved, Export):
                return self._native(saved.name)
        return self._native(next((each.name for each in self._subobjects.values() if each.is_root), ""))


def _node_of(component: AnyComponent) -> Component | None:
    if isinstance(component, InheritedComponent):
        return component.declared
    return component if isinstance(component, Component) else None


def _value(values: Values, name: str) -> Any:
    return values.effective(name).value if values.find(name) else None


def _triple(values: Values, name: str, unset: float) -> reflected.Triple:
    x, y, z = [tag.value for tag in stored] if (stored := _value(values, name)) else [unset] * 3
    return x, y, z


def _mobility(values: Values) -> int:
    name = str(_value(values, "Mobility")).rpartition("::")[2]
    return _MOBILITIES.index(name if name in _MOBILITIES else "Movable")
