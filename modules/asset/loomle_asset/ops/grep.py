"""`search`: a text inside every asset."""

from collections.abc import Iterator
from operator import attrgetter

from loomle_asset.printing import warn_of_unreadable
from loomle_asset.target import AllAssets, Asset
from loomle_core.api import Column, Operations, QueryRequest, SalError, asset_index, references, sal

operations = Operations()

_TEXT = ("=", "!=", "~=")


def _show(request: QueryRequest[AllAssets | Asset], hit: references.Hit) -> None:
    owner = request.out.table.relate(hit.package.rpartition("/")[2], hit.target)
    found = {"field": hit.field, "text": hit.text} if hit.field else {}
    request.out.bind("hit", {"target": owner, "query": hit.query, "type": hit.kind, "name": hit.name} | found)


@operations.collection(
    "search",
    "The objects whose names, calls, literals, comments or texts hold the text, each with the Query that reads it.",
    on=(AllAssets, Asset),
    show=_show,
    columns={
        "path": Column(attrgetter("package"), _TEXT),
        "type": Column(attrgetter("kind"), _TEXT),
        "name": Column(attrgetter("name"), _TEXT),
        "field": Column(attrgetter("field"), _TEXT),
        "domain": Column(attrgetter("target.domain")),
    },
    files_only=True,
)
def search(request: QueryRequest[AllAssets | Asset], opened: AllAssets | Asset) -> Iterator[references.Hit]:
    if not request.search_text.strip():
        raise SalError("capability.unsupported_query", "`search` needs a text.", suggestion='Write `search "Door"`.')
    found = references.TextSearch(request.workspace, request.search_text)
    request.listing = found.listing
    parts = [part.casefold() for part in _required_in_path(request.query.where)]

    def within(name: str) -> bool:
        return opened.package_name in (None, name) and all(part in name.casefold() for part in parts)

    def warn(each: asset_index.Unreadable) -> None:
        unreadable.append(each)
        request.out.diagnostics[:] = earlier
        warn_of_unreadable(request.out, unreadable)

    earlier = list(request.out.diagnostics)
    unreadable = [each for each in request.workspace.index.unreadable(refresh=False) if within(each.package)]
    warn_of_unreadable(request.out, unreadable)
    return found.hits(within, warn)


def _required_in_path(where: sal.Condition | None) -> Iterator[str]:
    """So that no package is decoded whose hits `where` would drop."""
    if isinstance(where, sal.Junction) and where.kind == "and":
        yield from (text for each in where.conditions for text in _required_in_path(each))
    elif isinstance(where, sal.Comparison) and where.field == "path" and where.op in ("eq", "contains"):
        yield from [where.value] if isinstance(where.value, str) else []
