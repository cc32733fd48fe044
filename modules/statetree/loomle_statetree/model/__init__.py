"""Live views of a StateTree's authored side. They need no reflection and no request."""

from loomle_statetree.model.bags import Bag, Parameter
from loomle_statetree.model.bindings import Binding, Path, Segment
from loomle_statetree.model.context import Context
from loomle_statetree.model.tree import Item, Slot, Subject, Tree, tree_in
from loomle_statetree.model.views import Link, Node, State, Transition

__all__ = [
    "Bag",
    "Binding",
    "Context",
    "Item",
    "Link",
    "Node",
    "Parameter",
    "Path",
    "Segment",
    "Slot",
    "State",
    "Subject",
    "Transition",
    "Tree",
    "tree_in",
]
