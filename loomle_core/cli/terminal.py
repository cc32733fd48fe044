"""Colour and progress bars. Imported only on a terminal, because rich is slow to load."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress
from rich.text import Text

from loomle_core.progress import listening

_QUIET_START = 0.3

# Each group is named for its style.
_TOKENS = re.compile(
    r"(?P<red>^ERROR \S+)|(?P<yellow>^WARNING \S+)|(?P<dim>^#.*)"
    r'|(?P<green>"(?:[^"\\\n]|\\.)*")|(?P<magenta>@[\w/-]+)|(?P<cyan>^[\w.]+(?= = ))'
    r"|(?P<bold>^(?:result|target|related|handoff|objects|no_objects|query|patch)\b)",
    re.MULTILINE,
)


def print_in_colour(sal: str, *, err: bool) -> None:
    text = Text(sal)
    for token in _TOKENS.finditer(sal):
        text.stylize(str(token.lastgroup), *token.span())
    Console(stderr=err).print(text, soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[None]:
    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("")
    visible_from = time.monotonic() + _QUIET_START

    def report(activity: str, done: int, total: int) -> None:
        if time.monotonic() >= visible_from:
            bar.update(task, description=escape(activity), completed=done, total=total)
            bar.start()

    try:
        with listening(report):
            yield
    finally:
        if bar.live.is_started:
            bar.stop()
