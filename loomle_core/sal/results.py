"""Object Text and Result Text, from logical lines."""

import re
from collections.abc import Mapping, Sequence
from typing import cast

from lark import Token

from loomle_core.sal.diagnostics import SalError, Span
from loomle_core.sal.dialects import Dialects
from loomle_core.sal.lines import STRING_PATTERN, Line
from loomle_core.sal.model import BoundTarget, Comment, Handoff, Local, ObjectText, Result, TargetContext
from loomle_core.sal.requests import BINDING, not_canonical, read_bound_target
from loomle_core.sal.scope import Scope
from loomle_core.sal.targets import TargetSpec, check_scopes
from loomle_core.sal.words import RESERVED

RESULT_START = re.compile(r"result\s+\w+", re.ASCII)

_HEADER = re.compile(r"result\s+(exact_target|domain_root|unresolved_target)", re.ASCII)
_TABLE_WORD = re.compile(r"(target|related|handoff)\s+", re.ASCII)
_HANDOFF = re.compile(rf"handoff\s+([A-Za-z_]\w*|{STRING_PATTERN})\s+to\s+([A-Za-z_]\w*)", re.ASCII)
_TABLE_ORDER = ("target", "related", "handoff")


def read_objects(dialects: Dialects, lines: Sequence[Line], scope: Scope) -> ObjectText:
    statements = [
        Comment(line.text)
        if line.is_comment
        else dialects.core.parse("binding" if BINDING.match(line.text) else "edge", line, scope)
        for line in lines
    ]
    return ObjectText(tuple(statements))


def read_result(dialects: Dialects, lines: Sequence[Line]) -> Result:
    header = next((line for line in lines if not line.is_comment), Line("", 1))
    if not (match := _HEADER.fullmatch(header.text)):
        message = "Expected `result exact_target`, `result domain_root` or `result unresolved_target`."
        raise header.error("invalid_result_header", message)
    if lines[0].is_comment:
        raise lines[0].error("invalid_result_envelope", "Nothing comes before the result header.", 0, 1)
    sections = (at for at, line in enumerate(lines) if line.text in ("objects", "no_objects") and not line.is_comment)
    if (section := next(sections, None)) is None:
        raise header.error("missing_object_section", "A result needs the line `objects` or `no_objects`.")
    context = cast(TargetContext, match[1])
    main, related, handoffs = _table(dialects, lines[1:section])
    check_table(Result(context, main, related, handoffs), dialects.specs, header.span())
    body, objects = lines[section + 1 :], None
    if lines[section].text == "objects":
        aliases = {bound.alias for bound in (main, *related) if bound}
        objects = read_objects(dialects, body, Scope("result", aliases=aliases))
    elif body:
        raise body[0].error("unexpected_object_text", "Nothing comes after `no_objects`.", 0, 1)
    result = Result(context, main, related, handoffs, objects)
    try:
        check_scopes(result)
    except SalError as error:
        raise header.error("invalid_result_context", error.diagnostics[0].message) from None
    return result


def check_table(result: Result, specs: Mapping[str, TargetSpec], span: Span | None = None) -> None:
    """Refuse a Target table that does not suit the result's context. A Domain that is not installed passes."""

    def refusal(code: str, message: str) -> SalError:
        return SalError(f"language.{code}", message, span=span)

    if result.target_context == "unresolved_target":
        if result.target or result.related_targets or result.handoffs:
            raise refusal("unresolved_target_has_table", "An unresolved result has no Target table.")
        return
    if result.target is None:
        raise refusal("missing_result_target", f"`{result.target_context}` needs a `target` line.")
    target = result.target.target
    spec = specs.get(target.domain)
    if result.target_context == "domain_root":
        if target.fields or (spec and not spec.has_root):
            raise refusal("invalid_domain_root_target", "`domain_root` needs the root Target of a Domain.")
    elif spec and not spec.is_canonical(target):
        raise refusal("incomplete_result_target", "`exact_target` needs a canonical Target.")
    for bound in result.related_targets:
        if (spec := specs.get(bound.target.domain)) and not spec.is_canonical(bound.target):
            raise refusal("incomplete_related_target", f"The related Target `{bound.alias}` is not canonical.")


def _table(
    dialects: Dialects, lines: Sequence[Line]
) -> tuple[BoundTarget | None, tuple[BoundTarget, ...], tuple[Handoff, ...]]:
    main, related, handoffs = None, [], []
    allowed: Sequence[str] = _TABLE_ORDER
    for line in lines:
        match = None if line.is_comment else _TABLE_WORD.match(line.text)
        if not match or match[1] not in allowed:
            words = ", ".join(f"`{word}`" for word in allowed)
            raise line.error("invalid_result_envelope", f"Expected {words}, `objects` or `no_objects`.")
        allowed = _TABLE_ORDER[max(1, _TABLE_ORDER.index(match[1])) :]
        if match[1] == "handoff":
            handoffs.append(_handoff(line))
            continue
        bound = read_bound_target(dialects, line, match.end(), in_result=True)
        if match[1] == "target":
            main = bound
        elif (spec := dialects.specs.get(bound.target.domain)) and not spec.is_canonical(bound.target):
            raise not_canonical("incomplete_related_target", "A `related` line", spec, line)
        else:
            related.append(bound)
    return main, tuple(related), tuple(handoffs)


def _handoff(line: Line) -> Handoff:
    match = _HANDOFF.fullmatch(line.text)
    if not match or match[1] == '""' or match[2] in RESERVED:
        raise line.error("invalid_result_envelope", "Expected `handoff <purpose> to <alias>`.")
    purpose = match[1]
    if purpose[0] == '"':
        purpose = Scope("result", line).string(Token("STRING", purpose, match.start(1)))
    return Handoff(purpose, Local(match[2]))
