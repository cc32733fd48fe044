"""What a server does ahead of the calls that need it: loading code, then reading its project."""

import gc
import sys
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from importlib import import_module

from loomle_core.progress import report_progress
from loomle_core.server.idle import IdleWork
from loomle_core.server.session import Session

_GROWTH_TO_COLLECT = 1.5
_LOADED_BY_FIRST_PATCH = ("filelock", "psutil", "loomle_core.package.compare", "loomle_core.package.invariants")


class Prewarmer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._idle = IdleWork()
        self._changes = 0
        self._prepared_for: Hashable = None
        self._has_code = False
        self._blocks_in_use = sys.getallocatedblocks()

    @contextmanager
    def call(self, changes_things: bool = False) -> Iterator[None]:
        """Pause for a call from the host, and go on after it."""
        with self._idle.paused():
            try:
                yield
            finally:
                self._changes += changes_things
                self._idle.schedule(self._work)

    def close(self) -> None:
        self._idle.close()

    def _work(self) -> None:
        if not self._has_code:
            self._load_code()
        from loomle_core.project.editor_records import runtimes_of
        from loomle_core.project.reflection_inputs import was_read_before

        # Hosts start servers that they never use, so only a call starts the first reading of a project.
        binding = self._session.binding
        if (project := binding.likely_project()) and (binding.project or was_read_before(project)):
            files = self._session.executor.files(project)
            state = project, len(files.domains_used), self._changes
            if not runtimes_of(project):
                if state != self._prepared_for:
                    files.prepare()
                    self._prepared_for = state
                files.keep_texts()
        # A Patch's copies refer to themselves, so only a full collection frees them.
        if sys.getallocatedblocks() > _GROWTH_TO_COLLECT * self._blocks_in_use:
            gc.collect()
            self._blocks_in_use = sys.getallocatedblocks()

    def _load_code(self) -> None:
        self._session.executor.registry.preload()
        for done, name in enumerate(_LOADED_BY_FIRST_PATCH):
            report_progress("Loading", done, len(_LOADED_BY_FIRST_PATCH))
            import_module(name)
        self._has_code = True
        if self._session.binding.project is None:  # so no package is in memory, which would then never be freed
            gc.collect()
            gc.freeze()
