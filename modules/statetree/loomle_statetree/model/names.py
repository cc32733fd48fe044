"""The words that stand for a tree's objects in a path, such as `Root.Idle.Tasks.Pause`."""

from loomle_core.api import alias_for, is_identifier
from loomle_statetree.model.tree import STATE_SLOTS, TREE_SLOTS, Item, Slot
from loomle_statetree.model.views import Transition

_LIST_NAMES = {name.lower() for name in (*STATE_SLOTS, *TREE_SLOTS)}


def word_for(name: str) -> str:
    return name if is_identifier(name) else alias_for(name)


def words_in(slot: Slot) -> dict[Item, str]:
    """One distinct word for each item of a list."""
    taken, found = set(_LIST_NAMES if slot.kind == "state" else ()), {}
    for number, item in enumerate(slot.items, 1):
        stem = f"transition_{number}" if isinstance(item, Transition) else word_for(item.name or f"node_{number}")
        word, repeat = stem, 1
        while word.lower() in taken:
            repeat += 1
            word = f"{stem}_{repeat}"
        taken.add(word.lower())
        found[item] = word
    return found


def item_named(slot: Slot, word: str) -> Item | None:
    return next((item for item, each in words_in(slot).items() if each.lower() == word.lower()), None)
