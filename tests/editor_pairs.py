"""Replaying an edit that the Editor made, and comparing the results under the masks of the pairs' README."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from loomle_core.package import Package, Properties
from loomle_core.package.compare import differences, snapshot
from loomle_core.package.invariants import violations
from tests.shared import CORPUS
from tests.support import Session

_GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TEXT_IDENTITY = re.compile(r'NSLOCTEXT\("[^"]*", "[^"]*", ')
_SLOT_NUMBER = re.compile(r"(?<=Slot)_[0-9]+$")
_ARCHETYPE = 0x20


@dataclass
class Pair:
    folder: Path
    edit: dict
    """The content of edit.json."""

    def __str__(self):
        return f"{self.folder.parent.name}/{self.folder.name}"

    @property
    def asset(self):
        return self.edit["asset"]

    @property
    def package_name(self):
        return self.asset.partition(".")[0]

    def package(self, side):
        """`before` or `after`."""
        return Package.from_bytes((self.folder / f"{side}.uasset").read_bytes(), self.package_name)

    def session(self, root, files=None):
        """A Session on a new project in `root` that holds `before`, and `files`: text by relative path."""
        descriptor = {"FileVersion": 3, "EngineAssociation": self.folder.parent.name}
        content = {name: text.encode() for name, text in (files or {}).items()} | {
            "Pair.uproject": json.dumps(descriptor).encode(),
            f"Content/{self.package_name.removeprefix('/Game/')}.uasset": (self.folder / "before.uasset").read_bytes(),
        }
        for name, data in content.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
        return Session(root)

    def differences(self, session, *, generated_class=True, mask=lambda view: None):
        """How the saved package differs from the Editor's; empty when they agree.

        `generated_class=False` leaves out the generated class, with the names and imports. `mask(view)` may remove
        more from each side's snapshot.
        """
        ours, editors = session.saved(self.package_name), self.package("after")
        old = _strings(snapshot(self.package("before")))
        views = [self._view(package, old, generated_class) for package in (ours, editors)]
        for view in views:
            mask(view)
        found = []
        for key in ("imports", "names", "tags"):
            mine, theirs = (set(view.pop(key, ())) for view in views)
            if key == "names":  # our writer never drops a name, where the Editor drops those that fell out of use
                mine -= set(self.package("before").source.name_entries) - theirs
            if mine != theirs:
                found.append((key, sorted(mine - theirs), sorted(theirs - mine)))
        return [*differences(*views), *found, *violations(ours)]

    def _view(self, package, old, generated_class):
        """A snapshot, with `names`, and `tags`: the order, types and Guids of each object's tags."""
        by_hand = self.edit["made_by"] == "designer"
        view = snapshot(package)
        paths = {export.path.removeprefix(f"{package.name}."): export for export in package.exports}
        if not generated_class:
            name = self.asset.partition(".")[2] + "_C"
            for part in ("objects", "registry", "metadata"):
                view[part] = {key: value for key, value in view[part].items() if re.split("[.:]", key)[0] != name}
        view["tags"] = [
            (path, tuple(_layout(paths[path].properties, ("CategorySorting", "LastEditedDocuments") * by_hand)))
            for path in view["objects"]
        ]
        view["names"] = package.source.name_entries if generated_class and not by_hand else []
        view["imports"] = view["imports"] if generated_class else []
        for tags in view["registry"].values():
            tags.pop("FiBData", None)
        for plain in view["objects"].values() if by_hand else ():
            plain["flags"] &= ~_ARCHETYPE
            for name in ("CategorySorting", "LastEditedDocuments"):
                plain["properties"].pop(name, None)

        def masked(text):
            if _GUID.fullmatch(text) and text not in old:
                return "<new Guid>"
            if text not in old and ":" in text:
                text = _SLOT_NUMBER.sub("_N", text)
            return _TEXT_IDENTITY.sub("NSLOCTEXT(", text) if by_hand or text not in old else text

        return _mapped(view, masked)


def pairs(*edits):
    """The pairs with one of these `edit` kinds; none without the shared files."""
    found = ((file.parent, json.loads(file.read_bytes())) for file in sorted(CORPUS.glob("editor-pairs/*/*/edit.json")))
    return [Pair(folder, edit) for folder, edit in found if edit["edit"] in edits]


def _layout(properties, skipped=()):
    for tag in properties:
        if tag.name not in skipped:
            inside = tuple(_layout(tag.value)) if isinstance(tag.value, Properties) else ()
            yield tag.name, str(tag.type), str(tag.guid), inside


def _strings(plain):
    found = set()
    _mapped(plain, lambda text: found.add(text) or text)
    return found


def _mapped(plain, change):
    if isinstance(plain, dict):
        return {_mapped(key, change): _mapped(value, change) for key, value in plain.items()}
    if isinstance(plain, list | tuple):
        return type(plain)(_mapped(each, change) for each in plain)
    return change(plain) if isinstance(plain, str) else plain
