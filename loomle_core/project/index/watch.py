"""Learning which folders changed without looking at every file.

Events arrive late, so each question writes a cookie, a marker file, and waits for its event. The cookies have a
temporary folder of their own, whose events pass through the same thread as the project's.
"""

import os
import shutil
import sys
import tempfile
import time
import weakref
from collections.abc import Hashable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from loomle_core.project.index.sweep import UNSETTLED, Layout, list_folder, settled_stamp_of, stamp_of, state_of

PATIENCE_MS = 2000
BURST = 32
"""The system drops events when too many come at once, and watchfiles does not say so. Past this many, we sweep."""

# File systems that change only through this machine's kernel.
_LOCAL = {"bcachefs", "btrfs", "exfat", "ext2", "ext3", "ext4", "f2fs", "ntfs3", "overlay", "tmpfs", "xfs", "zfs"}
_LOCAL |= {"apfs", "hfs", "ntfs", "refs"}


class Listing(NamedTuple):
    """The folders in which something happened, as they are now."""

    prefixes: set[str]
    stamps: dict[str, int]


class _QueueMeter:
    """Tells from the bytes that the watcher's thread has read that inotify's queue was never full. Linux only.

    The queue drops events only while it is full, and all that it then holds is read before a later cookie.
    """

    _SMALLEST_EVENT = 16

    def __init__(self, threads: set[Path]) -> None:
        self._io, self._full, self._since, self._next = threads.pop() / "io" if len(threads) == 1 else None, 0, 0, 0
        with suppress(OSError):
            self._full = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) * self._SMALLEST_EVENT

    @staticmethod
    def threads() -> set[Path]:
        found = set()
        for name in Path("/proc/self/task").glob("*/comm") if sys.platform == "linux" else ():
            with suppress(OSError):
                found |= {name.parent} if name.read_bytes().startswith(b"notify-rs") else set()
        return found

    def before_cookie(self) -> None:
        self._since, self._next = self._next, self._bytes_read()

    def may_have_filled(self) -> bool | None:
        """Between the last question's cookie and this one's. None where that cannot be told."""
        now = self._bytes_read()
        return now - self._since >= self._full if self._full and now > self._next else None

    def _bytes_read(self) -> int:
        try:
            return int(self._io.read_bytes().split()[1]) if self._io else 0
        except OSError:
            return 0


def _remove_cookie_folder(folder: str) -> None:
    """The watcher's thread stops a moment after it is closed, and Windows keeps a folder that is held open."""
    for _ in range(25):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(0.004)


class Watcher:
    """Start it before a sweep, with the layout of the one before, and then `follow` the new layout."""

    def __init__(self, layout: Layout) -> None:
        """Raises OSError where these folders cannot be watched."""
        # Unlike `watchfiles.watch`, this documented class listens from the moment that it is made.
        from watchfiles._rust_notify import RustNotify

        self._layout, self._roots = layout, layout.roots
        self._devices, self._is_new = _local_devices(self._roots), True
        if layout.is_tangled or not layout.devices <= self._devices:
            raise OSError("a watcher would not hear of every change")
        self._cookie_folder, self._numbers = os.path.realpath(tempfile.mkdtemp(prefix="loomle-")), count()
        self._clean_up = weakref.finalize(self, _remove_cookie_folder, self._cookie_folder)
        others = _QueueMeter.threads()
        try:
            self._events = RustNotify([*sorted(self._roots), self._cookie_folder], False, False, 0, True, False)
        except (OSError, RuntimeError, ValueError) as error:
            self._clean_up()
            raise OSError(str(error)) from error
        self._meter = _QueueMeter(_QueueMeter.threads() - others)

    def follow(self, layout: Layout) -> bool:
        """Whether all of the layout has been watched since before its sweep."""
        before, self._layout = self._layout, layout
        folders = {path: state for path, state in layout.links.items() if os.path.isdir(path)}
        is_same = layout.roots == self._roots and folders.items() <= before.links.items()
        return is_same and layout.devices <= self._devices and not layout.is_tangled

    def close(self) -> None:
        self._events.close()
        self._clean_up()

    def changes(self) -> Listing | None:
        """What changed before this call and since the last; None if only a sweep can tell. Raises TimeoutError."""
        try:
            self._meter.before_cookie()
            if events := self._events_until_cookie():
                # Windows holds back a folder's later events until its first has been taken.
                events |= self._events_until_cookie()
            if len({path for _, path in events}) > BURST:
                return None
            if any(state_of(path) != state for path, state in self._layout.links.items()):
                return None
            return self._list_again(events)
        except TimeoutError:
            raise
        except (OSError, RuntimeError):
            return None

    def _events_until_cookie(self) -> set[tuple[int, str]]:
        cookie = os.path.join(self._cookie_folder, str(next(self._numbers)))
        os.close(os.open(cookie, os.O_CREAT | os.O_WRONLY))
        os.unlink(cookie)
        events: set[tuple[int, str]] = set()
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while time.monotonic() < deadline:
            # Never a poll with a short time-out: at a time-out, watchfiles can drop an event that has just come.
            batch = self._events.watch(0, 0, PATIENCE_MS, None)
            if batch == "signal":
                raise KeyboardInterrupt
            if isinstance(batch, str):
                break
            events.update(event for event in batch if not event[1].startswith(self._cookie_folder))
            if any(path == cookie for _, path in batch):
                return events
        raise TimeoutError

    def _list_again(self, events: set[tuple[int, str]]) -> Listing | None:
        """An event may spell its path in any way that leads there, so names come from listing its folder."""
        from watchfiles import Change

        layout, touched = self._layout, dict[Hashable, set[str]]()
        for change, path in events:
            folder, name = os.path.split(path)
            identity = state_of(folder)
            if self._is_hidden(path) and (name.startswith(".") or identity not in layout.names):
                continue
            if not os.path.isdir(path):
                touched.setdefault(identity, set()).add(name)
            elif change == Change.modified:
                touched.setdefault(state_of(path), set())
            else:
                return None
        # Of a flood, few events may reach us. A file that comes or goes still marks its folder.
        # So does one that came before a new watcher had taken in every folder.
        filled = self._meter.may_have_filled()
        is_unsure, self._is_new = self._is_new or (bool(events) if filled is None else filled), False
        for identity, stamp in layout.folder_stamps.items() if is_unsure else ():
            if stamp_of(status := os.stat(layout.names[identity][0][0])) != stamp:
                layout.folder_stamps[identity] = settled_stamp_of(status)
                touched.setdefault(identity, set())
        found, links = Listing(set(), {}), Layout(hard_linked=layout.hard_linked)
        for identity, names in touched.items():
            if identity not in layout.names:
                return None
            for folder, prefix in layout.names[identity]:
                if list_folder(folder, prefix, found.stamps, links) != layout.subfolders.get(prefix):
                    return None
                found.prefixes.add(prefix)
                # A tool may have put the old time back.
                found.stamps.update({prefix + name: UNSETTLED for name in names if prefix + name in found.stamps})
        return found if links.links.keys() <= layout.links.keys() else None

    def _is_hidden(self, path: str) -> bool:
        below = [path.removeprefix(root) for root in self._roots if path.startswith(root + os.sep)]
        return bool(below) and all(f"{os.sep}." in each for each in below) and path not in self._roots


def _local_devices(roots: set[str]) -> set[int]:
    if sys.platform == "win32":
        import ctypes

        def is_local(drive: str) -> bool:
            # A share names its server's file system. The real path of a mapped drive is a UNC path.
            if drive.startswith("\\\\"):
                return False
            name = ctypes.create_unicode_buffer(64)
            ctypes.windll.kernel32.GetVolumeInformationW(drive + "\\", None, 0, None, None, None, name, len(name))
            return name.value.lower() in _LOCAL

        folders = [drive + "\\" for drive in {os.path.splitdrive(root)[0] for root in roots} if is_local(drive)]
    else:
        import psutil

        folders = [each.mountpoint for each in psutil.disk_partitions(all=True) if each.fstype in _LOCAL]
    return {identity[0] for identity in map(state_of, folders) if isinstance(identity, tuple)}
