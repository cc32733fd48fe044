"""Finds the declarations that Unreal's macros mark in a header.

Only those go to the C++ parser, one at a time, so the code around them may use any macro or syntax.
"""

import re
from bisect import bisect_right
from typing import Literal

from ...package import Release
from ..model import Kind
from . import cpp
from .marks import parse_marks, parse_metadata
from .records import (
    EntryRecord,
    FunctionRecord,
    Header,
    HeaderError,
    Marks,
    Placed,
    PropertyRecord,
    Signature,
    TypeRecord,
)
from .text import HeaderText

MAX_DECLARATION_BYTES = 1 << 20

_LANDMARK = re.compile(
    rb"""(?=[UDpGcut{}])(?:\b(?:(?P<macro>U(?:CLASS|STRUCT|INTERFACE|ENUM|FUNCTION|PROPERTY|DELEGATE)|DECLARE_DYNAMIC_\w*DELEGATE\w*)\s*\(
    | (?P<access>public|protected|private)\s*:
    | (?P<generated>GENERATED_\w*BODY)
    | class\s++(?:[A-Z0-9_]++\b\s*+(?:\([^()]{0,500}+\)\s*+)?){0,3}(?P<interface>I\w++)\s*+(?::[^;{}]{0,999}+)?\{
    | using\s+(?P<alias>[FU]InstanceDataType)\s*=\s*(?P<aliased>\w+)
    | typedef\s+(?P<defined>\w+)\s+(?P<typedef>[FU]InstanceDataType)
    ) | [{}])""",
    re.VERBOSE,
)
_DECORATION = re.compile(
    rb"""\b(?:[A-Z][A-Z0-9_]*_API|FORCE(?:NO)?INLINE\w*|PRAGMA_\w+|UE_(?:NODISCARD|FORCEINLINE|INTERNAL|LIFETIME)\w*
    | (?P<called>UPARAM|UMETA|(?:UE_)?DEPRECATED\w*|UE_EXPERIMENTAL|alignas|[A-Z]+_ALIGN)(?=\s*\())\b""",
    re.VERBOSE,
)
_OWN_MACRO = re.compile(rb"\s*(?:(?:static|virtual|class|struct)\s+)?([A-Z][A-Z0-9_]{3,})\s+\w+[\s<*&]+\w")
_OPENING = re.compile(rb"[({;}]")
_BITFIELD = re.compile(rb"(\s*(?:mutable\s+)?\w+\s+\w+\s*)(:\s*1\b)")
_CONST = re.compile(rb"\s*const\b")
_SEMICOLON = re.compile(rb"\s*;")  # Unreal accepts one after the macro
_NAMESPACE = re.compile(rb"\s*namespace\s+(\w+)\s*\{")
_ARGUMENT_EDGE = re.compile(rb"[<>(),]")
_KINDS: dict[bytes, Kind] = {b"UCLASS": "class", b"USTRUCT": "struct", b"UINTERFACE": "interface"}


def parse_header(data: bytes, release: Release) -> Header:
    """Never raises: a header whose structure is broken gives no types, and a problem that says where."""
    text = None
    try:
        text = HeaderText(data, release)
        return _Reader(text).read()
    except HeaderError as error:
        return Header(types=[], problems=[(text.line(error.offset) if text else 0, f"the header is skipped: {error}")])


class _Reader:
    def __init__(self, text: HeaderText) -> None:
        self.text = text
        self.header = Header(types=[], problems=[])
        self.interfaces: dict[str, TypeRecord] = {}
        self.delegate_marks: Marks | None = None

    def read(self) -> Header:
        self._read_scope(0, len(self.text.shape), None, "public")
        for name, record in self.interfaces.items():
            record["complete"] = False
            self.header["problems"].append((record["line"], f"no class I{name} follows the UINTERFACE"))
        return self.header

    def _read_scope(self, at: int, end: int, owner: TypeRecord | None, access: str) -> None:
        depth = 0
        while found := _LANDMARK.search(self.text.shape, at, end):
            at = found.end()
            if macro := found["macro"]:
                at = self._read_marked(bytes(macro), found.start(), at - 1, None if depth else owner, access)
            elif found["interface"] and (interface := self.interfaces.pop(found["interface"].decode()[1:], None)):
                body, at = at, self.text.closing(at - 1)
                self._read_scope(body, at - 1, interface, "private")
            elif found[0][-1] in b"{}":
                depth += 1 if found[0][-1] == 123 else -1
            elif owner is None or depth:
                continue
            elif found["access"]:
                access = found["access"].decode()
            elif found["generated"]:
                access = access if found["generated"] == b"GENERATED_BODY" else "public"
                owner["constructs"] |= found["generated"] == b"GENERATED_UCLASS_BODY"
            else:
                alias, meaning = found["alias"] or found["typedef"], found["aliased"] or found["defined"]
                owner["aliases"][alias.decode()] = meaning.decode()
        if depth:
            raise HeaderError("its braces do not pair up", end)

    def _read_marked(self, macro: bytes, start: int, opening: int, owner: TypeRecord | None, access: str) -> int:
        """Read what one macro marks, and return where to go on."""
        after = self.text.closing(opening)
        if owner is None and macro in (b"UPROPERTY", b"UFUNCTION"):
            return after  # Unreal ignores them in a plain C++ class
        is_delegate = macro.startswith(b"DECLARE")
        marks = parse_marks("" if is_delegate else self.text.code[opening + 1 : after - 1].decode())
        if tooltip := self.text.comment_above(start):
            marks["meta"].setdefault("ToolTip", tooltip)
        placed = Placed(
            line=self.text.line(start), marks=marks, access=access, editor_only=self.text.is_editor_only(start)
        )
        if macro in _KINDS:
            if owner:
                raise HeaderError(f"{macro.decode()} stands inside {owner['name']}", start)
            return self._read_type(_KINDS[macro], after, placed)
        if macro == b"UDELEGATE":
            self.delegate_marks = marks
            return after
        # Outside the `try`: brackets that never close spoil the whole header.
        removed: dict[int, str] = {}
        if is_delegate:
            self._undecorate(opening, end := after, removed)
        else:
            after = stray.end() if (stray := _SEMICOLON.match(self.text.shape, after)) else after
            end, removed = self._extent(after, macro)
        try:
            if is_delegate:
                self._read_delegate(macro.decode(), opening + 1, after - 1, removed, placed, owner)
            elif macro == b"UENUM":
                self._read_enum(after, end, removed, placed)
            elif owner and macro == b"UFUNCTION":
                signature = cpp.read_signature(self._code(after, end), _parameter_marks(removed, after))
                owner["functions"].append(FunctionRecord(**placed, signature=signature))
            elif owner:
                self._read_property(after, end, placed, owner)
        except HeaderError as error:
            self.header["problems"].append((placed["line"], f"a {macro.decode()} is skipped: {error}"))
            if owner:
                owner["complete"] = False
        return end

    def _extent(self, start: int, macro: bytes) -> tuple[int, dict[int, str]]:
        """Where the declaration ends. Takes its macros out, and returns the inside of each UPARAM and UMETA."""
        text, at, decorations = self.text, start, start
        removed: dict[int, str] = {}
        while found := _OPENING.search(text.shape, at):
            if found[0] in (b";", b"}") or (found[0] == b"{" and macro in _KINDS):
                self._undecorate(decorations, found.start(), removed)
                return found.start(), removed
            at = text.closing(found.start())
            self._undecorate(decorations, at, removed)
            decorations = at
            if text.shape[found.start()] == 32:
                continue
            if macro == b"UFUNCTION":
                return const.end() if (const := _CONST.match(text.shape, at)) else at, removed
            if macro == b"UENUM":
                return at, removed
        return len(text.shape), removed

    def _undecorate(self, at: int, end: int, removed: dict[int, str]) -> None:
        while found := _DECORATION.search(self.text.shape, at, end):
            at = found.end()
            if called := found["called"]:
                opening = self.text.shape.index(b"(", at)
                at = self.text.closing(opening)
                if called in (b"UPARAM", b"UMETA"):
                    removed[found.start()] = self.text.code[opening + 1 : at - 1].decode()
            self.text.blank(found.start(), at)

    def _code(self, start: int, end: int) -> bytes:
        if end - start > MAX_DECLARATION_BYTES:
            raise HeaderError(f"it is longer than {MAX_DECLARATION_BYTES >> 20} MiB", start)
        if macro := _OWN_MACRO.match(self.text.shape, start, end):
            self.text.blank(*macro.span(1))
        return bytes(self.text.code[start:end])

    def _read_type(self, kind: Kind, start: int, placed: Placed) -> int:
        original = bytes(self.text.shape[start : start + 200])
        opening, _ = self._extent(start, b"UCLASS")
        try:
            if self.text.shape[opening : opening + 1] != b"{":
                raise HeaderError("it has no body")
            name, bases = cpp.read_head(self._code(start, opening))
        except HeaderError as error:
            raise HeaderError(f"a {kind} cannot be read, as {error}", start) from None
        end = self.text.closing(opening)
        record = self._add(kind, name, placed)
        record["bases"] = bases
        record["exported"] = b"_API" in original[: opening - start]
        record["serializes"] = bool(re.search(rb"\bSerialize\s*\(", bytes(self.text.shape[opening:end])))
        record["constructs"] = _constructs(name, bytes(self.text.shape[opening:end]))
        if kind == "interface":
            self.interfaces[name[1:]] = record
        self._read_scope(opening + 1, end - 1, record, "public" if kind == "struct" else "private")
        return end

    def _read_property(self, start: int, end: int, placed: Placed, owner: TypeRecord) -> None:
        if bitfield := _BITFIELD.match(self.text.shape, start, end):
            self.text.blank(*bitfield.span(2))
        variable = cpp.read_variable(self._code(start, end))
        if bitfield:
            variable["type"]["name"] = "bool"
        owner["properties"].append(PropertyRecord(**placed, variable=variable))

    def _read_enum(self, start: int, end: int, removed: dict[int, str], placed: Placed) -> None:
        form: Literal["", "class", "namespace"] = ""
        namespace = ""
        if found := _NAMESPACE.match(self.text.shape, start):
            form, namespace, start = "namespace", found[1].decode(), found.end()
            end, _ = self._extent(start, b"UENUM")
        code = self._code(start, end)
        if re.match(rb"\s*enum\s+(class|struct)\b", code):
            form = "class"
        name, bases, entries = cpp.read_enum(code)
        record = self._add("enum", namespace or name, placed)
        record["form"], record["bases"] = form, bases
        record["entries"] = [EntryRecord(name=entry, value=value, meta={}) for entry, value, _ in entries]
        offsets = [start + offset for _, _, offset in entries]
        for offset, inside in removed.items():
            if index := bisect_right(offsets, offset):
                record["entries"][index - 1]["meta"] = parse_metadata(inside)

    def _read_delegate(
        self, macro: str, start: int, end: int, removed: dict[int, str], placed: Placed, owner: TypeRecord | None
    ) -> None:
        placed["marks"], self.delegate_marks = self.delegate_marks or placed["marks"], None
        signature = self._delegate_signature(macro, start, end, removed)
        record = self._add("delegate", signature["name"], placed)
        record["form"] = "sparse" if "SPARSE" in macro else "multicast" if "MULTICAST" in macro else ""
        record["outer"] = owner["name"] if owner and owner["kind"] != "struct" else ""
        record["functions"].append(FunctionRecord(**placed, signature=signature))

    def _delegate_signature(self, macro: str, start: int, end: int, removed: dict[int, str]) -> Signature:
        """Turns `FName, int32, A, bool, B` into `void FName(int32 A, bool B)`, keeping each offset."""
        code = bytearray(self._code(start, end) + b",")
        commas, depth = [], 0
        for edge in _ARGUMENT_EDGE.finditer(bytes(code)):
            depth += (edge[0] in b"<(") - (edge[0] in b">)")
            if edge[0] == b"," and depth == 0:
                commas.append(edge.start())
        prefix = b"" if "RetVal" in macro else b"void "
        if not prefix and commas:
            code[commas.pop(0)] = 32
        skipped = 2 if "SPARSE" in macro else 0
        if len(commas) <= skipped or (len(commas) - skipped) % 2 == 0:
            raise HeaderError("its arguments are not pairs of a type and a name")
        code[commas[0] : commas[skipped] + 1] = b"(".ljust(commas[skipped] + 1 - commas[0])
        for comma in commas[skipped + 1 :: 2]:
            code[comma] = 32
        return cpp.read_signature(
            prefix + bytes(code).removesuffix(b",") + b")", _parameter_marks(removed, start - len(prefix))
        )

    def _add(self, kind: Kind, name: str, placed: Placed) -> TypeRecord:
        record = TypeRecord(
            kind=kind,
            name=name,
            outer="",
            form="",
            line=placed["line"],
            marks=placed["marks"],
            bases=[],
            exported=False,
            properties=[],
            functions=[],
            entries=[],
            aliases={},
            constructs=False,
            serializes=False,
            complete=True,
        )
        self.header["types"].append(record)
        return record


def _parameter_marks(removed: dict[int, str], start: int) -> dict[int, Marks]:
    return {offset - start: parse_marks(inside) for offset, inside in removed.items()}


def _constructs(name: str, body: bytes) -> bool:
    """Whether code of the type's own may run when its default object is made."""
    if b"PostInitProperties" in body or b"PostCDOContruct" in body:
        return True
    # With one spelling for white space, plain searches do.
    body, own = re.sub(rb" (?:(?=[({}=)])|(?<=[({=~] ))", b"", b" ".join(body.split())), name.encode()
    starts = [found.end() for found in re.finditer(rb"(?<![~\w])" + re.escape(own) + rb"\(", body)]
    if any(b"FObjectInitializer" in body[start : start + 40] for start in starts):
        return True
    return bool(starts) and not any(body.startswith((b")=default", b"){}"), start) for start in starts)
