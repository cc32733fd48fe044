"""Text that a person or another program wrote: the one way to read it, and to fit it for a cache."""

import json


def decode_text(data: bytes, errors: str = "replace") -> str:
    """UTF-8 or UTF-16, with or without a BOM."""
    return data.decode(json.detect_encoding(data), errors)


def storable(text: str) -> str:
    """Without lone surrogates, which SQLite refuses."""
    return text if text.isascii() else text.encode(errors="replace").decode()
