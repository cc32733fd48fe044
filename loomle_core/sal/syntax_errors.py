"""A failed parse becomes a diagnostic: the place, what was expected there, and a way forward."""

import re
from collections.abc import Sequence
from typing import Any

from lark import Token
from lark.exceptions import UnexpectedInput, UnexpectedToken

from loomle_core.sal.diagnostics import SalError, did_you_mean
from loomle_core.sal.forms import CLAUSE_WORDS, Rule
from loomle_core.sal.lines import STRING_PATTERN, Line
from loomle_core.sal.words import is_identifier

KEYWORD_PREFIX = "KEYWORD_"

_END = "the end of the line"
_DESCRIPTIONS = {
    "$END": _END,
    "ARGUMENT": "an argument name",
    "BARE": "a Domain's name",
    "BINDABLE": "an alias",
    "CALL": "`(` right after the name",
    "COLON": "`:`",
    "COMMA": "`,`",
    "COORDINATE": "a number",
    "ENTRY_ID": "a palette @id",
    "EQUAL": "`=`",
    "EXACT_NAME": "a name",
    "FIELD": "a field",
    "IDENT": "a name",
    "INT": "a whole number",
    "KEY": "a key",
    "LBRACE": "`{`",
    "LPAR": "`(`",
    "LSQB": "`[`",
    "NUMBER": "a number",
    "OPERATOR": "an operator (= != ~= > >= < <=)",
    "OUTPUT": "an alias",
    "RBRACE": "`}`",
    "REF": "an alias or an @reference",
    "RPAR": "`)`",
    "RSQB": "`]`",
    "SELECTOR": "an alias",
    "SLASH": "`/`",
    "STABLE": "an @reference",
    "STRING": "a string in double quotes",
    "SUBJECT": "`target` or an @reference",
    "TAG": "`{`",
    "TARGET": "`target {`, with a space",
    "TARGET_KEY": "a field name",
}
_VALUE_STARTS = {"STRING", "NUMBER", "REF", "LSQB", "LBRACE", "TAG"}

# The first row with a terminal that the parser expected, or had just read, gives the code.
_CODES_BY_EXPECTED = {
    "KEY": "invalid_object",
    "ARGUMENT": "invalid_call_args",
    "OUTPUT": "invalid_invoke_output",
    "COORDINATE": "invalid_point",
    "BINDABLE": "invalid_binding_target",
    "SUBJECT": "expected_stable_reference",
}
_CODES_BY_LAST_READ = {
    "KEY": "invalid_object",
    "ARGUMENT": "invalid_call_args",
    "OUTPUT": "invalid_invoke_output",
    "COORDINATE": "invalid_point",
    "EXACT_NAME": "invalid_exact_name",
}
_CLAUSES = {
    "where": ("unsupported_condition", 'where field = value and not (a or b ~= "text")'),
    "with": ("invalid_detail", "with detail, ..."),
    "order": ("invalid_order_by", "order by field [asc|desc], ..."),
    "page": ("invalid_page", 'page limit N, or page after "cursor"'),
}
_FOUND = re.compile(rf"{STRING_PATTERN}|->|[@\w][\w/-]*|\S")
_FIRST_WORD = re.compile(r"\w*", re.ASCII)


def first_word(line: Line) -> str:
    match = _FIRST_WORD.match(line.text)
    return match[0] if match else ""


def explain(fault: UnexpectedInput, start: str, line: Line, rules: Sequence[Rule]) -> SalError:
    parser: Any = fault.interactive_parser
    expected: set[str] = parser.accepts()
    stack = parser.parser_state.value_stack
    read = [part for part in stack if isinstance(part, Token)]
    last = stack[-1] if stack and isinstance(stack[-1], Token) else Token("", "")
    at_end = isinstance(fault, UnexpectedToken) and fault.token.type == "$END"
    position = len(line.text) if at_end else fault.pos_in_stream or 0
    match = _FOUND.match(line.text, position)
    found = match[0][:60] if match else ""
    head = first_word(line)
    usages = [rule.usage for rule in rules if head in rule.first_words]

    if start in ("operation", "verb") and not stack and not usages:
        return _unknown_form(start, line, found, rules)
    if found == "#" and line.text[:position].rstrip(" \t").endswith("\n"):
        message = f"This statement's brackets are still open at the comment on line {line.span(position).line}."
        code = _code(start, head, expected, read, last.type, found)
        return line.error(code, message, suggestion="Move the comment above or below the statement.")
    is_glued = bool(last) and last.end_pos == position
    if found == "(" and is_glued and last.type == "REF" and is_identifier(last) and _in_value(read):
        message = f"`{last}(...)` is a call, and a call is not a value."
        hint = "Write an object, `{x: 1}`, or Unreal's own text in quotes."
        code = "legacy_constructor_requires_compatibility"
        return line.error(code, message, position - len(last), len(last), suggestion=hint)

    descriptions = _describe(expected) if stack or not usages else []
    words = [text.strip("`") for text in descriptions if is_identifier(text.strip("`"))]
    suggestion = did_you_mean(found, words) or _advice(found, last, is_glued, expected)
    if not suggestion and start == "clause":
        suggestion = f"Write: {_CLAUSES[head][1]}"
    elif not suggestion and usages:
        suggestion = f"Write: {', or '.join(usages)}"
    message = f"Expected {_either(descriptions)}, but found {f'`{found}`' if found else _END}."
    if not descriptions:
        message = f"This is not a way to write `{head}`."
    code = _code(start, head, expected, read, last.type, found)
    return line.error(code, message, position, len(found), suggestion=suggestion)


def _in_value(read: list[Token]) -> bool:
    return any(token.type in ("EQUAL", "COLON", "OPERATOR") for token in read)


def _code(start: str, head: str, expected: set[str], read: list[Token], last: str, found: str) -> str:
    if start == "target":
        if "TARGET_KEY" in expected and found not in ("}", ","):
            return "invalid_target_field"
        return "invalid_target_value" if "BARE" in expected or last in ("STRING", "BARE") else "invalid_target"
    if start == "edge":
        return "invalid_object_statement"
    if code := _CODES_BY_LAST_READ.get(last):
        return code
    for terminal, code in _CODES_BY_EXPECTED.items():
        if terminal in expected:
            return code
    if expected == {"COLON"}:
        return "invalid_object"
    if _in_value(read):
        return "unsupported_value"
    if start == "binding":
        return "invalid_binding_target"
    if start == "clause":
        return _CLAUSES[head][0]
    if expected == {"LPAR", "LSQB"}:
        return "invalid_wrapped_value"
    if "REF" in expected and "$END" not in expected:
        return "invalid_reference"
    if (expected == {"STABLE"} and found and read) or (last == "STABLE" and found in (".", "[") and read[1:]):
        return "expected_stable_reference"
    return "expected_quoted_text" if "STRING" in expected else "invalid_operation"


def _describe(expected: set[str]) -> list[str]:
    descriptions = set()
    if expected >= _VALUE_STARTS:
        expected = expected - _VALUE_STARTS
        descriptions.add("a value")
    for name in expected - {"UNUSED", *(["STRING"] if "KEY" in expected else [])}:
        if name.startswith(KEYWORD_PREFIX):
            descriptions.add(f"`{bytes.fromhex(name.removeprefix(KEYWORD_PREFIX)).decode()}`")
        else:
            # Lark names the arrow itself; every other terminal left is a clause word.
            descriptions.add(_DESCRIPTIONS.get(name, "`->`" if name.startswith("__") else f"`{name.lower()}`"))
    return sorted(descriptions, key=lambda text: (text == _END, text))


def _either(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))


def _advice(found: str, last: Token, is_glued: bool, expected: set[str]) -> str | None:
    """A way forward from the slips that people really make."""
    if found == "#":
        return "A comment needs a line of its own, outside any brackets."
    if found in ("'", "“", "‘"):
        return 'Strings take plain double quotes: "text".'
    if found == "=" and last == "=":
        return "Write a single `=`."
    if found in ("}", "]", ")") and last == ",":
        return "Remove the trailing comma."
    if found == "{" and is_glued and is_identifier(last):
        return f"Put a space between `{last}` and `{{`."
    if last.type == "EXACT_NAME":
        return "Put a name that has spaces in double quotes."
    if last.type == "BINDABLE" and is_glued:
        return "An alias holds only ASCII letters, digits and `_`."
    if not found and last == "->":
        return "Keep the statement on one line: only an open bracket continues it."
    if found and "STRING" in expected and "KEY" not in expected and found[0] not in ",]})":
        return "Put text in double quotes."
    return None


def _unknown_form(role: str, line: Line, found: str, rules: Sequence[Rule]) -> SalError:
    words = sorted({word for rule in rules for word in rule.first_words})
    hint = did_you_mean(found, [*words, *CLAUSE_WORDS] if role == "operation" else words)
    if not hint and role == "verb" and "->" in line.text:
        verbs = [rule.usage for rule in rules if rule.usage.endswith(" ref -> ref") and rule.usage.count("->") == 1]
        hint = f"An edge needs a verb: {', or '.join(verbs)}" if verbs else None
    wanted = "a Query operation or an @reference" if role == "operation" else "a Patch verb or a binding"
    message = f"Expected {wanted}, but found `{found}`."
    return line.error("invalid_operation", message, 0, len(found), supported=words, suggestion=hint)
