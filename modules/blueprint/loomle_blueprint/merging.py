"""What `loomle merge` must know of a Blueprint and its graphs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

from loomle_blueprint.edits.compiled_class import drop_compiled_remainder
from loomle_blueprint.edits.registry_tags import write_tags
from loomle_blueprint.model import Blueprint, Component, Dispatcher, Graph, Node, Variable, blueprint_in, class_of
from loomle_blueprint.model.timelines import TRACK_LISTS
from loomle_blueprint.references.declarations import CUSTOM_EVENT, Declared, declaration_of
from loomle_blueprint.references.member_uses import TERMINALS, member_uses
from loomle_core.api import Export, Pin, fold, merging

Uses = dict[tuple[str, str], list[merging.Part]]

_BLUEPRINT = merging.Policy(
    noise=(
        *("LastEditedDocuments", "CategorySorting", "BlueprintGuid", "GeneratedVariables"),
        *("ComponentTemplates", "ComponentTemplateNameIndex"),
    ),
    kept=("ThumbnailInfo", "BlueprintSystemVersion", "bLegacyNeedToPurgeSkelRefs", "GeneratedClass"),
    keys=(("ImplementedInterfaces", "Interface"), ("MetaDataArray", "DataKey"), ("GeneratedVariables", "VarGuid")),
)
# Unreal finds the default object's values through the class's fields, so those merge. Its code does not.
_CLASS = merging.Policy(
    kept=("children", "functions", "bytecode", "UberGraphFunction", "DynamicBindingObjects", "Animations", "Bindings"),
    is_noise=True,
)
_DEFAULTS = merging.Policy(kept=("UberGraphFrame",))
_ANIMATION_EXTENSION = merging.Policy(kept=("Subsystem",))
_NODE = merging.Policy(
    noise=(
        *("NodePosX", "NodePosY", "NodeWidth", "NodeHeight", "NodeGuid", "AdvancedPinDisplay", "CachedNodeTitle"),
        *("ErrorType", "ErrorMsg", "bHasCompilerMessage", "NodeUpgradeMessage", "PropertyTooltip"),
        *("bCommentBubbleVisible", "bCommentBubblePinned", "CommentDepth"),
    ),
    keys=(("ShowPinForProperties", "PropertyName"), ("MetaDataArray", "DataKey")),
)
_GRAPH = merging.Policy(noise=("Nodes", "SubGraphs", "GraphGuid"))
_SCRIPT = merging.Policy(noise=("AllNodes",), indexes=("AllNodes",))
_DEFAULT_ROOT = merging.Policy(noise=("VariableGuid",))
_OVERRIDES = merging.Policy(keys=(("Records", "ComponentKey"),))
_COMPILED = ("Function", "Property", "Binding", "Struct")
_COMPILED_DEFAULTS = ("AnimGraphNode_", "AnimBlueprintExtension_", "__AnimBlueprintMutables")
_ATTACHMENT = (
    *(merging.LISTED, "ParentComponentOrVariableName"),
    *("ParentComponentOwnerClassName", "bIsParentComponentNative"),
)
_EVENT_NAMES = {
    "K2Node_ComponentBoundEvent": ("ComponentPropertyName", "DelegatePropertyName"),
    "K2Node_ActorBoundEvent": ("EventOwner", "DelegatePropertyName"),
    "K2Node_WidgetAnimationEvent": ("AnimationPropertyName", "Action"),
    "K2Node_InputKey": ("bControl", "bAlt", "bShift", "bCommand", "InputKey"),
    "K2Node_InputAction": ("InputActionName",),
    "K2Node_InputAxisEvent": ("InputAxisName",),
    "K2Node_EnhancedInputAction": ("InputAction",),
}


class BlueprintMerging(merging.MergeRules):
    def classify(self, revision: merging.Revision) -> None:
        package, blueprint = revision.package, blueprint_in(revision.package)
        if blueprint is None:
            return
        revision.treat(blueprint.export, _BLUEPRINT)
        compiled = [blueprint.get("ThumbnailInfo")]
        if cls := blueprint.generated_class:
            revision.treat(cls, _CLASS)
            native = (each for each in package.children(cls) if each.class_path.startswith("/Script/"))
            compiled += [each for each in native if each.class_name.endswith(_COMPILED)]
        if defaults := blueprint.default_object:
            revision.treat(defaults, _DEFAULTS)
            if built := tuple(tag.name for tag in defaults.properties if tag.name.startswith(_COMPILED_DEFAULTS)):
                revision.treat(defaults, merging.Policy(kept=(*built, "sparse_data")))
        for extension in package.exports_of(lambda name: name.startswith("AnimBlueprintExtension_")):
            revision.treat(extension, _ANIMATION_EXTENSION)
        if isinstance(handler := blueprint.get("InheritableComponentHandler"), Export):
            revision.treat(handler, _OVERRIDES)
        for graph in blueprint.graphs:
            if graph.is_leftover:
                compiled.append(graph.export)
            else:
                _classify_graph(revision, graph)
        revision.compiled.update(it for each in compiled if isinstance(each, Export) for it in package.subtree(each))
        _classify_components(revision, blueprint)
        for node, _, template in _added_templates(blueprint):
            if node.export not in revision.compiled:
                revision.identities[template] = "template", node.export
        for timeline in blueprint.timelines:
            for track in (track for name in TRACK_LISTS for track in timeline.tracks(name)):
                if isinstance(track.curve, Export):
                    revision.identities[track.curve] = "curve", timeline.export, fold(track.name)

    def renumber(self, host: merging.Revision, guest: merging.Revision) -> None:
        """The templates of Add Component nodes, which a pin names."""
        own, other = blueprint_in(host.package), blueprint_in(guest.package)
        if not (own and other):
            return
        known = {node.guid for node, _, _ in _added_templates(own)}
        for node, pin, template in _added_templates(other):
            if node.guid not in known and host.package.child(own.generated_class, template.name):
                names = (f"{template.name.rpartition('-')[0]}-{number}" for number in count())
                pin.default_value = template.name = next(
                    name for name in names if not any(it.package.child(it.generated_class, name) for it in (own, other))
                )

    def members(self, revision: merging.Revision) -> Iterator[merging.Member]:
        blueprint = blueprint_in(revision.package)
        if blueprint is None:
            return
        uses = uses_by_name(blueprint)
        own = [_variable(blueprint, each, uses) for each in blueprint.declarations]
        for component in blueprint.components:
            shape = [component.get("ComponentClass")]
            own.append(_member(blueprint, component, component.owned_exports[::-1], uses, shape))
        for graph in (each for each in blueprint.graphs if not each.is_leftover):
            own += _in_graph(blueprint, graph, uses)
        yield from own
        yield from _bases(blueprint, uses, {fold(each.name) for each in own if each.declaration})

    def clashes(
        self, base: merging.Revision, ours: merging.Revision, theirs: merging.Revision
    ) -> Iterator[merging.Clash]:
        old, *new = (_roots(each) for each in (base, ours, theirs))
        first, one, other = (blueprint_in(each.package) for each in (base, ours, theirs))
        if first and one and other:
            yield from _moved_twice(first, one, other)
            yield from _shadowed_locals(one, other)
        replaced = [each[0] for each in new if each and not any(root.is_default_root for root in each)]
        if len(replaced) == 2 and any(each.is_default_root for each in old) and replaced[0].guid != replaced[1].guid:
            parts = [it for root in replaced for each in root.subtree for it in each.owned_exports]
            names = f"ours with {replaced[0].name}, theirs with {replaced[1].name}"
            yield merging.Clash(f"Both sides replace the default scene root: {names}.", parts)

    @contextmanager
    def updating(
        self, host: merging.Revision, base: merging.Revision, guest: merging.Revision, notes: list[str]
    ) -> Iterator[None]:
        before = blueprint_in(host.package)
        # The tag also counts the components of parents, which are not at hand.
        counts = [
            each.tags["BlueprintComponents"] for each in host.package.registry if "BlueprintComponents" in each.tags
        ]
        inherited = int(counts[0]) - len(before.components) if before and counts and counts[0].isdigit() else 0
        yield
        if blueprint := blueprint_in(host.package):
            if guest.package.version.engine == host.package.version.engine and (other := blueprint_in(guest.package)):
                _copy_signatures(other, blueprint)
            drop_compiled_remainder(host.workspace, blueprint)
            write_tags(blueprint, BlueprintComponents=str(inherited + len(blueprint.components)))


def _copy_signatures(source: Blueprint, blueprint: Blueprint) -> None:
    """The field of a dispatcher needs the function that its signature compiles to."""
    package, cls, tail = blueprint.package, blueprint.generated_class, blueprint.class_tail
    if not (tail and source.class_tail):
        return
    lacking = {fold(each.name) for each in blueprint.dispatchers} - {fold(each.name) for each in tail.fields}
    for field in (each for each in source.class_tail.fields if fold(each.name) in lacking):
        if isinstance(function := field.target, Export) and not package.child(cls, function.name):
            copy = package.copy_export(function, cls)
            tail.children.append(copy)
            tail.functions.append((copy.name, copy))
            tail.fields.append(package.copy_value(field, source.package))


def _moved_twice(*blueprints: Blueprint) -> Iterator[merging.Clash]:
    base, ours, theirs = ({each.id: each for each in blueprint.components} for blueprint in blueprints)
    for id in (id for id in base if id in ours and id in theirs):
        parents = [
            side[id].parent.id if side[id].parent else side[id].get("ParentComponentOrVariableName")
            for side in (base, ours, theirs)
        ]
        if len(set(parents)) == len(parents):
            message = f"Both sides move component {base[id].name}, to different parents."
            parts: list[merging.Part] = [(base[id].export, name) for name in _ATTACHMENT]
            if template := base[id].template:  # its place is relative to the parent
                parts += [(template, name) for name in ("RelativeLocation", "RelativeRotation", "RelativeScale3D")]
            yield merging.Clash(message, parts)


def _shadowed_locals(*sides: Blueprint) -> Iterator[merging.Clash]:
    """A local variable may have neither the name of a member nor that of a parameter."""
    functions = [{graph.guid: graph for graph in side.graphs if graph.entry} for side in sides]
    for at, role in enumerate(("Ours", "Theirs")):
        for guid, graph in functions[at].items():
            if not graph.local_variables or not graph.entry:
                continue
            twin = functions[1 - at].get(guid)
            own, other = _rivals(sides[at], graph), _rivals(sides[1 - at], twin)
            had = {fold(each.name) for each in twin.local_variables} if twin else set()
            for local in graph.local_variables:
                if (name := fold(local.name)) in other.keys() - own.keys() - had:
                    used = uses_by_name(sides[at]).get((fold(graph.name), name), ())
                    noun, parts = other[name]
                    what = f"the local variable {local.name} in {graph.name}, and the other side a {noun} of that name"
                    yield merging.Clash(f"{role} adds {what}.", [(graph.entry.export, local.id), *used, *parts])


def _rivals(blueprint: Blueprint, function: Graph | None) -> dict[str, tuple[str, list[merging.Part]]]:
    """By folded name, each one's noun, and all that stores or uses it."""
    uses, found = uses_by_name(blueprint), {}
    for variable in blueprint.declarations:
        member = _variable(blueprint, variable, uses)
        found[fold(member.name)] = member.noun, [*member.parts, *member.uses]
    for component in blueprint.components:
        found[fold(component.name)] = "component", [*component.owned_exports, *uses.get(("", fold(component.name)), ())]
    for node in function.nodes_of(*TERMINALS) if function else ():
        found |= {fold(pin.name): ("parameter", [node.export]) for pin in node.export.user_pins}
    return found


def _added_templates(blueprint: Blueprint) -> Iterator[tuple[Node, Pin, Export]]:
    for node in (node for graph in blueprint.graphs for node in graph.nodes_of("K2Node_AddComponent")):
        for pin in (each for each in node.pins if each.name == "TemplateName"):
            if template := blueprint.package.child(blueprint.generated_class, pin.default_value):
                yield node, pin, template


def _roots(revision: merging.Revision) -> list[Component]:
    blueprint = blueprint_in(revision.package)
    return list(blueprint.root_components) if blueprint else []


def _classify_graph(revision: merging.Revision, graph: Graph) -> None:
    revision.treat(graph.export, _GRAPH)
    if not (graph.is_k2 and graph.root.is_k2):
        revision.immovable.update(graph.package.subtree(graph.export))
        if graph.listed_in:
            revision.units[graph.export] = graph.package.subtree(graph.export)
    for node in graph.nodes:
        revision.treat(node.export, _NODE)
        if node.pins:  # the Editor renews the Guid of a node whose own is missing or repeated
            revision.likenesses[node.export] = [(graph.name, node.name, node.pins[0].id)]


def _classify_components(revision: merging.Revision, blueprint: Blueprint) -> None:
    script = blueprint.construction_script
    if script is None:
        return
    revision.treat(script, _SCRIPT)
    for export in blueprint.package.children(script):
        component = Component(export, blueprint)
        if component.is_default_root:
            revision.treat(export, _DEFAULT_ROOT)
        revision.identities[export] = "SCS_Node", "default root" if component.is_default_root else component.id
        if component.template:
            revision.identities[component.template] = "template", export


def uses_by_name(blueprint: Blueprint) -> Uses:
    """The nodes and values that use the Blueprint's own members, by folded function (for a local) and name."""
    found: Uses = {}
    own = fold(class_of(blueprint))
    for node in (node for graph in blueprint.graphs if not graph.is_leftover for node in graph.nodes):
        for use in member_uses(node):
            if fold(use.owner) == own and use.role != "unused":
                found.setdefault((fold(use.scope), fold(use.name)), []).append(node.export)
    for variable in blueprint.declarations:
        if variable.rep_notify:
            found.setdefault(("", fold(variable.rep_notify)), []).append((blueprint.export, variable.id))
    return found


def _member(
    blueprint: Blueprint, subject: Declared, parts: list[Any], uses: Uses, shape: list[Any], scope: Export | str = ""
) -> merging.Member:
    declaration, cls = declaration_of(blueprint, subject), blueprint.generated_class
    assert declaration
    return merging.Member(
        noun=declaration.kind,
        name=declaration.name,
        parts=[*parts, *([(cls, f"[{declaration.name}]")] if cls and not scope else [])],
        scope=scope,
        guid=declaration.guid,
        shape=shape,
        uses=uses.get((fold(declaration.scope), fold(declaration.name)), ()),
        rename=partial(_rename, subject),
        declaration=declaration,
    )


def _rename(subject: Declared, name: str) -> None:
    from loomle_blueprint.cascades.changes import rename_declaration

    rename_declaration(subject, name)


def _variable(blueprint: Blueprint, variable: Variable, uses: Uses) -> merging.Member:
    parts: list[merging.Part] = [(blueprint.export, variable.id)]
    shape: list[Any] = [variable.type]
    if isinstance(variable, Dispatcher) and variable.signature:
        parts.append(variable.signature.export)
        # What is bound to it must have every parameter, so a new one counts too.
        shape = [tuple(_signature(variable.signature.nodes_of(*TERMINALS)))]
    if (defaults := blueprint.default_object) and variable.name in defaults.properties:
        parts.append((defaults, variable.name))
        uses.setdefault(("", fold(variable.name)), []).append((defaults, variable.name))
    return _member(blueprint, variable, parts, uses, shape)


def _bases(blueprint: Blueprint, uses: Uses, declared: set[str]) -> Iterator[merging.Member]:
    """The parent class and the interfaces. Their members are not at hand, so any use of one counts."""
    events = [node for graph in blueprint.graphs for node in graph.nodes_of("K2Node_Event", TERMINALS[0])]
    overrides = [
        (node.reference("EventReference").parent or node.reference("FunctionReference").parent, node) for node in events
    ]
    for interface in (each.cls for each in blueprint.interfaces if each.cls):
        implemented = [node.export for cls, node in overrides if cls is interface]
        parts = [(blueprint.export, interface.path), (blueprint.export, "ImplementedInterfaces")]
        yield merging.Member(noun="interface", name=interface.name, parts=parts, scope=None, uses=implemented)
    inherited = [use for (scope, name), used in uses.items() if not scope and name not in declared for use in used]
    inherited += [node.export for cls, node in overrides if cls and cls is not blueprint.generated_class]
    inherited += [each["ComponentTemplate"] for each in blueprint.override_records if each.get("ComponentTemplate")]
    parts = [(blueprint.export, "ParentClass")]
    shape = [blueprint.parent_class]
    yield merging.Member(
        noun="the parent class of", name=blueprint.name, parts=parts, scope=None, shape=shape, uses=inherited
    )


def _signature(nodes: list[Node]) -> list[Any]:
    """A new parameter breaks no call, unless it must be linked. Any other change does, and so does one of purity."""
    pins = [pin for node in nodes for pin in node.export.user_pins]
    linked = tuple(pin.name for pin in pins if pin.type.is_reference and not pin.type.is_const)
    pure = [bool(node.get("ExtraFlags", 0) & 0x10000000) for node in nodes if node.class_name == TERMINALS[0]]
    return [*pure, linked, *((pin.name, pin.direction, pin.type) for pin in pins)]


def _in_graph(blueprint: Blueprint, graph: Graph, uses: Uses) -> Iterator[merging.Member]:
    if declaration_of(blueprint, graph):
        shape = _signature(graph.nodes_of(*TERMINALS, "K2Node_Tunnel"))
        yield _member(blueprint, graph, [graph.export], uses, shape)
    elif graph.listed_in == "UbergraphPages":
        yield merging.Member(noun="graph", name=graph.name, parts=[graph.export])
    if entry := graph.entry:
        for local in graph.local_variables:
            yield _member(blueprint, local, [(entry.export, local.id)], uses, [local.type], graph.export)
        for pin in entry.export.user_pins:
            parts: list[merging.Part] = [(entry.export, pin.name), entry.export]
            used = uses.get((fold(graph.name), fold(pin.name)), ())
            yield merging.Member(noun="parameter", name=pin.name, parts=parts, scope=None, shape=[pin.type], uses=used)
    timelines = {fold(each.name): each for each in blueprint.timelines}
    for node in graph.nodes:
        if node.class_name == CUSTOM_EVENT:
            yield _member(blueprint, node, [node.export], uses, _signature([node]))
        elif node.class_name == "K2Node_Timeline" and (timeline := timelines.get(fold(node.get("TimelineName", "")))):
            yield _member(blueprint, node, [node.export, timeline.export], uses, [])
        elif node.class_name == "K2Node_Event":
            yield merging.Member(noun="event", name=node.reference("EventReference").name, parts=[node.export])
        elif node.class_name in _EVENT_NAMES:
            name = " ".join(filter(None, (_word(each, node.get(each)) for each in _EVENT_NAMES[node.class_name])))
            yield merging.Member(noun="event", name=name, parts=[node.export], scope=node.class_name)


def _word(name: str, value: Any) -> str:
    if value is True:
        return name.removeprefix("b")
    return str(value.get("KeyName", "") if name == "InputKey" and value else getattr(value, "name", value or ""))
