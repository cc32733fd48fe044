"""Spelling out shorthands before a Patch statement is sent to a running Editor."""

from dataclasses import replace
from typing import Any

from loomle_blueprint.model import Graph
from loomle_blueprint.ops.palette import COMPONENT_ID, LOCAL_VARIABLE_ID, VARIABLE_ID
from loomle_blueprint.ops.variables import property_flags
from loomle_core.api import Forwarding, Local, Member, SalError, pin_type_text, sal

_OPERANDS = {"target", "to", "before", "after"}


def expand(forwarding: Forwarding, statement: sal.Binding | sal.Form) -> sal.Binding | sal.Form:
    if isinstance(statement, sal.Binding):
        return replace(statement, value=_creation(forwarding, statement.value))
    if statement.kind == "invoke" and (unknown := statement["args"].keys() & {"force", "asFunction"}):
        raise forwarding.files_only_refusal(f"`{min(unknown)}`")
    is_field = statement.kind in ("set", "reset")
    fields = dict(statement.fields)
    for key in _OPERANDS.intersection(fields):
        if (statement.kind, key) != ("add", "target"):
            fields[key] = _by_id(forwarding, fields[key], is_field)
    name = str(statement["target"].path[-1]).casefold() if statement.kind == "set" else ""
    value = fields.get("value")
    if name == "type":
        fields["value"] = type_text(forwarding, value)
    elif name == "propertyflags" and isinstance(value, str) and not value.isdecimal():
        fields["value"] = str(property_flags(forwarding.saved, value))
    elif name == "parentclass" and isinstance(value, str):
        fields["value"] = _class_path(forwarding, value)
    return replace(statement, fields=fields)


def _creation(forwarding: Forwarding, value: sal.Expr) -> sal.Expr:
    entry_id = value.fields.get("palette") if isinstance(value, sal.ObjectExpr) else None
    if not isinstance(value, sal.ObjectExpr) or not isinstance(entry_id, str):
        return value
    fields = dict(value.fields)
    if entry_id == LOCAL_VARIABLE_ID:
        raise forwarding.files_only_refusal("Adding a local variable")
    if not entry_id.startswith(COMPONENT_ID) and (other := fields.keys() - {"palette", "type"}):
        raise forwarding.files_only_refusal(f"`{min(other)}` in a binding")
    if entry_id == VARIABLE_ID and "type" in fields:
        fields["type"] = type_text(forwarding, fields["type"])
    elif entry_id.startswith(COMPONENT_ID):
        fields["palette"] = COMPONENT_ID + _class_path(forwarding, entry_id.removeprefix(COMPONENT_ID))
    return replace(value, fields=fields)


def _by_id(forwarding: Forwarding, ref: Any, is_field: bool) -> Any:
    """Replace a member's name with its id. The Editor finds by name only what the same Patch made."""
    if not isinstance(ref, Member) or ref.object != Local(forwarding.target.alias) or len(ref.path) <= is_field:
        return ref
    try:
        saved = forwarding.saved
    except SalError:
        return ref  # the asset has never been saved
    subject, path = saved.place(ref, fields=is_field)
    if subject is saved.opened:
        return ref
    found = saved.ref_to(subject)
    if found is None or (isinstance(subject, Graph) and path and str(path[0]).casefold() != "name"):
        raise forwarding.files_only_refusal(f"Using `{sal.format_expr(ref)}`")
    return Member(found, path) if path else found


def type_text(forwarding: Forwarding, value: sal.Expr) -> sal.Expr:
    text = getattr(value, "name", value)
    if not isinstance(text, str) or text.lstrip().startswith("("):
        return value
    return pin_type_text(forwarding.saved.workspace.reflection.parse_pin_type(text))


def _class_path(forwarding: Forwarding, name: str) -> str:
    """Expand a short class name. A whole path is kept: the Editor may know a class that the files do not."""
    if name.startswith("/") and "." in name:
        return name
    return forwarding.saved.workspace.reflection.require(name, ["class"]).path
