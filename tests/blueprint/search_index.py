"""The node titles that the Editor saved in a Blueprint's FiBData tag (blueprint-on-disk.md, 1.9)."""

import io
import json
import struct


def _int(stream):
    return struct.unpack("<i", stream.read(4))[0]


def _string(stream):
    length = _int(stream)
    return (stream.read(length).decode("latin-1") if length >= 0 else stream.read(-2 * length).decode("utf-16-le"))[:-1]


def _text(stream):
    _int(stream)
    history = stream.read(1)[0]
    if history == 255:
        return _string(stream) if _int(stream) else ""
    if history == 0:
        return [_string(stream) for _ in range(3)][2]
    if history in (1, 2, 3):
        text = _text(stream)
        for index in range(_int(stream)):
            name = index if history == 2 else _string(stream)
            text = text.replace(f"{{{name}}}", _argument(stream))
        return text
    raise NotImplementedError(history)


def _argument(stream):
    kind = stream.read(1)[0]
    return _text(stream) if kind == 4 else str(struct.unpack("<" + "qQfd"[kind], stream.read(4 if kind == 2 else 8))[0])


def saved_titles(package):
    """Titles by the 32 hex digits of the NodeGuid."""
    tag = next((record.tags["FiBData"] for record in package.registry if record.tags.get("FiBData")), None)
    if tag is None:
        return {}

    def stream(start, length):
        return io.BytesIO(bytes((ord(char) - 1) & 0xFF for char in tag[start : start + length]))

    length = _int(stream(4, 4))
    table = stream(8, length)
    texts = {str(_int(table)): _text(table) for _ in range(_int(table))}
    titles = {}

    def visit(pairs):
        found = {texts.get(key): value for key, value in pairs}
        if "NodeGuid" in found and "Name" in found:
            titles[texts[found["NodeGuid"]]] = texts[found["Name"]]

    json.loads(tag[8 + length :], object_pairs_hook=visit)
    return titles
