"""Classes that exist only in the Editor, which a Blueprint that ships with the game cannot use."""

from loomle_blueprint.model import Blueprint, ancestors, class_path
from loomle_core.api import Workspace

_EDITOR_MODULES = {
    *("AnimationBlueprintLibrary", "AssetTools", "Blutility", "EditorScriptingUtilities", "LevelEditor"),
    *("LevelSequenceEditor", "MaterialEditor", "SequencerScriptingEditor", "StaticMeshEditor", "UnrealEd"),
}
_GAME_MODULES = ("Engine", "UMG", "AIModule", "GameplayAbilities", "CommonUI", "EnhancedInput")


def is_out_of_reach(workspace: Workspace, blueprint: Blueprint, cls: str) -> bool:
    """Whether the class is the Editor's alone, and the Blueprint is known to be the game's."""
    if not cls.startswith("/Script/") or _is_for_game(workspace, cls) is not False:
        return False
    if blueprint.export.class_name.startswith("Editor") or blueprint.type == "BPTYPE_MacroLibrary":
        return False
    *_, eldest = ancestors(workspace, blueprint)
    parent = class_path(eldest.parent_class)
    is_utility = eldest.export.class_name.startswith("Editor")
    return not is_utility and parent.startswith("/Script/") and _is_for_game(workspace, parent) is True


def _is_for_game(workspace: Workspace, cls: str) -> bool | None:
    """Of a native class. None if no descriptor gives the type of its module."""
    module = cls.partition(".")[0].removeprefix("/Script/")
    if module in _EDITOR_MODULES or module in _GAME_MODULES:
        return module in _GAME_MODULES
    kind = workspace.unreal_plugins.module_type(module)
    return True if kind.startswith("Runtime") else False if kind.startswith("Editor") else None
