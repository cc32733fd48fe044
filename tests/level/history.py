"""The rest of a sample's project, from a clone of its repository. CI has none, and uses stand-ins alone."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from loomle_core.api import Package, PackageError

CLONES = os.environ.get("LOOMLE_SAMPLE_CLONES")
"""A folder with a clone of each repository in the samples' index, named OWNER+NAME."""
_SOURCES = (".h", ".cpp", ".Build.cs", ".uplugin", "Config/DefaultEngine.ini")
_TYPES = ("BlueprintGeneratedClass", "UserDefinedStruct", "UserDefinedEnum", "StaticMesh")


class Revision:
    def __init__(self, repository, commit):
        self._git = ["git", "-C", str(Path(CLONES, repository.replace("/", "+"))), "-c", "protocol.allow=never"]
        rows = self._run("ls-tree", "-rz", commit).decode().split("\0")[:-1]
        self.blobs = {row.partition("\t")[2]: row.split()[2] for row in rows}
        plugins = (Path(path) for path in self.blobs if path.endswith(".uplugin"))
        self._mounts = {"Game": "Content"} | {each.stem: f"{each.parent.as_posix()}/Content" for each in plugins}

    def _run(self, *words, given=None):
        return subprocess.run([*self._git, *words], input=given, capture_output=True, check=True).stdout

    def write(self, root, paths):
        """Returns the files that the clone has. Large ones may be left out of it, or be Git LFS pointers."""
        paths, written = [path for path in paths if path in self.blobs], []
        data, at = self._run("cat-file", "--batch", given="".join(f"{self.blobs[it]}\n" for it in paths).encode()), 0
        for path in paths:
            head = data[at : data.index(b"\n", at)].split()
            at = data.index(b"\n", at) + 1
            if head[1] == b"blob":
                content, at = data[at : at + int(head[2])], at + int(head[2]) + 1
                if not content.startswith(b"version https://git-lfs"):
                    (root / path).parent.mkdir(parents=True, exist_ok=True)
                    (root / path).write_bytes(content)
                    written.append(root / path)
        return written

    def write_sources(self, root):
        self.write(root, [path for path in self.blobs if path.endswith(_SOURCES)])

    def write_folders(self, root, map_name):
        folder = f"Content/__ExternalObjects__/{map_name.removeprefix('/Game/')}/"
        self.write(root, [path for path in self.blobs if path.startswith(folder)])

    def path_of(self, name):
        mount, _, rest = name[1:].partition("/")
        return f"{self._mounts.get(mount)}/{rest}.uasset"

    def has_moved(self, before, source, place):
        source, place = self.path_of(source), self.path_of(place)
        return place not in before.blobs and self.blobs.get(source) != before.blobs.get(source)

    def write_packages(self, root, names, skipped=()):
        """With the Blueprints, structs, enums and meshes that they use."""
        seen = set(skipped)
        while names := set(names) - seen:
            seen |= names
            files, names = self.write(root, map(self.path_of, sorted(names))), []
            for file in files:
                with suppress(PackageError):
                    imports = Package.from_bytes(file.read_bytes(), "/Game/Any").imports
                    names += [each.outer.name for each in imports if each.class_name.endswith(_TYPES)]
