"""A variable's field in its generated class. Unreal drops a saved value that has no field when it loads the file."""

from typing import TYPE_CHECKING

from loomle_core.package import GUID, INT, NAME, ClassTail, Export, MapValue, Properties, StructField, map_of
from loomle_core.package.fields import read_fields, write_fields
from loomle_core.properties.storing import store_tag
from loomle_core.reflection.blueprints import blueprint_of
from loomle_core.reflection.conversion import from_pin_type
from loomle_core.reflection.facade import Reflection
from loomle_core.reflection.fields import INSTANCING, LOADED_FIELD, field_for, why_flags_are_unknown, why_no_field
from loomle_core.reflection.flags import CLASS, CPF
from loomle_core.reflection.model import Property

if TYPE_CHECKING:
    from loomle_core.project.workspace import Workspace

_CLASSES = ("BlueprintGeneratedClass", "WidgetBlueprintGeneratedClass", "AnimBlueprintGeneratedClass")
_CLASS_ORDER = """NumReplicatedProperties DynamicBindingObjects ComponentTemplates Timelines ComponentClassOverrides
    SimpleConstructionScript InheritableComponentHandler UberGraphFramePointerProperty UberGraphFunction
    PropertyGuids"""
_CONDITIONS = """None InitialOnly OwnerOnly SkipOwner SimulatedOnly AutonomousOnly SimulatedOrPhysics InitialOrOwner
    Custom ReplayOrOwner ReplayOnly SimulatedOnlyNoReplay SimulatedOrPhysicsNoReplay SkipReplay Dynamic Never"""
_CONDITION_VALUES = {f"COND_{name}": value for value, name in enumerate(_CONDITIONS.split())}
_FROM_TYPE = INSTANCING | CPF.UObjectWrapper


def why_not_generated(reflection: Reflection, member: Property) -> str | None:
    """Why only Unreal's compiler can give this member a field."""
    package = reflection.assets.package(member.owner.partition(".")[0])
    generated = package and package.find(member.owner)
    if member.role != "variable" or not generated or generated.class_name not in _CLASSES:
        return "it is not a variable of an ordinary Blueprint"
    if reflection.assets.is_engine_content(generated.package.name) or generated.package.why_unwritable():
        return "its file cannot be changed"
    if generated.package.legacy:
        return "its file is older than 4.19"
    if why := why_no_field(reflection, member.type):
        return why
    return None if member.compiled else why_flags_are_unknown(reflection, generated.package, member.type)


def generate_field(workspace: "Workspace", member: Property) -> None:
    """Add the variable's field and Guid entry, or bring them up to date. Ask `why_not_generated` first."""
    package = workspace.edit(member.owner.partition(".")[0])
    generated = package.find(member.owner)
    assert generated
    tail, blueprint = generated.tail, blueprint_of(generated)
    assert isinstance(tail, ClassTail) and blueprint
    records = {each["VarName"].lower(): each for each in blueprint.properties["NewVariables"]}
    key, fields = member.name.lower(), read_fields(generated)
    field = next((each for each in fields if each.name.lower() == key), None) if member.compiled else None
    if field is None:
        _forget_earlier_field(generated, fields, member)
        field = field_for(workspace.reflection, package, member.name, from_pin_type(records[key]["VarType"]))
        field.object_flags = LOADED_FIELD
        later = list(records)[list(records).index(key) + 1 :]
        at = next((at for at, each in enumerate(fields) if each.name.lower() in later), len(fields))
        fields.insert(at, field)
        guids = [(member.name, member.guid), *generated.properties.get("PropertyGuids", MapValue()).pairs]
        generated.properties.remove("PropertyGuids")  # an old file's empty map does not say what it holds
        store_tag(generated, "PropertyGuids", map_of(NAME, GUID), MapValue(guids), order=_CLASS_ORDER.split())
    _copy_details(field, member, records[key])
    write_fields(generated, fields)
    tail.flags |= CLASS.HasInstancedReference * bool(field.flags & INSTANCING)
    replicated = sum(bool(each.flags & CPF.Net) for each in fields)
    store_tag(generated, "NumReplicatedProperties", INT, replicated, order=_CLASS_ORDER.split())


def _forget_earlier_field(generated: Export, fields: list[StructField], member: Property) -> None:
    """The class may have been compiled when the variable had another name or type."""
    guids: MapValue = generated.properties.get("PropertyGuids", MapValue())
    names = {member.name.lower(), *(name.lower() for name, guid in guids.pairs if guid == member.guid)}
    fields[:] = [each for each in fields if each.name.lower() not in names]
    guids.pairs = [pair for pair in guids.pairs if pair[0].lower() not in names]


def _copy_details(field: StructField, member: Property, record: Properties) -> None:
    field.flags = field.flags & _FROM_TYPE | member.flags & ~INSTANCING
    field.rep_notify = member.rep_notify or "None"
    field.rep_condition = _CONDITION_VALUES.get(member.rep_condition, 0)
    of_type = {key: text for key, text in (field.metadata or {}).items() if key == "EditInline"}
    own = {str(each["DataKey"]): str(each.get("DataValue", "")) for each in record.get("MetaDataArray", ())}
    field.metadata = of_type | {key: member.meta[key] for key in ("DisplayName", "Category")} | own
