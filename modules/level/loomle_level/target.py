"""The open map: what references name in it, and how its objects print."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from loomle_core.api import (
    Entry,
    Local,
    OpenTarget,
    PatchRequest,
    Request,
    SalError,
    Target,
    Workspace,
    fold,
    sal,
    uasset,
)
from loomle_level.edits.rules import SMART_OBJECTS
from loomle_level.edits.session import Editing
from loomle_level.edits.spawning import Spawner
from loomle_level.model.actors import METHODS, Actor, Component
from loomle_level.model.level import WORLD, Level, level_of
from loomle_level.model.transforms import IDENTITY, MEMBERS, Transform

_COLLECTIONS = ("SmartObjectCollection", "SmartObjectPersistentCollection")


@dataclass(frozen=True)
class Group:
    """The middle of a path: `t.Actors`, `@actor.Components`, or a source such as `@actor/native`."""

    noun = "list"

    actor: Actor | None = None
    source: str = ""


class OpenLevel(OpenTarget):
    noun = "map"

    def __init__(self, workspace: Workspace, target: Target) -> None:
        package, world = workspace.open_asset(target.fields["asset"])
        if world.class_path != WORLD or target.fields.get("type", WORLD) != WORLD:
            raise SalError(
                "validation.invalid_target", f"{world.path} is a {world.class_name}, and a map is a {WORLD}."
            )
        if (export := level_of(world)) is None:
            message = f"The list of actors in {package.name} cannot be read. Unreal {package.version} saved it."
            raise SalError("validation.package_invalid", message, suggestion="Resave the map in a newer Editor.")
        super().__init__(Target("level", {"asset": world.path, "type": WORLD}), package.name)
        self.level = Level(workspace, world, export)
        self.editing, self.spawner = Editing(self.level), Spawner(self.level)
        self.entries: dict[str, Entry | None] = {}
        """The Palette entries that this request has looked up."""
        self._last_numbers: dict[str, int] = {}

    # References.

    def identities(self, parent: Any) -> Iterable[tuple[str, object]]:
        return ((actor.id, actor) for actor in self.level.actors.values()) if parent is self else ()

    def identity_of(self, subject: Any) -> tuple[str, ...] | None:
        if isinstance(subject, Component):
            source = subject.source
            return (subject.actor.id, subject.name) if source == "script" else (subject.actor.id, source, subject.id)
        return (subject.id,) if isinstance(subject, Actor) else None

    def member(self, owner: Any, name: str) -> object | None:
        word = fold(name)
        if isinstance(owner, Actor):
            if word in ("components", "native", "scs", "instance") and not owner.component(name):
                return Group(owner, "" if word == "components" else word)
            spelled = (each for each in owner.components if fold(sal.alias_for(each.name)) == word)
            found = owner.component(name) or next(spelled, None)
            is_missing = not found and self.level.workspace.patching and (part := owner.cls.parts.get(word))
            if is_missing and part and part.source == "scs":
                message = f"{owner.label} was saved before its class had the component `{name}`."
                raise SalError("resolution.object_not_found", message, suggestion="`invoke` Reconstruct on it first.")
            return found
        if isinstance(owner, Group) and owner.actor:
            fitting = (each for each in owner.actor.components if owner.source in ("", each.source))
            return next((each for each in fitting if word in (fold(each.name), fold(each.id))), None)
        if owner is self and word in ("actors", "worldsettings"):
            return Group() if word == "actors" else self.level.settings
        return self.labelled(name) if owner is self or isinstance(owner, Group) else None

    def labelled(self, name: str) -> Actor | None:
        found = self.level.named(name)
        if len(found) > 1:
            matches = [f"@{each.id}" for each in found[:20]]
            message = f"{len(found)} actors are labelled `{name}`."
            raise SalError("resolution.identity_conflict", message, matches=matches, suggestion="Name one by its id.")
        return found[0] if found else None

    def holds(self, subject: Any) -> bool:
        if isinstance(subject, Component):
            actor = subject.actor
            return self.holds(actor) and actor.package.child(actor.export, subject.name) is not None
        return not isinstance(subject, Actor) or self.level.actors.get(subject.name.lower()) is subject

    # Editing.

    @cached_property
    def unsaid_rebuilds(self) -> list[str]:
        """What the map has built, until a warning has named it."""
        level = self.level
        has_mesh = any(each.name.startswith("RecastNavMesh") for each in level.actors.values())
        built = {"lighting": level.export.properties.get("MapBuildData"), "navigation": has_mesh}
        built[SMART_OBJECTS] = any(each.name.startswith(_COLLECTIONS) for each in level.actors.values())
        return [name for name, is_there in built.items() if is_there]

    def next_label(self, label: str) -> str:
        """The label with a number at its end that no actor has."""
        stem = label.rstrip("0123456789")
        if stem not in self._last_numbers:
            pattern = re.compile(rf"{re.escape(stem)}(\d{{1,9}})", re.IGNORECASE)
            taken = (pattern.fullmatch(each.label) for each in self.level.actors.values())
            self._last_numbers[stem] = max((int(each[1]) for each in taken if each), default=1)
        self._last_numbers[stem] += 1
        return f"{stem}{self._last_numbers[stem]}"

    def conclude(self, patch: PatchRequest[Any], operations: list[dict[str, Any]]) -> dict[str, Any]:
        self.editing.conclude()
        if self.level.is_partitioned and any(each.file and self.holds(each) for each in self.editing.reshaped):
            message = "World Partition streams an actor by its bounds, and only the Editor can measure some of these."
            hint = "Resave the new or reshaped actors in the Editor if they are large."
            patch.out.warn("validation.rebuild_needed", message, suggestion=hint)
        return super().conclude(patch, operations)

    # Printing.

    def show_actor(self, request: Request[Any], actor: Actor, more: dict[str, object] | None = None) -> Local:
        printed, key = request.out.printed, (Actor, actor.name)
        if key not in printed:
            parent, transform = actor.parent, actor.transform
            fields = {"id": actor.id, "type": actor.class_path, "Name": actor.name, "ActorLabel": actor.label}
            shown: dict[str, object] = {"FolderPath": actor.folder or None, "Tags": actor.tags or None}
            shown |= {"parent": parent and request.ref_to(parent), **(_placement(transform) if transform else {})}
            printed[key] = request.out.bind(actor.label, fields | shown | (more or {}), "actor")
        alias: Local = printed[key]
        return alias

    def show_component(
        self, request: Request[Any], component: Component, more: dict[str, object] | None = None
    ) -> None:
        if (key := (component.actor.name, component.name)) in request.out.printed:
            return
        owner, source, parent = self.show_actor(request, component.actor), component.source, component.parent
        fields: dict[str, object] = {"name": component.name, "source": source, "type": component.class_path}
        fields |= {"parent": parent.name if parent and parent.actor.name == component.actor.name else None}
        request.out.printed[key] = request.out.bind_member(owner, component.name, fields | (more or {}), "component")

    def details_of(self, request: Request[Any], subject: Actor | Component) -> dict[str, object]:
        """What an exact read adds."""
        if isinstance(subject, Component):
            part = subject.actor.cls.parts.get(fold(subject.name)) if subject.source == "scs" else None
            found: dict[str, object] = {"id": subject.id, "CreationMethod": METHODS[subject.source]}
            return found | {"declaringClass": part and part.declaring_class, "ref": request.ref_to(subject)}
        transform = subject.transform
        found = {"path": subject.path, "package": subject.package.name, "external": bool(subject.file)}
        return found | {"Transform": transform and _as_struct(transform), "ref": request.ref_to(subject)}

    def hand_off_class(self, request: Request[Any], actor: Actor) -> None:
        name, domains = uasset.short_name(actor.class_path), self.level.workspace.domains
        if actor.cls.ancestors and "class" in domains:
            request.out.hand_off("inspect_class", name, Target("class", {"path": actor.cls.ancestors[0].path}))

    def write_patched(self, patch: PatchRequest[Any], touched: Sequence[Any]) -> None:
        for subject in touched:
            if isinstance(subject, Actor):
                self.show_actor(patch, subject)
            elif isinstance(subject, Component):
                self.show_component(patch, subject)


def _short(number: float) -> float:
    rounded = round(number, 4)
    return int(rounded) if abs(rounded) < 1e15 and rounded.is_integer() else rounded


def _placement(transform: Transform) -> dict[str, object]:
    """As `set` takes it."""
    location, rotation, scale = ([_short(float(number)) for number in part] for part in transform)
    turned = {name: angle for name, angle in zip(MEMBERS["rotation"], rotation, strict=True) if angle}
    return {"location": location, "rotation": turned or None, "scale": None if scale == [*IDENTITY.scale] else scale}


def _as_struct(transform: Transform) -> dict[str, object]:
    parts = {"Translation": transform.location, "Rotation": transform.quaternion, "Scale3D": transform.scale}
    return {name: dict(zip("XYZW", (round(n, 9) + 0.0 for n in part), strict=False)) for name, part in parts.items()}
