"""An open tree or Blackboard."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from loomle_behaviortree.edits import graph, layout
from loomle_behaviortree.edits.values import NodeValues, complete
from loomle_behaviortree.model import runtime
from loomle_behaviortree.model.blackboard import BLACKBOARD, Key, all_keys, find_blackboard
from loomle_behaviortree.model.conditions import TEST_FIELDS, ignored_fields, is_condition
from loomle_behaviortree.model.faults import Fault, faults_of
from loomle_behaviortree.model.tree import TREE, Branch, Composite, Decorator, Node, Task, Tree, path_names
from loomle_core.api import (
    Export,
    Field,
    Local,
    Member,
    Name,
    ObjectTarget,
    OpenTarget,
    PatchRequest,
    Request,
    SalError,
    Target,
    View,
    Workspace,
    fold,
    objects,
    property_types,
    sal,
)

Patch = PatchRequest[Any]
_SHORT_ID = 8


class HasKeys(OpenTarget):
    is_forcing = False
    """While an `invoke` with `force` changes a key."""

    @property
    def blackboard(self) -> Export | None:
        raise NotImplementedError


class OpenBlackboard(HasKeys):
    noun = "Blackboard"

    def __init__(self, target: Target, asset: Export) -> None:
        super().__init__(target, asset.package.name)
        self.asset = asset

    @property
    def blackboard(self) -> Export:
        return self.asset


class OpenTree(ObjectTarget[Tree], HasKeys):
    noun = "tree"

    def __init__(self, workspace: Workspace, target: Target, tree: Tree) -> None:
        super().__init__(workspace, target, tree)
        self._old_faults: dict[Node, list[Fault]] = {}
        self._written: dict[Node, set[str]] = {}
        self._new: set[Node] = set()
        self._moved: set[Node] = set()
        self._unplaced: dict[Branch, None] = {}
        self._names: dict[objects.ChildList[Any], dict[Node, str]] = {}
        self._is_edited = self._was_stale = False

    @property
    def blackboard(self) -> Export | None:
        return find_blackboard(self.workspace, self.top.get("BlackboardAsset"))

    @property
    def keys(self) -> dict[str, Key] | None:
        return all_keys(self.workspace, self.top.get("BlackboardAsset"))

    def watch(self, *nodes: Node | None, is_new: bool = False) -> None:
        """Call it before an edit. The Patch is refused if it leaves one of these nodes with a new fault."""
        if not self._is_edited and (why := self.top.why_read_only):
            message = f"This tree is read-only: {why}."
            raise SalError("capability.operation_unavailable", message, suggestion="Change it in the Editor.")
        if not self._is_edited:
            self._was_stale = runtime.is_stale(self.top)
        self._is_edited, keys = True, self.keys
        for node in nodes:
            if node and node not in self._old_faults:
                self._old_faults[node] = [] if is_new else list(faults_of(self.workspace, node, keys))
            if node and is_new:
                self._written[node] = set()
                self._new.add(node)

    def refresh_conditions(self) -> None:
        """After a change of Blackboard, whose keys may have other types."""
        for node in self.top.running:
            if node.instance and is_condition(self.workspace, node.instance):
                self._written.setdefault(node, set()).update(("BlackboardKey", *TEST_FIELDS))

    # Fields.

    def values(self, request: Request[Any], view: Node) -> NodeValues:
        return NodeValues(request, view, self.workspace)

    def fields(self, request: Request[Any], view: Node) -> Iterator[Field]:
        for field in self.values(request, view).fields() if view.instance and not view.is_injected else ():
            write, reset = (each and partial(self._write, view, field.name, each) for each in (field.set, field.reset))
            yield replace(field, set=write, reset=reset)
        if isinstance(view, Branch):
            comment = partial(self._comment, request, view)
            yield Field("NodeComment", "FString", comment, lambda steps: comment(steps, ""))

    def _write(self, node: Node, name: str, write: Any, *arguments: Any) -> None:
        self.watch(node)
        self._written.setdefault(node, set()).add(name)
        write(*arguments)

    def _comment(self, request: Request[Any], node: Node, steps: sal.Steps, value: sal.Expr) -> None:
        if not isinstance(text := request.plain(value), str):
            raise SalError("validation.field_value_invalid", "`NodeComment` is text.")
        node.store("bCommentBubbleVisible", property_types.BOOL, bool(text))
        node.store("NodeComment", property_types.STR, text)

    # Adding, moving and removing.

    def destination(self, patch: Patch, kind: type[View]) -> objects.Position:
        form = patch.statement
        is_branch = issubclass(kind, Branch)
        if isinstance(form.get("to"), list | tuple) or "by" in form:
            hint = "Write `before` or `after` a sibling, or `to` a composite."
            raise SalError(self.place_code, "A node's position follows from its order.", suggestion=hint)
        if not any(key in form for key in ("before", "after", "from")):
            owner = patch.subject(form["to"]) if "to" in form else self
            if owner is self and is_branch:
                return self.top.children.end
            if isinstance(owner, Task) and is_branch:
                hint = "Write `before` or `after` it, or `to` a composite."
                raise SalError(self.place_code, "A task has no children.", suggestion=hint)
        return super().destination(patch, kind)

    def why_not_insert(self, view: Node, target: objects.ChildList[Any]) -> str | None:
        owner = target.owner
        if target == self.top.children and isinstance(view, Task):
            return "the top node is a composite"
        if target == self.top.children and target.stored:
            top = target.items[0].label
            return f"the tree has one top node, {top}; add to that, or first `move` it `to` the list Unlinked"
        if isinstance(owner, Node) and owner.instance is None:
            return f"the class of {owner.label} is missing"
        return None

    def move(self, patch: Patch, view: Any, position: objects.Position) -> None:
        if view.is_injected:
            raise SalError(self.place_code, f"It cannot be moved: {self.why_not_remove(view)}.")
        self.watch(view, view.parent, *(view.decorators if isinstance(view, Branch) else ()))
        self._watch_owner(position)
        self._moved.add(view)
        super().move(patch, view, position)

    def insert(self, patch: Patch, view: View, position: objects.Position) -> None:
        self._watch_owner(position)
        super().insert(patch, view, position)

    def _watch_owner(self, position: objects.Position) -> None:
        self.watch(position.list.owner if isinstance(position.list.owner, Node) else None)

    def on_insert(self, patch: Patch, view: Node, old: objects.Position | None) -> None:
        if isinstance(view, Branch):
            self._unplaced[view] = None
        elif isinstance(view, Decorator) and view.parent in self.top.children:
            message = "Unreal runs a decorator of the top node only when another tree runs this one as a subtree."
            patch.out.warn("validation.value_overridden", message)

    def why_not_remove(self, view: Node) -> str | None:
        return "it belongs to the subtree that this node runs" if view.is_injected else None

    def on_remove(self, patch: Patch, view: Node) -> None:
        self.watch(view.parent)
        gone = view.subtree
        super().on_remove(patch, view)
        if below := len(gone) - 1:
            patch.effect(f"{below} node(s) go with {view.name}")
        graph.unlist(self.top, gone)

    def conclude(self, patch: Patch, operations: list[dict[str, Any]]) -> dict[str, Any]:
        if self._is_edited:
            keys = self.keys
            for node, old in self._old_faults.items():
                for fault in faults_of(self.workspace, node, keys) if node.exists else ():
                    if fault not in old:
                        message = f"{node.label}: {fault.message}."
                        raise SalError("validation.field_value_invalid", message, suggestion=fault.suggestion)
            for node, written in self._written.items():
                if node.exists:
                    values = self.values(patch, node)
                    complete(values, keys, written)
                    if node in self._new and (unset := values.unset_keys()):
                        message = f"{node.label} has no key in `{'`, `'.join(unset)}`, so Unreal may pick the first."
                        patch.out.warn("validation.value_overridden", message)
            self._require_linked_top()
            if self._was_stale:
                message = "The game ran another tree than the graph showed. It now runs the graph's."
                patch.out.warn("validation.value_overridden", message)
            layout.arrange(self.top, [each for each in self._unplaced if each.exists])
            runtime.rebuild(self.top)
        return super().conclude(patch, operations)

    def _require_linked_top(self) -> None:
        """The game still runs a top node whose link the Editor has cut. No other edit may stop that in passing."""
        if (top := runtime.cut_top(self.top)) and top not in self._moved:
            message = f"The Root is not linked to {top.label}, though the game still runs it. An edit would stop it."
            hint = f"Add `move @{top.id[:_SHORT_ID]} to t` to link it, or `to t.Unlinked` to stop it."
            raise SalError(self.place_code, message, suggestion=hint)

    def reports(self, change: Mapping[str, Any]) -> bool:
        name = str(change.get("property", "")).partition("[")[0]
        return name not in ("Nodes", "SubNodes", "NodePosX", "NodePosY", "Children", "ParentNode")

    # Printing.

    @cached_property
    def _has_short_ids(self) -> bool:
        ids = {each.id for each in self.top.nodes}
        return len({each[:_SHORT_ID] for each in ids}) == len(ids)

    def printed_fields(self, request: Request[Any], view: Node, full: bool) -> Mapping[str, object]:
        """Without `full`, only the values that differ from the class's."""
        is_engines = view.class_path.startswith("/Script/AIModule.")
        fields: dict[str, object] = {
            "id": view.id[:_SHORT_ID] if self._has_short_ids and not full else view.id,
            "type": view.class_path if full and view.instance else Name(view.type) if is_engines else view.type,
        }
        if view.instance:
            values = self.values(request, view)
            ignored = () if full else ignored_fields(self.workspace, view.instance, self.keys)
            for member in (each for each in values.properties if values.is_editable(each) and each.name not in ignored):
                own = values.own_tags(member)
                tag = (values.effective(member).tags if own or full else own).tag(member.name)
                if tag and (own or values.why_read_only(member) is None):
                    fields[values.path_name(member)] = values.printed(tag)
        return fields | {"NodeComment": view.get("NodeComment")}

    def bind(self, request: Request[Any], view: Node, above: Local | Member | None, full: bool) -> Local | Member:
        position, out = view.position, request.out
        assert position
        siblings = position.list
        if view not in self._names.get(siblings, ()):
            self._names[siblings] = path_names(siblings.items)
        name, fields = self._names[siblings][view], self.printed_fields(request, view, full)
        if not full and fold(str(fields.get("NodeName"))) == fold(name):
            fields = {key: value for key, value in fields.items() if key != "NodeName"}
        owner = above or out.alias
        if above is None and view.parent:
            printed: Local | Member = out.bind(name, fields, view.sal_tag)
        else:
            owner = owner if siblings.declared.inline else sal.member_of(owner, siblings.name)
            printed = out.bind_member(owner, name, fields, view.sal_tag)
        for note in _notes(view):
            out.comment(note)
        return printed


def _notes(node: Node) -> Iterable[str]:
    if isinstance(node, Decorator) and node.is_composite:
        inside = (each.properties.get("NodeInstance") for each in node.package.subtree(node.export))
        tests = [each.properties.get("CachedDescription", each.class_name) for each in inside if each]
        yield f"a composite decorator, which combines: {'; '.join(tests) or 'nothing'}"
    elif node.instance is None:
        yield "its class was missing when the Editor saved it, so it does not run"
    elif node.is_injected:
        yield "from the subtree"
    elif isinstance(node, Composite) and node.is_parallel:
        yield "its first child is the main task, and the second runs in the background"


def open_asset(workspace: Workspace, target: Target) -> HasKeys:
    _, asset = workspace.open_asset(target.fields["asset"])
    canonical = Target("behavior_tree", {"asset": asset.path})
    if asset.class_path == TREE:
        return OpenTree(workspace, canonical, Tree(asset))
    if asset.class_path == BLACKBOARD:
        return OpenBlackboard(canonical, asset)
    others = [name for name, domain in workspace.domains.items() if domain.opens(asset.class_path)]
    raise SalError(
        "capability.interface_unavailable",
        f"{asset.path} is a {asset.class_name}, not a Behavior Tree or a Blackboard.",
        suggestion=f"Open it in the {' or '.join(others)} Domain." if others else None,
    )
