"""`search` for new texts in any project, which it only reads: `python -m benchmarks.searching PROJECT [SEED]`.

The texts are drawn from the strings in the project's files, so that none can be tuned to. Times are CPU times.
"""

import os
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil

from benchmarks.clients import Server, duration, megabytes, time_command
from benchmarks.texts import ASSETS, query

_STRING = re.compile(rb"(?<=\0\0\0)[A-Za-z][A-Za-z _]{3,200}(?=\0)")
_FILES_DRAWN = 300


def drawn_texts(project: Path, count: int, seed: int) -> dict[str, list[str]]:
    """By kind. A common text is drawn by the number of files that hold it, and a rare one is in one drawn file."""
    chance, files = random.Random(seed), sorted((project / "Content").rglob("*.uasset"))
    words, phrases = Counter[str](), Counter[str]()
    for file in chance.sample(files, min(len(files), _FILES_DRAWN)):
        strings = [each.decode() for each in _STRING.findall(file.read_bytes())]
        words.update(sorted({word for each in strings for word in re.findall("[A-Z][a-z]{3,}", each)}))
        phrases.update(sorted({pair for each in strings for pair in re.findall("[A-Za-z]{2,} [A-Za-z]{2,}", each)}))

    def common(texts: Counter[str]) -> list[str]:
        return list(dict.fromkeys(chance.choices(list(texts), list(texts.values()), k=9 * count)))[:count]

    def rare(texts: Counter[str]) -> list[str]:
        return chance.sample([text for text, _ in texts.most_common()[-max(len(texts) // 4, count) :]], count)

    return {
        "common word": common(words),
        "rare word": rare(words),
        "absent word": [word + "zq" for word in common(words)],
        "common phrase": common(phrases),
        "rare phrase": rare(phrases),
        "unlikely phrase of common words": list(map(" ".join, zip(common(words), common(words)[::-1], strict=True))),
    }


def _report(when: str, texts: dict[str, list[str]], seconds_of: Callable[[str], float]) -> None:
    for kind, some in texts.items():
        times = {text: seconds_of(text) for text in some}
        quick = f"{sum(each < 0.1 for each in times.values())} of {len(times)}"
        slowest = max(times, key=times.__getitem__)
        cells = when, kind, duration(median(times.values())), f'{duration(times[slowest])} ("{slowest}")', quick
        print(f"| {' | '.join(cells)} |", flush=True)


def _children_seconds() -> float:
    return float(sum(psutil.Process().cpu_times()[2:4]))


def measure(project: Path, seed: int) -> None:
    def command(text: str) -> float:
        before = _children_seconds()
        time_command("grep", text, "--project", project, repeats=1)
        return _children_seconds() - before

    print(f"first, as a command: {duration(command('first of all'))}")
    print("| When | Text | Median | Slowest | Under 100 ms |", flush=True)
    _report("command, before", drawn_texts(project, 1, seed), command)
    with Server(project) as server:

        def call(text: str) -> float:
            before = server.cpu_seconds
            server.time(query(ASSETS, f'search "{text}"'))
            return server.cpu_seconds - before

        call("second of all")
        _report("MCP, before", drawn_texts(project, 3, seed + 1), call)
        before = server.cpu_seconds
        print(f"peak so far {megabytes(server.peak_bytes)}")
        server.rest()
        print(f"idle work: {duration(server.cpu_seconds - before)}, peak {megabytes(server.peak_bytes)}", flush=True)
        _report("MCP", drawn_texts(project, 20, seed + 2), call)
    _report("command", drawn_texts(project, 3, seed + 3), command)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("LOOMLE_CACHE_DIR", scratch)
        os.environ["LOOMLE_DATA_DIR"] = scratch
        measure(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
