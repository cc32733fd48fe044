"""Removing actors, and the components that were added to one."""

from collections.abc import Container
from contextlib import suppress
from itertools import dropwhile
from typing import Any

from loomle_core.api import PatchRequest, SalError, editing, sal
from loomle_level.edits import placing
from loomle_level.edits.rules import note_geometry, refusal, why_fixed, why_stays
from loomle_level.edits.spawning import OBJECTS
from loomle_level.model.actors import Actor, Component
from loomle_level.model.uses import Use, Uses, actor_using, describe_use

Patch = PatchRequest[Any]
_MOST_USES_LISTED = 10


def remove_actor(patch: Patch, actor: Actor) -> None:
    """Its child actors go too. Other actors that hang from it stay where they are."""
    if why := why_stays(actor, is_removal=True):
        is_required = actor is actor.level.settings or "Level Blueprint" in why
        raise refusal(actor, why, *["validation.required_actor_protected"] * is_required)
    take_out(patch, actor, patch.while_removing(_removed_in_this_run, lambda: _removed_in_this_run(patch)))


def take_out(patch: Patch, actor: Actor, doomed: Container[object]) -> None:
    """The `doomed` actors may use it, since they or those uses are about to go."""
    level, session = actor.level, patch.opened.editing
    gone = [actor]
    for each in gone:
        spawned = (level.actor_at(component.get("ChildActor")) for component in each.components)
        gone += [child for child in spawned if child and child not in gone]
    loose = [child for each in gone for child in level.attached.get(each, ()) if child not in gone]
    uses = patch.while_removing(Uses, lambda: Uses(level))
    users = ((use, actor_using(level, use)) for each in gone for use in uses.of(each))
    found = (use for use, user in users if user not in gone and user not in doomed)
    require_unused(actor, [use for use in found if not is_root_attachment(actor, use)])
    for child in loose:
        placing.attach(patch, child, None)
        patch.effect(f"detached: {child.label}", f"would detach: {child.label}")
    note_geometry(patch, actor)
    patch.effect(f"removed: {actor.label}", f"would remove: {actor.label}", asked=True)
    for each, parent in [(each, each.parent) for each in gone]:
        if parent:
            level.attached[parent].remove(each)
        if each.file:
            level.workspace.delete(each.file)
        else:
            level.tail.actors.remove(each.export)
            level.package.remove_export(each.export)
        del level.actors[each.name.lower()]
    session.has_changed_actors = True


def _removed_in_this_run(patch: Patch) -> set[object]:
    """The subjects of this `remove` and of those right after it, which may use one another."""
    found: set[object] = set()
    for statement in dropwhile(lambda each: each is not patch.statement, patch.statements):
        if not isinstance(statement, sal.Form) or statement.kind != "remove":
            break
        with suppress(SalError):  # that statement reports it
            found.add(patch.subject(statement["target"]))
    return found


def is_root_attachment(actor: Actor, use: Use) -> bool:
    user = actor.level.component_at(use.user) if actor_using(actor.level, use) else None
    return use.property == "AttachParent" and user is not None and user == user.actor.root


def remove_component(patch: Patch, component: Component) -> None:
    actor, code = component.actor, "capability.component_not_removable"
    if why := why_fixed(component) or (component.source != "instance" and "its class gives it to every instance"):
        raise refusal(component, why, code)
    if component == actor.root:
        raise refusal(component, "it is the actor's root", code)
    owner, export = patch.opened.editing.open(actor), component.export
    inside, uses = owner.package.subtree(export), Uses(actor.level).of(component)
    require_unused(component, [use for use in uses if use.user not in inside and use.property != "InstanceComponents"])
    patch.effect(f"removed: {component.label}", f"would remove: {component.label}", asked=True)
    kept = [each for each in owner.properties.get("InstanceComponents", ()) if each is not export]
    editing.store_tag(owner, "InstanceComponents", OBJECTS, kept)
    owner.package.remove_export(export)
    patch.opened.editing.has_changed_actors = True


def require_unused(subject: Actor | Component, uses: list[Use]) -> None:
    if uses:
        level = (subject if isinstance(subject, Actor) else subject.actor).level
        users = list(dict.fromkeys(describe_use(level, use) for use in uses))
        message = f"{subject.label} is still used by {sal.listed_names(users, _MOST_USES_LISTED)}."
        raise SalError("validation.object_in_use", message, suggestion="Reset those first, or remove them too.")
