"""The fields of actors and components."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from loomle_core.api import Field, Operations, Request, SalError, fold, sal
from loomle_level.edits import outliner, placing
from loomle_level.edits.rules import INVALID, is_built, why_fixed
from loomle_level.edits.values import PlacedValues, change
from loomle_level.model.actors import Actor, Component
from loomle_level.model.transforms import IDENTITY

operations = Operations()
_PART_TYPES = {"location": "FVector", "rotation": "FRotator", "scale": "FVector"}


@operations.fields(on=(Actor, Component))
def list_fields(request: Request[Any], subject: Actor | Component) -> Iterator[Field]:
    """An actor also has the properties of its root, as in the details panel."""
    why, seen = why_fixed(subject), set()
    for field in _all_fields(request, subject):
        if fold(field.name) not in seen:
            seen.add(fold(field.name))
            is_free = field.name in ("ActorLabel", "FolderPath") and isinstance(subject, Actor) and is_built(subject)
            yield Field(field.name, field.type, nested=True, why=why) if why and not is_free else field


def _all_fields(request: Request[Any], subject: Actor | Component) -> Iterator[Field]:
    word = str(request.path[0]) if request.path else ""
    owners: list[Actor | Component] = [subject]
    if isinstance(subject, Actor):
        # A variable such as `Scale` wins, unless the word is written as our own field's name is.
        reflection = request.workspace.reflection
        is_variable = word[:1].isupper() and word != "ActorLabel" and reflection.property(subject.class_path, word)
        yield from (each for each in _actor_fields(request, subject) if not is_variable or each.name != fold(word))
        owners += filter(None, [subject.root])
    # The field that a statement names comes first, since making them all takes a while.
    for is_unknown in (False, True) if word else ():
        for owner in owners:
            values = PlacedValues(request, owner, unknown=word * is_unknown)
            if (member := values.find(word)) and values.is_editable(member):
                yield _routed(request, owner, member.name, values.field(member))
    for owner in owners:
        values = PlacedValues(request, owner)
        for member in filter(values.is_editable, values.properties):
            yield _routed(request, owner, member.name, values.field(member))


def _routed(patch: Any, owner: Actor | Component, name: str, field: Field) -> Field:
    write = partial(change, patch, owner, name)
    return replace(field, set=write, reset=write) if field.set else field


def _actor_fields(patch: Any, actor: Actor) -> Iterator[Field]:
    def field(name: str, type: str, write: Callable[[Any], None], can_reset: bool = True) -> Field:
        reset = (lambda steps: write(None)) if can_reset else None
        return Field(name, type, lambda steps, value: write(patch.plain(value)), reset)

    for part, type in _PART_TYPES.items():
        yield Field(part, type, partial(_set_part, patch, actor, part), partial(_reset_part, patch, actor, part), True)
    yield field("ActorLabel", "FString", partial(outliner.set_label, patch, actor), can_reset=False)
    yield field("FolderPath", "FName", partial(outliner.set_folder, patch, actor))
    yield field("parent", "AActor*", partial(_set_parent, patch, actor))


def _set_part(patch: Any, actor: Actor, part: str, steps: sal.Steps, value: sal.Expr) -> None:
    given = patch.plain(value)
    for step in reversed(steps):
        given = {str(step): given}
    placing.set_transform(patch, actor, {part: given}, takes_lists=False)


def _reset_part(patch: Any, actor: Actor, part: str, steps: sal.Steps) -> None:
    usual = getattr(IDENTITY, part)
    placing.set_transform(patch, actor, {part: {str(steps[0]): usual[0]} if steps else list(usual)})


def _set_parent(patch: Any, actor: Actor, parent: object) -> None:
    if parent is not None and not isinstance(parent, Actor | Component):
        raise SalError(INVALID, "`parent` is an actor or a component, as in `t.Table` or `@id`, or else null.")
    placing.attach(patch, actor, parent)
