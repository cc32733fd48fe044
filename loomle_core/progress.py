"""Progress of long scans, told to whichever interface started the request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]
"""Called with what is being done, how many are done, and of how many. It raises `Cancelled` to stop the scan."""

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


class Cancelled(BaseException):
    """The caller stopped waiting. Not an Exception, so that no handler of bad input swallows it."""


def report_progress(activity: str, done: int, total: int) -> None:
    if listener := _listener.get():
        listener(activity, done, total)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
