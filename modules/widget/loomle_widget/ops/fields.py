"""What `set` and `reset` can write, and the property bindings that override it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from loomle_blueprint.api import flag_of
from loomle_core.api import Field, Operations, SalError, export_text, fold, sal
from loomle_widget.edits.bindings import bind
from loomle_widget.edits.dependents import drop_binding
from loomle_widget.edits.names import set_variable
from loomle_widget.edits.navigation import NAVIGATION, reset_navigation, set_navigation
from loomle_widget.edits.properties import reset_property, set_property
from loomle_widget.edits.tree_edit import invalid
from loomle_widget.edits.variables import refresh_variable
from loomle_widget.model import Slot, Widget, bindings_on
from loomle_widget.opened import OpenWidgets
from loomle_widget.ops.effects import Patch, edit_of, identity, record

operations = Operations()


@operations.fields(on=(Widget, Slot))
def fields(patch: Patch, owner: Widget | Slot) -> Iterator[Field]:
    for field in edit_of(patch).values(owner.export).fields():
        write = partial(_write, patch, owner, field.name)
        yield replace(field, set=write, reset=write) if field.set else field
    if isinstance(owner, Widget):
        expose = partial(_expose, patch, owner)
        yield Field("bIsVariable", "bool", expose, expose)
        navigate = partial(_navigate, patch, owner)
        yield Field(NAVIGATION, "UWidgetNavigation*", navigate, navigate, nested=True)
        yield Field("DisplayLabel", "FString", why='use `invoke ... Rename(displayName: "...")`')


@operations.fields(on=OpenWidgets)
def blueprint_fields(patch: Patch, opened: OpenWidgets) -> Iterator[Field]:
    if patch.path[1:]:
        raise opened.no_widget(str(patch.path[0]))
    message = "The Blueprint's own settings are in the blueprint Domain, and its default values in the class Domain."
    raise SalError("capability.mixed_patch_interfaces_unavailable", message)


@operations.invoke("Bind", "Feed a property or event from a function or variable.", on=Widget, files_only=True)
def bind_property(patch: Patch, widget: Widget, *, property: str, to: str) -> None:
    name = bind(edit_of(patch), widget, property, to)
    record(patch, "set", identity(patch, widget), f"bound {widget.name}.{name} to {to}", field=name, after=to)


@operations.invoke(
    "Unbind",
    "Remove the binding of a property, so that its own value counts.",
    on=Widget,
    available=lambda _, widget: None if bindings_on(widget) else "none of its properties is bound",
    files_only=True,
)
def unbind(patch: Patch, widget: Widget, *, property: str) -> None:
    edit, bindings = edit_of(patch), bindings_on(widget)
    found = next((each for each in bindings if fold(each.property_name) == fold(property)), None)
    if found is None:
        raise invalid(f"{widget.name}.{property} is not bound.", supported=[each.property_name for each in bindings])
    drop_binding(edit.tree, found.record)
    refresh_variable(edit.classes, widget)  # it may have been a variable only for the binding's sake
    summary = f"unbound {widget.name}.{found.property_name}"
    record(patch, "reset", identity(patch, widget), summary, field=found.property_name, before=found.source)


def _write(patch: Patch, owner: Widget | Slot, name: str, steps: sal.Steps, *value: sal.Expr) -> None:
    """Without a value, reset."""

    def stored() -> str | None:
        tag = owner.properties.tag(edit.values(owner.export).require(name).name)
        return export_text(tag.value, tag.type) if tag else None

    edit = edit_of(patch)
    before = stored() if patch.dry_run else None
    if value:
        set_property(edit, owner, (name, *steps), *value)
    else:
        reset_property(edit, owner, (name, *steps))
    path = name + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    widget, path = (owner.widget, f"Slot.{path}") if isinstance(owner, Slot) else (owner, path)
    _record(patch, widget, path, before, stored() if patch.dry_run else None)


def _navigate(patch: Patch, widget: Widget, steps: sal.Steps, *value: sal.Expr) -> None:
    before = widget.navigation
    if value:
        set_navigation(edit_of(patch), widget, steps, *value)
    else:
        reset_navigation(edit_of(patch), widget, steps)
    _record(patch, widget, NAVIGATION, before or None, widget.navigation or None)


def _expose(patch: Patch, widget: Widget, steps: sal.Steps, value: sal.Expr = False) -> None:
    edit, wanted = edit_of(patch), flag_of(value, "bIsVariable")
    _record(patch, widget, "bIsVariable", wanted != set_variable(edit, widget, wanted), wanted)


def _record(patch: Patch, widget: Widget, path: str, before: object, after: object) -> None:
    """None stands for the class default."""
    verb = patch.statement.kind
    record(patch, verb, identity(patch, widget), f"{verb} {widget.name}.{path}", field=path, before=before, after=after)
