"""What a Widget's class allows: children, Named Slots, events, and being a variable."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from loomle_blueprint.api import class_of, native_ancestor
from loomle_core.api import SalError, Workspace, fold, reflected, uasset
from loomle_widget.model.tree import NATIVE_SLOTS, Widget, WidgetTree, tree_in

WIDGET = "/Script/UMG.Widget"
USER_WIDGET = "/Script/UMG.UserWidget"
PANEL = "/Script/UMG.PanelWidget"
PANEL_SLOT = "/Script/UMG.PanelSlot"
ONE_CHILD_PANEL = "/Script/UMG.ContentWidget"
NAMED_SLOT = "/Script/UMG.NamedSlot"
INHERITED_SLOTS_SINCE = (5, 1)
BIND_KEYS = ("BindWidget", "BindWidgetOptional")


class WidgetClasses:
    """Classes are given by path. None means that no source can tell."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.reflection = workspace.reflection

    def is_a(self, widget: Widget, base: str) -> bool:
        return bool(self.reflection.is_a(widget.class_path, base))

    # Panels

    def slot_class(self, class_path: str) -> str | None:
        """A C++ method picks it, so a panel that derives from none of the catalog's has an unknown one."""
        for each in self.reflection.ancestors(class_path, reflected.Part.OUTLINE):
            if each.path in (PANEL, ONE_CHILD_PANEL):
                break
            if name := each.meta.get("SlotClass"):
                return name if name.startswith("/") else self.reflection.require(name, ["class"]).path
        return None

    def slot_class_of(self, panel: Widget) -> str | None:
        return next((slot.class_path for slot in panel.get("Slots", ()) if slot), None) or self.slot_class(
            panel.class_path
        )

    def why_full(self, panel: Widget, more: int = 1) -> str | None:
        """Why it cannot take that many more children."""
        contents = (panel.tree.view(slot.properties.get("Content")) for slot in panel.get("Slots", ()) if slot)
        kind, held = panel.export.class_name, list(islice(filter(None, contents), 2))
        if not held and self.reflection.is_a(panel.class_path, PANEL) is False:
            return f"{panel.name} is a {kind}, which is not a panel"
        if self.slot_class_of(panel) is None:
            return f"Loomle does not know which Slot class a {kind} gives its children"
        takes_one = self.reflection.is_a(panel.class_path, ONE_CHILD_PANEL)
        if len(held) + more > 1 and takes_one:
            return f"{panel.name} is a {kind}, which holds one child" + (f", and has {held[0].name}" if held else "")
        if len(held) + more > 1 and takes_one is None and len(held) < 2:
            return f"Loomle does not know whether a {kind} holds more than one child"
        return None

    # Named Slots

    def trees_behind(self, class_path: str) -> Iterator[WidgetTree]:
        """The trees of a Widget Blueprint's class and of its ancestors, nearest first."""
        for each in self.reflection.ancestors(class_path, reflected.Part.OUTLINE):
            with suppress(SalError):
                if not each.is_native and (tree := tree_in(self.workspace.read(each.path.partition(".")[0]))):
                    yield tree

    def offered_slots(self, class_path: str) -> dict[str, Widget]:
        """The NamedSlot Widgets of a class and its ancestors that no subclass among them has filled, by name."""
        found: dict[str, Widget] = {}
        for tree in reversed(list(self.trees_behind(class_path))):
            filled = {fold(name) for name in tree.contents}
            found = {name: each for name, each in found.items() if fold(name) not in filled}
            found |= {each.name: each for each in self.own_slots(tree)}
        return found

    def own_slots(self, tree: WidgetTree) -> list[Widget]:
        kinds = {each.class_path for each in tree.package.children(tree.export)}
        kinds = {each for each in kinds if self.reflection.is_a(each, NAMED_SLOT)}
        return [each for each in tree.reachable if each.class_path in kinds] if kinds else []

    def instance_slots(self, class_path: str) -> list[str]:
        """What a Widget of this class offers."""
        if class_path.startswith("/Script/"):
            return list(NATIVE_SLOTS) if self.reflection.is_a(class_path, "/Script/UMG.ExpandableArea") else []
        return list(self.offered_slots(class_path))

    def named_slots(self, host: Widget | WidgetTree) -> dict[str, Widget | None]:
        """Every slot of a Widget, or that a tree inherits, with its content."""
        if isinstance(host, Widget):
            names = self.instance_slots(host.class_path)
        elif (parent := host.blueprint.parent_class) and host.package.version.engine >= INHERITED_SLOTS_SINCE:
            offered = self.offered_slots(parent.path).items()
            names = [name for name, each in offered if not each.get("bExposeOnInstanceOnly")]
        else:
            names = []
        filled = {fold(name): (name, content) for name, content in host.contents.items()}
        return dict(({fold(name): (name, None) for name in names} | filled).values())

    def route_to(self, class_path: str, tree: WidgetTree) -> list[str] | None:
        """The classes through which a Widget of this class would hold the tree's own class, if it would."""
        own, routes = class_of(tree.blueprint), [[class_path]]
        seen = {class_path}
        for route in routes:
            if self.reflection.is_a(route[-1], own):
                return route
            for inner in self.trees_behind(route[-1]):
                for path in {each.class_path for each in inner.package.children(inner.export)} - seen:
                    seen.add(path)
                    routes += [] if path.startswith("/Script/") else [[*route, path]]
        return None

    # Variables

    def variable_default(self, class_path: str) -> tuple[bool, bool]:
        """`bIsVariable` where no tag is stored, and whether that is certain."""
        is_certain = True
        for each in self.reflection.ancestors(class_path, reflected.Part.OUTLINE):
            if each.path == USER_WIDGET:
                return True, True
            if each.is_native and (text := each.defaults.get("bIsVariable")):
                return text.lower() == "true", is_certain
            is_certain &= each.constructor_known
        return True, False

    def variables(self, tree: WidgetTree) -> set[str]:
        """The names of the Widgets that graphs see."""
        own = self.reflection.get(class_of(tree.blueprint), reflected.Part.PROPERTIES)
        return {each.name for each in own.properties if each.role == "widget"} if own else set()

    def is_variable(self, widget: Widget) -> bool:
        if (stored := widget.get("bIsVariable")) is not None:
            return bool(stored)
        default, is_certain = self.variable_default(widget.class_path)
        return default if is_certain else widget.name in self.variables(widget.tree)

    def bound_property(self, tree: WidgetTree, name: str) -> reflected.Property | None:
        """The BindWidget property of the C++ parent that a Widget of this name would fill."""
        parent = native_ancestor(self.workspace, tree.blueprint)
        found = self.reflection.property(parent, name) if parent else None
        if found is None or found.type.kind != "object":
            return None
        if found.declared:
            return found if any(key in found.meta for key in BIND_KEYS) else None
        return found if self.reflection.is_a(found.type.target, WIDGET) else None  # only graphs have shown it

    def is_bound(self, widget: Widget) -> bool:
        """Whether it fills a BindWidget property."""
        return bool(self.bound_property(widget.tree, widget.name)) or fold(widget.name) in self.bound_names(widget.tree)

    def bound_names(self, tree: WidgetTree) -> set[str]:
        """For a parent without headers: the variables for which the last compile made no field. Ask before editing."""
        memo, cls, copy = tree.package.memo, tree.blueprint.generated_class, tree.compiled
        if WidgetClasses not in memo:
            parent = native_ancestor(self.workspace, tree.blueprint) or USER_WIDGET
            is_unseen = not parent.startswith("/Script/UMG.") and not self.reflection.is_complete(parent)
            memo[WidgetClasses] = set()
            if is_unseen and cls and tree.blueprint.class_tail:
                compiled = (each for each in tree.widgets if each.guid or (copy and copy.named(each.name)))
                variables = {fold(each.name) for each in compiled if self.is_variable(each)}
                memo[WidgetClasses] = variables - {fold(field.name) for field in uasset.read_fields(cls)}
        names: set[str] = memo[WidgetClasses]
        return names

    def events(self, class_path: str) -> list[reflected.Property]:
        members = self.reflection.properties(class_path)
        return [each for each in members if each.flags & reflected.CPF.BlueprintAssignable and not each.is_deprecated]

    # The Palette

    def why_not_placeable(self, definition: reflected.Definition) -> str | None:
        is_authored = definition.object_class.endswith(".WidgetBlueprintGeneratedClass")
        if not (is_widget := is_authored or self.reflection.is_a(definition.path, WIDGET)):
            return "it is not known to be a Widget" if is_widget is None else "it is not a Widget"
        if definition.is_abstract or definition.path in (WIDGET, USER_WIDGET, PANEL, ONE_CHILD_PANEL):
            return "it is abstract"
        return "it is deprecated" if definition.is_deprecated else None
