"""Animation nodes that Loomle cannot make by itself. A new one is a copy of one that the project has saved."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from loomle_blueprint.api import Blueprint, Graph, Node, NodeKinds, animation, append, blueprint_in, class_of
from loomle_core.api import Export, Guid, NodeTail, PackageError, Properties, SalError, Workspace, leaves, uasset
from loomle_graph.animation import forms
from loomle_graph.animation.building import require_extension
from loomle_graph.edits.placement import store_position

# Each of these has a name or a part in its graph that a copy cannot share.
_UNIQUE = (animation.MACHINE, "AnimGraphNode_SaveCachedPose")
_READERS = ("K2Node_PropertyAccess", forms.GETTER, forms.RULE_GETTER)
_NOT_COPIED = (
    "NodeComment",
    "bCommentBubbleVisible",
    "bCommentBubblePinned",
    "ErrorType",
    "ErrorMsg",
    "bHasCompilerMessage",
)


def templates(workspace: Workspace, name: str) -> Iterator[Node]:
    """The nodes of one package that only a copy can repeat."""
    blueprint = blueprint_in(workspace.read(name)) if workspace.exists(name) else None
    for graph in blueprint.graphs if blueprint else ():
        if graph.animation_role in ("pose", "rule") and not graph.is_leftover:
            yield from (node for node in graph.nodes if node.class_name in _READERS or _gives_pose(node))


def _gives_pose(node: Node) -> bool:
    is_free = node.class_name not in (*_UNIQUE, "K2Node_Knot", "AnimGraphNode_LinkedInputPose")
    return is_free and any(pin.is_output and animation.is_pose(pin) for pin in node.pins)


def project_templates(workspace: Workspace, graph: Graph) -> Iterator[Node]:
    """One of each class that fits the graph and has no entry of its own, from this Blueprint first."""
    listed = {*forms.SETTINGS, forms.CACHED_POSE, *_READERS}
    for name in dict.fromkeys([graph.package.name, *sorted(workspace.packages_naming("AnimationGraphSchema"))]):
        with suppress(SalError, PackageError):
            for node in sorted(templates(workspace, name), key=lambda each: len(each.pins)):
                if node.class_name not in listed and not why_not_copy(workspace, node, graph):
                    listed.add(node.class_name)
                    yield node


def why_not_copy(workspace: Workspace, source: Node, graph: Graph) -> str | None:
    if source.package.version.engine != graph.package.version.engine:
        return f"it was saved by {source.package.version}, and this asset by {graph.package.version}"
    if graph.animation_role != source.graph.animation_role and source.class_name != _READERS[0]:
        return f"it belongs in a {source.graph.animation_role} graph"
    if source.blueprint == graph.blueprint:
        return None
    skeletons = {ref.path for each in (source, graph) if (ref := each.blueprint.get("TargetSkeleton"))}
    if len(skeletons) > 1 and source.class_name not in _READERS:
        return "its Blueprint has another skeleton"
    reflection, own = workspace.reflection, class_of(graph.blueprint)
    parent = source.blueprint.parent_class
    for name in _members_used(source):
        is_declared = source.blueprint.declaration(name) or source.blueprint.graph_named(name)
        is_inherited = not is_declared and parent and reflection.is_a(own, parent.path)
        if not (
            is_inherited
            or reflection.property(own, name)
            or reflection.function(own, name)
            or graph.blueprint.graph_named(name)
        ):
            return f"it uses {name}, which this Blueprint lacks"
    if stranger := next((each for each, twin in _counterparts(source, graph.blueprint).items() if not twin), None):
        return f"it depends on {stranger.name} of its own Blueprint"
    return None


def _members_used(source: Node) -> Iterator[str]:
    for export in source.package.subtree(source.export):
        paths = [*animation.bindings(export).values(), export.properties.get("Path") or []]
        yield from (path[0] for path in paths if path)
        for record in (tag.value for tag in export.properties if isinstance(tag.value, Properties)):
            if record.get("bSelfContext") and export.class_name != _READERS[1]:
                yield record.get("MemberName", "None")


def _counterparts(source: Node, blueprint: Blueprint) -> dict[Export, Export | None]:
    """What stands here for each object outside the node that it names. A duplicated asset keeps its nodes' Guids."""
    inside = source.package.subtree(source.export)
    values = [[each.properties, [pin.type for pin in each.pins]] for each in inside]
    named = {leaf for leaf in leaves(values) if isinstance(leaf, Export)}.difference(inside)
    found = {source.blueprint.export: blueprint.export, source.blueprint.generated_class: blueprint.generated_class}

    def twin(other: Export) -> Export | None:
        guid, alike = other.properties.get("NodeGuid"), blueprint.package.exports_of(other.class_name.__eq__)
        same = [each for each in alike if guid and each.properties.get("NodeGuid") == guid]
        return next(
            (each for each in same if not same[1:] or each.path.partition(":")[2] == other.path.partition(":")[2]), None
        )

    return {each: found.get(each) or twin(each) for each in named}


def copy_node(kinds: NodeKinds, source: Node, graph: Graph, at: tuple[int, int]) -> Node:
    """With its values and the objects inside it, and without its links."""
    if why := why_not_copy(kinds.workspace, source, graph):
        raise SalError("resolution.palette_not_spawnable", f"{source.class_name} cannot be copied: {why}.")
    package, origin = graph.package, source.package
    replacements: dict[object, Any] = {} if origin is package else dict(_counterparts(source, graph.blueprint).items())
    members = origin.subtree(source.export)
    for each in members:
        outer = graph.export if each is source.export else replacements[each.outer]
        name = package.unique_name(outer, each.class_name) if each is source.export else each.name
        replacements[each] = package.add_export(
            name, package.copy_value(each.cls, origin) or each.class_path, outer, flags=each.flags
        )
        guids = [each.properties.get("NodeGuid"), each.properties.get("GraphGuid"), *(pin.id for pin in each.pins)]
        replacements |= {guid: Guid.new("copy") for guid in guids if guid}
    try:
        for each in members:
            stored, tail = uasset.deep_copy(
                (each.properties, each.tail),
                lambda leaf: replacements.get(leaf, leaf) if isinstance(leaf, Export | Guid) else leaf,
            )
            for pin in tail.pins if each is source.export and isinstance(tail, NodeTail) else ():
                pin.links = []
            replacements[each].properties, replacements[each].tail = package.copy_value((stored, tail), origin)
    except PackageError as error:
        raise SalError("resolution.palette_not_spawnable", f"It cannot be copied. {error.message}") from error
    node = Node(replacements[source.export], graph.blueprint)
    for name in _NOT_COPIED:
        node.properties.remove(name)
    append(graph.export, "Nodes", node.export)
    for inner in source.graph.exports("SubGraphs"):
        if inner in members:
            append(graph.export, "SubGraphs", replacements[inner])
    # Which of them the node needs is not saved, so it gets all that its own Blueprint has.
    for extension in source.blueprint.exports("Extensions"):
        if extension.class_name.startswith("AnimBlueprintExtension"):
            require_extension(graph.blueprint, extension.class_path)
    store_position(kinds, node, at)
    return node
