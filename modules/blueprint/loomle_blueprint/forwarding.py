"""A Patch statement in the forms that a running Editor knows."""

from dataclasses import replace

from loomle_blueprint.fields import property_flags
from loomle_blueprint.model import Graph
from loomle_blueprint.palette import COMPONENT_ID, LOCAL_VARIABLE_ID, VARIABLE_ID
from loomle_core.api import (
    Binding,
    Expr,
    Form,
    Forwarding,
    Local,
    Member,
    ObjectExpr,
    SalError,
    format_expr,
    pin_type_text,
)

_ONLY_IN_FILES = ("pure", "access")


def expand(forwarding: Forwarding, statement: Binding | Form) -> Binding | Form:
    if isinstance(statement, Binding):
        return replace(statement, value=_creation(forwarding, statement.value))
    if statement.kind == "invoke" and "force" in statement["args"]:
        raise _only_in_files("`force`")
    ref = statement.get("target")
    if statement.kind not in ("set", "reset") or not isinstance(ref, Member):
        return statement
    name, fields = str(ref.path[-1]).casefold(), dict(statement.fields)
    fields["target"] = _by_id(forwarding, ref)
    if statement.kind == "set" and name == "type":
        fields["value"] = _type_text(forwarding, fields["value"])
    elif statement.kind == "set" and name == "propertyflags":
        fields["value"] = str(property_flags(forwarding.saved, fields["value"]))
    elif statement.kind == "set" and name == "parentclass" and isinstance(given := fields["value"], str):
        fields["value"] = _class_path(forwarding, given)
    return replace(statement, fields=fields)


def _creation(forwarding: Forwarding, value: Expr) -> Expr:
    entry_id = value.fields.get("palette") if isinstance(value, ObjectExpr) else None
    if not isinstance(value, ObjectExpr) or not isinstance(entry_id, str):
        return value
    fields = dict(value.fields)
    if entry_id == LOCAL_VARIABLE_ID:
        raise _only_in_files("Adding a local variable")
    if entry_id == VARIABLE_ID and "type" in fields:
        fields["type"] = _type_text(forwarding, fields["type"])
    elif entry_id.startswith(COMPONENT_ID):
        fields["palette"] = COMPONENT_ID + _class_path(forwarding, entry_id.removeprefix(COMPONENT_ID))
    return replace(value, fields=fields)


def _by_id(forwarding: Forwarding, ref: Member) -> Member:
    """The Editor finds a member by its id, and only what the same Patch made by name."""
    if ref.object != Local(forwarding.target.alias) or len(ref.path) < 2:
        return ref
    saved = forwarding.saved
    subject, path = saved.place(ref, fields=1)
    if subject is saved.opened:
        return ref
    found = saved.ref_to(subject)
    if found is None or (isinstance(subject, Graph) and str(path[0]).casefold() in _ONLY_IN_FILES):
        raise _only_in_files(f"Changing `{format_expr(ref)}`")
    return Member(found, path)


def _type_text(forwarding: Forwarding, value: Expr) -> Expr:
    text = getattr(value, "name", value)
    if not isinstance(text, str) or text.lstrip().startswith("("):
        return value
    return pin_type_text(forwarding.saved.workspace.reflection.parse_pin_type(text))


def _class_path(forwarding: Forwarding, name: str) -> str:
    """A whole path goes as it is: the Editor may know a class that the files do not."""
    if name.startswith("/") and "." in name:
        return name
    return forwarding.saved.workspace.reflection.require(name, ["class"]).path


def _only_in_files(what: str) -> SalError:
    return SalError(
        "capability.operation_unavailable",
        f"{what} works only on files, and an Editor has this project open. Nothing was changed.",
        suggestion="Do it in the Editor, or close the Editor and send the Patch again.",
    )
