"""The open struct, and the edits of its members."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from loomle_core.api import (
    Export,
    Field,
    Guid,
    MapValue,
    MemberChange,
    ObjectTarget,
    PatchRequest,
    Properties,
    Request,
    SalError,
    Target,
    Values,
    Workspace,
    cascade,
    editing,
    export_text,
    map_of,
    objects,
    property_types,
    references,
    reflected,
    sal,
    struct,
    uasset,
)
from loomle_data.common import INVALID, NOT_CREATED, forced_line, free_label, open_export
from loomle_data.structs.model import Member, Struct
from loomle_data.structs.stored_values import Former, StructChange, converter
from loomle_data.structs.types import member_type, type_tags, type_text
from loomle_data.texts import Spelling

_STR, _BOOL = property_types.STR, property_types.BOOL
_NOT_IN_NAME = re.compile(r"""[\s"',/.:|&!~@#(){}\[\]=;^%$`\\]""")
_FLAGS = {"bDontEditOnInstance": reflected.CPF.DisableEditOnInstance, "bEnableSaveGame": reflected.CPF.SaveGame}
_METADATA = {"bEnableMultiLineText": "MultiLine", "bEnable3dWidget": "MakeEditWidget"}
_SWITCHES = (*_FLAGS, *_METADATA)


class OpenStruct(ObjectTarget[Struct]):
    noun = "struct"

    def __init__(self, workspace: Workspace, target: Target) -> None:
        asset = open_export(workspace, target, "UserDefinedStruct")
        if not isinstance(asset.properties.get("EditorData"), Export):
            raise SalError("validation.invalid_target", f"{asset.name} has no description of its members.")
        super().__init__(workspace, Target("struct", {"asset": asset.path}), Struct(asset))
        self.path = asset.path
        self._is_reshaped = False
        self._seen: dict[str, uasset.Observed] = {}

    def declared(self, member: Member) -> reflected.Property:
        found = self.workspace.reflection.property(self.path, member.stored_name)
        assert found
        return found

    def printed_fields(self, request: Request[Any], view: Member, full: bool) -> dict[str, object]:
        declared, package = self.declared(view), view.package
        default = Values(request, Properties(), self.path, package, workspace=self.workspace).effective(declared)
        tag = default.tags.tag(declared.name)
        return {
            "id": view.id,
            "name": view.name,
            "type": type_text(declared.type, package.version.engine),
            "default": Spelling(self.workspace.reflection).shown(tag, declared.type) if tag else None,
            **{name: view.setting(name) or None for name in ("ToolTip", *_SWITCHES)},
        }

    def fields(self, request: Any, view: Member) -> Iterator[Field]:
        yield Field("name", "FString", lambda _, value: self.rename(request, view, request.plain(value)))
        yield Field("type", "FString", lambda _, value: self.retype(request, view, request.plain(value)))
        type = self.workspace.reflection.cpp_text(self.declared(view).type)
        edit = partial(self._edit_default, request, view)
        yield Field("default", type, edit, lambda steps: edit(steps, None, reset=True), nested=True, elements=True)
        for name in ("ToolTip", *_SWITCHES):
            if (stored := view.spelling_of(name)) not in view.properties:  # it came with a later release
                continue
            setting = editing.Setting(name, _STR, "") if name == "ToolTip" else editing.Setting(stored, _BOOL, False)
            put = partial(self._set, request, view, setting)
            yield Field(name, "FString" if name == "ToolTip" else "bool", put, partial(put, value=setting.default))

    # Adding.

    def add_member(
        self, patch: PatchRequest[Any], name: Any, given: dict[str, Any], position: "objects.Position"
    ) -> Member:
        label, guid = free_label(name, "member", self.top.members, NOT_CREATED), Guid.new(f"member {name}")
        type = member_type(self.workspace.reflection, self.path, given.pop("type", None))
        record = Properties.of(
            VarName=(property_types.NAME, self._new_stored_name(label, guid)),
            VarGuid=(property_types.GUID, guid),
            FriendlyName=(_STR, label),
            DefaultValue=(_STR, ""),
        )
        record.tags += type_tags(self.workspace.reflection, self.top.package, type).tags
        others = self.top.members.stored
        switches = [tag.name for tag in others[0] if tag.type == _BOOL] if others else _SWITCHES
        record.tags += [uasset.Tag(switch, _BOOL, False) for switch in switches]
        record.tags += [uasset.Tag(text, _STR, "") for text in ("CurrentDefaultValue", "ToolTip")]
        if self.top.package.version.engine >= (5, 6):
            record.set("MetaData", map_of(property_types.NAME, _STR), MapValue())
        member = Member(record, self.top)
        self.insert(patch, member, position)
        self._make_field(member, type)
        self._store_default(member, self._default_values(patch, member, Properties()).stored, is_given=False)
        known = list(self.fields(patch, member))
        for key, value in given.items():
            if (field := objects.named(known, key)) is None or field.set is None:
                raise self.no_such_field(member, key, [each.name for each in known])
            field.set((), value)
        return member

    def _new_stored_name(self, label: str, guid: Guid) -> str:
        stored = self.top.editor_data.properties
        number = stored.get("UniqueNameId", 0)
        stored.set("UniqueNameId", property_types.UINT32, number + 1, before="VariablesDescriptions")
        start = "MemberVar" if label == f"MemberVar_{number}" else _NOT_IN_NAME.sub("", label) or "MemberVar"
        return f"{start}_{number}_{guid.hex}"

    def _make_field(self, member: Member, type: reflected.Type) -> None:
        reflection, cpf = self.workspace.reflection, reflected.CPF
        field = reflected.field_for(reflection, self.top.package, member.stored_name, type)
        field.object_flags, field.metadata = 0x200001, {"DisplayName": "", "Tooltip": ""}
        field.flags |= cpf.Edit | cpf.BlueprintVisible
        held = type.inner[0] if type.kind in ("array", "set", "map") else type
        if held.kind == "object" and reflection.is_a(held.target, "/Script/Engine.Actor"):
            field.flags |= cpf.DisableEditOnTemplate
        self.top.fields.append(field)
        self._describe_field(member)
        self._layout_changed()

    def _describe_field(self, member: Member) -> None:
        """Bring the field in line with the description."""
        if (field := member.field) is None:
            message = f"`{member.name}` has not been compiled."
            raise SalError("validation.field_read_only", message, suggestion="Resave the struct in the Editor.")
        metadata = (field.metadata or {}) | {"DisplayName": member.name, "Tooltip": member.get("ToolTip", "")}
        metadata |= {key: "true" * member.get(name, False) for name, key in _METADATA.items()}
        metadata["MakeStructureDefaultValue"] = member.get("DefaultValue", "")
        field.metadata = {key: text for key, text in metadata.items() if text or key == "Tooltip"}
        for name, flag in _FLAGS.items():
            field.flags = field.flags | int(flag) if member.setting(name) else field.flags & ~int(flag)

    def _layout_changed(self) -> None:
        """The other flags promise that a value can be zeroed, copied or dropped as plain bytes. They are optional."""
        self.top.align_with_descriptions()
        instancing = reflected.CPF.InstancedReference | reflected.CPF.ContainsInstancedReference
        tail = self.top.tail
        tail.flags = tail.HAS_INSTANCED_REFERENCE * any(each.flags & instancing for each in self.top.fields)

    def on_insert(self, patch: PatchRequest[Any], view: Member, old: "objects.Position | None") -> None:
        self._require_compiled()
        self.top.align_with_descriptions()
        self._is_reshaped = True

    def _require_compiled(self) -> None:
        if not self.top.is_compiled:
            message = f"The compiled part of {self.top.name} cannot be read."
            raise SalError("validation.package_read_only", message, suggestion="Resave it in the Editor.")

    # Defaults and settings.

    def _default_values(self, patch: PatchRequest[Any], member: Member, stored: Properties) -> Values:
        """Values with the one property `default`. Where `stored` lacks it, it is the type's own default."""
        values = Values(patch, stored, package=self.top.package)
        values.keeps_defaults = True
        values.context.observed = partial(self._observed, self.declared(member).type.element.target_name)
        declared = values.declare("default", self.declared(member).type)
        stored.tags[:] = stored.tags or values.default_tags(declared)
        return values

    def _observed(self, type_name: str) -> uasset.Observed:
        """A default is saved whole, so those of the project's structs show a C++ struct that has no header here."""
        if type_name not in self._seen:
            self._seen[type_name] = observed = uasset.Observed()
            names = self.workspace.packages_naming(type_name, "UserDefinedStructEditorData") if type_name else ()
            for name in sorted(names, key=self.top.package.name.__eq__):  # the first sets the order of members
                asset = self.workspace.read(name).asset
                if asset and (defaults := getattr(asset.tail, "defaults", None)):
                    observed.learn(defaults, struct(asset.path))
        return self._seen[type_name]

    def _edit_default(
        self, patch: PatchRequest[Any], member: Member, steps: sal.Steps, value: Any, reset: bool = False
    ) -> None:
        self._require_compiled()
        stored = self.top.defaults.tag(member.stored_name)
        own = [uasset.Tag("default", stored.type, uasset.deep_copy(stored.value), form=stored.form)] if stored else []
        values = self._default_values(patch, member, Properties(own))
        if values.reset(("default", *steps)) if reset else values.set(("default", *steps), value):
            self._store_default(member, values.stored, is_given=not reset or bool(steps))
            self._layout_changed()
            self._is_reshaped = True

    def _store_default(self, member: Member, holder: Properties, is_given: bool) -> None:
        """Without a tag, as for a native struct that no source describes, Unreal uses the type's own default."""
        text, defaults = "", self.top.defaults
        defaults.remove(member.stored_name)
        if tag := next(iter(holder), None):
            defaults.tags.append(uasset.Tag(member.stored_name, tag.type, tag.value, form=tag.form))
            text = (export_text if tag.type == _BOOL else reflected.default_text)(tag.value, tag.type)
            text = "" if text == "()" and tag.type != _STR else text
            if self.top.package.version.engine < (5, 0) and not is_given:  # Unreal 4 spells only what was typed
                text = ""
        for name in ("DefaultValue", "CurrentDefaultValue"):
            member.properties.set(name, _STR, text)
        self._describe_field(member)
        self.top.align_with_descriptions()

    def _set(
        self, patch: PatchRequest[Any], member: Member, setting: editing.Setting, steps: sal.Steps, value: Any
    ) -> None:
        self._require_compiled()
        member.properties.set(setting.name, setting.type, setting.parse(patch.plain(value)))
        self._describe_field(member)
        self.top.align_with_descriptions()

    # Changes that reach other assets.

    def rename(self, patch: PatchRequest[Any], member: Member, name: Any, force: bool = False) -> None:
        label = free_label(name, "member", (each for each in self.top.members if each != member), INVALID)
        if label == member.name:
            return
        former, field = self._former(member), member.field
        member.properties["FriendlyName"] = label
        self._describe_field(member)
        member.properties["VarName"] = new = self._new_stored_name(label, member.guid)
        assert field
        for each in (field, *field.inner, *self.top.defaults):
            each.name = each.name.replace(former.name, new)
        self.top.align_with_descriptions()
        self._cascade(patch, former, "renamed", new, force, forced_line(member, "Rename", name=label))

    def retype(self, patch: PatchRequest[Any], member: Member, given: Any, force: bool = False) -> None:
        reflection, release = self.workspace.reflection, self.top.package.version.engine
        type, former = member_type(reflection, self.path, given), self._former(member)
        is_spelled_alike = type_text(type, release) == type_text(former.type, release)
        if is_spelled_alike and type.element.target == former.type.element.target:
            return
        zero = self._default_values(patch, member, Properties()).stored.tag("default")
        member.properties["VarName"] = new = self._new_stored_name(member.name, member.guid)
        for tag in type_tags(reflection, self.top.package, type):
            member.properties.set(tag.name, tag.type, tag.value)
        self._make_field(member, type)
        values, kept = self._default_values(patch, member, Properties()), None
        new_zero = values.stored.get("default")
        is_zero = not former.default or (zero and zero.value == former.default.value)
        # An enum's first entry has a name, which a string or another enum can keep.
        if former.default and (not is_zero or former.type.is_enum):
            if kept := converter(values, values.require("default"), former.type)(former.default):
                values.stored.tags[:] = [kept]
            elif not is_zero:
                former = former._replace(loses_default=True)
                why = f"the default of `{member.name}`, which does not fit the new type"
                patch.effect(f"dropped {why}", f"would drop {why}")
        self._store_default(member, values.stored, is_given=kept is not None and kept.value != new_zero)
        self._cascade(patch, former, "retyped", new, force, forced_line(member, "Retype", type=given))

    def why_not_remove(self, view: Member) -> str | None:
        return "a struct needs a member, so add another first" if len(self.top.members.stored) == 1 else None

    def remove(self, patch: PatchRequest[Any], view: Any, force: bool = False) -> None:
        former = self._former(view)
        view.delete()
        self._layout_changed()
        self._cascade(patch, former, "removed", "", force, forced_line(view, "Remove"))

    def _former(self, member: Member) -> Former:
        self._require_compiled()
        type, default = self.declared(member).type, uasset.deep_copy(self.top.defaults.tag(member.stored_name))
        return Former(member.stored_name, member.name, member.guid, type, default)

    def _cascade(self, patch: PatchRequest[Any], former: Former, what: Any, new: str, force: bool, line: str) -> None:
        declaration = references.Declaration("member", self.path, former.name, former.guid, label=former.label)
        cascade(patch, StructChange(declaration, what, new, former=former), force=force, forced_line=line)

    def conclude(self, patch: PatchRequest[Any], operations: list[dict[str, Any]]) -> dict[str, Any]:
        if self._is_reshaped:
            # Unreal catches up with new members by itself, so an asset that cannot follow only gets a warning.
            change = MemberChange(references.Declaration("struct", self.path, self.top.name), "signature")
            cascade(patch, change, force=True, forced_line="")
        return super().conclude(patch, operations)
