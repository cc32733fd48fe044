"""The fields of components, own and inherited, and of the objects inside them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from loomle_blueprint.edits import components, templates
from loomle_blueprint.edits.root_placement import OFFSETS, keep_offset
from loomle_blueprint.edits.scene import Scene
from loomle_blueprint.model import Component
from loomle_blueprint.model.inherited import (
    Configurable,
    InheritedComponent,
    InstancedObject,
    NativeComponent,
    instanced_objects,
)
from loomle_blueprint.model.storage import store
from loomle_blueprint.ops.common import Patch, category_text, field, invalid, name_field, read_only, text_field
from loomle_core.api import Field, Operations, property_types, refs_in, sal

operations = Operations()
_SOCKET = "AttachSocketName"


@operations.fields(on=Component)
def node_fields(patch: Patch, component: Component) -> Iterator[Field]:
    def categorize(text: str) -> bool:
        category = category_text(text, components.default_category())
        if changed := str(category) != (component.category or "Default"):
            store(component.export, "CategoryName", property_types.TEXT, category)
        return changed

    def set_socket(name: str) -> bool:
        if changed := (name or "None") != str(component.get("AttachToName", "None")):
            if name not in ("", "None") and Scene(patch, component.blueprint).parent(component) is None:
                raise invalid(f"{component.name} is attached to nothing, so it has no socket to use.")
            store(component.export, "AttachToName", property_types.NAME, "" if name == "None" else name)
        return changed

    yield from read_only(id="FGuid", type="UClass*")
    yield name_field(patch, component)
    yield text_field(patch, "CategoryName", "FText", categorize)
    # The construction script attaches with its node's socket, whatever the template says.
    for name in ("AttachToName", _SOCKET):
        yield text_field(patch, name, "FName", set_socket)


@operations.fields(on=(Component, InheritedComponent, NativeComponent, InstancedObject))
def property_fields(patch: Patch, subject: Configurable) -> Iterator[Field]:
    def write(name: str, steps: sal.Steps, value: sal.Expr) -> bool:
        changed = templates.set_value(patch, subject, (name, *steps), value)
        if changed and name in OFFSETS and isinstance(subject, Component | InheritedComponent):
            keep_offset(patch, subject, patch.opened.new_root)
        return changed

    def reset(name: str, steps: sal.Steps) -> bool:
        return templates.reset_value(patch, subject, (name, *steps))

    inside = {each.template for each in instanced_objects(subject.blueprint, subject)}
    stored = subject.template.properties if subject.template and inside else ()
    leading_inside = {tag.name for tag in stored if not inside.isdisjoint(refs_in(tag.value))}
    values = templates.values_of(patch, subject)
    values.outer = values.outer or subject.blueprint.export  # stands in for the template that a write would add
    if not isinstance(subject, Component) and values.find_exact(_SOCKET):
        yield Field(_SOCKET, "FName", why="the class that adds a component attaches it, so set `AttachToName` there")
    for each in values.fields(exclude={*templates.BOOKKEEPING, _SOCKET}):
        why = None if each.name in leading_inside else each.why
        found = field(patch, each.name, each.type, partial(write, each.name), partial(reset, each.name), why, True)
        yield replace(found, elements=True)
