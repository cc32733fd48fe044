"""Query Text and Patch Text, from logical lines."""

import re
from collections.abc import Sequence
from typing import Any

from loomle_core.sal.diagnostics import SalError, Span, did_you_mean
from loomle_core.sal.dialects import Dialects
from loomle_core.sal.forms import CLAUSE_WORDS
from loomle_core.sal.lines import Line
from loomle_core.sal.model import Binding, BoundTarget, Form, Page, Patch, Query, Target
from loomle_core.sal.scope import Scope
from loomle_core.sal.syntax_errors import first_word
from loomle_core.sal.targets import TargetSpec
from loomle_core.sal.words import RESERVED

HEADER = re.compile(r"query\s+([A-Za-z_]\w*)|patch\s+([A-Za-z_]\w*)(\s+dry\s+run)?", re.ASCII)
TARGET_BINDING = re.compile(r"([A-Za-z_]\w*)\s*=\s*(?=target\b)", re.ASCII)
# Verbs are not reserved: one word and `=` is a binding, whatever the word.
BINDING = re.compile(r'[^\s="]++\s*+=', re.ASCII)

_CLAUSE = re.compile(rf"(?:{'|'.join(CLAUSE_WORDS)})\b(?!::|\s+(?:\w+::)?@)", re.ASCII)
_TARGET_EXAMPLE = '`alias = target {domain: blueprint, asset: "/Game/BP_Door"}`'


def read_request(dialects: Dialects, lines: Sequence[Line], at: int) -> Query | Patch:
    """Read the request whose header is `lines[at]`. `lines` holds no comments."""
    header, body = lines[at], lines[at + 1 :]
    bound = _request_target(_prelude(dialects, lines[:at]), header)
    scope = Scope("request", target_alias=bound.alias, aliases={bound.alias})
    if header.text.startswith("query"):
        return _query(dialects, bound, body, scope)
    spec = dialects.specs[bound.target.domain]
    if not spec.is_canonical(bound.target):
        raise not_canonical("incomplete_patch_target", "A Patch", spec, header)
    if not body:
        raise header.error("missing_patch_statement", "A Patch needs at least one statement after its header.")
    statements = [statement for line in body for statement in _statements(dialects, bound, line, scope)]
    return Patch(bound, len(header.text.split()) > 2, tuple(statements))


def missing_header(dialects: Dialects, lines: Sequence[Line], kind: str) -> SalError:
    """The error for a `kind` of request in which no line is a header."""
    if not lines or not TARGET_BINDING.match(lines[0].text):
        message = f"This is not {kind.title()} Text, which starts with a Target and the line `{kind} <alias>`."
        hint = f"Start with a line such as {_TARGET_EXAMPLE}, then `{kind} alias`."
        return SalError(
            "language.wrong_document_kind", message, span=lines[0].span() if lines else None, suggestion=hint
        )
    alias = next(iter(_prelude(dialects, lines[:1])))
    line = next((line for line in lines if not TARGET_BINDING.match(line.text)), lines[-1])
    also = f" or `patch {alias} dry run`" if kind == "patch" else ""
    return line.error(f"invalid_{kind}_header", f"Expected `{kind} {alias}`{also} on its own line after the Target.")


def not_canonical(code: str, subject: str, spec: TargetSpec, line: Line) -> SalError:
    fields = ", ".join(f"`{key}`" for key in spec.canonical)
    message = f"{subject} needs the canonical Target, with exactly these fields: {fields}."
    return line.error(code, message, suggestion="Query the Target first, and copy it from the result's `target` line.")


def read_bound_target(dialects: Dialects, line: Line, offset: int = 0, *, in_result: bool = False) -> BoundTarget:
    if not (match := TARGET_BINDING.match(line.text, offset)):
        raise line.error("invalid_target_binding", f"Expected a Target binding, such as {_TARGET_EXAMPLE}.", offset)
    if (alias := match[1]) in RESERVED:
        message = f"`{alias}` is a reserved word, so it cannot be an alias."
        hint = f"Use another name, such as `my_{alias}`."
        raise line.error("invalid_target_binding", message, offset, len(alias), suggestion=hint)
    grammar = dialects.core if in_result else dialects.grammar_for(line)
    return BoundTarget(alias, dialects.read_target(grammar, line, match.end(), any_domain=in_result))


def _prelude(dialects: Dialects, lines: Sequence[Line]) -> dict[str, Target]:
    targets = {}
    for line in lines:
        bound = read_bound_target(dialects, line)
        if bound.alias in targets:
            raise line.error("duplicate_binding", f"`{bound.alias}` is already bound.", 0, len(bound.alias))
        targets[bound.alias] = bound.target
    return targets


def _request_target(targets: dict[str, Target], header: Line) -> BoundTarget:
    kind, alias = header.text.split()[:2]
    place = header.text.index(alias, len(kind)), len(alias)
    if alias not in targets:
        hint = f"Did you mean `{next(iter(targets))}`?" if targets else f"Bind it first, as in {_TARGET_EXAMPLE}."
        if alias in RESERVED:
            message = f"Expected the Target's alias, but `{alias}` is a reserved word."
            raise header.error(f"invalid_{kind}_header", message, *place, suggestion=hint)
        raise header.error("unknown_target", f"No Target is bound to `{alias}`.", *place, suggestion=hint)
    if len(targets) > 1:
        message = f"A request has one Target, and this one binds {len(targets)}."
        raise header.error("multiple_request_targets", message, suggestion="Send one request for each Target.")
    return BoundTarget(alias, targets[alias])


def _query(dialects: Dialects, bound: BoundTarget, body: Sequence[Line], scope: Scope) -> Query:
    operation = Form("target")
    if body and not _CLAUSE.match(body[0].text):
        operation, body = dialects.read_form("operation", body[0], scope, bound), body[1:]
    clauses: dict[str, Any] = {}
    spans: dict[str, Span] = {}
    for line in body:
        if not _CLAUSE.match(line.text):
            raise _not_a_clause(line)
        name, value = dialects.grammars[bound.target.domain].parse("clause", line, scope)
        if name in clauses:
            raise line.error("duplicate_query_clause", f"This Query already has `{name}`, on line {spans[name].line}.")
        clauses[name], spans[name] = value, line.span()
    limit, after = clauses.get("page limit"), clauses.get("page after")
    page = Page(limit, after) if limit or after else None
    details, order = clauses.get("with", ()), clauses.get("order by", ())
    return Query(bound, operation, clauses.get("where"), details, order, page, spans)


def _not_a_clause(line: Line) -> SalError:
    word = first_word(line)
    hint = {
        "depth": "Put `depth N` on the operation's own line.",
        "limit": "Did you mean `page limit`?",
    }.get(word) or did_you_mean(word, CLAUSE_WORDS)
    message = "Expected a clause: `where`, `with`, `order by`, `page limit` or `page after`."
    hint = hint or "A Query has one operation, on the line after its header."
    return line.error("unexpected_query_statement", message, 0, len(word) or None, suggestion=hint)


def _statements(dialects: Dialects, bound: BoundTarget, line: Line, scope: Scope) -> list[Binding | Form]:
    if BINDING.match(line.text):
        return [dialects.grammars[bound.target.domain].parse("binding", line, scope)]
    form = dialects.read_form("verb", line, scope, bound)
    if form.kind != "add" or "from" not in form:
        return [form]
    if not any(rule.kind == "connect" for rule in dialects.grammars[bound.target.domain].rules):
        if owners := [domain for domain, rule in dialects.all_rules() if rule.kind == "connect"]:
            raise dialects.foreign_form("connect", owners, line, bound)
        raise line.error("invalid_operation", "`add` with an edge needs `connect`, which this Domain does not have.")
    edge = {"from": form["from"], "to": form["to"]}
    return [Form("add", {"target": form["target"]}, form.span), Form("connect", edge, form.span)]
