"""A user-defined struct. Each member is stored three times: its description, its field and its default."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from loomle_core.api import Children, Export, Properties, StructTail, View, array, fold, struct, uasset

_DESCRIPTIONS = array(struct("/Script/UnrealEd.StructVariableDescription"))
_MISSPELLED = "bDontEditoOnInstance"


class Member(View):
    """Its `raw` is the description."""

    sal_tag = "member"
    id_property, name_property = "VarGuid", "FriendlyName"

    @property
    def stored_name(self) -> str:
        """`Weight_3_<Guid>`, which is what other assets know it by."""
        return str(self.get("VarName"))

    @property
    def field(self) -> uasset.StructField | None:
        fields: list[uasset.StructField] = self.top.fields
        return next((each for each in fields if fold(each.name) == fold(self.stored_name)), None)

    def spelling_of(self, name: str) -> str:
        """Of a tag of the description. Older releases have a typo in one."""
        return _MISSPELLED if name == "bDontEditOnInstance" and _MISSPELLED in self.properties else name

    def setting(self, name: str) -> Any:
        return self.get(self.spelling_of(name))


class Members(Children[Member]):
    def read(self, owner: "Struct") -> Sequence[Any]:
        described: Sequence[Any] = owner.editor_data.properties.get(self.name, ())
        return described

    def write(self, owner: "Struct", stored: list[Any]) -> None:
        owner.editor_data.properties.set(self.name, _DESCRIPTIONS, stored)


class Struct(View):
    members = Members("VariablesDescriptions", of=Member, inline=True)

    @property
    def editor_data(self) -> Export:
        editor_data: Export = self.get("EditorData")
        return editor_data

    @property
    def tail(self) -> StructTail:
        tail: StructTail = self.raw.tail
        return tail

    @cached_property
    def fields(self) -> list[uasset.StructField]:
        """After changing one, call `align_with_descriptions`."""
        return uasset.read_fields(self.raw)

    @property
    def is_compiled(self) -> bool:
        tail = self.raw.tail
        is_read = isinstance(tail, StructTail) and tail.defaults is not None
        return is_read and uasset.has_readable_fields(self.raw)

    @property
    def defaults(self) -> Properties:
        return Properties() if self.tail.defaults is None else self.tail.defaults

    def copy_defaults_to_fields(self) -> None:
        """A Make node takes each pin's default from the metadata of the member's field."""
        if not self.is_compiled:
            return
        for member in self.members:
            if (field := member.field) and field.metadata and "MakeStructureDefaultValue" in field.metadata:
                field.metadata["MakeStructureDefaultValue"] = member.get("DefaultValue", "")
        self._store_fields()

    def align_with_descriptions(self) -> None:
        """Give the fields and the defaults the order of the members, and drop those of no member."""
        rank = {fold(each.stored_name): at for at, each in enumerate(self.members)}
        lists: tuple[list[Any], ...] = self.fields, self.defaults.tags
        for each in lists:
            each[:] = sorted((it for it in each if fold(it.name) in rank), key=lambda it: rank[fold(it.name)])
        self._store_fields()

    def _store_fields(self) -> None:
        uasset.write_fields(self.raw, self.fields)
