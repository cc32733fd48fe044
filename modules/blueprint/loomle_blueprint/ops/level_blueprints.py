"""Giving a map its Level Blueprint, as the Editor does when that is first opened."""

from loomle_blueprint.edits.registry_tags import write_tags
from loomle_blueprint.model import Blueprint
from loomle_blueprint.ops import new_blueprints
from loomle_blueprint.ops.new_blueprints import LEVEL_SCRIPT_ACTOR
from loomle_core.api import OBJECT, ComponentTail, Export, SalError, Workspace, property_types, reflected, uasset

_LEVEL_ORDER = ("LevelScriptActor", "LevelBuildDataId", "MapBuildData", "WorldSettings")


def add_level_blueprint(workspace: Workspace, world: Export) -> Blueprint:
    level = world.tail.level if isinstance(world.tail, uasset.WorldTail) else None
    if not isinstance(level, Export) or not isinstance(level.tail, uasset.LevelTail):
        message = f"{world.path} has no Level Blueprint, and its level cannot be read."
        raise SalError("validation.package_unwritable", message, suggestion="Resave the map in a newer Editor.")
    package, parent = world.package, _parent_class(workspace)
    flags = Export.PUBLIC | Export.TRANSACTIONAL
    export = package.add_export(world.name, "/Script/Engine.LevelScriptBlueprint", level, flags=flags)
    export.entry.not_always_loaded = False  # as in any Blueprint, whatever its map has
    blueprint = new_blueprints.add_generated_class(workspace, export, parent, "BPTYPE_LevelScript")
    new_blueprints.add_event_page(workspace, blueprint, parent)
    level.tail.blueprint, level.tail.script_actor = export, _add_script_actor(level, blueprint)
    level.tail.actors.append(level.tail.script_actor)
    level.properties.set("LevelScriptBlueprint", OBJECT, export, before=_LEVEL_ORDER)
    level.properties.set("LevelScriptActor", OBJECT, level.tail.script_actor, before=_LEVEL_ORDER[1:])
    _register(workspace, blueprint, world)
    return blueprint


def _parent_class(workspace: Workspace) -> reflected.Definition:
    reflection = workspace.reflection
    named = reflection.config_section("Engine", "/Script/Engine.Engine").get("levelscriptactorclassname")
    parent = reflection.require(named[-1].strip('"') if named else LEVEL_SCRIPT_ACTOR, ("class",))
    if not reflection.is_a(parent.path, LEVEL_SCRIPT_ACTOR):
        problem = "the project's LevelScriptActorClassName names it, and it is not known to be a LevelScriptActor"
        raise new_blueprints.not_a_parent(parent, problem, reflection.supplier(parent.path))
    if reflection.subobjects(parent.path) or not parent.is_native:
        hint = "Open the Level Blueprint once in the Editor, and save the map."
        raise new_blueprints.not_a_parent(parent, "only the Editor can give the map's actor its components", hint)
    return parent


def _add_script_actor(level: Export, blueprint: Blueprint) -> Export:
    package, cls = level.package, blueprint.generated_class
    assert cls
    actor = package.add_export(package.unique_name(level, cls.name), cls, level, flags=Export.TRANSACTIONAL)
    if package.version.engine >= (5, 0):
        actor.tail = ComponentTail()
    uasset.give_actor_guid(actor)
    actor.properties.set("ActorLabel", property_types.STR, blueprint.name + "0" * (package.version.engine >= (5, 0)))
    return actor


def _register(workspace: Workspace, blueprint: Blueprint, world: Export) -> None:
    """The world's record takes the Blueprint's tags. From 4.27 the class has a record too, which comes first."""
    package, cls = blueprint.package, blueprint.generated_class
    assert cls
    records = [each for each in package.registry if each.name != cls.name]
    new_blueprints.finish_blueprint(workspace, blueprint)
    write_tags(blueprint, BlueprintPath=blueprint.export.path.partition(".")[2])
    uasset.respell_registry(package)
    own, *of_class = package.registry
    for record in records:
        record.tags |= own.tags if record.name == world.name else {}
    cls.entry.is_asset = package.version.engine >= (4, 27)
    package.registry[:] = of_class + records
