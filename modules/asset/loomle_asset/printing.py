"""An asset, its registry tags, and the packages that a search had to leave out, as result text."""

import json
from collections import defaultdict
from collections.abc import Sequence

from loomle_core.api import AssetRecord, Workspace, asset_index, sal

_MOST_OMISSIONS_LISTED = 64
_MOST_PACKAGES_NAMED = 3
_DOMAIN_ORDER = {"asset": 0, "blueprint": 1}


def asset_fields(workspace: Workspace, path: str, class_path: str, loaded: bool) -> dict[str, object]:
    domains = [name for name, domain in workspace.domains.items() if domain.opens(class_path)]
    domains.sort(key=lambda name: _DOMAIN_ORDER.get(name, len(_DOMAIN_ORDER)))
    return {"path": path, "type": class_path, "domains": domains, "loaded": loaded}


def write_with_tags(out: sal.ObjectWriter, record: AssetRecord, fields: dict[str, object]) -> None:
    omitted = {"FiBData": ("ue_internal_index", record.search_data_size)} if record.search_data_size else {}
    omitted |= {key: ("value_too_large", size) for key, size in record.oversized_tags.items()}
    shown = {key: value for key, value in sorted(record.tags.items()) if key not in omitted}
    odd = {key: shown.pop(key) for key in list(shown) if key == "kind" or not sal.is_identifier(key)}
    out.bind(record.name, fields | {"registryTags": shown})
    if omitted:
        lines = [f"{key}: reason={why}, resourceSizeBytes={size}" for key, (why, size) in sorted(omitted.items())]
        out.comment("\n".join(["registryTags omitted", *sal.first_few(lines, _MOST_OMISSIONS_LISTED)]))
    if odd:
        out.comment(f"registryTags not representable as fields:\n{json.dumps(odd, separators=(',', ':'))}")


def warn_of_unreadable(out: sal.ObjectWriter, unreadable: Sequence[asset_index.Unreadable]) -> None:
    by_cause = defaultdict(list)
    for each in unreadable:
        by_cause[each.cause].append(each)
    lines = [
        f"{sal.listed_names([each.package for each in same], _MOST_PACKAGES_NAMED)}: {same[0].problem}"
        for same in sorted(by_cause.values(), key=len, reverse=True)
    ]
    if lines:
        count = "1 package" if len(unreadable) == 1 else f"{len(unreadable)} packages"
        out.warn(
            "validation.unreadable_assets", "\n".join([f"The search left out {count} that could not be read.", *lines])
        )
