"""What only the Editor can change, and what an edit leaves for it to redo."""

from typing import Any

from loomle_core.api import PatchRequest, SalError
from loomle_level.model.actors import Actor, Component

INVALID, NOT_CREATED = "validation.value_invalid", "validation.creation_invalid"
SMART_OBJECTS = "collection of smart objects"
_BUILT = {
    "a landscape": ("Landscape", "LandscapeProxy", "LandscapeStreamingProxy", "LandscapeSplineActor"),
    "foliage": ("InstancedFoliageActor",),
    "a nav mesh": ("NavigationData", "RecastNavMesh", "NavigationDataChunkActor"),
    "an HLOD": ("LODActor", "WorldPartitionHLOD"),
    "a packed level actor": ("PackedLevelActor", "PackedLevelInstance"),
    "kept by PCG": ("PCGWorldActor", "PCGPartitionActor"),
    "kept by World Partition": ("WorldDataLayers", "WorldPartitionMiniMap"),
    "the Level Blueprint's own": ("LevelScriptActor",),
}


def refusal(subject: Actor | Component, why: str, code: str = "capability.operation_unavailable") -> SalError:
    return SalError(code, f"{subject.label} cannot be changed this way: {why}.")


def why_built(class_names: frozenset[str]) -> str | None:
    kind = next((kind for kind, names in _BUILT.items() if not class_names.isdisjoint(names)), None)
    return kind and f"it is {kind}, whose data only the Editor can rebuild"


def why_fixed(subject: Actor | Component) -> str | None:
    """Why nothing about it can be edited."""
    actor = subject if isinstance(subject, Actor) else subject.actor
    if why := why_built(actor.cls.names | ({"LevelScriptActor"} if _is_script_actor(actor) else set())):
        return why
    if actor.class_path == "/Script/Engine.Brush":
        return "it is a BSP brush, whose geometry only the Editor can rebuild"
    if spawner := actor.level.component_at(actor.get("ParentComponent")):
        return f"{spawner.label} spawns it, and would undo the change"
    if "PCG Generated Actor" in actor.get("Tags", ()):
        return "PCG generated it, and would undo the change"
    if isinstance(subject, Component):
        if subject.source == "script":
            return "a construction script makes it, and would undo the change"
        if "PCG Generated Component" in subject.get("ComponentTags", ()):
            return "PCG generated it, and would undo the change"
    return None


def is_built(actor: Actor) -> bool:
    """Whether only its data is the Editor's, so that it can still be labelled and filed."""
    return not _is_script_actor(actor) and (
        actor.class_path == "/Script/Engine.Brush" or bool(why_built(actor.cls.names))
    )


def _is_script_actor(actor: Actor) -> bool:
    return bool((own := actor.level.tail.script_actor) and own.name == actor.name)


def why_stays(actor: Actor, is_removal: bool = False) -> str | None:
    """Why it cannot be moved, copied or removed."""
    if "WorldSettings" in actor.cls.names or actor is actor.level.settings:
        return "a map has exactly one, and it has no place"
    if "GroupActor" in actor.cls.names and not is_removal:
        return "it only marks a group, whose members would not follow; move or copy each of those"
    if any(each.class_name == "PCGComponent" for each in actor.package.children(actor.export)):
        return "it has a PCG component, and only the Editor can generate that again"
    return why_fixed(actor)


def note_construction(patch: PatchRequest[Any], actor: Actor) -> None:
    if actor.cls.runs_script:
        name = actor.class_path.rpartition(".")[2].removesuffix("_C")
        message = f"Unreal has yet to construct {name} again: its construction script, Timelines and child actors."
        patch.out.warn("validation.rebuild_needed", message, suggestion="Open the map in the Editor, and save it.")


def note_geometry(patch: PatchRequest[Any], actor: Actor) -> None:
    """For an actor that has come, gone or moved."""
    left, root = patch.opened.unsaid_rebuilds, actor.root
    for what in list(left) if root else ():
        if what == SMART_OBJECTS and not any(it.export.class_name == "SmartObjectComponent" for it in actor.components):
            continue
        if root and (what != "lighting" or root.mobility != "Movable"):
            left.remove(what)
            message = f"The map's built {what} may be out of date now."
            patch.out.warn("validation.rebuild_needed", message, suggestion="Use Build in the Editor.")
