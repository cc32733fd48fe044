"""Arranging nodes. docs/layout.md gives the method."""

from loomle_graph.layout.stored import place_new

__all__ = ["place_new"]
