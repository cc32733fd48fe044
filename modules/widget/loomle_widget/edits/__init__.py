"""Changing a Widget tree within a Patch. Make one `TreeEdit`, pass it to these functions, and `finish` it."""

from loomle_widget.edits.names import rename, set_variable
from loomle_widget.edits.properties import reset_property, set_property
from loomle_widget.edits.structure import add, duplicate, move, promote, remove, replace, wrap
from loomle_widget.edits.tree_edit import TreeEdit

__all__ = [
    "TreeEdit",
    "add",
    "duplicate",
    "move",
    "promote",
    "remove",
    "rename",
    "replace",
    "reset_property",
    "set_property",
    "set_variable",
    "wrap",
]
