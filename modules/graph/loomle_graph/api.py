"""What plugins that build graphs, such as code, may import from this Domain."""

from loomle_graph.edits.placement import store_position
from loomle_graph.model.node_graph import BlueprintGraph
from loomle_graph.palette.lookup import entry_spec, member_spec, members_called, palette_id
from loomle_graph.palette.menu import Menu

__all__ = [
    "BlueprintGraph",
    "Menu",
    "entry_spec",
    "member_spec",
    "members_called",
    "palette_id",
    "store_position",
]
