"""New Widget Blueprints, for the asset Domain's `create`."""

from collections.abc import Iterable
from typing import Any

from loomle_blueprint.api import new_blueprints
from loomle_core.api import OBJECT, Entry, Export, NewAsset, Palette, Request, asset_entry, property_types

_WIDGET_BLUEPRINT = "/Script/UMGEditor.WidgetBlueprint"
_TREE = "/Script/UMG.WidgetTree"
_DEFAULT_SUBOBJECT = 0x40000


class NewWidgetBlueprints(Palette):
    files_only = True

    def entries(self, request: Request[Any]) -> Iterable[Entry]:
        fields = {"ParentClass": "UserWidget"}
        yield asset_entry(
            "asset.widget_blueprint", "Widget Blueprint", _WIDGET_BLUEPRINT, _build, fields, keywords="umg ui menu hud"
        )


def _build(new: NewAsset) -> None:
    workspace, parent = new.patch.workspace, new_blueprints.require_parent(new)
    if not workspace.reflection.is_a(parent.path, "/Script/UMG.UserWidget"):
        raise new_blueprints.not_a_parent(
            parent, "it does not derive from UserWidget", "Use the entry `asset.blueprint`."
        )
    if workspace.reflection.is_a(parent.path, "/Script/Blutility.EditorUtilityWidget"):
        raise new_blueprints.not_a_parent(
            parent, "its Blueprints are another kind of asset", "Create it in the Editor."
        )
    blueprint = new_blueprints.start_blueprint(new, parent, generated="/Script/UMG.WidgetBlueprintGeneratedClass")
    package, cls, defaults = blueprint.package, blueprint.generated_class, blueprint.default_object
    assert cls and defaults
    source_flags = Export.PUBLIC | Export.TRANSACTIONAL | _DEFAULT_SUBOBJECT
    tree = package.add_export("WidgetTree", _TREE, blueprint.export, flags=source_flags)
    blueprint.export.properties.set("WidgetTree", OBJECT, tree, before="ParentClass")
    has_copy = package.version.engine >= (4, 26)
    copy = package.add_export("WidgetTree", _TREE, cls, flags=Export.TRANSACTIONAL) if has_copy else None
    cls.properties.set("WidgetTree", OBJECT, copy)
    package.import_object("/Script/UMGEditor.Default__WidgetBlueprint:WidgetTree", _TREE, _WIDGET_BLUEPRINT, keep=True)
    # A parent Blueprint's values for these two must stay in force.
    if parent.is_native:
        for name in ("bHasScriptImplementedTick", "bHasScriptImplementedPaint"):
            defaults.properties.set(name, property_types.BOOL, False)
    new_blueprints.add_event_page(workspace, blueprint, parent)
    new_blueprints.finish_blueprint(
        workspace,
        blueprint,
        "AvailableNamedSlots",
        AvailableNamedSlots="",
        PaletteCategory="",
        PropertyBindings="0",
        TickFrequency="Auto",
        TickPrediction="WontTick",
        TickPredictionReason="",
    )
