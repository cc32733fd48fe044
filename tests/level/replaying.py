"""The statements that turn one saved actor into another, and whether they gave what the Editor wrote."""

import json
import re
from collections import Counter

from loomle_core.api import Export, Import, Properties, export_text, refs_in, sal
from tests.level.real_maps import (
    MASKED,
    ON_REGISTERING,
    UNKNOWABLE,
    actors_in,
    contents_of,
    first_difference,
    is_builder_brush,
    target,
    value_of,
)

MASKS = MASKED | ON_REGISTERING
_BODY_MASKS = ("MaxAngularVelocity", "bInterpolateWhenSubStepping")  # also written on registering
_UNSET = {*_BODY_MASKS, *UNKNOWABLE}
_FROM_CHILD = "/Script/Engine.ChildActorComponent", "bReplicates"  # copied from what a C++ constructor gave the child
_STRUCTURE = {"RootComponent", "BlueprintCreatedComponents", "InstanceComponents", "AttachParent", "CreationMethod"}
_STRUCTURE |= {"UCSSerializationIndex", "bNetAddressable", "ChildActor", "ParentComponent"}


class Miss(Exception):
    pass


def authored(package):
    """Without what the Editor makes by itself: the builder brush, the nav mesh and the Level Blueprint's actor."""
    script = next((each.properties.get("LevelScriptActor") for each in package.exports_of("Level".__eq__)), None)
    return {
        name: each
        for name, each in actors_in(package).items()
        if each is not script and each.class_name != "RecastNavMesh" and not is_builder_brush(each)
    }


def is_self_made(actor):
    """The Editor spawns an empty one in any map. One with entries holds places that the game uses."""
    return actor.class_name == "SmartObjectCollection" and "CollectionEntries" not in actor.properties


def expression(value, type):
    if isinstance(value, Import) and "PersistentLevel" not in value.path:
        return json.dumps(f"{value.class_path}'{value.path}'")
    if isinstance(value, Export | Import):
        return ".".join(["t", *map(sal.alias_for, value.path.partition(":PersistentLevel.")[2].split("."))])
    if isinstance(value, Properties):
        members = {tag.name: expression(tag.value, tag.type) for tag in value if tag.name not in _UNSET}
        return "{" + ", ".join(f"{json.dumps(name)}: {text}" for name, text in members.items() if text != "{}") + "}"
    if isinstance(value, list) and type.name == "ArrayProperty":
        return "[" + ", ".join(expression(each, type.element) for each in value) + "]"
    is_plain = value is None or isinstance(value, str | int | float)
    return json.dumps(value if is_plain else export_text(value, type))


def statements(ref, old, new, folders=None):
    """`old` is what the map holds now, and `new` what the Editor saved. `folders` has paths by Guid."""
    lines = []
    for export in (new, *new.package.children(new)):
        was = old if export is new else old.package.child(old, export.name)
        owner = ref if export is new else f"{ref}.{sal.alias_for(export.name)}"
        if was is None:
            if export.properties.get("CreationMethod", "").endswith("::Instance"):
                lines += [f'{sal.alias_for(export.name)} = {{palette: "level.component:{export.class_path}"}}']
                lines += [f"add {sal.alias_for(export.name)} to {ref}"]
            else:
                continue
        before = was.properties if was else Properties()
        for name in dict.fromkeys(tag.name for tag in (*export.properties, *before)):
            now, then = export.properties.tag(name), before.tag(name)
            values = [tag and value_of(tag.value, tag.type, actor.name) for tag, actor in ((now, new), (then, old))]
            tags = [tag for tag in (now, then) if tag]
            is_part = any(isinstance(tag.value, Export) and tag.value.outer in (new, old) for tag in tags)
            is_part |= any(
                ref.outer in (export, was) for tag in tags for ref in refs_in([tag.value]) if export is not new
            )
            is_derived = name in MASKS | UNKNOWABLE | _STRUCTURE or tags[0].type.name.startswith("Multicast")
            is_derived |= (export.class_path, name) == _FROM_CHILD
            if (name == "ActorLabel" and not now) or is_derived or values[0] == values[1] or is_part:
                continue
            if name in ("FolderGuid", "FolderPath") and "FolderGuid" in export.properties:
                lines += [f"set {owner}.FolderPath = {json.dumps(folders[now.value])}"] if name == "FolderGuid" else []
                continue
            path = f"{owner}.{name if name.isidentifier() else sal.alias_for(name)}"
            if now is None or (then and isinstance(now.value, Properties) and not name.startswith("Relative")):
                lines.append(f"reset {path}")
            if now and expression(now.value, now.type) != "{}":
                lines.append(f"set {path} = {expression(now.value, now.type)}")
    return lines


def mobility_resets(ref, ours, real):
    """Simulating physics stores Movable, which the real one may have from a C++ constructor out of sight."""
    pairs = ((each, real.package.child(real, each.name)) for each in ours.package.children(ours))
    extra = (
        it for it, wanted in pairs if wanted and "Mobility" in it.properties and "Mobility" not in wanted.properties
    )
    return [f"reset {ref}.{sal.alias_for(each.name)}.Mobility" for each in extra]


def send(session, name, lines):
    if lines:
        text = "\n".join([f"t = {target(name)}", "patch t", *lines])
        reply = session.executor.patch(text, lambda: session.project)
        if reply.is_error:
            error = next(each for each in reply.result.diagnostics if each.severity == "error")
            raise Miss(f"{error.code}: {error.message.splitlines()[0][-200:]}")


def current(session, name):
    """The map's actors, with staged edits, wherever they are stored."""
    with session.workspace() as workspace:
        names = {name, *workspace.unsaved()}
        return {key: each for file in names for key, each in authored(workspace.read(file)).items()}


def place(session, name, wanted):
    """Place an actor of each one's class, and return the names that they got."""
    before = set(current(session, name))
    lines = [f'N{at} = {{palette: "level.actor:{each.class_path}"}}\nadd N{at}' for at, each in enumerate(wanted)]
    send(session, name, lines)
    made = {each.properties["ActorLabel"]: key for key, each in current(session, name).items() if key not in before}
    return [made[f"N{at}"] for at in range(len(wanted))]


def reference(actor):
    guid = actor.properties.get("ActorGuid")
    return f"@{guid}" if guid else f"t.{actor.name}"


def compare(ours, theirs, masks=MASKS, dead=()):
    """Returns whether they are the same only because of the masks for what no writer could know."""
    mine, real = contents_of(ours, masks), contents_of(theirs, masks)
    for tags in (*mine.values(), *real.values()):
        if (body := tags.get("BodyInstance")) is not None:
            for member in _BODY_MASKS:
                body.pop((member, 0), None)
            if not body:
                del tags["BodyInstance"]
    if difference := first_difference(_knowable(mine, ours, ()), _knowable(real, theirs, dead)):
        raise Miss(f"{re.sub(r'_UAID.*', '', theirs.name)} {difference}")
    return bool(first_difference(mine, real))


def _knowable(contents, actor, dead):
    """Also without empty structs, holes in the list of components, `dead` handlers, and unnamed objects' numbers."""
    spawner = actor.properties.get("ParentComponent")
    names, counts = {}, Counter()
    for each in sorted(actor.package.subtree(actor)[1:], key=lambda each: (len(each.path), each.path)):
        stem = f"{names.get(each.outer.path[len(actor.path) :], '')}.{each.name}"
        if re.fullmatch(rf"{each.class_name}_\d+", each.name) and "CreationMethod" not in each.properties:
            stem = stem.rstrip("0123456789")
            counts[stem] += 1
            stem += str(counts[stem])
        names[each.path[len(actor.path) :]] = stem

    def cleaned(value, name=""):
        if isinstance(value, dict):
            members = {key: cleaned(item, key) for key, item in value.items()}
            kept = ((key, it) for key, it in members.items() if UNKNOWABLE.isdisjoint({key, key[0]}))
            kept = ((key, it) for key, it in kept if (value.get("(class)"), key) != _FROM_CHILD)
            return {key: it for key, it in kept if it != {} and (it != [] or value[key] == [])}
        if isinstance(value, list):
            holes = ["None"] * (name == "BlueprintCreatedComponents")
            return [cleaned(it) for it in value if it not in holes and not (isinstance(it, tuple) and it[1] in dead)]
        if isinstance(value, tuple):
            return tuple(map(cleaned, value))
        if not isinstance(value, str):
            return value
        value = re.sub(r"_CAT_\d+\.", "_CAT.", value.replace(f"{spawner.outer.name}.", "parent.") if spawner else value)
        return f"own{names.get(value[3:], value[3:])}" if value.startswith("own.") else value

    return {names.get(path, path): cleaned(tags) for path, tags in contents.items()}
