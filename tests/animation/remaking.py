"""Making a real file's states and transitions by statements, and comparing the result with what the Editor wrote.

`python -m tests.animation.remaking FOLDER...` measures the Animation Blueprints of those projects.
"""

import json
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from loomle_blueprint.model import Graph, Node, animation, blueprint_in, pin_names
from loomle_core.api import Export, Guid, Import, MapValue, Package, Pin, Properties, SetValue, Text
from loomle_core.testing import projects
from loomle_graph.animation import forms
from loomle_graph.animation.getters import GETTERS, subject_name
from loomle_graph.animation.settings import FUNCTIONS, NOTIFIES, SETTINGS
from tests.graph.replay_nodes import palette_id
from tests.support import Session

# What the comparison leaves out, besides the values of Guids, objects' own names, and pins' labels and tooltips.
MASKED = {
    *("ErrorType", "ErrorMsg", "bHasCompilerMessage", "NodeUpgradeMessage"),  # of the last compile
    *("CompiledContext", "CompiledContextDesc", "PathAsText"),  # labels of a binding
    *("PropertyTooltip", "PropertyFriendlyName", "CachedTitle", "CachedRotation", "CommentDepth"),  # caches
    *("SharedColor", "SharedCrossfadeIdx"),  # handed out in the order of sharing
    *("bCommentBubblePinned", "bCommentBubbleVisible", "bCommentBubbleVisible_InDetailsPanel"),
    *("GetterClass", "SourceAnimBlueprint"),  # real getters of one file differ in these
}
_ENTRIES = {
    animation.STATE: "state",
    animation.CONDUIT: "conduit",
    animation.ALIAS: "alias",
    animation.TRANSITION: "transition",
    animation.MACHINE: "state_machine",
    forms.SEQUENCE_PLAYER: "sequence_player",
    forms.BLEND_SPACE_PLAYER: "blend_space_player",
    forms.SLOT: "slot",
    forms.CACHED_POSE: "cached_pose",
    "K2Node_EnumInequality": "enum_not_equal",
}
_WORDS = {getter.function: word for word, getter in GETTERS.items()}
_COMMENT_FIELDS = ("NodeComment", "FontSize", "bColorCommentBubble", "MoveMode")


def quoted(value):
    return json.dumps(value, ensure_ascii=False)


def machines_of(blueprint):
    return [each for each in blueprint.graphs if each.animation_role == "machine" and not each.is_leftover]


def members(machine):
    return machine.nodes_of(*animation.STATES, animation.TRANSITION)


def inner(node):
    graph = animation.bound_graph(node.export)
    return graph and Graph(graph, node.blueprint)


def key(export):
    """The same for a node and its remake, since that is put at the same place."""
    if export.class_name in (*animation.STATES, animation.MACHINE):
        return export.class_name, animation.state_name(export)
    if export.class_name in (*animation.RESULTS, animation.ENTRY):
        return (export.class_name,)
    ends = animation.transition_title(export) if export.class_name == animation.TRANSITION else ""
    return export.class_name, ends, *(export.properties.get(f"NodePos{axis}", 0) for axis in "XY")


def plain(value):
    if isinstance(value, Properties):
        found = {tag.name: plain(tag.value) for tag in value if tag.name not in MASKED}
        types = {tag.name: f"{tag.type.name} {tag.type.type_name}" for tag in value}
        # A notify without a name is no notify.
        return {
            name: (types[name], each) for name, each in found.items() if each != {"Guid": ("StructProperty Guid", "")}
        }
    if isinstance(value, Export):
        return str(key(value)) if value.is_node else "graph" if "Graph" in value.class_name else "own"
    if isinstance(value, Import | Guid | Text):
        return value.path if isinstance(value, Import) else "" if isinstance(value, Guid) else str(value)
    if isinstance(value, MapValue | SetValue):
        return sorted(map(plain, value.pairs if isinstance(value, MapValue) else value.elements), key=str)
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return {each.name: plain(getattr(value, each.name)) for each in fields(value)} if is_dataclass(value) else value


def form(export):
    """A node, with its pins, links and all that is inside it."""
    found = plain(export.properties)
    for pin in export.pins:
        links = sorted(f"{key(link.node)} {link.pin.name}" for link in pin.links if link and link.pin)
        value = "" if pin.links or pin.is_output else pin.default_value.lower()
        found[f"pin {pin.name}"] = [pin.direction, plain(pin.type), value, plain(pin.default_object), pin.flags]
        found[f"links {pin.name}"] = links
    found["pins"] = [pin.name for pin in export.pins]
    graph = animation.bound_graph(export)
    for part in filter(None, {graph, *export.package.children(export)}):
        parts = [each for each in export.package.children(part) if each.is_node]
        own = plain(part.properties) | {"Nodes": len(parts), "SubGraphs": len(part.properties.get("SubGraphs", ()))}
        own["is listed"] = part in export.outer.properties.get("SubGraphs", ())
        found[part.class_name] = own | {str(key(each)): form(each) for each in parts}
    return found


def drop_leftovers(package):
    """What the Editor keeps of a node's past, and would not write for a new one. docs/evidence.md has the proof."""
    for export in package.exports_of(animation.ENTRY.__eq__):
        if export not in export.outer.properties["Nodes"]:  # it was deleted, and the graph still names it
            (entry,) = (each for each in export.outer.properties["Nodes"] if each.class_name == animation.ENTRY)
            export.outer.properties["EntryNode"] = entry
            package.remove_export(export)
    for node in (each for each in package.exports if each.is_node):
        for pin in node.pins:
            pin.type.is_single_precision = False
            pin.type.is_wrapper &= package.version.engine != (4, 26)
        for name in FUNCTIONS:
            called = node.properties.get("Node", {}).get(name)
            if called and not package.child(package.asset, called["FunctionName"]):  # it was renamed since
                called["FunctionName"] = node.properties[name]["MemberName"]


def difference(theirs, ours, path=""):
    if isinstance(theirs, dict) and isinstance(ours, dict):
        found = (difference(theirs.get(name), ours.get(name), f"{path}/{name}") for name in theirs | ours)
        return next(filter(None, found), None)
    if isinstance(theirs, list | tuple) and isinstance(ours, list | tuple) and len(theirs) == len(ours):
        return next(filter(None, (difference(*pair, path) for pair in zip(theirs, ours, strict=True))), None)
    return None if theirs == ours else f"{path}: {str(theirs)[:80]} != {str(ours)[:80]}"


class Remake:
    """Builds parts of a model Blueprint in an asset. Nodes without an entry are copied from the asset `stock`."""

    def __init__(self, session, asset, stock):
        self.session, self.asset, self.stock = session, asset, stock
        self.ids = {}
        self.refusals = {}
        self.copied = set()

    def now(self):
        with self.session.workspace() as workspace:
            return blueprint_in(workspace.read(self.asset))

    def send(self, graph_id, lines, blamed=None):
        """With `blamed`, a refusal is noted instead of raised."""
        target = f"target {{domain: graph, asset: {quoted(self.asset)}, id: {quoted(graph_id)}}}"
        try:
            answer = self.session.send("\n".join([f"g = {target}", "patch g", *lines])) if lines else None
        except AssertionError as error:
            if blamed is None:
                raise
            self.refusals[blamed] = next((each for each in str(error).splitlines() if "ERROR" in each), str(error))
            return {}
        return {name: ref["identityPath"][0] for name, ref in ((answer and answer.meta.resolved_refs) or {}).items()}

    def remove_states(self, machine):
        states = machine.nodes_of(*animation.STATES)
        self.send(machine.id, [f"invoke @{each.id} Remove(force: true)" for each in states])

    def build(self, pairs):
        """`pairs` has each model machine with the id of ours. All states come first, since any rule may name one."""
        pairs, rules = list(pairs), []
        for machine, id in pairs:
            made = self.fill_machine(machine, id)
            for node, ours in made.items():
                if node.class_name == animation.STATE:
                    pairs += self.fill(inner(node), inner(ours).id, node)
                elif inner(node) and inner(node) not in [each for each, _, _ in rules]:
                    rules.append((inner(node), inner(ours).id, node))
        for each in rules:
            self.fill(*each)

    def fill_machine(self, machine, id):
        is_new = id != machine.id
        nodes = [
            each for kind in (animation.STATE, animation.CONDUIT, animation.ALIAS) for each in machine.nodes_of(kind)
        ]
        nodes += [each for each in machine.nodes_of(animation.TRANSITION) if all(animation.ends(each.export))]
        nodes += machine.nodes_of("EdGraphNode_Comment") if is_new else []
        aliases = {node.export: f"n{at}" for at, node in enumerate(nodes)}
        lines = [line for node in nodes for line in self._adding(node, aliases)]
        (entry,) = machine.nodes_of(animation.ENTRY)
        (ours,) = next(each for each in self.now().graphs if each.has_id(id)).nodes_of(animation.ENTRY)
        lines.append(f"move @{ours.id} to {entry.location}")
        first = animation.linked_nodes(entry.export, True)
        lines += [f"set {aliases[each]}.entry = true" for each in first]
        return self._ours(id, self.send(id, lines, machine), {aliases[node.export]: node for node in nodes})

    def _ours(self, graph_id, ids, nodes):
        graph = next(each for each in self.now().graphs if each.has_id(graph_id))
        by_id = {each.id: each for each in graph.nodes}
        return {node: by_id[ids[alias]] for alias, node in nodes.items() if alias in ids}

    def fill(self, graph, id, owner, only=None):
        """A pose graph or a rule. Returns the machines in it, which are still empty."""
        nodes = only or [each for each in graph.nodes if each.class_name not in animation.RESULTS]
        aliases = {node.export: f"n{at}" for at, node in enumerate(nodes)}
        lines = [line for node in nodes for line in self._adding(node, aliases)]
        if only is None:
            for result in graph.nodes_of(*animation.RESULTS):
                aliases[result.export] = "g.result"
                lines += [f"move g.result to {result.location}"] if any(result.location) else []
            lines += self._wiring([Node(each, graph.blueprint) for each in aliases], aliases)
        ids = self.send(id, lines, owner)
        machines = {aliases[each.export]: each for each in nodes if each.class_name == animation.MACHINE}
        return (
            [(inner(node), inner(ours).id) for node, ours in self._ours(id, ids, machines).items()] if machines else []
        )

    def _adding(self, node, aliases):
        alias, entry = aliases[node.export], self._entry(node)
        given = {"at": quoted(node.location)} | ({} if entry.startswith("copy:") else self._fields(node, aliases))
        yield f"{alias} = {{palette: {quoted(entry)}, {', '.join(f'{name}: {each}' for name, each in given.items())}}}"
        yield f"add {alias}"
        if entry.startswith("copy:"):
            return
        for pin in node.pins:
            if pin.name in [each.name for each in forms.SETTINGS.get(node.class_name, ())]:
                yield f"invoke {alias} ExposePin(name: {quoted(pin.name)})"
        yield from [f"invoke {alias} AddInputPin()"] * node.get("NumAdditionalInputs", 0)

    def _entry(self, node):
        if node.class_name == "K2Node_AnimGetter":
            entry = _WORDS.get(node.reference("FunctionReference").name)
        elif node.class_name == forms.RULE_GETTER:
            entry = _WORDS.get(node.get("GetterType", "").partition("::")[2])
        else:
            entry = _ENTRIES.get(node.class_name) or palette_id(node)
        has_functions = any(tag.name.endswith("Function") for tag in node.properties)
        if entry and (node.class_name == animation.MACHINE or not (animation.bindings(node.export) or has_functions)):
            return entry
        self.copied.add(node.export)
        return f"copy:{quote(self.stock)}.{self.stock_id(node)}"

    def stock_id(self, node):
        return node.id

    def _fields(self, node, aliases):
        name, given = node.class_name, {}
        if name in (*animation.STATES, animation.MACHINE):
            given["name"] = quoted(animation.state_name(node.export))
        if (
            subject := node.get("SourceStateNode")
            or node.get("SourceNode")
            or node.get("AssociatedAnimAssetPlayerNode")
        ):
            given["name"] = quoted(subject_name(subject))
        if saved := node.get("SaveCachedPoseNode"):
            given["name"] = quoted(saved.properties.get("CacheName"))
        if name == animation.TRANSITION:
            given["from"], given["to"] = (aliases[each] for each in animation.ends(node.export))
            profile = (node.get("BlendProfileWrapper") or node.properties).get("BlendProfile")
            curve = node.get("CustomBlendCurve")
            texts = {each: node.get(each) for each in ("SharedRulesName", "SharedCrossfadeName")}
            texts |= {"BlendProfile": profile and profile.name, "CustomBlendCurve": curve and curve.path}
            given |= {field: quoted(text) for field, text in texts.items() if text}
        for result in inner(node).nodes_of(*animation.RESULTS) if inner(node) else ():
            given |= {each: quoted(result.reference(each).name) for each in FUNCTIONS if each in result.properties}
            if path := animation.bindings(result.export).get("bCanEnterTransition"):
                given = {"rule": quoted(".".join(path))} | given
        if states := node.get("AliasedStateNodes"):
            given["states"] = f"[{', '.join(aliases[each] for each in states if each in aliases)}]"
        if asset := animation.played_asset(node.export):
            given["animation"] = quoted(asset.path)
        for notify in NOTIFIES.get(name, ()):
            if text := (node.get(notify) or Properties()).get("NotifyName"):
                given[notify] = quoted(text)
        for stored, table in ((node.properties, SETTINGS), (node.get("Node") or Properties(), forms.SETTINGS)):
            given |= {each.name: quoted(stored[each.name]) for each in table.get(name, ()) if each.name in stored}
        given |= {tag.name: quoted(tag.value) for tag in node.get("SyncGroup", ())}
        given |= {each: quoted(node.get(each)) for each in _COMMENT_FIELDS if each in node.properties}
        if name == "EdGraphNode_Comment":
            given["size"] = quoted([node.get("NodeWidth", 400), node.get("NodeHeight", 100)])
            if colour := node.get("CommentColor"):
                given["CommentColor"] = "{" + ", ".join(f"{tag.name}: {tag.value}" for tag in colour) + "}"
        return given

    def _wiring(self, nodes, aliases):
        """From sources to the result, so that each wildcard has its type before it is linked on."""
        names = {
            pin.ref: f"{aliases[node.export]}.{name}"
            for node in nodes
            for pin, name in zip(node.pins, pin_names(node.pins), strict=True)
        }
        done = set()

        def wire(export):
            if export in done:
                return
            done.add(export)
            yield from (f"invoke {names[pin.ref]} SplitStructPin()" for pin in export.pins if pin.sub_pins)
            inputs = [pin for pin in export.pins if not pin.is_output]
            for pin in inputs:
                for link in (each for each in pin.links if each and each.pin):
                    yield from wire(link.node)
                    yield f"connect {names[link]} -> {names[pin.ref]}"
            for pin in inputs if export not in self.copied else ():
                is_changed = pin.default_value not in ("", pin.autogenerated_default)
                if is_changed and not (pin.links or pin.flags & Pin.HIDDEN or pin.name in animation.bindings(export)):
                    yield f"set {names[pin.ref]} = {quoted(pin.default_value)}"

        for node in nodes:
            yield from wire(node.export)

    def outcomes(self, model):
        now = blueprint_in(Package.from_bytes(self.now().package.to_bytes(), self.asset))
        exact = dict(self._causes(model, now))
        for each in (model, now):
            drop_leftovers(each.package)
        for node, cause in self._causes(model, now):
            parts = node.package.subtree(inner(node).export) if inner(node) else ()
            yield Outcome(_kind(node.export), cause, not exact[node], not self.copied.isdisjoint(parts))

    def _causes(self, model, now):
        """Each state and transition of the model, with why ours differs, or None."""
        ours = defaultdict(list)
        for machine in machines_of(now):
            for node in members(machine):
                ours[machine.name, key(node.export)].append(form(node.export))
        for machine in machines_of(model):
            for node in members(machine):
                theirs, twins = form(node.export), ours[machine.name, key(node.export)]
                if theirs in twins:  # two transitions may lie on each other
                    miss = twins.remove(theirs)
                else:
                    miss = difference(theirs, twins[-1]) if twins else "it was not made"
                yield node, miss and (self.refusals.get(node) or self.refusals.get(machine) or miss)


class Outcome(NamedTuple):
    kind: str
    cause: str | None
    is_exact: bool = False
    """Equal even in its leftovers."""
    has_copy: bool = False


def _kind(export):
    return "transitions" if export.class_name == animation.TRANSITION else "states"


def remake_all(session, asset):
    """Remove every state of an asset and make them all again. The project must be a copy."""
    file, stock = session.project.mounts.file_of(asset), f"{asset}_Stock"
    model = blueprint_in(Package.from_bytes(file.read_bytes(), asset))
    if model.package.why_unwritable() or model.package.legacy:
        nodes = model.package.exports_of((*animation.STATES, animation.TRANSITION).__contains__)
        return [Outcome(_kind(each), f"a file of {model.package.version} cannot be written") for each in nodes]
    file.with_stem(f"{file.stem}_Stock").write_bytes(file.read_bytes())
    remake = Remake(session.reopened(), asset, stock)
    outermost = [each for each in machines_of(model) if each.parent.parent is None]
    for machine in outermost:
        remake.remove_states(machine)
    assert not remake.now().package.exports_of(animation.STATES.__contains__)
    remake.build((each, each.id) for each in outermost)
    return list(remake.outcomes(model))


def measure(roots, folder):
    """The outcomes in some projects or plugins. Equal files count once."""
    seen = set()
    for root in map(Path, roots):
        files = {
            data: each for each in sorted(root.rglob("*.uasset")) if b"AnimStateNode\0" in (data := each.read_bytes())
        }
        if files.keys() <= seen:
            continue
        is_plugin = any(root.glob("*.uplugin"))
        home = projects.new_project(folder / root.name, engine="5.8") if is_plugin else folder / root.name
        copy = projects.copy_project(root, home / "Plugins" / root.name if is_plugin else home)
        session = Session(home)
        for file in (each for data, each in files.items() if data not in seen):
            yield from remake_all(session, session.project.mounts.package_of(copy / file.relative_to(root)))
        seen.update(files)


def report(outcomes):
    """Prints the figures. Returns, by kind, how many are equal and how many there are."""
    counts = {}
    for kind in ("states", "transitions"):
        own = [each for each in outcomes if each.kind == kind]
        equal = [each for each in own if not each.cause]
        exact, copies = (sum(getattr(each, name) for each in equal) for name in ("is_exact", "has_copy"))
        print(f"{kind}: {len(equal)} of {len(own)} equal, {exact} with their leftovers, {copies} with a copied node")
        for cause, count in Counter(each.cause for each in own if each.cause).items():
            print(" ", count, cause)
        counts[kind] = len(equal), len(own)
    return counts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report(list(measure(sys.argv[1:], Path(scratch))))
