"""Make real animations, tracks and bindings again through SAL, and compare them with what the Editor wrote.

`python -m tests.widget.remaking FOLDER` measures every .uasset below a folder, and each pair of `before` and `after`.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from loomle_core.api import Export, Guid, Import, MapValue, Package, Properties, Text, sal, uasset
from loomle_core.package.compare import differences
from tests.support import Session

SUPPORTED = {f"MovieScene{kind}Track" for kind in ("Float", "Color", "Byte", "2DTransform")}
LEFTOVER = "only in a leftover"
"""The cause for one that is equal after `without_leftovers`."""
_SLOT = "'s Slot"
_IGNORED = {
    *("Signature", "EvaluationFieldGuid", "padding", "end_padding"),  # random, or memory that was never set
    *("SortingOrder", "SectionToKey", "EditorData", "DisplayRate", "MarkedFrames", "RootFolders"),  # the Editor's view
    "ObjectsToDisplayNames",
}


def plain(value, tracks=True):
    """Tag order and types count. New Guids and the numbers in objects' names do not."""
    if isinstance(value, Properties):
        tags = [tag for tag in value if tag.name not in _IGNORED and (tracks or tag.name != "Tracks")]
        found = {f"{tag.name}{tag.index or ''}": plain(tag.value, tracks) for tag in tags}
        return found | {"(tags)": " ".join(f"{tag.name}:{tag.type}" for tag in tags)}
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items() if key not in _IGNORED}
    if isinstance(value, list | tuple):
        return [plain(each, tracks) for each in value]
    if isinstance(value, Export | Import):
        return re.sub(r"_\d+$", "", value.name)
    if isinstance(value, Guid):
        return bool(value)
    if isinstance(value, float):
        return float(f"{value:.5g}")
    return repr(value) if isinstance(value, Text | MapValue) else value


def objects_in(export):
    def head(each):
        return [each.class_path, each.flags, each.entry.inherited_instance, each.entry.not_for_client]

    return {plain(each): plain(each.properties) | {"(head)": head(each)} for each in export.package.subtree(export)}


def animations(package):
    return {each.name: each for each in package.asset.properties.get("Animations", ()) if each}


def targets(animation):
    """Each Widget's three records."""
    scene = animation.properties["MovieScene"].properties
    for target in animation.properties.get("AnimationBindings", ()):
        guid = target["AnimationGuid"]
        possessed = [each for each in scene.get("Possessables", ()) if each["Guid"] == guid]
        bound = [each for each in scene.get("ObjectBindings", ()) if each["ObjectGuid"] == guid]
        if bound:
            name = "self" if target["bIsRootWidget"] else target["WidgetName"]
            yield name + _SLOT * (target["SlotWidgetName"] != "None"), target, possessed, bound[0]


def tracks(package):
    """Every track, by (animation, Widget, property)."""
    return {
        (name, widget, track.properties.get("PropertyBinding", track.properties).get("PropertyPath", track.name)): track
        for name, animation in animations(package).items()
        for widget, _, _, bound in targets(animation)
        for track in bound["Tracks"]
        if track
    }


def whole(package, name):
    """An animation with its Widgets' records, its tracks, its variable, and whether the class has a copy of it."""
    animation, cls = animations(package)[name], package.asset.properties["GeneratedClass"]
    scene = animation.properties["MovieScene"]
    own = [tag for tag in (*animation.properties, *scene.properties) if tag.type.name != "ArrayProperty"]
    records = {widget: plain(rest, tracks=False) for widget, *rest in targets(animation) if rest[-1]["Tracks"]}
    if "self" in records:  # the number of the designer's preview object
        records["self"] = re.sub(r"_C_\d+", "_C", repr(records["self"]))
    generated = [each for each in package.asset.properties.get("GeneratedVariables", ()) if each["VarName"] == name]
    return {
        "own": plain(Properties(own)) | {"PlaybackRange": _ticks(scene.properties["PlaybackRange"])},
        "records": records,
        "tracks": {".".join(key[1:]): objects_in(each) for key, each in tracks(package).items() if key[0] == name},
        "variable": repr([plain(generated), [each for each in uasset.read_fields(cls) if each.name == name]]),
        "copy": any(package.child(each, name) for each in cls.properties.get("Animations", ()) if each),
    }


def _ticks(played):
    """The first and the last. The Editor stores the end as included, or else the tick after it as left out."""
    if isinstance(played, Properties):  # in seconds, before 4.20
        return plain(played)
    return [played["Lower"], played["Upper"] - (played["UpperKind"] == 0)]


def first_difference(real, made):
    found = [path for _, path, _, _ in differences(real, made)]
    return min(found, key=lambda path: "(tags)" in path, default=None)


def without_leftovers(real, made):
    """Copies without what the Editor keeps of the past, or draws at random. docs/evidence.md has the proof."""
    real, made = (Package.from_bytes(each.to_bytes(), each.name) for each in (real, made))
    ours = tracks(made)
    for key, track in tracks(real).items():
        if key in ours and track.class_name in SUPPORTED:
            theirs, label = track.properties["DisplayName"], ours[key].properties["DisplayName"]
            if re.fullmatch("[0-9A-F]{32}", theirs.key):
                theirs = replace(theirs, namespace=label.namespace, key=label.key)
            if real.version.engine >= (5, 5) and not theirs.flags:  # it was made by an older release
                theirs = replace(theirs, flags=label.flags)
            if real.version.engine >= (5, 6):
                track.properties.remove("UniqueTrackName")
            track.properties["DisplayName"] = theirs
    names = _function_names(real)
    for record in real.asset.properties.get("Bindings", ()):
        for step in record["SourcePath"].get("Segments", ())[:1]:
            if name := names.get(step["MemberGuid"]):  # the function may have been renamed since
                record["FunctionName"] = step["MemberName"] = name
    return real, made


def _function_names(package):
    return {each.properties["GraphGuid"]: each.name for each in package.asset.properties.get("FunctionGraphs", ())}


def cause(read, real, made):
    """Why what `read` finds in two packages differs, or None."""
    if not first_difference(read(real), read(made)):
        return None
    return first_difference(*map(read, without_leftovers(real, made))) or LEFTOVER


class Refused(Exception):
    pass


class Lone:
    """One real file in a project of its own."""

    def __init__(self, file, folder):
        data = Path(file).read_bytes()
        found = Package.from_bytes(data, "/Game/Unknown")
        asset = next(each.name for each in found.exports if each.class_name.endswith("WidgetBlueprint"))
        paths = re.findall(rb"/[\w/ -]+/" + re.escape(asset.encode()) + rb"(?=\0|\.)", data)
        self.name = paths[0].decode() if paths else f"/Game/{asset}"
        mount, _, below = self.name[1:].partition("/")
        root = Path(tempfile.mkdtemp(dir=folder))
        (root / "Lone.uproject").write_text(json.dumps({"EngineAssociation": str(found.version)}))
        home = root if mount == "Game" else root / "Plugins" / mount
        self.file = home / "Content" / f"{below}.uasset"
        self.file.parent.mkdir(parents=True)
        if mount != "Game":
            (home / f"{mount}.uplugin").write_text('{"CanContainContent": true}')
        self.file.write_bytes(data)
        self.session, self.real = Session(root), Package.from_bytes(data, self.name)
        self.target = f'target {{domain: widget, asset: "{self.name}"}}'

    def read(self):
        """What a Query prints of each animation."""
        answer = self.session.query(self.target, "animations")
        printed = [each.value.fields for each in answer.statements if isinstance(each, sal.Binding)]
        return dict(zip(animations(self.real), printed, strict=True))

    def commit(self, lines):
        try:
            self.session.patch(self.target, *lines, save=True)
        except AssertionError as error:
            raise Refused("refused: " + str(error).partition("ERROR")[2][:200].replace("\n", " ")) from error
        return self.session.saved(self.name)


def _range_line(owner, printed):
    return f"set {owner}.PlaybackRange = {sal.format_expr(printed['PlaybackRange'])}"


def _path(key):
    return ".".join(["t", *map(sal.alias_for, key)])


def _track_line(key, printed):
    name, widget, driven = key
    shown = printed[name][widget].fields.get(driven) if widget in printed[name] else None
    return shown and f"set {_path(key)} = {sal.format_expr(shown)}"


def _new_lines(name, printed):
    return [f'{name} = {{palette: "widget.animation"}}', f"add {name}", _range_line(name, printed[name])]


def remake_tracks(file, folder):
    """For each track of a supported class: None, or why it was not made again equal."""
    lone = Lone(file, folder)
    printed, real = lone.read(), {key: each for key, each in tracks(lone.real).items() if each.class_name in SUPPORTED}
    tree = lone.real.asset.properties["WidgetTree"]
    gone = [key for key in real if key[1] != "self" and not lone.real.child(tree, key[1].removesuffix(_SLOT))]
    lines = {key: line for key in real if key not in gone and (line := _track_line(key, printed))}
    results = dict.fromkeys(real, "read-only") | dict.fromkeys(gone, "its Widget is gone")
    if lines:
        try:
            assert not lines.keys() & tracks(lone.commit(f"reset {_path(key)}" for key in lines))
            ranges = [_range_line(_path([name]), printed[name]) for name in {key[0] for key in lines}]
            made = lone.commit([*ranges, *lines.values()])
            results |= {
                key: cause(lambda each, key=key: objects_in(tracks(each)[key]), lone.real, made) for key in lines
            }
        except Refused as error:
            results |= dict.fromkeys(lines, str(error))
    return results


def remake_animations(file, folder):
    """The same for each animation that has only supported tracks."""
    lone = Lone(file, folder)
    printed, real = lone.read(), tracks(lone.real)
    others = {key[0] for key, each in real.items() if each.class_name not in SUPPORTED}
    names = [name for name in printed if name not in others]
    lines = [line for name in names for line in _new_lines(name, printed)]
    lines += filter(None, (_track_line(key, printed) for key in real if key[0] in names))
    if not names:
        return {}
    try:
        assert not set(names) & set(animations(lone.commit(f"invoke t.{name} Remove(force: true)" for name in names)))
        made = lone.commit(lines)
    except Refused as error:
        return dict.fromkeys(names, str(error))
    return {name: cause(partial(whole, name=name), lone.real, made) for name in names}


def bindings(package):
    owners = package.asset, package.asset.properties["GeneratedClass"]
    found = {}
    for owner in owners:
        for each in owner.properties.get("Bindings", ()):
            guids = [each.get("MemberGuid"), *(step.get("MemberGuid") for step in each["SourcePath"]["Segments"])]
            found.setdefault((each["ObjectName"], each["PropertyName"]), []).append(plain(each) | {"(guids)": guids})
    return found


def remake_bindings(file, folder):
    """The same for each binding to a function or variable of the Blueprint itself. Others need its project."""
    lone, results = Lone(file, folder), {}
    stored = lone.real.asset.properties
    own = _function_names(lone.real) | {each["VarGuid"]: each["VarName"] for each in stored.get("NewVariables", ())}
    for record in stored.get("Bindings", ()):
        widget, name = key = record["ObjectName"], record["PropertyName"]
        first = next(iter(record["SourcePath"].get("Segments", ())), record)
        if (source := own.get(record["MemberGuid"] or first["MemberGuid"])) is None:
            continue
        start = f"invoke {_path([widget])}"
        lines = f'{start} Unbind(property: "{name}")', f'{start} Bind(property: "{name}", to: "{source}")'
        try:
            results[key] = cause(lambda each, key=key: bindings(each)[key], lone.real, lone.commit(lines))
        except Refused as error:
            results[key] = str(error)
    return results


def replay(before, after, folder):
    """Bring the animations of one revision to those of the next. Empty if the two have the same ones."""
    old, new = Lone(before, folder), Lone(after, folder)
    was, now = ({name: whole(each.real, name) for name in animations(each.real)} for each in (old, new))
    changed = [name for name in now if name not in was or any(was[name][k] != now[name][k] for k in ("own", "tracks"))]
    if not changed and was.keys() == now.keys():
        return {}
    printed, old_tracks, new_tracks = new.read(), tracks(old.real), tracks(new.real)
    lines = [f"invoke t.{name} Remove(force: true)" for name in was if name not in now]
    lines += _widget_lines(old.real, new.real, {key[1] for key in new_tracks if key[0] in changed} - {"self"})
    for name in changed:
        lines += [_range_line(f"t.{name}", printed[name])] if name in was else _new_lines(name, printed)
    for key in (key for key in old_tracks | new_tracks if key[0] in changed):
        same = key in old_tracks and key in new_tracks and objects_in(old_tracks[key]) == objects_in(new_tracks[key])
        line = _track_line(key, printed) if key in new_tracks else None
        if not same and key in new_tracks and not line:
            return {"pair": f"a {new_tracks[key].class_name} is read-only"}
        if key in old_tracks and key in new_tracks and _channels(old_tracks[key]) <= _channels(new_tracks[key]):
            lines += [f"reset {_path(key)}.SectionRange"] * bool(line)
        elif key in old_tracks:
            lines.append(f"reset {_path(key)}")
        lines += filter(None, [line])
    try:
        made = old.commit(lines)
    except Refused as error:
        return {"pair": str(error)}
    assert animations(made).keys() == now.keys()
    return {"pair": cause(lambda each: {name: whole(each, name) for name in changed}, new.real, made)}


def _channels(track):
    return {(tag.name, tag.index) for each in track.properties.get("Sections", ()) for tag in each.properties} - {
        ("SectionRange", 0)
    }


def _widget_lines(old, new, names):
    """Add the animated Widgets that the same commit added. Where they hang does not matter to an animation."""
    trees = [each.asset.properties["WidgetTree"] for each in (old, new)]
    missing = [new.child(trees[1], name) for name in sorted(names) if not old.child(trees[0], name)]
    lines = []
    if missing := list(filter(None, missing)):
        root = trees[0].properties.get("RootWidget")
        lines += [
            'Holder = {palette: "widget.class:Overlay"}',
            f"wrap {_path([root.name])} with Holder" if root else "add Holder",
        ]
    for at, each in enumerate(missing):
        lines += [f'New{at} = {{palette: "widget.class:{each.class_path}"}}', f"add New{at} to Holder"]
        lines.append(f'invoke New{at} Rename(displayName: "{each.name}")')
    return lines


def measure(files, pairs, folder):
    """The causes of the misses, None for no miss, by what was measured. Equal originals count once."""
    results, seen = {name: {} for name in ("tracks", "animations", "bindings", "pairs")}, set()
    for file in files:
        data = Path(file).read_bytes()
        if b"AnimationBindings" not in data and b"DelegateEditorBinding" not in data:
            continue
        package = Package.from_bytes(data, "/Game/Unknown")
        refusal = package.why_unwritable()
        package = package if refusal else Lone(file, folder).real
        own_tracks = {key: objects_in(each) for key, each in tracks(package).items() if each.class_name in SUPPORTED}
        jobs = [("tracks", remake_tracks, own_tracks), ("bindings", remake_bindings, bindings(package))]
        if not refusal:
            jobs.append(("animations", remake_animations, {name: whole(package, name) for name in animations(package)}))
        for name, remake, originals in jobs:
            marks = {key: repr((name, str(package.version), key, each)) for key, each in originals.items()}
            if set(marks.values()) - seen:
                found = dict.fromkeys(marks, f"not written: {refusal.reason}") if refusal else remake(file, folder)
                results[name] |= {(file, key): why for key, why in found.items() if marks[key] not in seen}
                seen.update(marks.values())
    for before, after in pairs:
        data = [Path(each).read_bytes() for each in (before, after)]
        packages = (Package.from_bytes(each, "/Game/Unknown") for each in data)
        if any(b"AnimationBindings" in each for each in data) and not any(each.why_unwritable() for each in packages):
            results["pairs"] |= {(after, key): why for key, why in replay(before, after, folder).items()}
    return results


def files_below(*folders):
    files = sorted(file for folder in folders for file in Path(folder).rglob("*.uasset"))
    return files, [(each.with_stem("before"), each) for each in files if each.stem == "after"]


def report(results):
    """Prints the figures. Returns, by what was measured, how many are equal and how many there are."""
    counts = {}
    for title, found in results.items():
        causes = Counter(found.values())
        counts[title] = causes[None] + causes[LEFTOVER], len(found)
        print(f"{title}: {counts[title][0]} of {len(found)} equal, {causes[None]} with their leftovers")
        for (file, key), why in found.items():
            if why not in (None, LEFTOVER):
                print(f"  {file} {key}: {why}")
    return counts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report(measure(*files_below(*sys.argv[1:]), scratch))
