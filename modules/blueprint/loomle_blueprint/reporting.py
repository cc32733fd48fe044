"""What the handlers of this Domain's Patch statements share."""

from collections.abc import Callable
from typing import Any, TypeAlias

from loomle_blueprint.opened import OpenBlueprint
from loomle_core.api import Expr, Field, PatchRequest, SalError, Steps, format_expr

Patch: TypeAlias = PatchRequest[OpenBlueprint]


def report(patch: PatchRequest[Any], changed: bool = True) -> None:
    """The comment for the running `set`, `reset`, `move` or `invoke`."""
    statement = patch.statement.kind
    if statement in ("set", "reset"):
        statement += f" {format_expr(patch.statement['target'])}"
    if changed:
        patch.effect(f"applied: {statement}", f"would apply: {statement}")
    else:
        patch.effect(f"no-op: {statement}")


def field(
    patch: Patch,
    name: str,
    type: str,
    write: Callable[[Steps, Expr], bool] | None,
    reset: Callable[[Steps], bool] | None = None,
    why: str | None = None,
    nested: bool = False,
) -> Field:
    """A Field whose functions say whether they changed anything. With a `why`, it is read-only."""
    if why := patch.opened.blueprint.why_read_only or why:
        return Field(name, type, nested=nested, why=why)
    return Field(
        name,
        type,
        (lambda steps, value: report(patch, write(steps, value))) if write else None,
        (lambda steps: report(patch, reset(steps))) if reset else None,
        nested,
    )


def read_only(**types: str) -> list[Field]:
    return [Field(name, type_name) for name, type_name in types.items()]


def invalid(message: str, **details: Any) -> SalError:
    return SalError("validation.field_value_invalid", message, **details)


def text_of(patch: PatchRequest[Any], value: Expr, name: str) -> str:
    """A string or a bare name."""
    text = patch.plain(value)
    if not isinstance(text, str) or "\0" in text:
        raise invalid(f"`{name}` takes a string in quotes, without a NUL character.", actual=format_expr(value))
    return text


def flag_of(value: Expr, name: str) -> bool:
    if not isinstance(value, bool):
        raise invalid(f"`{name}` takes true or false.", actual=format_expr(value))
    return value


def choice_of(patch: PatchRequest[Any], value: Expr, name: str, choices: list[str]) -> str:
    """One of an enum's entries, in any letter case and with or without the enum's name."""
    given = patch.plain(value)
    wanted = given.rpartition("::")[2].casefold() if isinstance(given, str) else None
    if found := next((each for each in choices if each.casefold() == wanted), None):
        return found
    raise invalid(f"`{name}` cannot be {format_expr(value)}.", supported=choices)
