"""Where Loomle keeps its own files, outside any project."""

import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    """Staged edits and backups: the user's work, which cannot be rebuilt."""
    return Path(os.environ.get("LOOMLE_DATA_DIR") or platformdirs.user_data_dir("loomle", appauthor=False))


def cache_dir() -> Path:
    """Indexes and parser tables, which may be deleted at any time."""
    return Path(os.environ.get("LOOMLE_CACHE_DIR") or platformdirs.user_cache_dir("loomle", appauthor=False))
