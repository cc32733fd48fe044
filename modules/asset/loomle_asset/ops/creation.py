"""`create`, and the Palette entries of data assets. Other modules bring their own."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from loomle_asset.duplication import duplicate
from loomle_asset.target import Asset
from loomle_asset.values import DATA_ASSET, INPUT_ACTION, MAPPING_CONTEXT, DataValues
from loomle_core.api import (
    OBJECT,
    Creation,
    Entry,
    NewAsset,
    Operations,
    Palette,
    PatchRequest,
    Request,
    asset_entry,
    sal,
    uasset,
)

operations = Operations()

_INPUT_CLASSES = (INPUT_ACTION, MAPPING_CONTEXT)
_PRIMARY = "/Script/Engine.PrimaryDataAsset"


@operations.edit(
    "create", "Make the asset that the Target names, from a Palette entry.", on=Asset, files_only=True, makes_asset=True
)
def create(patch: PatchRequest[Asset], asset: Asset) -> None:
    given = patch.statement["value"]
    fields = dict(given.fields)
    if not isinstance(entry_id := fields.pop("palette", None), str):
        hint = "Query `palette entries` on `target {domain: asset}`."
        raise NewAsset.refusal('`create` needs an entry, as in `create {palette: "asset.blueprint"}`.', suggestion=hint)
    patch.plan["palette"] = entry_id
    patch.create(Creation(sal.Binding(patch.out.alias, given), asset.path, None, patch.palette_entry(entry_id), fields))


_data_entry = partial(asset_entry, takes_properties=True)


class DataPalette(Palette):
    files_only = True

    def entries(self, request: Request[Any]) -> Iterable[Entry]:
        yield _data_entry("asset.input_action", "Input Action", INPUT_ACTION, _build)
        yield _data_entry("asset.input_mapping_context", "Input Mapping Context", MAPPING_CONTEXT, _build)
        note = "The Target's `type` is its class: a DataAsset subclass, such as /Game/Data/PDA_Item.PDA_Item_C."
        yield _data_entry("asset.data_asset", "Data Asset", None, _build, note=note)
        yield asset_entry("asset.duplicate", "Duplicate", None, duplicate, {"source": ""}, keywords="copy")


class DataClassPalette(Palette):
    """One entry for each class of data asset. They are many, so only a search lists them."""

    files_only = True

    def entries(self, request: Request[Any]) -> Iterable[Entry]:
        reflection = request.workspace.reflection
        for each in reflection.subclasses(DATA_ASSET) if request.statement.get("text") else ():
            found = reflection.get(each.path)
            if found and not found.is_abstract and each.path not in _INPUT_CLASSES:
                yield self._entry(found.path)

    def find(self, request: Request[Any], entry_id: str) -> Entry | None:
        kind, _, name = entry_id.partition(":")
        found = request.workspace.reflection.find(name, ("class",)) if kind == "asset.data_asset" and name else None
        return self._entry(found.path) if found else None

    @staticmethod
    def _entry(path: str) -> Entry:
        return _data_entry(
            f"asset.data_asset:{path}", uasset.short_name(path), path, _build, category="Data Asset", weight=-1
        )


def _build(new: NewAsset) -> None:
    reflection = new.patch.workspace.reflection
    if not new.is_typed:
        raise new.refusal("Say which class of data asset.", suggestion='Write `palette: "asset.data_asset:PDA_Item"`.')
    cls = reflection.require(new.class_path, ("class",))
    if cls.path != new.class_path:
        raise new.refusal("A Target's `type` is a whole class path.", suggestion=f'Write `type: "{cls.path}"` there.')
    if not reflection.is_a(cls.path, DATA_ASSET):
        raise new.refusal(f"{cls.path} is not known to derive from DataAsset.")
    if cls.is_abstract or cls.is_deprecated:
        hint = "Create a Blueprint of PrimaryDataAsset, and use its class."
        raise new.refusal(f"{cls.path} is {'abstract' if cls.is_abstract else 'deprecated'}.", suggestion=hint)
    asset = new.start()
    package = asset.package
    if package.version.engine < (4, 27) and any(reflection.is_a(cls.path, each) for each in _INPUT_CLASSES):
        message = "Enhanced Input came with Unreal 4.26, and its saved form before 4.27 is not known."
        raise new.refusal(message, suggestion="Create the asset in the Editor, or duplicate one.")
    assert asset.cls
    tags = {"NativeClass": f"{asset.cls.class_path}'{cls.path}'"}
    if not cls.is_native:
        asset.properties.set("NativeClass", OBJECT, asset.cls)
    # A C++ subclass may choose another id. Without these tags, the Editor works it out.
    if next((each.path for each in reflection.ancestors(cls.path) if each.is_native), "") == _PRIMARY:
        tags = {"AssetBundleData": "", **tags, "PrimaryAssetName": asset.name, "PrimaryAssetType": cls.name}
    if reflection.is_a(cls.path, INPUT_ACTION) and package.version.engine >= (5, 1):
        tags["ValueType"] = "Boolean"
    package.registry[0].tags = tags
    for name, value in new.fields.items():
        values = DataValues(new.patch, asset)
        member, steps = values.writable(values.path_in_this_release((name,)))
        values.assign(member, steps, value)
        values.refresh_registry_tag(member.name)
