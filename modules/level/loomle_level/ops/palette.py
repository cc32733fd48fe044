"""What can be placed in a map, and added to an actor."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from loomle_core.api import Creation, Entry, Palette, PatchRequest, Request, SalError, uasset
from loomle_level.edits import placing
from loomle_level.edits.child_actors import spawn_children
from loomle_level.edits.rules import NOT_CREATED
from loomle_level.edits.spawning import why_not_placed
from loomle_level.edits.values import change
from loomle_level.model.actors import Actor, Component
from loomle_level.model.classes import ACTOR, COMPONENT, ENGINE
from loomle_level.target import Group, OpenLevel

_ACTOR, _COMPONENT = "level.actor:", "level.component:"
_MESH_ACTORS = {"StaticMesh": "StaticMeshActor", "SkeletalMesh": "SkeletalMeshActor"}
_SHAPES = {name: f"/Engine/BasicShapes/{name}.{name}" for name in ("Cube", "Sphere", "Cylinder", "Cone", "Plane")}
Patch = PatchRequest[OpenLevel]


class LevelPalette(Palette):
    def entries(self, request: Request[OpenLevel]) -> Iterator[Entry]:
        words = str(request.statement.get("text", "")).casefold().split()
        to = request.subject(request.statement["to"]) if "to" in request.statement else None
        if not isinstance(to, Group) or not to.actor:
            yield from _actor_entries(request, words)
        if to is None or isinstance(to, Actor | Component) or (isinstance(to, Group) and to.actor):
            yield from _component_entries(request, words)

    def find(self, request: Request[OpenLevel], entry_id: str) -> Entry | None:
        known = request.opened.entries
        if entry_id not in known:
            known[entry_id] = _find(request, entry_id)
        return known[entry_id]


def _actor_entries(request: Request[OpenLevel], words: list[str]) -> Iterator[Entry]:
    workspace, level = request.workspace, request.opened.level
    for path in dict.fromkeys([ACTOR, *(each.path for each in workspace.reflection.subclasses(ACTOR))]):
        if all(word in f"{path} actors".casefold() for word in words) and not why_not_placed(level.class_of(path)):
            yield _actor_entry(_word_for(path), path)
    yield from (_mesh_entry(name, path, "StaticMesh") for name, path in _SHAPES.items())
    for record in workspace.index.assets([ENGINE + kind for kind in _MESH_ACTORS]):
        yield _mesh_entry(record.package, record.path, uasset.short_name(record.class_path))


def _component_entries(request: Request[OpenLevel], words: list[str]) -> Iterator[Entry]:
    for each in request.workspace.reflection.subclasses(COMPONENT):
        if all(word in f"{each.path} components".casefold() for word in words) and _is_addable(request, each.path):
            yield _component_entry(_word_for(each.path), each.path)


def _find(request: Request[OpenLevel], entry_id: str) -> Entry | None:
    workspace, word = request.workspace, entry_id.partition(":")[2]
    if not word or not entry_id.startswith((_ACTOR, _COMPONENT)):
        return None
    cls = workspace.reflection.find(word, ("class",))
    if entry_id.startswith(_COMPONENT):
        if not cls or workspace.reflection.is_a(cls.path, COMPONENT) is False:  # `PointLight` is an actor too
            cls = workspace.reflection.find(f"{word}Component", ("class",)) or cls
        return _component_entry(word, cls.path) if cls else None
    if cls and workspace.reflection.is_a(cls.path, ACTOR) is not False:
        return _actor_entry(word, cls.path)
    if word in _SHAPES or word in _SHAPES.values():
        return _mesh_entry(word, _SHAPES.get(word, word), "StaticMesh")
    records = workspace.index.assets([ENGINE + kind for kind in _MESH_ACTORS])
    meshes = [each for each in records if word.casefold() in map(str.casefold, (each.name, each.package, each.path))]
    if len(meshes) > 1:
        matches = [_ACTOR + each.package for each in meshes]
        raise SalError("resolution.palette_not_found", f"Several meshes are named `{word}`.", matches=matches)
    if meshes:
        return _mesh_entry(word, meshes[0].path, uasset.short_name(meshes[0].class_path))
    return _actor_entry(word, cls.path) if cls else None


def _label_of(path: str) -> str:
    return uasset.short_name(path).removesuffix("_C")


def _word_for(path: str) -> str:
    """An engine class goes by its name, and any other by its path, which cannot be ambiguous."""
    return _label_of(path) if path.startswith(ENGINE) else path


def _is_addable(request: Request[Any], path: str) -> bool:
    reflection = request.workspace.reflection
    cls = reflection.get(path)
    if cls is None or cls.is_abstract or not reflection.is_a(path, COMPONENT):
        return False
    needs_editor = ("ChildActorComponent", "InstancedStaticMeshComponent")
    is_offered = not cls.is_native or "BlueprintSpawnableComponent" in cls.meta
    return is_offered and not any(reflection.is_a(path, ENGINE + name) for name in needs_editor)


def _actor_entry(word: str, path: str) -> Entry:
    return Entry(_ACTOR + word, _label_of(path), partial(_place, path), "actor", category="Actors", takes=())


def _mesh_entry(word: str, path: str, kind: str) -> Entry:
    create = partial(_place_mesh, path, kind)
    return Entry(_ACTOR + word, _label_of(path), create, "actor", category="Meshes", weight=-1, takes=())


def _component_entry(word: str, path: str) -> Entry:
    create = partial(_add_component, path)
    return Entry(_COMPONENT + word, _label_of(path), create, "component", category="Components", weight=-2, takes=())


def _destination(patch: Patch) -> object:
    form = patch.statement
    if "before" in form or "after" in form or "from" in form:
        raise SalError(NOT_CREATED, "A map has no order. Write `add x`, or `add x to` an actor.")
    to = patch.subject(form["to"]) if "to" in form else None
    return to.actor if isinstance(to, Group) else None if to is patch.opened else to


def _place(path: str, patch: Patch, creation: Creation) -> Actor:
    parent, opened = _destination(patch), patch.opened
    actor = opened.spawner.place(patch, opened.level.class_of(path), creation.name)
    spawn_children(patch, actor)
    if isinstance(parent, Actor | Component):
        # As a field, and so after its Mobility. It starts where its parent is.
        transform = parent.transform
        start = {"location": list(transform.location)} if transform else {}
        placing.set_transform(patch, actor, dict(start))
        creation.settings["parent"] = patch.statement["to"]
    return actor


def _place_mesh(path: str, kind: str, patch: Patch, creation: Creation) -> Actor:
    actor = _place(ENGINE + _MESH_ACTORS[kind], patch, creation)
    assert actor.root
    change(patch, actor.root, kind, (), path)
    return actor


def _add_component(path: str, patch: Patch, creation: Creation) -> Component:
    to = _destination(patch) or creation.owner
    if not isinstance(to, Actor | Component):
        raise SalError(NOT_CREATED, "Say where the component goes: `add x to t.Door`, or `to` a component.")
    if not _is_addable(patch, path):
        raise SalError(NOT_CREATED, f"A {_label_of(path)} cannot be added to a placed actor from files.")
    return patch.opened.spawner.add_component(patch, to, path, creation.name)
