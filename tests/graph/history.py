"""Pairs of revisions of one Blueprint from public repositories, each in a project to replay it in."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from loomle_core.package import Package
from loomle_core.project import Project
from loomle_core.sal.diagnostics import SalError
from tests.graph.authored import Authored, guids_in, mismatches
from tests.graph.replay import Replay
from tests.graph.replay_nodes import NodeReplay
from tests.shared import CORPUS
from tests.support import Session

_IS_TYPE = re.compile("Blueprint|UserDefined|Class$")
_OTHER_DOMAINS = re.compile(r"Default__|slot of |\w+:WidgetTree|\w+\.WidgetVariableNameToGuidMap")
_LOGIC = re.compile(r"(graph|variable|component) |[^.]*/K2Node_")
_ARRANGEMENT = re.compile(r"\.(NodePos[XY]|NodeComment|Nodes.*)$")


@dataclass
class Revision:
    folder: Path

    @property
    def about(self):
        return json.loads((self.folder / "about.json").read_bytes())

    @property
    def package_name(self):
        above, _, below = f"/{self.about['path']}".rpartition("/Content/")
        root = PurePosixPath(above).name or (
            "Game" if self._project_kind != "plugins" else next(self._corpus_folder.glob("*.uplugin")).stem
        )
        return f"/{root}/{below.removesuffix('.uasset')}"

    @property
    def _corpus_folder(self):
        sources = (CORPUS / "SOURCES.md").read_text(encoding="utf-8")
        row = re.search(rf"^\| (\S+) \| {re.escape(self.about['repo'])} \| [0-9a-f]{{40}}", sources, re.MULTILINE)
        return row and CORPUS / row[1]

    @property
    def _project_kind(self):
        return self._corpus_folder and self._corpus_folder.parent.name

    def package(self, side):
        return Package.from_bytes((self.folder / f"{side}.uasset").read_bytes(), self.package_name)

    @property
    def changes_logic(self):
        """Whether a node, link, pin value, variable, graph or component differs, and not only positions or widgets."""
        sides = [self.package(side) for side in ("before", "after")]
        guids = guids_in(sides[0])
        found = mismatches(*(Authored(each, guids).plain() for each in sides))
        paths = (each.partition(": ours ")[0] for each in found)
        return any(_LOGIC.match(path) and not _ARRANGEMENT.search(path) for path in paths)

    def project(self, parent):
        """The repository's assets as the corpus has them, with this one as it was before. Made once for each."""
        root = parent / self.about["repo"].replace("/", "+")
        content = root / "Plugins" / self._corpus_folder.name if self._project_kind == "plugins" else root
        if not root.exists():
            if self._corpus_folder:
                shutil.copytree(self._corpus_folder, content, copy_function=shutil.copyfile)
                for folder in (content, *content.rglob("*")):
                    folder.chmod(0o755)
            root.mkdir(exist_ok=True)
            if not any(root.glob("*.uproject")):
                (root / "History.uproject").write_text('{"FileVersion": 3, "EngineAssociation": ""}')
        relatives = [each for each in revisions() if each.about["repo"] == self.about["repo"]]
        files = {each.about["path"]: each.folder / "after.uasset" for each in relatives}
        for path, source in (files | {self.about["path"]: self.folder / "before.uasset"}).items():
            file = content / path
            if not file.exists() or file.read_bytes() != source.read_bytes():
                file.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, file)
        self._add_stand_ins(Project.at(root).mounts)
        return root

    def _add_stand_ins(self, mounts):
        """An empty asset for each texture, mesh or data asset that the later revision uses and the corpus lacks."""
        later = self.package("after")
        classes = {each.path: each.class_path for each in later.imports}
        pins = (pin for export in later.exports for pin in export.pins if pin.type.category == "softobject")
        classes |= {pin.default_value: pin.type.subcategory_object.path for pin in pins if pin.default_value}
        for path, cls in classes.items():
            name, _, asset = path.partition(".")
            if name.endswith(f"/{asset}") and cls.startswith("/Script/") and not _IS_TYPE.search(cls):
                with suppress(SalError):  # engine content
                    if not mounts.locate(name):
                        package = Package.new(name, later.version.engine)
                        package.add_export(asset, cls, flags=0xB)
                        file = mounts.new_file(package.name)
                        file.parent.mkdir(parents=True, exist_ok=True)
                        file.write_bytes(package.to_bytes())

    def replay(self, parent, with_witness=False):
        """How the outcome differs from the later revision, and the Replay. A refused Patch raises AssertionError.

        The corpus has no C++ sources. `with_witness` puts a copy of the later revision elsewhere in the project, so
        that the native functions it calls can be learned from it.
        """
        root = self.project(parent)
        witness = root / "Content" / "Witness" / PurePosixPath(self.about["path"]).name
        shutil.rmtree(witness.parent, ignore_errors=True)
        if with_witness:
            witness.parent.mkdir(parents=True)
            shutil.copyfile(self.folder / "after.uasset", witness)
        later, old = self.package("after"), guids_in(self.package("before"))
        replay = Replay(Session(root), later)
        nodes = NodeReplay(replay)
        nodes.remove()
        replay.declare()
        nodes.build()
        replay.set_class_defaults()
        ours = Authored(replay.now.package, old, {mine: theirs for theirs, mine in nodes.ids.items()})
        return list(mismatches(ours.plain(), Authored(later, old).plain())), replay


def is_outside_graphs(mismatch):
    """Whether it is in an inherited class default or the widget tree, which other Domains edit."""
    return bool(_OTHER_DOMAINS.match(mismatch))


def revisions():
    found = (Revision(file.parent) for file in sorted(CORPUS.glob("history/*/about.json")))
    return [each for each in found if "Blueprint" in each.about["asset_class"]]
