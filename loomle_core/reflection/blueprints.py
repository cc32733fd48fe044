"""A Blueprint's class as it is authored now, whether or not it has been compiled since."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Flag, auto

from ..package import ClassTail, Export, Package, PackageError, PinType, Properties
from ..package.fields import read_fields
from .blueprint_functions import exports_in, functions_of, macros_of, named_only
from .conversion import from_field, from_pin_type
from .flags import CLASS, CPF
from .model import Definition, Origin, Property
from .types import SIGNATURE_SUFFIX, UNKNOWN_TYPE, Type

_COMPONENT_FLAGS = CPF.BlueprintVisible | CPF.InstancedReference | CPF.NonTransactional
_TIMELINE_FLAGS = CPF.BlueprintVisible | CPF.InstancedReference
_WIDGET_FLAGS = CPF.BlueprintVisible | CPF.ExportObject | CPF.BlueprintReadOnly | CPF.InstancedReference | CPF.RepSkip
_ANIMATION_FLAGS = CPF.BlueprintVisible | CPF.BlueprintReadOnly | CPF.Transient | CPF.RepSkip
_DERIVED_FLAGS = CPF.InstancedReference | CPF.ContainsInstancedReference
_CLASS_SWITCHES = {
    "bGenerateAbstractClass": CLASS.Abstract,
    "bDeprecate": CLASS.Deprecated,
    "bGenerateConstClass": CLASS.Const,
}
_SETTINGS_AS_META = {"BlueprintDisplayName": "DisplayName", "BlueprintCategory": "Category"}


class Part(Flag):
    """What to read beyond the parent and interfaces. A Patch's drafts are read again at every question."""

    OUTLINE = 0
    PROPERTIES = auto()
    FUNCTIONS = auto()
    ALL = PROPERTIES | FUNCTIONS


def blueprint_of(generated: Export) -> Export | None:
    candidates = generated.package.exports_of(lambda name: name.endswith("Blueprint"))
    return next((each for each in candidates if each.properties.get("GeneratedClass") is generated), None)


def default_object(generated: Export) -> Export | None:
    stored = generated.tail.default_object if isinstance(generated.tail, ClassTail) else None
    return stored if isinstance(stored, Export) else generated.package.child(None, f"Default__{generated.name}")


def read_class(
    generated: Export, parts: Part, is_variable: Callable[[str], bool | None], only: str = ""
) -> Definition | None:
    """`is_variable(widget class)` says whether such a widget is a variable unless it says otherwise.

    With `only`, a name in lower case, members of other names are left out.
    """
    blueprint = blueprint_of(generated)
    if blueprint is None:
        return None
    settings, path = blueprint.properties, generated.path
    tail = generated.tail if isinstance(generated.tail, ClassTail) else ClassTail()
    blueprint_type = str(settings.get("BlueprintType", "Normal")).rpartition("BPTYPE_")[2]
    parent = settings.get("ParentClass")
    interfaces = (record.get("Interface") for record in settings.get("ImplementedInterfaces", ()))
    flags = tail.flags & ~CLASS.Abstract | sum(bit for name, bit in _CLASS_SWITCHES.items() if settings.get(name))
    found = Definition(
        path,
        "interface" if blueprint_type == "Interface" else "class",
        Origin("package", blueprint.path),
        parent.path if parent else None,
        tuple(each.path for each in interfaces if each),
        flags | (tail.flags & CLASS.Abstract if blueprint_type == "MacroLibrary" else 0),
        declared=True,
        complete=True,
        constructor_known=True,
        config=tail.config if isinstance(generated.tail, ClassTail) else None,
        asset=blueprint.path,
        blueprint_type=blueprint_type,
        object_class=generated.class_path,
    )
    if parts & Part.PROPERTIES:
        members = _Members(blueprint, generated, only)
        found.properties = (*members.variables(), *members.components(), *members.widgets(is_variable))
        texts = ((record.get("VarName"), record.get("DefaultValue")) for record in members.records)
        found.defaults = {str(name): str(text) for name, text in texts if text}
    if parts & Part.FUNCTIONS:
        try:
            found.functions = tuple(functions_of(blueprint, path, only))
            found.macros = tuple(macros_of(blueprint, path, only))
        except PackageError:  # very old pins; the rest of the class is still of use
            found.complete = False
    if parts:
        found.meta = generated.package.metadata.get(generated)
        found.meta |= {key: str(settings[name]) for name, key in _SETTINGS_AS_META.items() if settings.get(name)}
    return found


class _Members:
    def __init__(self, blueprint: Export, generated: Export, only: str) -> None:
        self.settings = blueprint.properties
        self.package: Package = blueprint.package
        self.generated = generated
        self.owner = generated.path
        self.origin = Origin("package", blueprint.path)
        self.only = only
        self.fields = {key: field for field in read_fields(generated) if only in ("", key := field.name.lower())}
        records = self.settings.get("NewVariables", ())
        self.records = [each for each in records if only in ("", str(each.get("VarName")).lower())]

    def variables(self) -> Iterator[Property]:
        for record in self.records:
            name, pin = str(record.get("VarName")), record.get("VarType")
            type = from_pin_type(pin) if isinstance(pin, PinType) else UNKNOWN_TYPE
            if type.kind == "mcdelegate":
                type = Type(type.kind, f"{self.owner}:{name}{SIGNATURE_SUFFIX}")
            field = self.fields.get(name.lower())
            compiled = _same_storage(type, from_field(field)) if field else self._has_old_field(name)
            meta = {
                str(each.get("DataKey")): str(each.get("DataValue", "")) for each in record.get("MetaDataArray", ())
            }
            meta |= {"DisplayName": str(record.get("FriendlyName", name)), "Category": str(record.get("Category", ""))}
            flags = record.get("PropertyFlags", 0) | (CPF.ExposeOnSpawn if meta.get("ExposeOnSpawn") == "true" else 0)
            notify = str(record.get("RepNotifyFunc", "None"))
            yield Property(
                name,
                _as_compiled(type, from_field(field)) if field and compiled else type,
                self.origin,
                flags | (field.flags & _DERIVED_FLAGS if field and compiled else 0),
                meta,
                declared=True,
                owner=self.owner,
                guid=record.get("VarGuid"),
                role="dispatcher" if type.kind == "mcdelegate" else "variable",
                compiled=compiled,
                rep_notify="" if notify == "None" else notify,
                rep_condition=str(record.get("ReplicationCondition", "")).rpartition("::")[2],
            )

    def components(self) -> Iterator[Property]:
        script = self.settings.get("SimpleConstructionScript")
        nodes = exports_in(script.properties, "RootNodes") if isinstance(script, Export) else []
        seen = set(nodes)
        for node in nodes:
            stored = node.properties
            nodes += (below := [child for child in exports_in(stored, "ChildNodes") if child not in seen])
            seen.update(below)
            name = str(stored.get("InternalVariableName") or stored.get("VariableName"))
            if self.only not in ("", name.lower()):
                continue
            template = stored.get("ComponentTemplate")
            cls = stored.get("ComponentClass") or (template.cls if isinstance(template, Export) else None)
            found = self._object(name, cls.path if cls else "", "component", _COMPONENT_FLAGS, stored)
            yield replace(found, guid=stored.get("VariableGuid"))
        for timeline in exports_in(self.settings, "Timelines"):
            stored = timeline.properties
            name = str(stored.get("VariableName") or timeline.name.removesuffix("_Template"))
            if self.only in ("", name.lower()):
                found = self._object(name, "/Script/Engine.TimelineComponent", "timeline", _TIMELINE_FLAGS, stored)
                yield replace(found, guid=stored.get("TimelineGuid"))

    def widgets(self, is_variable: Callable[[str], bool | None]) -> Iterator[Property]:
        tree = self.settings.get("WidgetTree")
        if not isinstance(tree, Export):
            return
        guids = dict(self.settings.get("WidgetVariableNameToGuidMap", {}).items())
        widgets = _widgets_in(tree) if not self.only or self.package.child(tree, self.only) else []
        for widget in named_only(widgets, self.only):
            exposed = widget.properties.get("bIsVariable")
            if exposed is None:
                exposed = self._is_variable_by_default(widget, is_variable(widget.class_path))
            if exposed:
                found = self._object(widget.name, widget.class_path, "widget", _WIDGET_FLAGS, widget.properties)
                yield replace(found, guid=guids.get(widget.name))
        for each in named_only(exports_in(self.settings, "Animations"), self.only):
            found = self._object(each.name, each.class_path, "animation", _ANIMATION_FLAGS, Properties())
            yield replace(found, meta={"Category": "Animations"}, guid=guids.get(each.name))

    def _is_variable_by_default(self, widget: Export, described: bool | None) -> bool:
        """A widget class's default for bIsVariable, as the last compile or a source shows it, or else true."""
        tree = self.package.child(self.generated, "WidgetTree")
        copy = tree and self.package.child(tree, widget.name)
        if copy is None or copy.cls is not widget.cls:
            return described is not False
        if "bIsVariable" in copy.properties:
            return not copy.properties["bIsVariable"] if described is None else described
        field = self.fields.get(widget.name.lower())
        return bool(field.flags & CPF.BlueprintVisible if field else described)

    def _object(self, name: str, cls: str, role: str, flags: int, stored: Properties) -> Property:
        meta = {"Category": str(stored.get("CategoryName") or "Default")}
        compiled = name.lower() in self.fields or self._has_old_field(name)
        type = Type("object", cls)
        return Property(name, type, self.origin, flags, meta, True, self.owner, role=role, compiled=compiled)

    def _has_old_field(self, name: str) -> bool:
        """In the oldest files a field is an export that is not decoded."""
        export = self.package.child(self.generated, name)
        return export is not None and export.class_name.endswith("Property")


def _widgets_in(tree: Export) -> list[Export]:
    """The widgets that can be reached from the root. A file can also keep removed ones."""
    root = tree.properties.get("RootWidget")
    found = dict.fromkeys([root] if isinstance(root, Export) else [])
    found |= dict.fromkeys(each for _, each in tree.properties.get("NamedSlotBindings", {}).items() if each)
    pending = [each for each in found if isinstance(each, Export)]
    for widget in pending:
        inside = [slot.properties.get("Content") for slot in exports_in(widget.properties, "Slots")]
        inside += [each.get("Content") for each in widget.properties.get("NamedSlotBindings", ())]
        inside += [widget.properties.get(name) for name in ("HeaderContent", "BodyContent")]  # an Expandable Area's
        for each in inside:
            if isinstance(each, Export) and each not in found:
                found[each] = None
                pending.append(each)
    return pending


def _same_storage(authored: Type, compiled: Type) -> bool:
    """Whether a field was compiled from this declaration, rather than from one that has been retyped since."""
    if authored.is_enum or authored.kind == "struct":
        return authored.target_name.lower() == compiled.target_name.lower()
    kinds = {authored.kind, compiled.kind}
    same_kind = len(kinds) == 1 or kinds in ({"float", "double"}, {"object", "interface"}, {"object", "weakobject"})
    return same_kind and all(map(_same_storage, authored.inner, compiled.inner))


def _as_compiled(authored: Type, compiled: Type) -> Type:
    """Take an enum's form from the compiled field, since a pin does not say whether it is an `enum class`."""
    if authored.inner:
        return authored._replace(inner=tuple(map(_as_compiled, authored.inner, compiled.inner)))
    return authored._replace(kind=compiled.kind, inner=compiled.inner)
