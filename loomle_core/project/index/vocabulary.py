"""The words of up to 64 packages as one value, which tells quickly which packages hold a part of a word.

The words stand in runs, one for each set of holders. Then come the runs' ends and holders, and their number.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate

MOST_HOLDERS = 64


def pack(holders: Mapping[bytes, int]) -> bytes:
    """From each word, which has no line break, with a bit for each package that holds it."""
    words = defaultdict[int, list[bytes]](list)
    for word, bits in holders.items():
        words[bits].append(word)
    order = sorted(words, key=int.bit_count, reverse=True)
    runs = [b"\n".join([*words[bits], b""]) for bits in order]
    return b"".join([b"\n", *runs, array("Q", [*accumulate(map(len, runs)), *order, len(runs)]).tobytes()])


def holders_of(packed: bytes, parts: Iterable[bytes], among: int) -> int:
    """The bits of `among` whose packages hold each of the parts. One between line breaks is a whole word."""
    view = memoryview(packed)
    count = view[-8:].cast("Q")[0]
    size = len(packed) - 16 * count - 8
    numbers = view[size:].cast("Q")
    for part in parts:
        bits = at = 0
        while among & ~bits and (at := packed.find(part, at, size)) >= 0:
            # The ends do not count the first line break, so each is the place of its run's last.
            run = bisect_left(numbers, at + len(part) - 1, 0, count)
            bits, at = bits | numbers[count + run], numbers[run]
        among &= bits
    return among
