"""Packages that can be read, but not rewritten safely."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .assembly import EMPTY_TRAILER_SIZE
from .bulk_offsets import may_hold_offsets
from .codec.summary import MAGIC
from .errors import Refusal
from .versions import NEWEST, OLDEST_WRITABLE, Release

if TYPE_CHECKING:
    from .model import Package

# Their exports hide absolute file offsets, even when the bulk area is empty.
_BULK_HOLDERS = frozenset(
    (
        "AnimSequence",
        "CurveLinearColorAtlas",
        "FontBulkData",
        "GeometryCache",
        "GeometryCollection",
        "GroomAsset",
        "LandscapeHeightfieldCollisionComponent",
        "LightMapTexture2D",
        "MapBuildDataRegistry",
        "NavCollision",
        "ShadowMapTexture2D",
        "SkeletalMesh",
        "SoundWave",
        "StaticMesh",
        "VolumeTexture",
    )
)
# Real files show all of their older layouts from these releases on.
_WRITABLE_SINCE = {"DataTable": (4, 16), "UserDefinedEnum": (4, 19), "UserDefinedStruct": (4, 20)}
_WRITABLE_SINCE |= {"BlackboardData": (4, 21), "BehaviorTree": (4, 21)}
_WRITABLE_SINCE |= dict.fromkeys(("Blueprint", "WidgetBlueprint", "AnimBlueprint"), (4, 9))
_WRITABLE_SINCE |= {"GameplayAbilityBlueprint": (4, 19), "EditorUtilityWidgetBlueprint": (4, 23)}
_USE_THE_EDITOR = "Make this change in the Unreal Editor."


def _is_bulk_holder(class_name: str) -> bool:
    return (
        class_name in _BULK_HOLDERS
        or class_name.startswith(("Texture2D", "TextureCube", "TextureRenderTarget", "TextureLightProfile"))
        or class_name.endswith("BulkData")
    )


def holds_bulk_data(package: Package) -> bool:
    summary, size = package.source.summary, len(package.source.data)
    bulk_size = (summary.trailer_at if summary.trailer_at > 0 else size) - summary.bulk_at
    classes = {export.cls for export in package.source.exports if not export.flags & export.DEFAULT_OBJECT}
    has_payloads = summary.trailer_at > 0 and size - summary.trailer_at > EMPTY_TRAILER_SIZE
    return bulk_size > len(MAGIC) or has_payloads or any(cls and _is_bulk_holder(cls.name) for cls in classes)


def why_foreign(package: Package) -> Refusal | None:
    version = package.version
    if version.engine > NEWEST:
        newest = "{}.{}".format(*NEWEST)
        return Refusal("too_new", f"{package.name} is newer than Unreal {newest}. Update Loomle, or use the Editor.")
    if version.licensee:
        cause = f"was saved by a modified engine (licensee version {version.licensee}), whose format may differ"
        return Refusal("licensee", f"{package.name} {cause}. {_USE_THE_EDITOR}")
    return None


def _oldest_writable(package: Package) -> Release:
    assets = (each for each in package.children(None) if each.flags & each.STANDALONE)
    kinds = {each.class_name for each in assets} - {"MetaData"}
    return max((_WRITABLE_SINCE.get(kind, OLDEST_WRITABLE) for kind in kinds), default=OLDEST_WRITABLE)


def has_gate(package: Package) -> bool:
    """Whether edits must pass `shown_forms`."""
    return bool(package.legacy and package.source.data and package.exports_of(lambda name: name.endswith("Blueprint")))


def why_unwritable(package: Package) -> Refusal | None:
    version, summary = package.version, package.source.summary
    if version.engine < OLDEST_WRITABLE and version.engine < (oldest := _oldest_writable(package)):
        since = "{}.{}".format(*oldest)
        return Refusal(
            "too_old",
            f"{package.name} was saved by Unreal {version}, and only packages from {since} on can be edited. "
            f"Resave it first: UnrealEditor-Cmd <project>.uproject -run=ResavePackages -Package={package.name}",
        )
    if refusal := why_foreign(package):
        return refusal
    # No edit of a map touches its landscape's or fog's payloads. Without absolute offsets they move as one block.
    if holds_bulk_data(package) and (not package.exports_of("World".__eq__) or may_hold_offsets(package.source)):
        return Refusal("bulk_data", f"{package.name} holds bulk data, such as a texture or a mesh. {_USE_THE_EDITOR}")
    for present, what in (
        (summary.cell_export_count or summary.cell_import_count, "Verse cells"),
        (summary.data_resources_at > 0, "data resources"),
        (summary.world_tiles_at, "world tile info"),
        (summary.hierarchy_count, "import type hierarchies"),
        (summary.preload_count > 0, "preload dependencies"),
    ):
        if present:
            return Refusal(
                "unsupported_section", f"{package.name} holds {what}, which we cannot write. {_USE_THE_EDITOR}"
            )
    return None
