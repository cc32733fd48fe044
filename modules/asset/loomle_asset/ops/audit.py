"""`summary`, `unused`, `loads` and `why`: questions about the whole project."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

from loomle_asset.printing import warn_of_unreadable
from loomle_asset.roots import WORLD, owned, roots
from loomle_asset.target import AllAssets, Asset
from loomle_core.api import AssetRecord, Column, Operations, QueryRequest, SalError, asset_index, fold, sal, uasset

operations = Operations()

_MOST_LISTED = 10
_TEXT = ("=", "!=", "~=")
_NUMBER = ("=", "<", "<=", ">", ">=")
_STARTS = ("GameDefaultMap", "EditorStartupMap", "ServerDefaultMap", "GlobalDefaultGameMode", "GameInstanceClass")
_UNSEEN = (
    "Not seen: paths that are put together at run time or typed into a string, scans of the Asset Registry, "
    "and uses by scripts or other projects."
)


class Audit:
    def __init__(self, request: QueryRequest[Any]) -> None:
        self._workspace = request.workspace
        self.graph = asset_index.LinkGraph(request.workspace)
        self.size = cache(self.graph.size)
        warn_of_unreadable(request.out, self.graph.unreadable)

    @cached_property
    def assets(self) -> dict[str, AssetRecord]:
        """The main asset of each package that the Content Browser shows."""
        workspace = self._workspace
        staged = (each for name in workspace.unsaved() for each in asset_index.records_of(workspace.read(name))[:1])
        found = {fold(each.package): each for each in (*workspace.index.assets(), *staged)}
        return {name: each for name, each in sorted(found.items()) if name in self.graph.names}

    @cached_property
    def unused(self) -> list[str]:
        graph = self.graph
        used = graph.reach(roots(self._workspace, graph, self.assets), graph.hard, graph.soft, owned(graph))
        return [name for name in self.assets if name not in used]

    def loaded_by(self, name: str) -> dict[str, str | None]:
        return self.graph.reach([name], self.graph.hard)

    def total(self, names: Iterable[str]) -> int:
        return sum(map(self.size, names))

    def weight(self, name: str) -> dict[str, object]:
        loaded = self.loaded_by(name)
        return {
            "path": self.graph.names[name],
            "size": self.size(name),
            "loads": len(loaded) - 1,
            "total": self.total(loaded),
        }


class Row(NamedTuple):
    audit: Audit
    name: str
    fields: dict[str, object]


_COLUMNS = {
    "path": Column(lambda row: row.audit.graph.names[row.name], _TEXT, orders=True),
    "size": Column(lambda row: row.audit.size(row.name), _NUMBER, orders=True),
}


def _short(path: object) -> str:
    return str(path).rpartition("/")[2]


def _commonest(counts: Counter[str]) -> list[str]:
    return [f"{name}: {count}" for name, count in counts.most_common(_MOST_LISTED)]


@operations.query("summary", "The project, for someone new to it.", on=AllAssets, files_only=True)
def summary(request: QueryRequest[AllAssets], _: AllAssets) -> None:
    workspace, audit = request.workspace, Audit(request)
    graph, assets, mounts = audit.graph, audit.assets, workspace.project.mounts
    users = Counter(target for name in assets for target in graph.hard[name] | graph.soft[name] if target in assets)
    parents = Counter(
        _class_name(each.tags["NativeParentClass"]) for each in assets.values() if "NativeParentClass" in each.tags
    )
    maps = [each.package for each in assets.values() if each.class_path == WORLD]
    wanted = {target for targets in graph.hard.values() for target in targets} - graph.names.keys()
    release = workspace.known_engine_version
    fields = {
        "name": workspace.project.name,
        "engine": release and "{}.{}".format(*release),
        "modules": sorted(each.name.partition(".")[0] for each in workspace.project.root.glob("Source/*/*.Build.cs")),
        "plugins": [each.name for each in mounts.current() if each.plugin and not each.is_engine],
        **{each.key: each.path for each in asset_index.config_paths(workspace) if each.key in _STARTS},
        "assets": len(assets),
        "size": audit.total(graph.names),
        "maps": sal.first_few(maps, _MOST_LISTED),
        "folders": _commonest(Counter("/".join(each.package.split("/")[:-1][:3]) for each in assets.values())),
        "types": _commonest(Counter(uasset.short_name(each.class_path) for each in assets.values())),
        "blueprintParents": _commonest(parents),
        "mostUsed": _commonest(Counter({graph.names[name]: count for name, count in sorted(users.items())})),
        "unused": len(audit.unused),
        "missing": sum(mounts.is_mounted(name) and not mounts.is_engine_content(name) for name in wanted),
    }
    request.out.flatten({name: value for name, value in fields.items() if value != []})


def _class_name(tag: str) -> str:
    return tag.rstrip("'\"").rpartition(".")[2]


@operations.collection(
    "unused",
    "Assets that nothing leads to from a map, config, C++ or a primary asset rule, largest first.",
    on=AllAssets,
    show=lambda request, row: request.out.bind(_short(row.fields["path"]), row.fields),
    columns=_COLUMNS | {"type": Column(lambda row: row.fields["type"], _TEXT, orders=True)},
    files_only=True,
)
def unused(request: QueryRequest[AllAssets], _: AllAssets) -> Iterable[Row]:
    audit = Audit(request)
    graph, names = audit.graph, sorted(filter(request.matches, audit.unused), key=audit.size, reverse=True)
    users = Counter(target for name in audit.unused for target in graph.hard[name] | graph.soft[name])
    request.out.comment(f"{len(names)} unused, {audit.total(names)} bytes. {_UNSEEN}")
    for name in names:
        fields = {"path": graph.names[name], "type": audit.assets[name].class_path, "size": audit.size(name)}
        yield Row(audit, name, fields | {"unusedReferencers": users[name] or None})


def _show_loaded(request: QueryRequest[Asset], row: Row) -> None:
    request.out.bind(_short(row.audit.graph.names[row.name]), row.audit.weight(row.name) | row.fields)


@operations.collection(
    "loads",
    "All that loads with it, nearest first. `total` is the bytes that each pulls in, its own included.",
    on=Asset,
    show=_show_loaded,
    columns=_COLUMNS | {"total": Column(lambda row: row.audit.weight(row.name)["total"], _NUMBER, orders=True)},
    files_only=True,
)
def loads(request: QueryRequest[Asset], asset: Asset) -> Iterable[Row]:
    audit = Audit(request)
    loaded = audit.loaded_by(_own(audit, asset))
    request.out.comment(
        f"It loads {len(loaded) - 1} of the project's packages: {audit.total(loaded)} bytes with its own."
    )
    names = audit.graph.names
    return [Row(audit, name, {"through": names[by]}) for name, by in loaded.items() if by and request.matches(name)]


@operations.query("why", "The shortest chain of hard references from it to another asset.", on=Asset, files_only=True)
def why(request: QueryRequest[Asset], asset: Asset) -> None:
    audit, other = Audit(request), request.workspace.read(uasset.split_object_path(request.search_text)[0]).name
    graph, start, end = audit.graph, _own(audit, asset), fold(other)
    if end not in graph.names:
        raise SalError("validation.invalid_target", f"{other} is engine content, whose references are not followed.")
    if end not in (reached := audit.loaded_by(start)):
        reached = graph.reach([start], graph.hard, graph.soft, owned(graph))
        only_soft = " Only a chain with a soft reference leads there." if end in reached else ""
        request.out.comment(f"It does not load {other}.{only_soft}")
    for name in _chain(reached, end) if end in reached else ():
        is_soft = (before := reached[name]) and name not in graph.hard[before]
        request.out.bind(_short(graph.names[name]), audit.weight(name) | {"soft": is_soft or None})


def _own(audit: Audit, asset: Asset) -> str:
    if (name := fold(asset.package_name or "")) not in audit.graph.names:
        raise SalError(
            "validation.invalid_target", f"{asset.path} is engine content, whose references are not followed."
        )
    return name


def _chain(reached: Mapping[str, str | None], end: str) -> list[str]:
    chain = [end]
    while before := reached[chain[-1]]:
        chain.append(before)
    return chain[::-1]
