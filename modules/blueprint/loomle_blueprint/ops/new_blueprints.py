"""New Blueprints, interfaces and function libraries, for the asset Domain's `create`."""

from collections.abc import Iterable
from typing import Any

from loomle_blueprint.edits.compiled_class import component_field
from loomle_blueprint.edits.components import add_construction_script, settle_default_root
from loomle_blueprint.edits.graphs import add_graph
from loomle_blueprint.edits.hierarchy import native_ancestor
from loomle_blueprint.edits.parent import why_not_a_parent
from loomle_blueprint.edits.parent_calls import add_parent_call
from loomle_blueprint.edits.registry_tags import refresh_parent_tags, refresh_setting_tags, refresh_tags
from loomle_blueprint.kinds import NodeKinds, NodeSpec
from loomle_blueprint.kinds.base import ENABLED_STATE
from loomle_blueprint.model import Blueprint, Node, blueprint_in
from loomle_blueprint.model.storage import store
from loomle_blueprint.wiring import Edit, spawn
from loomle_core.api import (
    INT,
    OBJECT,
    ClassTail,
    Entry,
    Export,
    Guid,
    NewAsset,
    Palette,
    Request,
    SalError,
    Workspace,
    asset_entry,
    byte_enum,
    property_types,
    reflected,
    uasset,
)

CLASS = reflected.CLASS

_BLUEPRINT = "/Script/Engine.Blueprint"
_GENERATED = "/Script/Engine.BlueprintGeneratedClass"
_ACTOR = "/Script/Engine.Actor"
_COMPONENT = "/Script/Engine.ActorComponent"
_INTERFACE = "/Script/CoreUObject.Interface"
_LIBRARY = "/Script/Engine.BlueprintFunctionLibrary"
LEVEL_SCRIPT_ACTOR = "/Script/Engine.LevelScriptActor"

_OTHER_KINDS = {
    "/Script/UMG.UserWidget": "Use the entry `asset.widget_blueprint`.",
    _LIBRARY: "Use the entry `asset.function_library`.",
    "/Script/Engine.AnimInstance": "Use the entry `asset.animation_blueprint`.",
    LEVEL_SCRIPT_ACTOR: "A Level Blueprint belongs to its map: patch the map in the blueprint Domain.",
    "/Script/RigVM.RigVMHost": "Create it in the Editor.",
}
# Flags and config names of whole families. The learned facts have those of each class that real Blueprints derive from.
_INHERITED = {
    _ACTOR: (CLASS.Config | CLASS.HasInstancedReference, "Engine"),
    _COMPONENT: (CLASS.Config | CLASS.DefaultToInstanced | CLASS.HasInstancedReference, "Engine"),
    _INTERFACE: (CLASS.Interface, ""),
    "/Script/Engine.Pawn": (0, "Game"),
    "/Script/Engine.Controller": (CLASS.NotPlaceable, ""),
    "/Script/Engine.PlayerController": (0, "Game"),
    "/Script/Engine.GameModeBase": (CLASS.NotPlaceable | CLASS.Transient, "Game"),
    "/Script/Engine.GameStateBase": (CLASS.NotPlaceable, "Game"),
    "/Script/Engine.PlayerState": (CLASS.NotPlaceable, ""),
    LEVEL_SCRIPT_ACTOR: (CLASS.NotPlaceable, ""),
    "/Script/Engine.AnimNotify": (CLASS.Const | CLASS.CollapseCategories, ""),
    "/Script/Engine.AnimNotifyState": (CLASS.Const | CLASS.CollapseCategories | CLASS.EditInlineNew, ""),
    "/Script/UMG.Widget": (CLASS.DefaultToInstanced | CLASS.HasInstancedReference, ""),
    "/Script/UMG.UserWidget": (CLASS.EditInlineNew, ""),
}
_INHERITABLE = CLASS.Config | CLASS.Transient | CLASS.Const | CLASS.EditInlineNew | CLASS.DefaultToInstanced
_PARSED = 0x10  # on every class before 5.0
_PLAIN_ACTOR = 0x100  # unnamed; 5.6 alone sets it, below the engine's own actors
_PLAIN_MODULES = ("/Script/Engine.", "/Script/AIModule.", "/Script/FunctionalTesting.", "/Script/GameplayAbilities.")
_PLACEHOLDERS = {
    "/Script/Engine.Info": ("ReceiveBeginPlay", "ReceiveTick"),
    "/Script/Engine.Controller": ("ReceiveBeginPlay", "ReceiveTick"),
    LEVEL_SCRIPT_ACTOR: ("ReceiveBeginPlay", "ReceiveTick"),
    _ACTOR: ("ReceiveBeginPlay", "ReceiveActorBeginOverlap", "ReceiveTick"),
    _COMPONENT: ("ReceiveBeginPlay", "ReceiveTick"),
    "/Script/UMG.UserWidget": ("PreConstruct", "Construct", "Tick"),
}
_DISABLED = "This node is disabled and will not be called.\nDrag off pins to build functionality."
_ROW = 208
_OLDEST = (4, 19)


class NewBlueprints(Palette):
    files_only = True

    def entries(self, request: Request[Any]) -> Iterable[Entry]:
        yield asset_entry(
            "asset.blueprint",
            "Blueprint",
            _BLUEPRINT,
            _build_class,
            {"ParentClass": "Actor"},
            keywords="class actor pawn character component object game mode controller",
            weight=1,
        )
        yield asset_entry("asset.interface", "Blueprint Interface", _BLUEPRINT, _build_interface)
        yield asset_entry("asset.function_library", "Blueprint Function Library", _BLUEPRINT, _build_library)


def _build_class(new: NewAsset) -> None:
    reflection = new.patch.workspace.reflection
    parent = require_parent(new)
    for base, hint in _OTHER_KINDS.items():
        if reflection.is_a(parent.path, base):
            raise not_a_parent(parent, "its Blueprints are another kind of asset", hint)
    is_const = _class_traits(new.patch.workspace, parent).flags & CLASS.Const
    blueprint = start_blueprint(new, parent, "BPTYPE_Const" if is_const else "")
    if reflection.is_a(parent.path, _ACTOR):
        _add_actor_parts(new, blueprint, parent)
    if not is_const:
        add_event_page(new.patch.workspace, blueprint, parent)
    count = sum(reflection.is_a(each.cls, _COMPONENT) is not False for each in reflection.subobjects(parent.path))
    tags = {"BlueprintComponents": "0", "NativeComponents": str(count)}
    if reflection.is_a(parent.path, "/Script/Engine.DataAsset"):
        tags["NativeClass"] = f"/Script/CoreUObject.Class'{native_ancestor(new.patch.workspace, blueprint)}'"
    if reflection.is_a(parent.path, "/Script/Engine.PrimaryDataAsset"):
        tags["AssetBundleData"] = ""
    finish_blueprint(new.patch.workspace, blueprint, **tags)


def _build_interface(new: NewAsset) -> None:
    blueprint = start_blueprint(new, new.patch.workspace.reflection.require(_INTERFACE), "BPTYPE_Interface")
    finish_blueprint(new.patch.workspace, blueprint, BlueprintComponents="0", NativeComponents="0")


def _build_library(new: NewAsset) -> None:
    blueprint = start_blueprint(new, new.patch.workspace.reflection.require(_LIBRARY), "BPTYPE_FunctionLibrary")
    finish_blueprint(new.patch.workspace, blueprint, BlueprintComponents="0", NativeComponents="0")


def require_parent(new: NewAsset) -> reflected.Definition:
    reflection = new.patch.workspace.reflection
    parent = reflection.require(new.text("ParentClass"), ("class", "interface"))
    if parent.kind == "interface" or parent.path == _INTERFACE:
        raise not_a_parent(parent, "it is an interface", "Implement it, or use the entry `asset.interface`.")
    if parent.path != _LIBRARY and (problem := why_not_a_parent(reflection, parent)):
        raise not_a_parent(parent, problem)
    if reflection.is_a(parent.path, _ACTOR) is None:
        raise not_a_parent(parent, "its ancestors are not known", reflection.supplier(parent.path))
    if parent.path not in (reflected.OBJECT_CLASS, _LIBRARY) and not _may_be_blueprintable(reflection, parent):
        hint = "If the Editor offers it, set LOOMLE_ENGINE_ROOT, so that Loomle reads the engine's headers."
        raise not_a_parent(parent, "neither it nor an ancestor is known to be Blueprintable", hint)
    return parent


def _may_be_blueprintable(reflection: reflected.Reflection, parent: reflected.Definition) -> bool:
    """Whether an ancestor other than Object is marked Blueprintable, or a Blueprint already derives from it."""
    ancestors = reflection.ancestors(parent.path)
    marked = (each for each in ancestors if each.meta.keys() & {"Blueprintable", "IsBlueprintBase"})
    if (
        not parent.is_native
        or not reflection.is_rooted(ancestors)
        or any(each.path != reflected.OBJECT_CLASS for each in marked)
    ):
        return True
    return any(each.parent == parent.path and not each.path.startswith("/Script/") for each in reflection.headings())


def not_a_parent(parent: reflected.Definition, problem: str, hint: str | None = None) -> SalError:
    return NewAsset.refusal(f"{parent.path} cannot be the parent: {problem}.", suggestion=hint)


def start_blueprint(
    new: NewAsset, parent: reflected.Definition, type: str = "", generated: str = _GENERATED
) -> Blueprint:
    asset = new.start(oldest=_OLDEST) if generated == _GENERATED else new.start()
    return add_generated_class(new.patch.workspace, asset, parent, type, generated)


def add_generated_class(
    workspace: Workspace, asset: Export, parent: reflected.Definition, type: str, generated: str = _GENERATED
) -> Blueprint:
    """Give a new Blueprint its class and its default object. Unreal compiles the rest when it loads them."""
    package = asset.package
    above = workspace.reflection.reference(parent.path, package)
    package.import_object(f"{parent.path.partition('.')[0]}.Default__{parent.name}", parent.path, keep=True)
    cls = package.add_export(f"{asset.name}_C", generated, flags=Export.PUBLIC | Export.TRANSACTIONAL, super=above)
    flags = Export.PUBLIC | Export.DEFAULT_OBJECT | Export.ARCHETYPE
    defaults = package.add_export(f"Default__{cls.name}", cls, flags=flags)
    class_flags, config, within = _class_traits(workspace, parent)
    class_flags |= _release_flags(workspace.reflection, parent, package.version.engine)
    cls.tail = ClassTail(
        super=above,
        flags=class_flags,
        within=package.import_object(within),
        config=config,
        generated_by=asset,
        default_object=defaults,
    )
    store(asset, "ParentClass", OBJECT, above)
    store(asset, "BlueprintType", byte_enum("/Script/Engine.EBlueprintType"), type)
    store(asset, "BlueprintSystemVersion", INT, 2)
    store(asset, "GeneratedClass", OBJECT, cls)
    asset.properties.set("bLegacyNeedToPurgeSkelRefs", property_types.BOOL, False)
    store(asset, "BlueprintGuid", property_types.GUID, Guid.new())
    if type not in ("BPTYPE_FunctionLibrary", "BPTYPE_LevelScript"):
        package.metadata.set(cls, "BlueprintType", "true")
    return Blueprint(asset)


def add_event_page(workspace: Workspace, blueprint: Blueprint, parent: reflected.Definition) -> None:
    """The event graph, with the disabled events that the Editor starts it with."""
    reflection, edit = workspace.reflection, Edit(NodeKinds(workspace))
    page = add_graph(blueprint, "EventGraph", "UbergraphPages", bAllowDeletion=False)
    names = next((each for base, each in _PLACEHOLDERS.items() if reflection.is_a(parent.path, base)), ())
    for row, function in enumerate(filter(None, (reflection.function(parent.path, name) for name in names))):
        event = spawn(edit, NodeSpec("K2Node_Event", function.owner, function.name), page, (0, row * _ROW))
        for node in [event] if parent.is_native else [event, add_parent_call(edit, event, function.owner)]:
            kind = edit.kinds.of(node)
            kind.store("EnabledState", ENABLED_STATE, "ENodeEnabledState::Disabled")
            kind.store("NodeComment", property_types.STR, _DISABLED)
            if node == event:
                kind.store("bCommentBubblePinned", property_types.BOOL, True)
                kind.store("bCommentBubbleVisible", property_types.BOOL, True)
            _mark_as_default(node)


def finish_blueprint(workspace: Workspace, blueprint: Blueprint, *shared: str, **own_tags: str) -> None:
    """Write the registry records. From 4.27 the class has one too, which repeats the `own_tags` named in `shared`."""
    package, cls = blueprint.package, blueprint.generated_class
    assert cls and isinstance(cls.tail, ClassTail)
    both = dict.fromkeys(("NativeParentClass", "NumReplicatedProperties", "ParentClass"), "")
    both |= {name: own_tags[name] for name in shared}
    in_memory = cls.tail.flags | CLASS.TokenStreamAssembled | CLASS.ReplicationDataIsSetUp
    both |= {"BlueprintType": blueprint.type, "ClassFlags": str(in_memory)}
    blanks = "BlueprintCategory BlueprintDescription BlueprintDisplayName BlueprintNamespace ImplementedInterfaces"
    own_tags |= dict.fromkeys([*blanks.split(), "ImportedNamespaces", "IsDataOnly"], "")
    own_tags |= {"BlueprintPath": blueprint.name, "GeneratedClass": f"{cls.class_path}'{cls.path}'"}
    own_tags |= {"ParentClassPackage": ""} if package.version.engine < (4, 21) else {}
    class_tags = {"ModuleName": blueprint.name, "ModuleRelativePath": ""}
    package.registry[:] = [
        uasset.RegistryRecord(export.name, export.class_path, dict(sorted((both | tags).items())))
        for export, tags in ((blueprint.export, own_tags), (cls, class_tags))
    ]
    if package.version.engine < (4, 27):
        del package.registry[1]
    refresh_setting_tags(blueprint)
    refresh_parent_tags(workspace, blueprint)
    refresh_tags(workspace, blueprint)


def _add_actor_parts(new: NewAsset, blueprint: Blueprint, parent: reflected.Definition) -> None:
    workspace, cls = new.patch.workspace, blueprint.generated_class
    assert cls
    add_construction_script(workspace, blueprint)
    settle_default_root(new.patch, blueprint)
    uasset.write_fields(cls, map(component_field, blueprint.components))
    edit = Edit(NodeKinds(workspace))
    graph = add_graph(blueprint, "UserConstructionScript", "FunctionGraphs", bAllowDeletion=False)
    entry = spawn(edit, NodeSpec("K2Node_FunctionEntry", _ACTOR, graph.name), graph)
    _mark_as_default(entry)
    if not parent.is_native:
        add_parent_call(edit, entry, _ACTOR)


def _mark_as_default(node: Node) -> None:
    """Mark a node as made by the Editor rather than by a person. Widget Blueprints have no such marks."""
    if node.blueprint.export.class_path == _BLUEPRINT or node.blueprint.type == "BPTYPE_LevelScript":
        node.package.metadata.set(node.export, "DefaultGraphNode", "true")


def _class_traits(workspace: Workspace, parent: reflected.Definition) -> reflected.ClassTraits:
    flags, config, within = CLASS.CompiledFromBlueprint, "Engine", reflected.OBJECT_CLASS
    for each in reversed(workspace.reflection.ancestors(parent.path)):
        more, named_config = _INHERITED.get(each.path, (0, ""))
        flags, config = flags | more | each.flags & _INHERITABLE, named_config or each.config or config
        if learned := reflected.saved_classes().traits(each.path):
            flags, config, within = CLASS.CompiledFromBlueprint | learned.flags, learned.config, learned.within
    above = None if parent.is_native else blueprint_in(workspace.read(parent.path.partition(".")[0]))
    if above and (tail := above.class_tail):
        flags, config = flags | tail.flags & (_INHERITABLE | CLASS.HasInstancedReference), tail.config
    return reflected.ClassTraits(flags, config, within)


def _release_flags(reflection: reflected.Reflection, parent: reflected.Definition, release: uasset.Release) -> int:
    if release >= (5, 6):
        return _PLAIN_ACTOR if release == (5, 6) and _is_plain_actor(reflection, parent) else 0
    is_set_up = release >= (5, 3) or (release >= (4, 21) and parent.path not in (_INTERFACE, _LIBRARY))
    return (CLASS.ReplicationDataIsSetUp if is_set_up else 0) | (_PARSED if release < (5, 0) else 0)


def _is_plain_actor(reflection: reflected.Reflection, parent: reflected.Definition) -> bool:
    native = next((each.path for each in reflection.ancestors(parent.path) if each.is_native), "")
    return native.startswith(_PLAIN_MODULES) and bool(reflection.is_a(native, _ACTOR))
