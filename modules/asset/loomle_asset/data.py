"""Editing a data asset's properties, down through its arrays and the objects that it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from loomle_asset.keys import key_name
from loomle_core.api import (
    CLASS,
    CPF,
    Defaults,
    Export,
    InvalidValue,
    Properties,
    Property,
    Release,
    Request,
    SalError,
    Steps,
    Type,
    Values,
    export_text,
    get_path,
    refs_in,
    set_path,
)

DATA_ASSET = "/Script/Engine.DataAsset"
INPUT_ACTION = "/Script/EnhancedInput.InputAction"
MAPPING_CONTEXT = "/Script/EnhancedInput.InputMappingContext"

_INSTANCED = CPF.InstancedReference | CPF.PersistentInstance
_MOVED = "DefaultKeyMappings"
_DERIVED = ("NativeClass", "AssetBundleData")


class DataValues(Values):
    """Unlike other objects, a data asset may be given instanced objects."""

    def is_editable(self, member: Property) -> bool:
        return member.name not in _DERIVED and super().is_editable(member)

    def holds_instances(self, member: Property) -> bool:
        return False

    def why_read_only(self, member: Property) -> str | None:
        why = super().why_read_only(member)
        return why or (None if self.is_current(member) else "the release that saved this file does not use it")

    def is_current(self, member: Property) -> bool:
        """Whether the release that saved the file has the property."""
        release = self.context.release
        if member.owner == MAPPING_CONTEXT and member.name in ("Mappings", _MOVED):
            return (member.name == _MOVED) == _has_moved_mappings(self.stored, release)
        return (member.since or release) <= release <= (member.until or release) and not member.is_deprecated

    def store_inherited(self, member: Property) -> None:
        """Give the object its own copy of the value in force."""
        assert self.package
        for tag in self.package.copy_value(self.effective(member).tags):
            self.stored.set(tag.name, tag.type, tag.value, index=tag.index, guid=member.guid, before=_DERIVED)


class _Spot(NamedTuple):
    """Where a path ends: in a property of the asset, or of an object inside it."""

    owner: Export
    values: DataValues
    member: Property
    steps: Steps


class Data:
    def __init__(self, request: Request[Any], asset: Export) -> None:
        self.request = request
        self.asset = asset
        self.reflection = request.workspace.reflection

    def set(self, path: Steps, tree: Any) -> None:
        with self._editing(path) as spot:
            self._assign(spot, tree)

    def reset(self, path: Steps) -> None:
        with self._editing(path) as spot:
            spot.values.clear(spot.member, spot.steps)

    def append(self, path: Steps, tree: Any) -> None:
        with self._editing(path) as spot:
            declared, type = self._declaration(spot)
            elements = self._elements(spot) if type.kind == "array" else _not_an_array(path)
            try:
                # The new element is typed alone, so that the others stay exactly as they are stored.
                spot.values.assign(spot.member, spot.steps, self._prepared(spot.owner, declared, type, [tree]))
            except SalError as error:
                alone, placed = (f"{declared.authored_name}[{at}]" for at in (0, len(elements)))
                moved = [replace(each, message=each.message.replace(alone, placed, 1)) for each in error.diagnostics]
                raise SalError.of(moved) from error
            self._store(spot, [*elements, *self._elements(spot)])

    def remove(self, path: Steps) -> None:
        if len(path) < 2 or not isinstance(index := path[-1], int):
            raise _invalid("`remove` takes an element of an array, as in `remove t.Mappings[2]`.")
        with self._editing(path[:-1]) as spot:
            elements = self._elements(spot) if self._declaration(spot)[1].kind == "array" else _not_an_array(path[:-1])
            if index >= len(elements):
                raise _invalid(f"There is no element {index}: the array has {len(elements)}.")
            self._store(spot, elements[:index] + elements[index + 1 :])

    @contextmanager
    def _editing(self, path: Steps) -> Iterator[_Spot]:
        held = self._held()
        spot = self._spot(self.asset, self._in_this_release(path))
        if why := spot.values.why_read_only(spot.member):
            raise SalError("validation.field_read_only", f"`{spot.member.authored_name}` cannot be changed: {why}.")
        yield spot
        for export in held - self._held():
            self.asset.package.remove_export(export)
        shown = spot.values.effective(spot.member).tags.tag(spot.member.name)
        for record in self.asset.package.registry if spot.owner is self.asset else ():
            if spot.member.name in record.tags and shown:
                record.tags[spot.member.name] = export_text(shown.value, shown.type)
            else:
                record.tags.pop(spot.member.name, None)

    def _held(self) -> "frozenset[Export]":
        found = [self.asset]
        for export in found:
            found += {ref for ref in refs_in(export) if isinstance(ref, Export) and ref.outer} - {*found}
        return frozenset(found)

    def _in_this_release(self, path: Steps) -> Steps:
        """5.7 moved a context's Mappings into DefaultKeyMappings. Either spelling names the one that the file has."""
        names = [str(step).lower() for step in path[:2]]
        if "mappings" not in names or not self.reflection.is_a(self.asset.class_path, MAPPING_CONTEXT):
            return path
        if names[0] not in ("mappings", "defaultkeymappings"):
            return path
        rest = path[names.index("mappings") + 1 :]
        return (_MOVED,) * _has_moved_mappings(self.asset.properties, self.asset.package.version.engine) + (
            "Mappings",
            *rest,
        )

    def _spot(self, owner: Export, path: Steps) -> _Spot:
        values = DataValues(self.request, owner)
        member = values.require(str(path[0]))
        for length in range(1, len(path)):
            try:
                found = get_path(owner.properties, (member.name, *path[1:length]))
            except InvalidValue:
                break  # the edit itself words this
            if found and isinstance(found.value, Export) and found.value.outer:
                return self._spot(found.value, path[length:])
        return _Spot(owner, values, member, path[1:])

    def _declaration(self, spot: _Spot) -> tuple[Property, Type]:
        """The innermost property on the path, and the type at its end, as far as they are known."""
        member, type = spot.member, spot.member.type
        for step in spot.steps:
            if type.kind in ("array", "map"):
                type = type.element
            elif type.kind == "struct" and (inner := self.reflection.property(type.target, str(step))):
                member, type = inner, inner.type
            elif member.size == 1:
                return member, Type("unknown")
        return member, type

    def _elements(self, spot: _Spot) -> list[Any]:
        try:
            found = get_path(spot.values.effective(spot.member).tags, (spot.member.name, *spot.steps))
        except InvalidValue as error:
            raise _invalid(error.message) from error
        if found is None and not self._starts_empty(spot):
            raise _invalid("Its present elements are not known, so `set` the whole array.")
        return self.asset.package.copy_value(list(found.value)) if found else []

    def _starts_empty(self, spot: _Spot) -> bool:
        member = self._declaration(spot)[0]
        default = Defaults(self.reflection, self.asset.package).inherited(member.owner, member, (), False)
        return bool(default.likely.get(member.name) == [])

    def _store(self, spot: _Spot, elements: list[Any]) -> None:
        """Put stored values in the array as they are."""
        values, path = spot.values, (spot.member.name, *spot.steps)
        if elements:
            declared = values.context.declare([spot.member])
            if get_path(spot.owner.properties, path) is None:
                values.store_inherited(spot.member)
            set_path(spot.owner.properties, path, [], values.context, declared)
            stored = get_path(spot.owner.properties, path)
            assert stored
            stored.value[:] = elements
        else:
            values.assign(spot.member, spot.steps, [])

    def _assign(self, spot: _Spot, tree: Any) -> None:
        spot.values.assign(spot.member, spot.steps, self._prepared(spot.owner, *self._declaration(spot), tree))

    def _prepared(self, owner: Export, member: Property, type: Type, tree: Any) -> Any:
        """The tree with its shorthands spelled out, and the path of a new object for each that it describes."""
        if type.kind in ("array", "set") and isinstance(tree, list):
            elements = (self._prepared(owner, member, type.element, each) for each in tree)
            return [self._completed(type.element, each) for each in elements]
        if type.kind == "map" and isinstance(tree, dict):
            return {key: self._prepared(owner, member, type.element, each) for key, each in tree.items()}
        if (
            type.kind == "object"
            and tree not in (None, "None")
            and (member.flags & _INSTANCED or isinstance(tree, dict))
        ):
            return self._instance(owner, member, type, tree).path
        if member.name == "KeyName" and member.owner.endswith(".Key") and isinstance(tree, str):
            return key_name(self.request, tree)
        if type.kind != "struct":
            return tree
        if type.target_name == "Key" and _is_bare(tree):
            return {"KeyName": key_name(self.request, str(tree))}
        if type.target_name == "GameplayTag" and _is_bare(tree):
            return {"TagName": tree}
        if not isinstance(tree, dict):
            return tree
        members = {name: self.reflection.property(type.target, name) for name in tree}
        return {
            name: self._prepared(owner, each, each.type, tree[name]) if each else tree[name]
            for name, each in members.items()
        }

    def _completed(self, type: Type, tree: Any) -> Any:
        """A struct in an array is stored with every member, so add those whose defaults are certain."""
        if type.kind != "struct" or not isinstance(tree, dict):
            return tree
        values = DataValues(self.request, Properties(), type.target, self.asset.package)
        given = {member.name for name in tree if (member := values.find(name))}
        defaults = {}
        for member in values.properties:
            found = values.effective(member)
            if member.name not in given and member.size == 1 and found.is_certain and not values.why_read_only(member):
                tag = found.tags.tags[0]
                is_plain = tag.value == [] or isinstance(tag.value, str | bool)
                defaults[member.name] = tag.value if is_plain else export_text(tag.value, tag.type)
        return defaults | tree

    def _instance(self, owner: Export, member: Property, type: Type, tree: Any) -> Export:
        fields = dict(tree) if isinstance(tree, dict) else {"type": tree}
        name = fields.pop("type", None)
        if not isinstance(name, str):
            raise _invalid(f'`{member.authored_name}` holds objects of its own. Write one as {{type: "Class", ...}}.')
        cls = self.reflection.find(type.target_name + name, ("class",)) if name.isidentifier() else None
        cls = cls or self.reflection.require(name, ("class",))
        if cls.is_abstract or (type.target and not self.reflection.is_a(cls.path, type.target)):
            raise _invalid(f"`{member.authored_name}` cannot hold a {cls.path}.", expected=type.target or None)
        is_inline = any(each.flags & CLASS.EditInlineNew for each in self.reflection.ancestors(cls.path))
        if member.declared and not (member.flags & _INSTANCED or is_inline):
            raise _invalid(f"`{member.authored_name}` refers to an asset, so give its path.")
        package = owner.package
        reference = self.reflection.reference(cls.path, package)
        assert reference
        flags = Export.PUBLIC | Export.TRANSACTIONAL
        made = package.add_export(package.unique_name(owner, cls.name), reference, owner, flags=flags)
        for key, value in fields.items():
            Data(self.request, made).set((key,), value)
        return made


def _has_moved_mappings(stored: Properties, release: Release) -> bool:
    return release >= (5, 7) or _MOVED in stored


def _is_bare(tree: Any) -> bool:
    return type(tree) in (str, int) and not str(tree).startswith("(")


def _not_an_array(path: Steps) -> list[Any]:
    raise _invalid(f"`{'.'.join(map(str, path))}` is not an array.")


def _invalid(message: str, **details: Any) -> SalError:
    return SalError("validation.field_value_invalid", message, **details)
