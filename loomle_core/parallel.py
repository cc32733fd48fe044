"""Spreading a long scan over the machine's cores, with helper processes that last as long as the scan."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_HELPERS = 7
_WORTH_SECONDS = 0.4
"""Of work for each helper, which takes a third of that to start."""
_BATCH_SECONDS = 0.02
_environment_lock = threading.Lock()

helpers_allowed = 0
"""Raised by `loomle` itself. A helper imports the main module anew, which another program's may not survive."""


def allow_helpers() -> None:
    global helpers_allowed
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    helpers_allowed = min(cores - 1, MOST_HELPERS)


def in_batches(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], seconds_each: float
) -> "closing[Generator[tuple[int, Result], None, None]]":
    """Run `work` on batches of the items. Gives (how many items came before, result) for each, in order.

    `work` may run in another process, and more than once. So it only reads, and all that it takes and gives pickles.
    """
    size = max(1, int(_BATCH_SECONDS / seconds_each))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    helpers = min(helpers_allowed, int(len(items) * seconds_each / _WORTH_SECONDS))
    return closing(_numbered(_shared(work, batches, helpers) if helpers else (work(each) for each in batches), size))


def _numbered(results: "Generator[Result, None, None]", size: int) -> "Generator[tuple[int, Result], None, None]":
    with closing(results):
        yield from ((number * size, result) for number, result in enumerate(results))


def _shared(work: Callable[[Item], Result], batches: Sequence[Item], helpers: int) -> "Generator[Result, None, None]":
    """Yield the results in order. This process works on a batch itself while it waits for the helpers."""
    waiting = deque(batches)
    started: deque[tuple[Item, Future[Result] | None, list[Result]]] = deque()
    with _pool(helpers) as submit:
        while waiting or started:
            while waiting and sum(1 for _, future, _ in started if future and not future.done()) < 3 * helpers:
                if len(started) > 16 * helpers or not (future := submit(work, waiting[0])):
                    break
                started.append((waiting.popleft(), future, []))
            is_due = started and (started[0][1] is None or started[0][1].done() or len(started) > 16 * helpers)
            if waiting and not is_due:
                started.append((batch := waiting.popleft(), None, [work(batch)]))
                continue
            batch, future, own = started.popleft()
            # Whatever went wrong in a helper, doing it here gives the result or the real error.
            yield own[0] if future is None else work(batch) if future.exception() else future.result()


@contextmanager
def _pool(helpers: int) -> "Iterator[Callable[[Callable[[Item], Result], Item], Future[Result] | None]]":
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool: Executor | None = None

    def submit(work: Callable[[Item], Result], batch: Item) -> "Future[Result] | None":
        try:
            with _safe_path():
                return pool.submit(work, batch) if pool else None
        except (OSError, BrokenExecutor):
            return None

    # Some sandboxes have no semaphores.
    with suppress(OSError, NotImplementedError), _safe_path():
        pool = ProcessPoolExecutor(helpers, multiprocessing.get_context("spawn"), _become_helper)
    try:
        yield submit
    finally:
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _safe_path() -> Iterator[None]:
    """Keep helpers from importing a project's own files, such as `signal.py`, from the working directory."""
    with _environment_lock:
        before = os.environ.get("PYTHONSAFEPATH")
        os.environ["PYTHONSAFEPATH"] = before or "1"
        try:
            yield
        finally:
            if not before:
                del os.environ["PYTHONSAFEPATH"]


def _become_helper() -> None:
    import multiprocessing

    def outlive_nobody() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(100_000)  # start-up leaves nothing to collect
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=outlive_nobody, daemon=True).start()
