"""Every Editor that one client talks to, behind blocking calls that any thread may make."""

import asyncio
import threading
from collections.abc import Coroutine, Sequence
from concurrent.futures import CancelledError, wait
from typing import TYPE_CHECKING, Any, TypeVar

from loomle_core.bridge.editor import Editor, State
from loomle_core.bridge.errors import BridgeError
from loomle_core.progress import report_progress

if TYPE_CHECKING:
    from loomle_core.project.editor_records import Record

T = TypeVar("T")

_CANCEL_CHECK_SECONDS = 0.05


class Client:
    def __init__(self) -> None:
        self._editors: dict[Record, Editor] = {}
        self._closed = False
        self._submitting = threading.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="loomle-bridge", daemon=True)
        self._thread.start()

    def probe(self, records: Sequence["Record"], when_free: bool = False) -> list[State]:
        async def probe_all() -> list[State]:
            editors = [self._editors.setdefault(record, Editor(record)) for record in records]
            return await asyncio.gather(*(each.probe_when_free() if when_free else each.probe() for each in editors))

        return self._run(probe_all())

    def invoke(self, editor: Editor, tool: str, arguments: dict[str, Any]) -> Any:
        return self._run(editor.invoke(tool, arguments))

    def close(self) -> None:
        """Stop waiting for every reply. An Editor finishes what it has begun."""
        with self._submitting:
            if self._closed:
                return
            self._closed = True
        asyncio.run_coroutine_threadsafe(self._disconnect(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _disconnect(self) -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for editor in self._editors.values():
            editor.close()

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        with self._submitting:
            if self._closed:
                work.close()
                raise _shutting_down()
            future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            while not wait([future], _CANCEL_CHECK_SECONDS).done and not future.done():
                report_progress("Waiting for the Editor", 0, 1)  # raises once the caller has cancelled
            return future.result()
        except CancelledError:
            raise _shutting_down() from None
        finally:
            future.cancel()


def _shutting_down() -> BridgeError:
    return BridgeError("runtime.connection_closed", "Loomle is shutting down.")
