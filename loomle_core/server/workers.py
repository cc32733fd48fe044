"""Runs the tools' jobs on threads, so that a slow call holds up neither the protocol nor `status`."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from loomle_core.progress import Cancelled, listening
from loomle_core.server.answers import Answer, Job

SendProgress = Callable[[float, float, str], Coroutine[Any, Any, None]]

_PROGRESS_INTERVAL = 0.1


class Workers:
    def __init__(self) -> None:
        # Patches share one thread so that they apply in the order sent: a `save` never overtakes its edits.
        self._own_threads = {"sal_patch": ThreadPoolExecutor(1), "status": ThreadPoolExecutor(4)}
        self._shared_threads = ThreadPoolExecutor(64)

    async def run(self, tool: str, job: Job, send_progress: SendProgress, to_its_end: bool) -> Answer:
        progress = _Progress(send_progress)
        threads = self._own_threads.get(tool, self._shared_threads)
        answer = asyncio.get_running_loop().run_in_executor(threads, progress.watch, job)
        try:
            return await (asyncio.shield(answer) if to_its_end else answer)
        finally:
            progress.awaited = False
            progress.cancelled = not to_its_end

    def finish(self) -> None:
        """Wait for the jobs that the host has left: a Patch runs to its end, and a Query to its next report."""
        for threads in (*self._own_threads.values(), self._shared_threads):
            threads.shutdown()


class _Progress:
    """Carries one job's progress to the host, and the host's cancellation to the job."""

    def __init__(self, send: SendProgress) -> None:
        self.awaited = True
        self.cancelled = False
        self._send = send
        self._loop = asyncio.get_running_loop()
        self._next_report = time.monotonic() + _PROGRESS_INTERVAL
        self._earlier_scans = 0
        self._activity, self._done = "", 0
        self._sent = -1

    def watch(self, job: Job) -> Answer:
        try:
            with listening(self._report):
                return job()
        except Cancelled:
            return Answer([], is_error=True)

    def _report(self, activity: str, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        # MCP wants a number that only grows, but one request may make several scans.
        if activity != self._activity or done < self._done:
            self._earlier_scans += self._done
        self._activity, self._done = activity, done
        progress = self._earlier_scans + done
        if self.awaited and progress > self._sent and time.monotonic() >= self._next_report:
            self._sent, self._next_report = progress, time.monotonic() + _PROGRESS_INTERVAL
            asyncio.run_coroutine_threadsafe(self._send(progress, self._earlier_scans + total, activity), self._loop)
