"""Making real trees again through SAL, and comparing the stored objects with the Editor's.

`python -m tests.behaviortree.replaying FOLDER...` measures every tree of those projects.
"""

import csv
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from loomle_core.api import Export, Import, Package, Properties, sal
from tests.asset.making import BLUEPRINT, create, empty_project
from tests.shared import CORPUS
from tests.support import Session

SAMPLES = CORPUS / "samples"
# Where things are drawn, ids, and what the Editor counts or remembers for itself.
MASKED = {
    *("NodePosX", "NodePosY", "NodeGuid", "CopySubNodeIndex", "bCommentBubbleVisible", "bCommentBubblePinned"),
    *("LastEditedDocuments", "BTGraph"),
}
STALE = "the saved ClassData names the class as it was before a rename or move"
_PARENTS = {
    "Task": "BTTask_BlueprintBase",
    "Decorator": "BTDecorator_BlueprintBase",
    "Service": "BTService_BlueprintBase",
}
_VARIABLES = {"FloatProperty": "float32", "DoubleProperty": "double", "BoolProperty": "bool", "IntProperty": "int"}


def target(path):
    return f'target {{domain: behavior_tree, asset: "{path}"}}'


# What a file holds, read without the Domain.


def graph_nodes(package):
    return [each for each in package.exports if each.class_name.startswith("BehaviorTreeGraphNode_")]


def below(node):
    links = [link.node for pin in node.tail.pins if pin.is_output for link in pin.links]
    return [*node.properties.get("Decorators", ()), *node.properties.get("Services", ()), *links]


def places(package):
    """Each graph node by where it is: `("root", 0, 2)`. Unlinked branches are numbered by what they hold."""

    def walk(node, place):
        yield place, node
        for at, child in enumerate(below(node)):
            yield from walk(child, (*place, at))

    nodes = graph_nodes(package)
    found = dict(walk(next(each for each in nodes if each.class_name.endswith("_Root")), ("root",)))
    loose = [each for each in nodes if any(not pin.is_output and not pin.links for pin in each.tail.pins)]
    loose.sort(key=lambda top: [own_values(node) for _, node in walk(top, ())])
    for at, top in enumerate(loose):
        found |= dict(walk(top, (f"unlinked {at}",)))
    return found


def own_values(node):
    instance = node.properties.get("NodeInstance")
    return str(instance and (instance.class_name, instance.properties.get("NodeName")))


def plain(value, names):
    if isinstance(value, Properties):
        # A struct with no members loads as no tag does.
        tags = (tag for tag in value if tag.name not in MASKED and tag.value != Properties())
        return {tag.name: (tag.type.name, plain(tag.value, names)) for tag in tags}
    if isinstance(value, list):
        return [plain(each, names) for each in value]
    if isinstance(value, Export):
        return names.get(value) or (value.class_path, value.flags, plain(value.properties, names))
    return value.path if isinstance(value, Import) else value


def stored(package):
    """By place: the graph node, its pins and links, and its runtime object. References are spelled as places."""
    if package.asset.class_name == "BlackboardData":
        return {"asset": plain(package.asset.properties, {})}
    found = places(package)
    names = {package.asset: "asset"} | {node: place for place, node in found.items()}
    names |= {
        instance: ("instance", at) for at, node in found.items() if (instance := node.properties.get("NodeInstance"))
    }
    records, listed = (
        {"asset": plain(package.asset.properties, names)},
        package.asset.properties["BTGraph"].properties["Nodes"],
    )
    for place, node in found.items():
        record = {"class": node.class_path, "flags": node.flags, "listed": node in listed}
        record |= plain(node.properties, names)
        record["pins"] = [
            (p.name, p.direction, p.type, [(names[x.node], x.pin.name) for x in p.links]) for p in node.tail.pins
        ]
        if instance := node.properties.get("NodeInstance"):
            record |= {"of": (instance.class_path, instance.flags, instance.outer is package.asset, instance.tail)}
            record |= {f"instance.{name}": value for name, value in plain(instance.properties, names).items()}
        records[place] = record
    return records


def differences(ours, theirs):
    found = sorted(name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name))
    return [STALE if name == "ClassData" and _is_stale(theirs) > _is_stale(ours) else name for name in found]


def _is_stale(record):
    data = {name: value for name, (_, value) in record.get("ClassData", ("", {}))[1].items()}
    package, _, name = record.get("of", [""])[0].partition(".")
    return bool(data) and (data.get("GeneratedClassPackage", package), data.get("ClassName")) != (package, name)


# Statements, written from what `tree` prints.


class Printed(NamedTuple):
    id: str
    type: str
    fields: dict


def printed(session, path):
    """By the first eight digits of its id."""
    found = {}
    for page in session.pages(target(path), "tree"):
        for statement in page.statements:
            value = getattr(statement, "value", None)
            if isinstance(value, sal.ObjectExpr) and "id" in value.fields:
                fields = dict(value.fields)
                id, type = fields.pop("id")[:8], fields.pop("type")
                found[id] = Printed(id, getattr(type, "name", type), fields)
    return found


def id_of(node):
    return str(node.properties["NodeGuid"])[:8]


def binding(alias, node, shown):
    instance = node.properties.get("NodeInstance")
    fields = {name: sal.format_expr(value) for name, value in shown.fields.items()}
    if instance and "NodeName" in instance.properties:  # a path spells it, so `tree` may leave it out
        fields["NodeName"] = sal.format_expr(instance.properties["NodeName"])
    kind = (
        shown.type if instance is None or instance.class_path.startswith("/Script/AIModule.") else instance.class_path
    )
    given = "".join(f", {json.dumps(name)}: {value}" for name, value in fields.items())
    return f'{alias} = {{palette: "behavior_tree.{kind}"{given}}}'


def remade(node, shown, is_top, refs):
    """Statements that put a new node in the place of one, with what that held."""
    old, new = f"@{id_of(node)}", f"n{id_of(node)}"
    lines = [binding(new, node, shown)]
    lines += [f"move {old} to t.Unlinked", f"add {new}"] if is_top else [f"add {new} before {old}"]
    lines += [f"move {refs.get(each) or '@' + id_of(each)} to {new}" for each in below(node)]
    refs[node] = new
    return [*lines, f"remove {old}"]


def try_patch(session, path, lines):
    """The staged package, or else why the Patch was refused."""
    reply = session.executor.patch("\n".join([f"t = {target(path)}", "patch t", *lines]), lambda: session.project)
    errors = [each for part in reply.parts for each in part.result.diagnostics if each.severity == "error"]
    if errors:
        return errors[0].message.splitlines()[0]
    with session.workspace() as workspace:
        package = Package.from_bytes(workspace.state(path).current.data, path)
        is_staged = workspace.unsaved()
    if is_staged:
        session.patch(target(path), "discard")
    return package


def remake_nodes(session, path):
    """For each node of a tree: None if it was removed and made again equal, or else the cause."""
    original, shown = session.saved(path), printed(session, path)
    wanted = stored(original)
    nodes = {place: node for place, node in places(original).items() if place != ("root",)}

    def attempt(chosen):
        refs = {}
        lines = [line for at in chosen for line in remade(nodes[at], shown[id_of(nodes[at])], at == ("root", 0), refs)]
        made = try_patch(session, path, lines)
        if not isinstance(made, str) and stored(made)["asset"] != wanted["asset"]:
            made = "the asset's own properties would differ"
        if isinstance(made, str):
            half = len(chosen) // 2
            return attempt(chosen[:half]) | attempt(chosen[half:]) if half else {chosen[0]: f"refused: {made}"}
        ours, old = stored(made), {id_of(node) for node in graph_nodes(made)}
        assert old.isdisjoint(id_of(nodes[at]) for at in chosen)
        return {at: ", ".join(differences(ours.get(at, {}), wanted[at])) or None for at in chosen}

    return attempt(list(nodes)) if nodes else {}


def replay_moves(session, path, after):
    """A node that keeps its id and has another Blueprint class tells that the commit moved that Blueprint."""
    was, now = ({id_of(n): _package_of(n) for n in graph_nodes(each)} for each in (session.saved(path), after))
    for old, new in {was[id]: now[id] for id in was if now.get(id, was[id]) != was[id]}.items():
        if not any(each.startswith("/Script/") for each in (old, new)):
            session.project.mounts.file_of(new).unlink()  # its stand-in
            session.reopened().patch(f'target {{domain: asset, path: "{old}"}}', f'rename to "{new}"', save=True)
    return session.reopened()


def _package_of(node):
    instance = node.properties.get("NodeInstance")
    return instance.class_path.partition(".")[0] if instance else "/Script/"


def replay(session, path, after, after_path):
    """Statements that turn the tree or Blackboard at `path` into `after`, of which `after_path` is a copy."""
    if after.asset.class_name == "BlackboardData":
        was, now = (_printed_keys(session, each) for each in (path, after_path))
        lines = [f"set t.Keys[{at}] = {new}" for at, (old, new) in enumerate(zip(was, now, strict=False)) if old != new]
        return lines + [f"append t.Keys = {new}" for new in now[len(was) :]]
    before, was, now = session.saved(path), printed(session, path), printed(session, after_path)
    old = {id_of(node): node for place, node in places(before).items() if place != ("root",)}
    lines, refs, kept = [f"move @{id_of(top)} to t.Unlinked" for top in below(places(before)["root",])], {}, set()
    for place, node in places(after).items():
        if place == ("root",):
            refs[place] = "t"
            continue
        id, owner = id_of(node), refs.get(place[:-1], "t.Unlinked")
        if id in old and _class_of(old[id]) == _class_of(node):
            refs[place] = ref = f"@{id}"
            kept.add(id)
            ours, theirs = (_with_name(each[id].fields, of) for each, of in ((was, old[id]), (now, node)))
            lines += [f"move {ref} to {owner}", *(f"reset {ref}.{name}" for name in ours if name not in theirs)]
            lines += [f"set {ref}.{k} = {sal.format_expr(v)}" for k, v in theirs.items() if ours.get(k) != v]
        else:
            refs[place] = f"n{id}"
            lines += [binding(f"n{id}", node, now[id]), f"add n{id} to {owner}"]
    return lines + [f"remove @{id}" for id in reversed(old) if id not in kept]


def _printed_keys(session, path):
    lines = session.query(target(path), "keys").text.splitlines()
    return [line.partition(" = ")[2] for line in lines if line.startswith("t.Keys[")]


def _class_of(node):
    return node.properties["NodeInstance"].class_path


def _with_name(fields, node):
    name = node.properties["NodeInstance"].properties.get("NodeName")
    return fields | ({"NodeName": name} if name else {})


# Projects for the samples, which come without theirs.


def sample_rows():
    with (SAMPLES / "index.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.reader(file, delimiter="\t") if row[0].startswith("behavior-tree/")]
    return [(SAMPLES / row[0], row[1], row[3]) for row in rows]


def sample_files():
    """Each with its repository."""
    return [(file, repo) for path, repo, _ in sample_rows() for file in sorted(path.glob("*.uasset")) or [path]]


def load(file, name="/Game/Sample"):
    return Package.from_bytes(file.read_bytes(), name)


def put(root, name, package):
    mount, rest = name[1:].split("/", 1)
    content = root / "Content" if mount == "Game" else root / "Plugins" / mount / "Content"
    file = content / f"{rest}.uasset"
    file.parent.mkdir(parents=True, exist_ok=True)
    if mount != "Game":
        (content.parent / f"{mount}.uplugin").write_text('{"FileVersion": 3, "CanContainContent": true}')
    file.write_bytes(package)


def sample_project(folder, repo, *files):
    """Holds each file in a folder of its own, the repository's fullest Blackboards, and stand-ins for Blueprints."""
    packages = [load(file) for file in files]
    root = empty_project(folder, "{}.{}".format(*max(packages[0].version.engine, (4, 27)))).root
    paths = [f"/Game/Sample{at}/{each.asset.name}" for at, each in enumerate(packages)]
    for path, file in zip(paths, files, strict=True):
        put(root, path, file.read_bytes())
    blackboards = [(load(file), file) for file, other in sample_files() if other == repo and "BB" in str(file)[-40:]]
    wanted = [ref for each in packages for ref in each.imports if ref.class_name == "BlackboardData"]
    for ref in wanted:
        same = [each for each in blackboards if each[0].asset.name == ref.name] or blackboards
        package, file = max(same, key=lambda each: len(each[0].asset.properties.get("Keys", ())))
        put(root, ref.path.partition(".")[0], file.read_bytes())
        wanted += filter(None, [package.asset.properties.get("Parent")])
    classes = {}
    for node in (node for each in packages for node in graph_nodes(each)):
        instance = node.properties.get("NodeInstance")
        if instance and not instance.class_path.startswith("/Script/"):
            name = instance.class_path.partition(".")[0]
            put(root, f"{name.rpartition('/')[0]}/Folder", b"")
            tags = classes.setdefault((name, _PARENTS[node.class_name.rpartition("_")[2]]), {})
            tags |= {tag.name: tag.type for tag in instance.properties}
    for file in root.rglob("Folder.uasset"):
        file.unlink()
    session = Session(root)
    for (name, parent), tags in classes.items():
        create(session, name, BLUEPRINT, "blueprint", f'ParentClass: "{parent}"')
        types = {tag: _VARIABLES.get(type.name) or type.type_name for tag, type in tags.items()}
        lines = [
            f't.v{at} = {{palette: "blueprint.variable", VarName: "{tag}", type: "{type}", PropertyFlags: 5}}'
            f"\nadd t.v{at}"
            for at, (tag, type) in enumerate(types.items())
            if type and tag != "FlowAbortMode"
        ]
        if lines:
            session.commit(f'target {{domain: blueprint, asset: "{name}"}}', *lines)
    return session, paths


def trees_of(session):
    with session.workspace() as workspace:
        return workspace.packages_naming("BTGraph")


def report(causes):
    """Prints the figures. Returns how many nodes are equal, a stale ClassData aside, and how many there are."""
    equal = causes[None] + causes[STALE]
    print(f"{equal} of {causes.total()} nodes are equal, {causes[None]} even in their ClassData")
    for cause in causes.keys() - {None, STALE}:
        print(" ", causes[cause], cause)
    return equal, causes.total()


def main(folders):
    causes = Counter()
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            session = Session(shutil.copytree(folder, Path(scratch) / "Project"))
            for path in trees_of(session):
                for finding in session.findings(path):
                    print(folder, finding)
                found = Counter(remake_nodes(session, path).values())
                causes += found
                print(Path(folder).name, path, dict(found), flush=True)
    report(causes)


if __name__ == "__main__":
    main(sys.argv[1:])
