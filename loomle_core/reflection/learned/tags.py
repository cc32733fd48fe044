"""What saved property tags, and the objects that hold them, show about native types."""

from collections.abc import Iterable
from typing import Any

from ...package import ClassTail, Export, InstancedStruct, MapValue, Package, Properties, PropertyType, SetValue, Tag
from ...package.property_types import BINARY_STRUCTS
from ..conversion import from_property_type
from ..model import Kind, Property, Subobject
from .observations import ORIGIN, ObservationLog, is_native, native_parent_in

_DEFAULT_SUBOBJECT = 0x40000
_ELEMENTS_READ = 64
_BASES = {
    "WidgetBlueprintGeneratedClass": "/Script/UMG.UserWidget",
    "AnimBlueprintGeneratedClass": "/Script/Engine.AnimInstance",
}
_ACTOR = "/Script/Engine.Actor"
_COMPONENT = "/Script/Engine.ActorComponent"
_STATE_TREE_BASES = {
    "tasks": "StateTreeTaskBase",
    "singletask": "StateTreeTaskBase",
    "globaltasks": "StateTreeTaskBase",
    "evaluators": "StateTreeEvaluatorBase",
    "enterconditions": "StateTreeConditionBase",
    "conditions": "StateTreeConditionBase",
    "considerations": "StateTreeConsiderationBase",
}


class TagReader:
    def __init__(self, package: Package, log: ObservationLog) -> None:
        self._package, self._log = package, log
        self._seen: set[tuple[object, ...]] = set()

    def read(self, export: Export) -> None:
        """Learn from an object of a native class. Its tags may be those of any ancestor."""
        self._members(export.class_path, "class", export.properties)
        tags = export.properties
        if export.class_name == "SCS_Node" and is_native(component := tags.get("ComponentClass")):
            self._log.note(component.path, "class", IsA=_COMPONENT, BlueprintSpawnableComponent="")
        elif export.outer and export.outer.class_name == "WidgetTree":
            self._log.note_ancestor(export.class_path, "/Script/UMG.Widget")
            for slot in tags.get("Slots", ())[:1]:
                if isinstance(slot, Export):
                    self._log.note(export.class_path, "class", IsA="/Script/UMG.PanelWidget", SlotClass=slot.class_path)
                    self._log.note_ancestor(slot.class_path, "/Script/UMG.PanelSlot")

    def read_defaults(self, default_object: Export) -> None:
        """Learn from a Blueprint's class default object about its nearest native ancestor."""
        generated = default_object.cls
        if not isinstance(generated, Export) or not isinstance(tail := generated.tail, ClassTail):
            return
        own = {each.name.lower() for each in tail.fields} | {each.name.lower() for each in tail.children if each}
        inherited = [tag for tag in default_object.properties if not tag.guid and tag.name.lower() not in own]
        self.read_values(tag for tag in default_object.properties if tag.guid)
        for each in default_object.properties.get("GEComponents", ()):
            if isinstance(each, Export) and is_native(each.cls):
                self._log.note_ancestor(each.class_path, "/Script/GameplayAbilities.GameplayEffectComponent")
        if not is_native(parent := generated.super):
            # A parent Blueprint's variables have Guids. Only animation nodes and the event graph's frame have none.
            if generated.class_name != "AnimBlueprintGeneratedClass":
                native = (tag for tag in inherited if tag.type.type_name != "PointerToUberGraphFrame")
                self._members(native_parent_in(self._package.registry), "class", native)
            return
        self._members(parent.path, "class", inherited)
        self._log.note(parent.path, "class", *self._subobjects(default_object, inherited), Blueprintable="")
        if "SimpleConstructionScript" in generated.properties:
            self._log.note_ancestor(parent.path, _ACTOR)
        elif base := _BASES.get(generated.class_name):
            self._log.note_ancestor(parent.path, base)

    def _subobjects(self, default_object: Export, tags: list[Tag]) -> Iterable[Subobject]:
        for child in self._package.children(default_object):
            if child.flags & _DEFAULT_SUBOBJECT and is_native(child.cls):
                holders = [tag.name for tag in tags if tag.value is child]
                above = child.properties.get("AttachParent")
                name = next((name for name in holders if name != "RootComponent"), "")
                is_root = "RootComponent" in holders
                yield Subobject(child.name, child.class_path, ORIGIN, name, above and above.name, is_root=is_root)

    def _members(self, owner: str, kind: Kind, tags: Iterable[Tag]) -> None:
        tags = list(tags)
        key = (owner, *(tag.name for tag in tags))
        if key not in self._seen:
            self._seen.add(key)
            last = {tag.name: tag for tag in tags}.values()
            members = (Property(tag.name, from_property_type(tag.type), ORIGIN, size=tag.index + 1) for tag in last)
            self._log.note(owner, kind, *members)
        self.read_values(tags)

    def read_values(self, tags: Iterable[Tag]) -> None:
        """Learn about the structs and enums that these tags hold."""
        for tag in tags:
            self._value(tag.type, tag.value, tag.name)

    def _value(self, type: PropertyType, value: Any, holder: str) -> None:
        if isinstance(value, Properties):
            if type.type_name == "StateTreeEditorNode":
                self._state_tree_node(value, holder)
            # The members of a user-defined struct end in a Guid, and an old tag has no path to tell it by.
            is_authored = any(len(tag.name.rpartition("_")[2]) == 32 for tag in value.tags[:1])
            if type.type_name and type.type_name.lower() not in BINARY_STRUCTS and not is_authored:
                self._members(type.type_path, "struct", value)
        elif isinstance(value, InstancedStruct):
            if is_native(value.struct) and isinstance(value.value, Properties):
                self._members(value.struct.path, "struct", value.value)
        elif isinstance(value, MapValue) and type.params:
            for key, each in value.pairs[:_ELEMENTS_READ]:
                self._value(type.key, key, holder)
                self._value(type.element, each, holder)
        elif isinstance(value, list | SetValue) and type.params:
            for each in list(value)[:_ELEMENTS_READ]:
                self._value(type.element, each, holder)
        elif isinstance(value, str) and type.type_name and (type, value) not in self._seen:
            self._seen.add((type, value))
            if type.name != "StructProperty" and "NewEnumerator" not in value:
                self._log.note_entry(from_property_type(type), value)

    def _state_tree_node(self, node: Properties, holder: str) -> None:
        held = node.get("Node"), node.get("Instance")
        struct, instance = (each.struct if isinstance(each, InstancedStruct) else None for each in held)
        if is_native(struct):
            meta = {"InstanceDataType": instance.path} if is_native(instance) else {}
            if base := _STATE_TREE_BASES.get(holder.lower()):
                meta["IsA"] = f"/Script/StateTreeModule.{base}"
            self._log.note(struct.path, "struct", scoped=None, **meta)
