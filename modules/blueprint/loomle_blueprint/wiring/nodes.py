"""Adding, copying and removing nodes."""

from collections.abc import Iterable
from typing import Any

from loomle_blueprint.kinds import NodeKind, NodeSpec, Undeclared
from loomle_blueprint.kinds.delegates import AssignDelegate
from loomle_blueprint.kinds.display_names import words
from loomle_blueprint.kinds.event_index import EventIndex
from loomle_blueprint.model import Blueprint, Graph, Node, is_exec, named
from loomle_blueprint.model.storage import take_out
from loomle_blueprint.wiring.edit import Edit
from loomle_blueprint.wiring.links import connect, settle
from loomle_blueprint.wiring.reconstruction import make_node
from loomle_core.api import (
    Export,
    Guid,
    NodeTail,
    PackageError,
    Properties,
    SalError,
    SoftPath,
    fold,
    leaves,
    refs_in,
    uasset,
)

_EDITOR_STATE = ("LastEditedDocuments", "WatchedPins", "PinWatches", "Breakpoints")
_FIRST_IN_CATALOG = (4, 19)
_NOT_COPIED = {"NodePosX", "NodePosY", "NodeGuid", "NodeComment", "ErrorType", "ErrorMsg", "bHasCompilerMessage"}
_NOT_COPIED |= {"bCommentBubblePinned", "bCommentBubbleVisible", "EnabledState", "bUserSetEnabledState"}


def why_not_spawn(kind: NodeKind) -> str | None:
    """Why `spawn` would refuse this preview, or None."""
    try:
        if problem := kind.graph.why_nodes_are_read_only or _why_not_on_self(kind) or kind.why_not():
            return problem
        if problem := _why_not_in_its_release(kind):
            return problem
        pins = kind.pins()
        if problem := _why_not_in_animation(kind.graph, kind.spec.kind, (each.type.category for each in pins)):
            return problem
    except Undeclared as error:
        return str(error)
    twin = kind.twin()
    if twin and (twin.is_enabled or twin.graph != kind.graph):
        return f"it exists already, as @{twin.id} in {twin.graph.name}"
    return None


def _why_not_in_animation(graph: Graph, class_name: str, categories: Iterable[str]) -> str | None:
    if not graph.animation_role or class_name == "EdGraphNode_Comment":
        return None
    if graph.animation_role == "machine":
        return "a state machine holds only states and transitions"
    return "an animation graph has no execution, so it takes only pure nodes" if "exec" in categories else None


def _why_not_in_its_release(kind: NodeKind) -> str | None:
    owner, name = kind.spec.owner, kind.spec.member
    if kind.workspace.engine_version >= _FIRST_IN_CATALOG or not (name and owner.startswith("/Script/")):
        return None
    sources = (part for part in kind.definition(owner).parts if part.origin.source != "catalog")
    if any(named(part.functions, name) or named(part.properties, name) for part in sources):
        return None
    return f"no header or asset shows that the project's release of Unreal has {name}. Set LOOMLE_ENGINE_ROOT"


def _why_not_on_self(kind: NodeKind) -> str | None:
    owner = kind.spec.owner
    if not kind.spec.on_self or kind.reflection.is_a(kind.parent_class, owner):
        return None
    is_foreign = kind.reflection.is_a(kind.own_class, owner) is False
    return f"this Blueprint is not a {owner.rpartition('.')[2]}" if is_foreign else None


def spawn(edit: Edit, spec: NodeSpec, graph: Graph, at: tuple[int, int] = (0, 0)) -> Node:
    """Add a node. An event whose disabled placeholder is in the graph gives that node, where it stands."""
    kind = edit.kinds.preview(spec, graph)
    if problem := why_not_spawn(kind):
        raise SalError("validation.spawn_failed", f"{kind.title()} cannot be added: {problem}.")
    if placeholder := kind.twin():
        edit.touched[placeholder] = None
        return placeholder
    node = make_node(edit, kind, at)
    if isinstance(kind, AssignDelegate) and (delegate := kind.pin("Delegate")):
        index, name = EventIndex(graph.blueprint), f"{spec.member}_Event"
        handler = NodeSpec(
            "K2Node_CustomEvent", kind.dispatcher.type.target, name if index.is_free(name) else index.free_name(name)
        )
        connect(edit, spawn(edit, handler, graph, (at[0] - 160, at[1] + 160)).pins[0], delegate)
    return node


def why_not_copy(source: Node, graph: Graph) -> str | None:
    """Why a node cannot be copied: it must own no other objects, and come from a file of the same format."""
    if source.package.version.engine != graph.package.version.engine:
        return f"its only sample was saved by {source.package.version}, and this asset by {graph.package.version}"
    directions = {pin.is_output for pin in source.pins if is_exec(pin)}
    if directions == {True} and graph.type != "GT_Ubergraph":
        return "it is an event, so it can be only in an event graph"
    has_parts = source.package.children(source.export) or source.class_name == "K2Node_AddComponent"
    if has_parts or (source.package is not graph.package and _uses_own_blueprint(source)):
        return f"{words(source.class_name.removeprefix('K2Node_'))} depends on other objects of its Blueprint"
    categories = (pin.type.category for pin in source.pins)
    return graph.why_nodes_are_read_only or _why_not_in_animation(graph, source.class_name, categories)


def _uses_own_blueprint(node: Node) -> bool:
    records = (tag.value for tag in node.properties if isinstance(tag.value, Properties))
    held = (ref for ref in refs_in(node.properties) if isinstance(ref, Export) and ref is not node.export)
    return any(record.get("bSelfContext") for record in records) or any(held)


def copy_node(edit: Edit, source: Node, graph: Graph, at: tuple[int, int] = (0, 0)) -> Node:
    """Add a copy of a saved node of any class, from any package, with its values and without its links."""
    if problem := why_not_copy(source, graph):
        raise SalError("resolution.palette_not_spawnable", f"The node cannot be copied: {problem}.")
    package = graph.package
    node = graph.add_node(package.copy_value(source.export.cls, source.package) or source.class_path, at)
    replacements: dict[object, object] = {
        source.export: node.export,
        **{pin.id: Guid.new(pin.name) for pin in source.pins},
    }
    if function := source.get("CustomFunctionName"):
        replacements[function] = EventIndex(graph.blueprint).free_name(function.rstrip("0123456789").rstrip("_"))

    def adopt(leaf: Any) -> Any:
        return replacements.get(leaf, leaf) if isinstance(leaf, Guid | str | Export) else leaf

    tags = [tag for tag in source.properties if tag.name not in _NOT_COPIED]
    tags, tail = uasset.deep_copy((tags, source.export.tail), adopt)
    assert isinstance(tail, NodeTail)
    for pin in tail.pins:
        pin.links = []
        if pin.type.member_parent is source.blueprint.generated_class:
            pin.type.member_parent = graph.blueprint.generated_class
    try:
        tags, node.export.tail = package.copy_value((tags, tail), source.package)
    except PackageError as error:
        raise SalError("resolution.palette_not_spawnable", f"The node cannot be copied. {error.message}") from error
    node.properties.tags[:0] = tags
    EventIndex(graph.blueprint).note(node)
    edit.touched[node] = None
    return node


def remove_node(edit: Edit, node: Node, *, force: bool = False) -> None:
    """Remove a node with its links and all that belongs to it. `force` is for a graph that goes as a whole."""
    kind = edit.kinds.of(node)
    if not (kind.is_deletable or force):
        raise SalError("validation.node_not_deletable", f"{kind.title()} is part of its graph, and goes only with it.")
    neighbours = [other for pin in node.pins for other in edit.unlink_all(pin)]
    kind.dismantle()
    graph, gone = node.graph, node.package.subtree(node.export)
    take_out(graph.export, "Nodes", node.export)
    for inner in gone[1:]:
        take_out(graph.export, "SubGraphs", inner)
        if inner.is_node:
            edit.kinds.of(Node(inner, node.blueprint)).dismantle()
    forget(node.blueprint, gone)
    node.package.remove_export(node.export)
    edit.touched.pop(node, None)
    settle(edit, neighbours)


def forget(blueprint: Blueprint, gone: list[Export]) -> None:
    """Drop the open tabs, watched pins and breakpoints that name objects which are about to be removed."""
    package = blueprint.package
    objects, paths = set(gone), {fold(str(package.soft_path(each))) for each in gone}

    def names_one(value: Any) -> bool:
        inside = value.properties if isinstance(value, Export) and value.class_name == "Breakpoint" else value
        return any(
            (isinstance(leaf, Export) and leaf in objects) or (isinstance(leaf, SoftPath) and fold(str(leaf)) in paths)
            for leaf in leaves(inside)
        )

    for name in _EDITOR_STATE[len(gone) == 1 :]:
        for entry in [each for each in blueprint.get(name, ()) if names_one(each)]:
            take_out(blueprint.export, name, entry)
            if isinstance(entry, Export) and entry not in objects:
                package.remove_export(entry)
