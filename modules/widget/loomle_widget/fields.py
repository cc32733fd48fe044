"""What `set` and `reset` can write."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from loomle_blueprint.reporting import flag_of
from loomle_core.api import Expr, Field, Operations, SalError, Steps, export_text
from loomle_widget import edits
from loomle_widget.effects import Patch, edit_of, identity, record
from loomle_widget.model import Slot, Widget
from loomle_widget.opened import OpenWidgets

operations = Operations()


@operations.fields(on=(Widget, Slot))
def fields(patch: Patch, owner: Widget | Slot) -> Iterator[Field]:
    for field in edit_of(patch).values(owner.export).fields():
        write = partial(_write, patch, owner, field.name)
        yield replace(field, set=write, reset=write) if field.set else field
    if isinstance(owner, Widget):
        expose = partial(_expose, patch, owner)
        yield Field("bIsVariable", "bool", expose, expose)
        yield Field("DisplayLabel", "FString", why='use `invoke ... Rename(displayName: "...")`')


@operations.fields(on=OpenWidgets)
def blueprint_fields(patch: Patch, opened: OpenWidgets) -> Iterator[Field]:
    if patch.path[1:]:
        raise opened.no_widget(str(patch.path[0]))
    message = "The Blueprint's own settings are in the blueprint Domain, and its default values in the class Domain."
    raise SalError("capability.mixed_patch_interfaces_unavailable", message)


def _write(patch: Patch, owner: Widget | Slot, name: str, steps: Steps, *value: Expr) -> None:
    """Without a value, reset."""

    def stored() -> str | None:
        tag = owner.properties.tag(edit.values(owner.export).require(name).name)
        return export_text(tag.value, tag.type) if tag else None

    edit = edit_of(patch)
    before = stored() if patch.dry_run else None
    if value:
        edits.set_property(edit, owner, (name, *steps), *value)
    else:
        edits.reset_property(edit, owner, (name, *steps))
    path = name + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    widget, path = (owner.widget, f"Slot.{path}") if isinstance(owner, Slot) else (owner, path)
    _record(patch, widget, path, before, stored() if patch.dry_run else None)


def _expose(patch: Patch, widget: Widget, steps: Steps, value: Expr = False) -> None:
    edit, wanted = edit_of(patch), flag_of(value, "bIsVariable")
    _record(patch, widget, "bIsVariable", wanted != edits.set_variable(edit, widget, wanted), wanted)


def _record(patch: Patch, widget: Widget, path: str, before: object, after: object) -> None:
    """None stands for the class default."""
    verb = patch.statement.kind
    record(patch, verb, identity(patch, widget), f"{verb} {widget.name}.{path}", field=path, before=before, after=after)
