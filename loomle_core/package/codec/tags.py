"""Tagged property lists, in the form of 5.4 and later and in the older one."""

import struct
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from .. import property_types as types
from ..errors import PackageError, corrupt
from ..properties import UNSTORED, Properties, StoredForm, Tag
from ..property_types import PropertyType
from ..values import NO_GUID, Guid, Opaque
from ..versions import Dialect
from . import property_values, structs
from .layout import BYTE_BOOL, GUID, I32, NAME, Codec, descend, pack_int, read_many
from .stream import MISREAD, MISWRITTEN, Mismatch, Reader, Writer

NO_FIT = object()

_HAS_INDEX, _HAS_GUID, _HAS_EXTENSION, _NATIVE, _TRUE = 1, 2, 4, 8, 16
_NAME, _TYPE_NODE, _SIZE_AND_FLAGS, _OLD_HEAD = map(struct.Struct, ("<Q", "<Qi", "<iB", "<Qii"))
_FLAGGED, _UNFLAGGED = StoredForm(native_flag=True), StoredForm(native_flag=False, tagged=True)
_SINGLE_CONTAINERS = ("ArrayProperty", "SetProperty", "OptionalProperty")
_UNNAMED_ENUM = PropertyType("ByteProperty", (PropertyType(""),))
_GUID_MAPS = ("PropertyGuids", "WidgetVariableNameToGuidMap")
# Before 4.12 an array does not name its struct, and before 4.15 a map names no type at all.
_UNTOLD: dict[tuple[str, ...], PropertyType] = {
    ("Keys", "StructProperty"): types.array(types.struct("RichCurveKey")),
    ("PropertyGuids", "None", "None"): types.map_of(types.NAME, types.GUID),
    ("ComponentTemplateNameIndex", "None", "None"): types.map_of(types.NAME, types.INT),
}
_SOFT_PATH_MAPS = ("RegisteredIdToObjectMap",)


def attempt(r: Reader, read: Callable[[Reader], Any], end: int) -> Any:
    """Read a value that must stop exactly at `end`. If it does not, go back and return NO_FIT."""
    start, outer_end, depth = r.pos, r.end, r.depth
    r.end = end
    try:
        value = read(r)
        if r.pos == end:
            r.end = outer_end
            return value
    except MISREAD:
        pass
    r.wasted += min(r.pos, end) - start + 16
    if r.wasted > 64 * len(r.data) + 4096:  # retries inside retries would multiply
        raise corrupt("its properties fit no layout")
    r.pos, r.end, r.depth = start, outer_end, depth
    return NO_FIT


def _read_extension(r: Reader) -> bytes:
    kinds = r.take(1)
    if kinds[0] & ~2:
        raise Mismatch("a tag has an unknown extension")
    return kinds + r.take(5 if kinds[0] else 0)


def _retry(d: Dialect, r: Reader, tag: Tag, end: int) -> None:
    """A value that does not fit its binary layout may be a property list, and is otherwise kept as it is."""
    if not tag.form.tagged and structs.has_serializer(tag.type, d.ue5):
        tag.value = attempt(r, property_values.value_codec(d, tag.type, True).read, end)
    if tag.value is NO_FIT:
        tag.value = Opaque(r.take(end - r.pos))
    else:
        tag.form = tag.form._replace(tagged=True)


def _write_value(d: Dialect, w: Writer, tag: Tag) -> None:
    if type(tag.value) is Opaque:
        property_values.OPAQUE.write(w, tag.value)
    elif tag.type.name != "BoolProperty":
        property_values.value_codec(d, tag.type, tag.form.tagged).write(w, tag.value)


def _concrete(d: Dialect, kind: PropertyType) -> str:
    if d.ue4 < 514 and kind.name == "SoftObjectProperty":
        return "AssetObjectProperty"
    return kind.name if kind.name != "RealProperty" else "DoubleProperty" if d.ue5 >= 1004 else "FloatProperty"


def _truth(value: Any) -> bool:
    if value not in (False, True):
        raise Mismatch(f"expected a bool, not {value!r}")
    return bool(value)


# From 5.4 on.


def _read_type(r: Reader) -> PropertyType:
    descend(r)
    name, count = NAME.read(r), I32.read(r)
    kind = PropertyType(name, tuple(read_many(r, _read_type, count)))
    r.depth -= 1
    return _checked(kind)


def _checked(kind: PropertyType) -> PropertyType:
    wanted = 2 if kind.name == "MapProperty" else 1 if kind.name in _SINGLE_CONTAINERS else len(kind.params)
    if len(kind.params) != wanted:
        raise Mismatch("a container does not say what it holds")
    return kind


def _write_type(d: Dialect, w: Writer, kind: PropertyType) -> None:
    NAME.write(w, _concrete(d, kind))
    w.out += pack_int(len(kind.params))
    for param in kind.params:
        _write_type(d, w, param)


@lru_cache(maxsize=4096)
def _is_complete(kind: PropertyType) -> bool:
    if kind.name in ("StructProperty", "EnumProperty") or (kind.name == "ByteProperty" and kind.params):
        return bool(kind.params and kind.params[0].params)
    return all(map(_is_complete, kind.params))


def _read_tag(d: Dialect, r: Reader, name: str) -> Tag:
    data, start = r.data, r.pos
    pos, pending = start, 1
    while pending > 0:
        pending += _TYPE_NODE.unpack_from(data, pos)[1] - 1
        pos += 12
    size, flags = _SIZE_AND_FLAGS.unpack_from(data, pos)
    known = r.types.get(key := (data[start:pos], flags & _NATIVE))
    if known is None:
        kind = _read_type(r)
        usual = _is_complete(kind) and structs.has_serializer(kind, d.ue5) == bool(flags & _NATIVE)
        form = UNSTORED if usual else _FLAGGED if flags & _NATIVE else _UNFLAGGED
        known = r.types[key] = kind, form, property_values.value_codec(d, kind, form.tagged).read
    kind, form, read = known
    r.pos = pos + 5
    tag = Tag(name, kind, None, 0, None, form)
    if flags & ~(_NATIVE | _TRUE):
        if flags >= 2 * _TRUE:
            raise Mismatch("a tag has an unknown flag")
        tag.index = I32.read(r) if flags & _HAS_INDEX else 0
        tag.guid = GUID.read(r) if flags & _HAS_GUID else None
        tag.form = form._replace(extension=_read_extension(r)) if flags & _HAS_EXTENSION else form
    end = r.pos + size
    if size < 0 or end > r.end:
        raise Mismatch("a property runs past the end")
    if not size and kind.name == "BoolProperty":
        tag.value = bool(flags & _TRUE)
    else:
        tag.value = attempt(r, read, end)
        if tag.value is NO_FIT:
            _retry(d, r, tag, end)
    return tag


def _write_tag(d: Dialect, w: Writer, tag: Tag) -> None:
    form, out = tag.form, w.out
    known = w.names.types.get(key := (id(tag.type), id(form), id(d)))
    if known is None:
        native = form.native_flag
        if native is None:
            if not _is_complete(tag.type):
                raise Mismatch(f"from 5.4 on the type {tag.type} must name its struct or enum by full path")
            native = structs.has_serializer(tag.type, d.ue5)
        start = len(out)
        _write_type(d, w, tag.type)
        write = property_values.value_codec(d, tag.type, form.tagged).write
        known = w.names.types[key] = bytes(out[start:]), native, write, (tag.type, form, d)
    else:
        out += known[0]
    _, native, write, _ = known
    extended = any(form.extension)
    flags = (tag.index and _HAS_INDEX) | (tag.guid is not None and _HAS_GUID) | extended * _HAS_EXTENSION
    size_at = len(out)
    out += _SIZE_AND_FLAGS.pack(
        0, flags | native * _NATIVE | (tag.type.name == "BoolProperty" and _truth(tag.value) and _TRUE)
    )
    if flags:
        out += (pack_int(tag.index) if tag.index else b"") + (b"" if tag.guid is None else tag.guid.raw)
        out += form.extension * extended
    start = len(out)
    if type(tag.value) is Opaque or tag.type.name == "BoolProperty":
        _write_value(d, w, tag)
    else:
        write(w, tag.value)
    out[size_at : size_at + 4] = pack_int(len(out) - start)


# Before 5.4.


def _read_old_head(d: Dialect, r: Reader, name: str) -> tuple[Tag, int]:
    """A tag without its value, and where that value ends."""
    key, size, index = _OLD_HEAD.unpack_from(r.data, r.pos)
    r.pos += 16
    type_name, value = r.names[key], None
    params: tuple[PropertyType, ...] = ()
    if type_name == "StructProperty":
        params = (PropertyType(NAME.read(r)),)
        if d.ue4 >= 441 and (guid := GUID.read(r)):
            params += (PropertyType(str(guid)),)
    elif type_name == "BoolProperty":
        value = BYTE_BOOL.read(r)
    elif type_name in ("ByteProperty", "EnumProperty"):
        params = () if (enum := NAME.read(r)) == "None" else (PropertyType(enum),)
    elif type_name in _SINGLE_CONTAINERS or type_name == "MapProperty":
        named = d.ue4 >= 509 or type_name == "ArrayProperty"
        count = 2 if type_name == "MapProperty" else 1
        params = tuple([_checked(PropertyType(NAME.read(r) if named else "None")) for _ in range(count)])
    tag = Tag(name, PropertyType(type_name, params), value, index)
    if d.ue4 >= 503 and BYTE_BOOL.read(r):
        tag.guid = GUID.read(r)
    if d.ue5 >= 1011:
        tag.form = StoredForm(extension=_read_extension(r))
    if size < 0 or r.pos + size > r.end:
        raise Mismatch("a property runs past the end")
    return tag, r.pos + size


def _write_old_head(d: Dialect, w: Writer, tag: Tag) -> int:
    """Returns where the size is to be filled in."""
    kind = tag.type
    w.out += _OLD_HEAD.pack(w.names[_concrete(d, kind)], 0, tag.index)
    size_at = len(w.out) - 8
    if kind.name == "StructProperty":
        NAME.write(w, kind.params[0].name)
        if d.ue4 >= 441:
            GUID.write(w, Guid.parse(kind.params[1].name) if len(kind.params) > 1 else NO_GUID)
    elif kind.name == "BoolProperty":
        BYTE_BOOL.write(w, _truth(tag.value))
    elif kind.name in ("ByteProperty", "EnumProperty"):
        NAME.write(w, kind.type_name or "None")
    elif d.ue4 >= 509 or kind.name == "ArrayProperty":
        for param in kind.params:
            NAME.write(w, _concrete(d, param))
    if d.ue4 >= 503:
        w.out += b"\0" if tag.guid is None else b"\1" + tag.guid.raw
    if d.ue5 >= 1011:
        w.out += tag.form.extension or b"\0"
    return size_at


def _has_inner_tag(d: Dialect, kind: PropertyType) -> bool:
    return kind.name == "ArrayProperty" and kind.element.name == "StructProperty" and d.ue4 >= 500


def _read_struct_array(d: Dialect, r: Reader, tag: Tag) -> list[Any]:
    count = I32.read(r)
    inner, end = _read_old_head(d, r, NAME.read(r))
    if inner.type.name != "StructProperty":
        raise Mismatch("an array of structs holds something else")
    for tagged in (False, True):
        read = property_values.value_codec(d, inner.type, tagged).read
        values: list[Any] = attempt(r, lambda r: read_many(r, read, count), end)  # noqa: B023 (called at once)
        if values is not NO_FIT:
            tag.type = types.array(inner.type)
            if tagged or inner.name != tag.name:
                tag.form = tag.form._replace(tagged=tagged, inner_name=inner.name)
            return values
    raise Mismatch("the elements do not fit their struct")


def _guesses(name: str, kind: PropertyType) -> Iterator[PropertyType]:
    """What an old container may hold: its tag says neither which struct, nor whether a byte is an enum."""

    def options(param: PropertyType) -> tuple[PropertyType, ...]:
        if param.name == "StructProperty":
            return param, types.struct("/Script/CoreUObject.SoftObjectPath") if name in _SOFT_PATH_MAPS else types.GUID
        return (param, _UNNAMED_ENUM) if param.name == "ByteProperty" else (param,)

    if (known := _UNTOLD.get((name, *(param.name for param in kind.params)))) is not None:
        yield known
    yield from (PropertyType(kind.name, params) for params in product(*map(options, kind.params)))


def _read_old_tag(d: Dialect, r: Reader, name: str) -> Tag:
    tag, end = _read_old_head(d, r, name)
    kind = tag.type
    if kind.name == "BoolProperty":
        if end != r.pos:
            raise Mismatch("a bool has a size")
    elif kind.name not in _SINGLE_CONTAINERS and kind.name != "MapProperty":
        tag.value = attempt(r, property_values.value_codec(d, kind, False).read, end)
    elif _has_inner_tag(d, kind):
        tag.value = attempt(r, lambda r: _read_struct_array(d, r, tag), end)
    else:
        for guess in _guesses(name, kind):
            tag.value = attempt(r, property_values.value_codec(d, guess, False).read, end)
            if tag.value is not NO_FIT:
                tag.type = guess
                if types.GUID in guess.params and name not in _GUID_MAPS:
                    tag.form = tag.form._replace(guessed=True)
                break
    if tag.value is NO_FIT:
        _retry(d, r, tag, end)
    return tag


def _write_old_tag(d: Dialect, w: Writer, tag: Tag) -> None:
    out = w.out
    sizes = [(_write_old_head(d, w, tag), len(out))]
    if _has_inner_tag(d, tag.type) and type(tag.value) is not Opaque:
        out += pack_int(len(tag.value))
        NAME.write(w, tag.form.inner_name or tag.name)
        sizes.append((_write_old_head(d, w, Tag(tag.name, tag.type.element, None)), len(out)))
        write = property_values.value_codec(d, tag.type.element, tag.form.tagged).write
        for element in tag.value:
            write(w, element)
    else:
        _write_value(d, w, tag)
    for size_at, start in sizes:
        out[size_at : size_at + 4] = pack_int(len(out) - start)
    if tag.form.guessed:
        w.opaque.append(bytes(out[sizes[0][1] :]))


def read_tag(d: Dialect, r: Reader, name: str) -> Tag:
    """One tag, whose name has been read."""
    return (_read_tag if d.ue5 >= 1012 else _read_old_tag)(d, r, name)


@lru_cache(maxsize=256)
def properties(d: Dialect) -> Codec:
    read_tag, write_tag = (_read_tag, _write_tag) if d.ue5 >= 1012 else (_read_old_tag, _write_old_tag)
    unpack_name = _NAME.unpack_from

    def read(r: Reader) -> Properties:
        descend(r)
        found = Properties()
        add, names, data = found.tags.append, r.names, r.data
        while True:
            name = names[unpack_name(data, r.pos)[0]]
            r.pos += 8
            if name == "None":
                r.depth -= 1
                return found
            add(read_tag(d, r, name))

    def write(w: Writer, value: Properties) -> None:
        descend(w)
        for tag in value.tags:
            try:
                if tag.name.lower() in ("", "none"):
                    raise Mismatch("that name ends a property list")
                NAME.write(w, tag.name)
                write_tag(d, w, tag)
            except MISWRITTEN as error:
                raise PackageError("invalid_value", f"{tag.name} cannot be written as {tag.type}: {error}.") from error
        NAME.write(w, "None")
        w.depth -= 1

    return Codec(read, write)
