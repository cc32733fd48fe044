"""Reflection from the C++ headers of a project, its plugins and the installed engine."""

from ..source import Site, Source
from .source import HeaderSource


def open_source(site: Site) -> Source:
    return HeaderSource(site)
