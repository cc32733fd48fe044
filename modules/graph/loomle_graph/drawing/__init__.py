"""A graph as an SVG picture, drawn like the Editor's."""

from loomle_graph.drawing.picture import draw_graph

__all__ = ["draw_graph"]
