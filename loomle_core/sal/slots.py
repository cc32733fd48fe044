"""The slot types that a form's rule may use, each described once for reading, printing and usage lines."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from lark import Token

from loomle_core.sal.lines import WHITESPACE
from loomle_core.sal.model import Local, Member, Object, Ref, StableRef, TargetSelf
from loomle_core.sal.printer import format_entries, format_expr, format_number, format_string
from loomle_core.sal.scope import Scope

# What a slot reads as when its key is left out of the form.
ABSENT: Any = object()

_NEEDS_QUOTES = re.compile(r'["()\[\]{}]|^(?:\w+::)?@|^->')


class SlotType(NamedTuple):
    symbol: str
    """The terminal or rule in skeleton.lark."""
    usage: str
    holds: Any
    """The type of its values, which tells `to=point` from `to=ref` when printing."""
    read: Callable[[Scope, Any], Any] = lambda _, built: built
    write: Callable[[Any], str] = format_expr


def _word(_: Scope, token: Token) -> str:
    return str(token)


def _read_name(scope: Scope, token: Token) -> str:
    return scope.text(token) if token[0] == '"' else str(token)


def _write_name(name: str) -> str:
    is_word = name and name.isprintable() and set(name).isdisjoint(WHITESPACE) and not _NEEDS_QUOTES.search(name)
    return name if is_word else format_string(name)


def _read_outputs(scope: Scope, outputs: list[list[Token]]) -> list[dict[str, str]]:
    for parts in outputs:
        scope.declare(parts[-1], "invalid_invoke_output")
    return [({"selector": str(parts[0])} if parts[1:] else {}) | {"alias": str(parts[-1])} for parts in outputs]


def _write_outputs(outputs: list[dict[str, str]]) -> str:
    return ", ".join(f"{out['selector']}: {out['alias']}" if "selector" in out else out["alias"] for out in outputs)


SLOT_TYPES = {
    "stable": SlotType("STABLE", "@ref", StableRef, Scope.reference),
    "ref": SlotType("REF", "ref", Ref, Scope.reference),
    "refs": SlotType(
        "refs", "ref|[ref, ...]", list | tuple, write=lambda refs: format_expr(refs[0] if len(refs) == 1 else refs)
    ),
    "member": SlotType("REF", "ref.member", Member, Scope.member),
    "alias": SlotType("IDENT", "alias", Local, Scope.reference),
    "bindable": SlotType("BINDABLE", "alias[.member]", Local | Member, Scope.bindable),
    "subject": SlotType("SUBJECT", "target|@ref[.member]", TargetSelf | StableRef | Member, Scope.subject),
    "expr": SlotType("value", "value", object),
    "object": SlotType("object", "{...}", Object),
    "text": SlotType("STRING", '"text"', str, Scope.text),
    "search": SlotType("STRING", '"text"', str, lambda scope, token: scope.string(token) or ABSENT),
    "name": SlotType("EXACT_NAME", "Name", str, _read_name, _write_name),
    "identifier": SlotType("IDENT", "Name", str, _word, str),
    "entry_id": SlotType("ENTRY_ID", "@id", str, lambda _, token: token[1:], "@{}".format),
    "count": SlotType("INT", "N", int, Scope.count),
    "number": SlotType("NUMBER", "number", int | float, Scope.number),
    "point": SlotType("point", "(x, y)", list | tuple, write=lambda point: f"({', '.join(map(format_number, point))})"),
    "arguments": SlotType("arguments", "(name: value, ...)", dict, write=lambda args: f"({format_entries(args)})"),
    "outputs": SlotType("outputs", "[selector:] alias, ...", list | tuple, _read_outputs, _write_outputs),
}
