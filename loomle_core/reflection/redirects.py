"""CoreRedirects: the renames that a project's config declares. Every kind is resolved here."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from .config import ConfigFiles
from .types import module_path, short_name

_PAIR = re.compile(r'(\w+)\s*=\s*(?:"([^"]*)"|([^,()\s]+))')
_VALUE_CHANGE = re.compile(r'\(\s*"?([^"(),=]+)"?\s*,\s*"?([^"(),=]+)"?\s*\)')
_TYPES = ("classredirects", "structredirects", "enumredirects", "activeclassredirects", "activestructredirects")
_OBJECTS = ("objectredirects", "assetredirects")
_PACKAGES = ("packageredirects", "activegamenameredirects")
_MEMBERS = {"propertyredirects": "property", "functionredirects": "function"}
_OLDER_FORMS = ("k2fieldredirects", "k2paramredirects", "taggedpropertyredirects")
_KEYS = frozenset((*_TYPES, *_OBJECTS, *_PACKAGES, *_MEMBERS, *_OLDER_FORMS))
_NAMED = ("", "class", "struct", "game", "field", "param", "property", "enum")
_MOST_HOPS = 8
_OPERATORS = ("Add", "Subtract", "Multiply", "Divide", "Less", "LessEqual", "Greater", "GreaterEqual")
_ENGINE_FUNCTIONS = (
    *(f"KismetMathLibrary.{name}_FloatFloat" for name in (*_OPERATORS, "EqualEqual", "NotEqual")),
    "KismetMathLibrary.Conv_IntToFloat",
    "KismetTextLibrary.Conv_FloatToText",
)
RENAMED_FUNCTIONS = {old: old.replace("Float", "Double") for old in _ENGINE_FUNCTIONS}
RENAMED_FUNCTIONS |= {"Actor.SetActorRotation": "Actor.K2_SetActorRotation"}
_WITHOUT_AN_ENGINE = tuple(
    ("functionredirects", f'(OldName="{old}",NewName="{new}")') for old, new in RENAMED_FUNCTIONS.items()
)
"""What real assets of later releases call these functions. A redirect counts only where the old function is gone."""

Lines = tuple[tuple[str, str], ...]


def redirects_in(
    config: ConfigFiles, root: Path, plugin_roots: Sequence[Path], engine_root: Path | None
) -> "Redirects":
    """The same object for as long as the lines stay the same."""
    files = config.files_in(engine_root / "Engine/Config", "BaseEngine.ini") if engine_root else []
    files += [file for plugin in plugin_roots for file in config.files_in(plugin / "Config")]
    files += config.files_in(root / "Config", "DefaultEngine.ini")
    declared = tuple(line for file in files for line in _redirects_among(config.lines_of(file)))
    return _redirects_of(declared if engine_root else _WITHOUT_AN_ENGINE + declared)


@lru_cache(maxsize=256)
def _redirects_among(lines: tuple[tuple[str, str, str], ...]) -> Lines:
    found = ((key.lstrip("+.").lower(), value) for _, key, value in lines)
    return tuple(line for line in found if line[0] in _KEYS)


class Redirects:
    def __init__(self, lines: Lines = ()) -> None:
        self.lines = lines
        self._objects: dict[str, str] = {}
        self._packages: dict[str, str] = {}
        self._substrings: list[tuple[str, str, re.Pattern[str]]] = []
        self._members: dict[tuple[str, str, str], str] = {}
        self._new_names = defaultdict[str, list[str]](list)
        self._sources = defaultdict[str, list[str]](list)
        """What leads to a package, a path or a bare name, by that in lower case."""
        for key, value in lines:
            self._read(key, value)
        self._old_members = {(kind, name) for kind, _, name in self._members}

    def _read(self, key: str, value: str) -> None:
        fields = {name.lower(): quoted or bare for name, quoted, bare in _PAIR.findall(value)}
        old, new = (
            next(filter(None, (fields.get(f"{age}{word}name") for word in _NAMED)), "") for age in ("old", "new")
        )
        for was, now in _VALUE_CHANGE.findall(value) if key == "enumredirects" else ():
            self._new_names[short_name(was.strip()).lower()].append(short_name(now.strip()))
        if not old or not new or "instanceonly" in fields:
            return
        if key in _MEMBERS or key in _OLDER_FORMS:
            self._new_names[short_name(old).lower()].append(short_name(new))
            if key in _MEMBERS:
                owner = old[: -len(short_name(old)) - 1]
                self._members[_MEMBERS[key], short_name(owner).lower(), short_name(old).lower()] = short_name(new)
        elif fields.get("matchsubstring", "").lower() == "true" or "..." in old:
            start = "^" if old.endswith("...") and not old.startswith("...") else ""
            end = "$" if old.startswith("...") and not old.endswith("...") else ""
            pattern = re.compile(start + re.escape(old.strip(".")) + end, re.IGNORECASE)
            self._substrings.append((old.strip("."), new.strip("."), pattern))
        elif key in _PACKAGES:
            self._packages[module_path(old).lower()] = module_path(new)
            self._sources[module_path(new).lower()].append(module_path(old))
        else:
            self._objects[old.lower()] = new
            self._sources[short_name(new).lower()].append(old)
            if old.startswith("/") and new.startswith("/"):
                self._sources[new.partition(".")[0].lower()].append(old)

    def path(self, path: str) -> str:
        """The current path of a package, or of a class, struct, enum or other object."""
        for _ in range(_MOST_HOPS if self._objects or self._packages or self._substrings else 0):
            package, dot, name = path.partition(".")
            new = self._objects.get(path.lower()) or self._objects.get(name.lower()) or name
            moved = new if new.startswith("/") else self._package(package) + dot + new
            if moved == path:
                break
            path = moved
        return path

    def old_paths(self, path: str) -> list[str]:
        """The paths that `path` gives this one for. Assets that were not resaved still hold them."""
        found = [path]
        for known in found:
            package, dot, name = known.partition(".")
            earlier = [each + dot + name for each in self._old_packages(package)]
            earlier += [each if "." in each else f"{package}.{each}" for each in self._sources.get(name.lower(), ())]
            fresh = (each for each in dict.fromkeys(earlier) if each not in found)
            found += [each for each in fresh if self.path(each).lower() == path.lower()]
        return found[1:]

    def old_packages(self, package: str) -> list[str]:
        """Also those from which only an object, such as a Blueprint's class, is redirected into this one."""
        objects = (each.partition(".")[0] for each in self._sources.get(package.lower(), ()) if "." in each)
        return [each for each in dict.fromkeys([*self.old_paths(package), *objects]) if each.lower() != package.lower()]

    def member(self, kind: str, owner: str, name: str) -> str | None:
        """The new name of a `property` or `function`."""
        return self._members.get((kind, short_name(owner).lower(), name.lower()))

    def renames(self, kind: str, name: str) -> bool:
        """Whether a member of this name has a new one in any class."""
        return (kind, name.lower()) in self._old_members

    def new_names(self, name: str) -> list[str]:
        """What members, parameters and enum entries of this name are called now, in any type."""
        return self._new_names.get(name.lower(), [])

    def _package(self, package: str) -> str:
        for old, new, pattern in () if package.lower() in self._packages else self._substrings:
            # Where the new text holds the old one, a package that has it has moved already.
            if (found := pattern.search(package)) and not (
                old.lower() in new.lower() and new.lower() in package.lower()
            ):
                return package[: found.start()] + new + package[found.end() :]
        return self._packages.get(package.lower(), package)

    def _old_packages(self, package: str) -> list[str]:
        found = [each for each in self._sources.get(package.lower(), ()) if "." not in each]
        for old, new, _ in self._substrings:
            places = re.finditer(re.escape(new), package, re.IGNORECASE)
            found += [package[: each.start()] + old + package[each.end() :] for each in places]
        return found


_redirects_of = lru_cache(maxsize=8)(Redirects)
