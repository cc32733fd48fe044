"""What a new asset is like in releases before 5.2."""

import re

from loomle_core.package import Export, Package
from loomle_core.package.property_types import BOOL
from loomle_core.package.tails import BlueprintTail
from loomle_core.reflection.types import short_name

_TYPED_PATH = re.compile(r"^/Script/\w+\.(?=\w+')")
_TAGS_SINCE = {"AvailableNamedSlots": (5, 2), "BlueprintCategory": (5, 0), "ImportedNamespaces": (5, 0)}
_TAGS_SINCE |= {"BlueprintNamespace": (4, 26), "BlueprintDisplayName": (4, 22), "BlueprintPath": (4, 21)}
_CLASS_TAGS_SINCE = {"BlueprintType": (5, 0), "ClassFlags": (5, 0)}


def fit_to_release(asset: Export) -> None:
    respell_registry(asset.package)
    if asset.class_name == "Blueprint" and asset.package.version.engine < (4, 22):
        asset.properties.set("bLegacyGeneratedClassIsAuthoritative", BOOL, True, before=("BlueprintGuid",))
        asset.tail = BlueprintTail()


def respell_registry(package: Package) -> None:
    """Drop the tags that came later. Before 5.1 a class goes by its name, without its module."""
    release = package.version.engine
    for record in package.registry:
        since = _TAGS_SINCE | (_CLASS_TAGS_SINCE if "ModuleName" in record.tags else {})
        record.tags = {name: text for name, text in record.tags.items() if release >= since.get(name, release)}
        if release < (5, 1):
            record.class_path = short_name(record.class_path)
            record.tags = {name: _TYPED_PATH.sub("", text) for name, text in record.tags.items()}
