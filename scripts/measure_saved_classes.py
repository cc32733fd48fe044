"""Create each kind that real projects show, without the facts that its project taught, and compare it with real files.

    python scripts/measure_saved_classes.py PROJECT...

It takes the folders of build_saved_classes.py. A case is a kind of component, widget, StateTree node or asset, in one
release and one project. What is expected comes from every project's files of that kind and release.
"""

import argparse
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from build_catalog import is_engine
from build_saved_classes import DATA_ASSET, Learner
from class_census import File, census, observe
from class_differences import EXCUSED, differences
from class_evidence import COMPONENT, Evidence, path_in, repository_of, stored_structs, text

from loomle_core.package import Export, Package, Release
from loomle_core.reflection import saved_classes
from loomle_core.reflection.saved_classes import key_of
from loomle_core.reflection.types import short_name
from loomle_core.testing import Session, new_project

_NEW, _SKELETON = "/Game/New", "/Game/Skeleton"
_BLUEPRINT_OF = "Blueprint of "
_HOSTS = {
    "component": (COMPONENT, "blueprint", "asset.blueprint", "blueprint.component"),
    "widget": ("/Script/UMG.Widget", "widget", "asset.widget_blueprint", "widget.class"),
}
_ENTRIES = {
    "AnimBlueprint": f'"asset.animation_blueprint", TargetSkeleton: "{_SKELETON}"',
    "BehaviorTree": '"asset.behavior_tree"',
    "BlackboardData": '"asset.blackboard"',
    "BPTYPE_FunctionLibrary": '"asset.function_library"',
    "BPTYPE_Interface": '"asset.interface"',
    "CurveFloat": '"asset.curve_float"',
    "CurveVector": '"asset.curve_vector"',
    "DataTable": '"asset.data_table", RowStruct: "GameplayTagTableRow"',
    "InputAction": '"asset.input_action"',
    "InputMappingContext": '"asset.input_mapping_context"',
    "MaterialInstanceConstant": '''"asset.material_instance", Parent: "Material'/Engine/M.M'"''',
    "StateTree": '"asset.state_tree"',
    "UserDefinedEnum": '"asset.enum", entries: [A]',
    "UserDefinedStruct": '"asset.struct"',
    "WidgetBlueprint": '"asset.widget_blueprint"',
    "World": '"asset.level"',
}
_NOT_NODES = ("InstanceData", "StructDesc", "ExecutionState", "InstanceStorage")
_SCHEMAS = ("StateTreeComponentSchema", "StateTreeAIComponentSchema", "MassStateTreeSchema")
_PLACES = (
    "add n to t.Root.Tasks",
    "add n to t.Root.EnterConditions",
    "add n to t.Evaluators",
    "add n to t.Root.Considerations",
)


class Kind(NamedTuple):
    group: str
    name: str
    """A class's or struct's path, a key of `_ENTRIES`, or a Blueprint's parent after `_BLUEPRINT_OF`."""
    release: Release


class Outcome(NamedTuple):
    verdict: str
    reason: str = ""


NOT_OFFERED, AGREES = "not offered", "agrees"


def asset_kind(file: File, evidence: Evidence) -> str | None:
    asset = next((each for each in file.objects if not each.outer and each.name in file.registry), None)
    if asset is None:
        return None
    name = short_name(asset.cls)
    if name == "Blueprint":
        tags = file.registry[asset.name][1]
        name, parent = tags.get("BlueprintType", ""), tags.get("ParentClass", "").rstrip("'").rpartition("'")[2]
        if name == "BPTYPE_Normal" and is_engine(parent):
            return _BLUEPRINT_OF + parent
    if name in _ENTRIES:
        return name
    return asset.cls if is_engine(asset.cls) and DATA_ASSET in evidence.lineage(asset.cls) else None


def kinds_in(file: File, evidence: Evidence) -> Iterator[Kind]:
    """The engine's own. Of StateTree nodes, a wrapper stands for the Blueprint nodes of its kind."""
    if asset := asset_kind(file, evidence):
        yield Kind("asset", asset, file.release)
    for path, is_struct in {(each.cls, each.outer == "struct") for each in file.objects if is_engine(each.cls)}:
        if is_struct and asset == "StateTree" and not path.endswith(_NOT_NODES):
            yield Kind("node", path, file.release)
        yield from (
            Kind(group, path, file.release) for group, host in _HOSTS.items() if host[0] in evidence.lineage(path)
        )


def create_in(session: Session, path: str, entry: str, *more: str) -> Package | Outcome:
    lines = f'a = target {{domain: asset, path: "{path}"}}\npatch a\ncreate {{palette: {entry}}}', *more, "save"
    reply = session.executor.patch("\n".join(lines), lambda: session.project)
    for error in (each for part in reply.parts for each in part.result.diagnostics if each.severity == "error"):
        is_unlisted = error.code == "resolution.palette_not_found"
        return Outcome(NOT_OFFERED if is_unlisted else "refused", error.message.splitlines()[0])
    return session.saved(path)


def create_node(session: Session, name: str) -> Package | Outcome:
    """In the first list of the first schema that takes it."""
    if wrapper := re.fullmatch(r"StateTreeBlueprint(\w+)Wrapper", name):
        name = "BP_Node"
        create_in(session, f"/Game/{name}", f'"asset.blueprint", ParentClass: "StateTree{wrapper[1]}BlueprintBase"')
    lines = f't = target {{domain: state_tree, asset: "{_NEW}"}}\npatch t\nn = {{palette: "state_tree.node.{name}"}}'
    for schema in _SCHEMAS:
        for place in _PLACES:
            made = create_in(session, _NEW, f'"asset.state_tree", Schema: "{schema}"', lines, place)
            if isinstance(made, Package):
                return made
    return made


@contextmanager
def empty_project(release: Release, scratch: Path) -> Iterator[Session]:
    """Each creation has its own, so that no other file can supply a fact."""
    skeleton = Package.new(_SKELETON, release)
    skeleton.add_export("Skeleton", "/Script/Engine.Skeleton", flags=Export.PUBLIC | Export.STANDALONE)
    with TemporaryDirectory(dir=scratch) as folder:
        session = Session(new_project(Path(folder), skeleton, engine=text(release)))
        with closing(session.executor):
            yield session


@cache
def palette_of(group: str, release: Release, scratch: Path) -> str:
    _, domain, host, _ = _HOSTS[group]
    with empty_project(release, scratch) as session:
        create_in(session, _NEW, f'"{host}"')
        pages = session.pages(session.target(domain, asset=_NEW), "palette entries", "page limit 200")
        return "".join(page.text for page in pages)


def create(kind: Kind, scratch: Path) -> Package | Outcome:
    name = short_name(kind.name)
    with empty_project(kind.release, scratch) as session:
        if kind.group == "node":
            return create_node(session, name)
        if kind.group in _HOSTS:
            _, domain, host, palette = _HOSTS[kind.group]
            target = f't = target {{domain: {domain}, asset: "{_NEW}"}}\npatch t'
            return create_in(session, _NEW, f'"{host}"', target, f'C = {{palette: "{palette}:{name}"}}', "add C")
        if (parent := kind.name.removeprefix(_BLUEPRINT_OF)) != kind.name:
            return create_in(session, _NEW, f'"asset.blueprint", ParentClass: "{parent}"')
        return create_in(session, _NEW, _ENTRIES.get(kind.name, f'"asset.data_asset:{kind.name}"'))


class Measure:
    def __init__(self, files: Sequence[File], scratch: Path) -> None:
        """Files of preview builds are left out."""
        self.evidence, self.scratch = Evidence(files), scratch
        self.everything = Learner(self.evidence)
        self.real: dict[Kind, list[File]] = defaultdict(list)
        self.shown: dict[str, set[Kind]] = defaultdict(set)
        for file in filter(self.evidence.is_final, files):
            for kind in kinds_in(file, self.evidence):
                self.real[kind].append(file)
                self.shown[repository_of(file.project)].add(kind)
        hosted = (kind for kind in self.real if kind.group in _HOSTS)
        self.unlisted = {
            each for each in hosted if f':{each.name}"' not in palette_of(each.group, each.release, scratch)
        }
        self._tried: dict[Kind, list[tuple[set[str], object, Outcome]]] = defaultdict(list)

    def cases(self) -> Iterator[tuple[Kind, Outcome]]:
        for project, kinds in sorted(self.shown.items()):
            (file := self.scratch / "facts.json").write_text(json.dumps(Learner(self.evidence, project).facts()))
            with patch.object(saved_classes, "FILE", file):
                saved_classes.saved_classes.cache_clear()
                yield from ((kind, self.outcome(kind)) for kind in sorted(kinds))
        saved_classes.saved_classes.cache_clear()

    def outcome(self, kind: Kind) -> Outcome:
        """A kind is created anew unless it was with the same facts about each class in its file."""
        if kind in self.unlisted:
            return Outcome(NOT_OFFERED, "The Palette does not list it.")
        for keys, facts, outcome in self._tried[kind]:
            if facts == self._facts_about(keys, kind.release):
                return outcome
        keys, made = {kind.name}, create(kind, self.scratch)
        if isinstance(made, Outcome):
            outcome = made
        else:
            ours = observe(made)
            keys |= {key_of(each.cls, each.flags) for each in ours.objects} | ours.classes | stored_structs(ours)
            keys |= {key_of(parent, Export.DEFAULT_OBJECT) for parent in ours.parents.values()}
            found = differences(made, "" if kind.group == "asset" else kind.name, self.real[kind], self.everything)
            agrees = all(each.startswith(EXCUSED) for each in found)
            outcome = Outcome(AGREES if agrees else "differs", "; ".join(found))
        if outcome.verdict != "refused":
            self._tried[kind].append((keys, self._facts_about(keys, kind.release), outcome))
        return outcome

    def _facts_about(self, keys: set[str], release: Release) -> object:
        facts = saved_classes.saved_classes()
        return [
            (
                facts.lineage(key),
                facts.is_seen(key),
                facts.versions(lineage, release),
                facts.tail(lineage, release),
                facts.keeps_tail(lineage),
                [(*tag[:3], tag.in_blueprints) for tag in facts.constant_tags(lineage, release, False)],
                [facts.traits(path_in(each)) for each in lineage],
            )
            for key, lineage in ((key, self.evidence.lineage(key)) for key in keys)
        ]


def report(cases: Sequence[tuple[Kind, Outcome]]) -> None:
    for (kind, outcome), count in sorted(Counter(cases).items()):
        if outcome.reason:
            print(f"{outcome.verdict}: {kind.name} {text(kind.release)}, in {count} projects: {outcome.reason}")
    for (group, verdict), count in sorted(Counter((kind.group, each.verdict) for kind, each in cases).items()):
        print(f"{count} {group}s: {verdict}")
    offered = [(kind, outcome) for kind, outcome in cases if outcome.verdict != NOT_OFFERED]
    for title, failed in (
        ("agree", [kind for kind, outcome in offered if outcome.verdict != AGREES]),
        ("agree with no version excused", [kind for kind, outcome in offered if outcome.reason]),
    ):
        kinds = len({kind for kind, _ in offered})
        print(f"{title}: {_rate(len(failed), len(offered))} cases; {_rate(len(set(failed)), kinds)} kinds, always")


def _rate(failed: int, total: int) -> str:
    return f"{total - failed} of {total} ({1 - failed / total:.2%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=lambda text: Path(text).resolve())
    folders = parser.parse_args().folders
    if missing := [str(folder) for folder in folders if not folder.is_dir()]:
        parser.error(f"not a folder: {', '.join(missing)}")
    files = list(census(folders))
    if len({repository_of(file.project) for file in files}) < 2:
        parser.error("it takes packages of two projects or more, since one is left out in each turn")
    with TemporaryDirectory() as folder:
        os.environ["LOOMLE_DATA_DIR"] = os.environ["LOOMLE_CACHE_DIR"] = folder
        report(list(Measure(files, Path(folder)).cases()))


if __name__ == "__main__":
    main()
