"""The fields of a class, struct or function. Before 4.25 each is an export, and the package holds its metadata."""

from collections.abc import Iterable
from dataclasses import replace

from .objects import Export, Ref
from .tails import ClassTail, FunctionTail, PropertyTail, StructField, StructTail
from .versions import FIRST_WITH_FIELDS
from .walk import contents, refs_in


def read_fields(owner: Export) -> list[StructField]:
    """After changing one, call `write_fields`."""
    if not isinstance(tail := owner.tail, StructTail):
        return []
    if owner.package.version.engine >= FIRST_WITH_FIELDS:
        return tail.fields
    return list(map(_read, _properties(tail.children)))


def write_fields(owner: Export, fields: Iterable[StructField]) -> None:
    """The export of a field stays while its name and type do, since compiled code refers to it."""
    tail, package = owner.tail, owner.package
    assert isinstance(tail, StructTail)
    if package.version.engine >= FIRST_WITH_FIELDS:
        tail.fields[:] = list(fields)
        return
    wanted = {each.name.lower(): each for each in fields}
    former = _properties(tail.children)
    functions = [each for each in tail.children if each not in former]
    gone = [each for each in former if not _holds(each, wanted.get(each.name.lower()))]
    retired = _retire(owner, gone) if gone else []
    written = [_write(owner, each) for each in wanted.values()]
    frame = [each for each in written if each.name == "UberGraphFrame"]
    tail.children = [*frame, *functions, *(each for each in written if each not in frame), *retired]


def rename_field(owner: Export, old: str, new: str) -> None:
    """The fields inside it follow: a map's are X and X_Value."""
    package, parts = owner.package, list[StructField | Export]()
    if package.version.engine >= FIRST_WITH_FIELDS:
        for field in read_fields(owner):
            parts += [field, *field.inner] * (field.name.lower() == old.lower())
    elif (export := package.child(owner, old)) and isinstance(export.tail, PropertyTail):
        if new.lower() != old.lower():
            write_fields(owner, (each for each in read_fields(owner) if each.name.lower() != new.lower()))
            _set_function_aside(owner, new)
        parts = [export, *package.children(export)]
    for part in parts:
        if part.name.lower().startswith(old.lower()):
            part.name = new + part.name[len(old) :]


def has_readable_fields(owner: Export) -> bool:
    inside = (part for each in owner.package.children(owner) for part in owner.package.subtree(each))
    return all(isinstance(each.tail, PropertyTail) for each in inside if each.class_name.endswith("Property"))


def _properties(children: list[Ref]) -> list[Export]:
    return [each for each in children if isinstance(each, Export) and isinstance(each.tail, PropertyTail)]


def _tail(export: Export) -> PropertyTail:
    assert isinstance(export.tail, PropertyTail)
    return export.tail


def _read(export: Export) -> StructField:
    tail = _tail(export)
    inner = [each for each in _properties(tail.refs) if each.outer is export]
    target, meta_class, *_ = *(each for each in tail.refs if each not in inner), None, None
    return StructField(
        export.class_name,
        export.name,
        metadata=export.package.metadata.get(export) or None,
        flags=tail.flags,
        rep_notify=tail.rep_notify,
        rep_condition=tail.rep_condition,
        target=target,
        meta_class=meta_class,
        inner=list(map(_read, inner)),
    )


def _type_of(field: StructField) -> tuple[object, ...]:
    return field.type, field.target, field.meta_class, *map(_type_of, field.inner)


def _holds(export: Export, field: StructField | None) -> bool:
    return field is not None and _type_of(_read(export)) == _type_of(field)


def _retire(owner: Export, gone: list[Export]) -> list[Export]:
    """Remove them, and return those that compiled code needs until Unreal rebuilds it. These give up their names."""
    package = owner.package
    users = package.exports_of(lambda name: not name.endswith(("Property", "MetaData")))
    used = set(refs_in([owner.properties, *(contents(each) for each in users if not (each is owner or each.is_node))]))
    kept = []
    for export in gone:
        if used.isdisjoint(package.subtree(export)):
            package.remove_export(export)
        else:
            export.name = package.unique_name(owner, "RemovedField")
            kept.append(export)
    return kept


def _set_function_aside(owner: Export, name: str) -> None:
    """A function that was removed without compiling is still an export, and a field may now need its name."""
    function = owner.package.child(owner, name)
    if function and isinstance(function.tail, FunctionTail) and isinstance(tail := owner.tail, ClassTail):
        function.name = owner.package.unique_name(owner, "RemovedFunction")
        tail.functions = [(function.name if ref is function else key, ref) for key, ref in tail.functions]


def _write(outer: Export, field: StructField) -> Export:
    package = outer.package
    _set_function_aside(outer, field.name)
    export = package.child(outer, field.name)
    if not (export and isinstance(export.tail, PropertyTail)):
        export = package.add_export(field.name, f"/Script/CoreUObject.{field.type}", outer, flags=Export.PUBLIC)
        # A byte says so when it has no enum.
        named = [field.target] if field.type == "ByteProperty" else filter(None, (field.target, field.meta_class))
        _tail(export).refs = [*named, *(_write(export, each) for each in field.inner)]
    export.tail = replace(
        _tail(export), flags=field.flags, rep_notify=field.rep_notify, rep_condition=field.rep_condition
    )
    package.metadata.replace(export, field.metadata or {})
    return export
