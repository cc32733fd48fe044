"""A class's own default values, wherever they are stored: its default object, sparse data, or DefaultValue text."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from loomle_core.contract.operations import Steps
from loomle_core.contract.request import Request
from loomle_core.package import STR, DefaultObjectTail, Export, Package, Properties, Tag
from loomle_core.package.fields import read_fields
from loomle_core.properties.generated_fields import generate_field, why_not_generated
from loomle_core.properties.owned import is_structural
from loomle_core.properties.values import Values
from loomle_core.reflection.blueprints import Part, blueprint_of
from loomle_core.reflection.default_text import default_text
from loomle_core.reflection.defaults import Archetype, Inherited, class_default_object, overlay, tags_of
from loomle_core.reflection.flags import CPF
from loomle_core.reflection.model import Property
from loomle_core.reflection.types import Type
from loomle_core.sal.diagnostics import SalError

if TYPE_CHECKING:
    from loomle_core.project.workspace import Workspace

_INSTANCED = CPF.InstancedReference | CPF.ContainsInstancedReference
_SAVING_STRUCTS_WHOLE = (4, 21)  # user-defined ones too


class ClassDefaults(Values):
    """To edit them, the Blueprint's package must be a draft of the Patch."""

    def __init__(self, request: Request[Any], class_path: str, workspace: "Workspace | None" = None) -> None:
        reflection = (workspace or request.workspace).reflection
        self.definition = reflection.get(class_path, Part.PROPERTIES) or reflection.require(class_path)
        self.default_object = class_default_object(reflection, self.definition)
        self.is_class_default = self.default_object is not None
        super().__init__(request, self.default_object or Properties(), self.definition.path, workspace=workspace)
        for name in self._undeclared_fields():
            del self._known[name]
        ancestors = reflection.ancestors(self.owner, Part.OUTLINE)
        named = next((each.meta["SparseClassDataType"] for each in ancestors if "SparseClassDataType" in each.meta), "")
        self.sparse_struct = reflection.natives.full_path(named, ("struct",), self.owner)
        self.sparse = {each.name: each for each in reflection.properties(self.sparse_struct)}
        self._known |= {name.lower(): each for name, each in self.sparse.items() if name.lower() not in self._known}

    def is_own(self, member: Property) -> bool:
        return member.owner == self.owner

    def is_sparse(self, member: Property) -> bool:
        return self.sparse.get(member.name) is member

    def inherited(self, name: str | Property) -> Inherited:
        member = self.require(name)
        if not self.is_sparse(member):
            return super().inherited(member)
        found = self.defaults.inherited(self.sparse_struct, member)
        for each in reversed(self.reflection.ancestors(self.owner, Part.OUTLINE)[1:]):
            default = class_default_object(self.reflection, each)
            if default and isinstance(default.tail, DefaultObjectTail) and default.tail.sparse_data:
                found = self.defaults.lay(found, member, Archetype(default.tail.sparse_data, each.asset))
        return found

    def own_tags(self, member: Property) -> Properties:
        if self.is_sparse(member):
            tail = self.default_object.tail if self.default_object else None
            return tags_of((isinstance(tail, DefaultObjectTail) and tail.sparse_data) or Properties(), member)
        stored = super().own_tags(member)
        if not member.compiled:  # a tag from before a change of type says nothing
            type = self.reflection.property_type(member.type, self.package)
            stored = Properties(
                tag for tag in stored if (tag.type.name, tag.type.type_name) == (type.name, type.type_name)
            )
        record = self._variable_record(member)
        if record is None or not (text := str(record.get("DefaultValue", ""))):
            return stored
        under = self.inherited(member)
        under = under._replace(likely=overlay(under.likely, stored))
        return self.defaults.lay(under, member, Archetype({member.name: text}, self.owner)).likely

    def clear(self, member: Property, steps: Steps = ()) -> bool:
        before = self.own_tags(member)
        return super().clear(member, steps) and self.own_tags(member) != before

    def why_read_only(self, member: Property) -> str | None:
        if self.default_object is None:
            return "only a Blueprint's class stores defaults"
        if member.flags & CPF.Config:
            return "its value comes from the config files"
        if member.flags & CPF.DisableEditOnTemplate:
            return "it can be set only on an instance"
        if member.flags & _INSTANCED and not self._can_hold_instances(member):
            return "it holds instanced objects"
        if self.is_sparse(member) and not isinstance(self.default_object.tail, DefaultObjectTail):
            return "this file is too old to store sparse class data"
        return super().why_read_only(replace(member, compiled=True) if self.is_own(member) else member)

    def _can_hold_instances(self, member: Property) -> bool:
        """Sparse data cannot. A Blueprint's variable, or a pointer to a component, only refers to an object."""
        if member.role or self.is_sparse(member):
            return False
        return not is_structural(self.reflection, member.type.element.target)

    def _undeclared_fields(self) -> set[str]:
        """Tags of fields that the author did not declare: the compiler's own, and variables removed since."""
        ancestors = self.reflection.ancestors(self.owner, Part.OUTLINE)
        classes = (each.cls for each in (class_default_object(self.reflection, each) for each in ancestors) if each)
        names = (field.name.lower() for each in classes if isinstance(each, Export) for field in read_fields(each))
        return {name for name in names if name in self._known and not self._known[name].declared}

    def _tags_to_edit(self, member: Property) -> Properties:
        if self.is_sparse(member):
            return self._sparse_tail().sparse_data or Properties()
        record = self._variable_record(member)
        if record is None or (member.compiled and not record.get("DefaultValue")):
            return self.stored
        assert self.package
        own = self.package.copy_value(self.own_tags(member))
        for tag in own:
            tag.guid = member.guid
        return overlay(self.stored, own) if member.compiled else own

    def _store(self, member: Property, edited: Properties) -> None:
        record, text = self._variable_record(member), ""
        if self.is_sparse(member):
            tail = self._sparse_tail()
            tail.sparse_struct = tail.sparse_struct or self.reflection.reference(self.sparse_struct, self.package)
            tail.sparse_data = edited
        elif member.compiled:
            self.stored.tags[:] = (edited if record is None else self._as_compiled(member, edited)).tags
        else:
            # A tag without a field would be dropped on loading, so the value waits here for the next compile.
            whole = overlay(self.inherited(member).likely, edited).tag(member.name) if edited else None
            text = _as_text(self.package, whole)
            self.stored.tags[:] = [tag for tag in self.stored if not (member.guid and tag.guid == member.guid)]
        if record is not None and record.get("DefaultValue", "") != text:
            record.set("DefaultValue", STR, text)

    def _as_compiled(self, member: Property, edited: Properties) -> Properties:
        """A class's own struct variable is always saved: a native one whole, a user-defined one as differences."""
        assert self.package
        own, result = tags_of(edited, member), Properties(_without(edited, member))
        is_whole = member.type.target.startswith("/Script/") or self.package.version.engine == _SAVING_STRUCTS_WHOLE
        if member.type.kind == "struct" and is_whole:
            own = overlay(self.package.copy_value(self.inherited(member).certain), own)
        elif member.type.kind == "struct" and not own:
            own.set(member.name, self.reflection.property_type(member.type, self.package), Properties())
        elif own == self.inherited(member).certain:
            return result
        later = set(self.order[self.order.index(member.name) + 1 :])
        at = next((at for at, tag in enumerate(result) if tag.name in later), len(result))
        result.tags[at:at] = [replace(tag, guid=member.guid) for tag in own]
        return result

    def _sparse_tail(self) -> DefaultObjectTail:
        tail = self.default_object.tail if self.default_object else None
        if not isinstance(tail, DefaultObjectTail):
            raise SalError("validation.sparse_data_unavailable", "This class has no sparse class data to write to.")
        return tail

    def _variable_record(self, member: Property) -> Properties | None:
        if not self.is_own(member) or member.role != "variable" or self.package is None:
            return None
        generated = self.package.child(None, self.definition.name)
        blueprint = blueprint_of(generated) if generated else None
        records = blueprint.properties.get("NewVariables", ()) if blueprint else ()
        return next((each for each in records if each.get("VarName") == member.name), None)


def _without(tags: Properties, member: Property) -> list[Tag]:
    return [
        tag for tag in tags if tag.name.lower() != member.name.lower() and (not tag.guid or tag.guid != member.guid)
    ]


def compile_variable(request: Request[Any], class_path: str, name: str, is_new: bool = False) -> None:
    """Write what Unreal's compiler would for a variable, where Loomle can: its field, Guid entry and default."""
    workspace = request.workspace
    member = workspace.reflection.property(class_path, name)
    if member is None or why_not_generated(workspace.reflection, member):
        return
    member = replace(member, compiled=False) if is_new else member
    if member.compiled or (is_new and member.type.kind != "struct"):
        generate_field(workspace, member)
        return
    package = workspace.edit(class_path.partition(".")[0])
    defaults = ClassDefaults(request, class_path)
    record, own = defaults._variable_record(member), package.copy_value(defaults.own_tags(member))
    texts = {name: text} if record and (text := record.get("DefaultValue")) else {}
    is_understood = not texts or defaults.defaults.lay(defaults.inherited(member), member, Archetype(texts, "")).certain
    generate_field(workspace, member)
    if is_understood:  # or else the text stays, and Unreal applies it when it compiles
        defaults._store(replace(member, compiled=True), Properties([*_without(defaults.stored, member), *own]))


def edited_default_text(
    request: Request[Any], package: Package, name: str, type: Type, text: str, steps: Steps, tree: Any
) -> str:
    """The DefaultValue of a local variable or parameter, `text` until now, after plain data is put at `steps`."""
    values = Values(request, Properties(), package=package)
    member = values.declare(name, type)
    zero = values.inherited(member)
    now = values.defaults.lay(zero, member, Archetype({name: text} if text else {}, "")).likely
    values.stored = package.copy_value(now)
    values.assign(member, steps, tree)
    whole = overlay(zero.likely, values.stored).tag(name)
    return _as_text(package, whole)


def _as_text(package: Package | None, tag: Tag | None) -> str:
    if package and tag:  # text alone would hide its assets from the registry and the cook
        package.depend_on(tag.value)
    return default_text(tag.value, tag.type) if tag else ""
