"""What the Widget Domain contributes. Handlers are imported on first use."""

from collections.abc import Iterable
from pathlib import Path

from loomle_core.api import DESCRIBERS, PICTURES, Check, Domain, Palette, TargetSpec, hookimpl, merging, references

_HERE = Path(__file__).parent
_INVALID = "validation.widget_patch_invalid"
_CODES = {
    "capability.condition_unavailable": "capability.clause_unavailable",
    "capability.order_unavailable": "capability.clause_unavailable",
    "resolution.palette_not_found": "resolution.palette_entry_not_found",
    "resolution.field_not_found": _INVALID,
    "validation.field_read_only": _INVALID,
    "validation.field_value_invalid": _INVALID,
    "validation.invalid_field_target": _INVALID,
    "validation.operation_arguments_invalid": _INVALID,
    "validation.remove_invalid": _INVALID,
}


@hookimpl
def loomle_domains() -> Iterable[Domain]:
    yield Domain(
        name="widget",
        description="The Widget tree of a Widget Blueprint.",
        target=TargetSpec(fields=("asset", "id"), canonical=("asset", "id"), query=(("asset",),), guids=("id",)),
        card=_HERE / "card.md",
        grammar=_HERE / "grammar.lark",
        operations=(
            "loomle_widget.ops.reads:operations",
            "loomle_widget.references.source:operations",
            "loomle_widget.ops.structure:operations",
            "loomle_widget.ops.fields:operations",
            "loomle_widget.ops.animations:operations",
        ),
        palettes=(
            "loomle_widget.ops.palette:ClassPalette",
            "loomle_widget.ops.palette:ImagePalette",
            "loomle_widget.ops.animations:AnimationPalette",
        ),
        open=Domain.lazy("loomle_widget.opened:open_widgets"),
        expand=Domain.lazy("loomle_widget.editor:expand"),
        opens=lambda class_path: class_path.endswith("WidgetBlueprint"),
        saved_through="blueprint",
        codes=_CODES,
    )


@hookimpl
def loomle_palettes(domain: str) -> Iterable[Palette]:
    if domain == "asset":
        from loomle_widget.ops.new_assets import NewWidgetBlueprints

        yield NewWidgetBlueprints()


@hookimpl
def loomle_references() -> Iterable[references.ReferenceSource]:
    from loomle_widget.references.source import WidgetReferences

    yield WidgetReferences()


@hookimpl
def loomle_checks() -> Iterable[Check]:
    from loomle_widget.checks import check_widgets

    yield Check(check_widgets)


@hookimpl
def loomle_extensions(point: str) -> Iterable[object]:
    if point == merging.MERGE_RULES.name:
        from loomle_widget.merging import WidgetMerging

        yield WidgetMerging()
    if point == "core.self_test":
        yield _HERE / "self_test.sal"
    if point == DESCRIBERS.name:
        from loomle_widget.review import describe_widgets

        yield describe_widgets
    if point == PICTURES.name:
        from loomle_widget.review import widget_pictures

        yield widget_pictures
    if point == "blueprint.compile_rules":
        from loomle_widget.compile_rules import binding_functions, binding_types, bound_widgets, list_entries

        yield from (bound_widgets, list_entries, binding_functions, binding_types)
