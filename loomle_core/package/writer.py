"""Turning an edited package back into bytes."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .model import Package


def write(package: Package) -> bytes:
    raise NotImplementedError
