"""`references to` a Widget, and the uses of members that a Widget Blueprint has outside its graphs."""

from collections.abc import Iterator
from typing import Any

from loomle_blueprint.references import ABOUT, class_of, print_owner, references_to
from loomle_core.api import (
    Declaration,
    Export,
    Operations,
    Package,
    QueryRequest,
    SalError,
    Site,
    Use,
    UseReader,
    show_site,
)
from loomle_widget.model import PropertyBinding, Widget, tree_in
from loomle_widget.model.namings import Naming, namings
from loomle_widget.printing import identity_fields

_LISTS = {
    "binding": "Bindings",
    "animation target": "AnimationBindings",
    "navigation rule": "Navigation",
    "desired focus": "DesiredFocusWidget",
    "Named Slot": "NamedSlotBindings",
}

operations = Operations()


@operations.collection("references", ABOUT, show=show_site, on=Widget)
def references(query: QueryRequest[Any], widget: Widget) -> list[Site]:
    if query.path:
        raise SalError("resolution.reference_not_found", f"`{query.path[0]}` of a Widget names no member.")
    blueprint = widget.tree.blueprint
    return references_to(query, Declaration("widget", class_of(blueprint), widget.name, widget.guid), blueprint)


def read_uses(package: Package) -> Iterator[Use]:
    tree = tree_in(package)
    if tree is None:
        return
    own, parent = class_of(tree.blueprint), tree.blueprint.parent_class
    for export in package.children(tree.export):
        yield Use(own, export.name, "property", role="declaration")
    for name, content in tree.contents.items() if parent else ():
        yield Use(parent.path if parent else "", name, "property", f"widget\n{content.name}", "NamedSlotBindings")
    for each in namings(tree):
        field = f"{_LISTS[each.kind]}.{'SourcePath' if each.key == 'MemberName' else each.key}"
        guid = str(each.guid) if each.guid else ""
        yield Use(
            each.owner, each.name, "function" if each.means == "function" else "property", _site(each), field, guid
        )


def _site(naming: Naming) -> str:
    """What holds it, its name, and for a binding the bound property."""
    export = naming.export
    if naming.kind == "binding":
        binding = PropertyBinding(naming.record)
        return f"widget\n{binding.widget_name}\n{binding.property_name} <- {binding.source}"
    if naming.kind == "animation target":
        return f"animation\n{export.name}"
    if export.flags & Export.DEFAULT_OBJECT:
        return "class defaults\n"
    return f"widget\n{export.outer.name if export.outer and naming.kind == 'navigation rule' else export.name}"


def show_use(request: QueryRequest[Any], package: Package, site: Site) -> None:
    out, tree = request.out, tree_in(package)
    if tree is None:
        out.warn("validation.reference_container_failed", f"{package.name} changed during the search. Query again.")
        return
    kind, name, *binding = site.place.split("\n")
    owner = print_owner(out, tree.blueprint)
    if kind == "widget" and (widget := tree.named(name)):
        out.bind(widget.name, identity_fields(widget))
        out.comment(f"owner: {owner.name}")
    else:
        out.comment(f"{kind} of {owner.name}" + (f": {name}" if name else ""))
    for line in binding:
        out.comment(f"binding: {line}")
    for field in dict.fromkeys(use.field for use in site.uses):
        out.comment(f"matched through {field}")


READER = UseReader(name="widget/1", marks=("WidgetTree",), read=read_uses, show=show_use)
