"""How much room text takes in a sans-serif font like the Editor's."""

import unicodedata
from functools import lru_cache

_EMS = {
    **dict.fromkeys("ijl.,:;'|! ", 0.25),
    **dict.fromkeys('frtI()[]{}-"/\\', 0.34),
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZ&#", 0.64),
    **dict.fromkeys("mwMW@%", 0.86),
}


@lru_cache(maxsize=8192)
def _ems(text: str) -> float:
    return sum(_EMS.get(each) or (1.0 if unicodedata.east_asian_width(each) in "WF" else 0.55) for each in text)


def text_width(text: str, size: float) -> int:
    return round(_ems(text) * size)


def shortened(text: str, most: int) -> str:
    """On one line, of at most this many characters."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines = []
    for paragraph in text.splitlines():
        line, used = "", 0.0
        for word in paragraph.split():
            # A word that is too long for any line, as in Chinese, breaks anywhere.
            for piece in [f" {word}"] if _ems(word) * size <= width else f" {word}":
                if line and used + _ems(piece) * size > width:
                    lines.append(line.strip())
                    line, used = "", 0.0
                line, used = line + piece, used + _ems(piece) * size
        lines.append(line.strip())
    return lines
