"""The index through its watcher: right at once, and with no sweep."""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from loomle_core.project.index import sweep, sync, watch
from loomle_core.project.index.assets import AssetIndex
from loomle_core.project.project import Project
from tests.platforms import needs_symlinks
from tests.project.test_index import ACTION, OTHER, listed, put
from tests.shared import FULL


@pytest.fixture
def content(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "PATIENCE_MS", 60_000)  # a busy machine must not cause a sweep
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    put(tmp_path / "Game" / "Game.uproject", b"{}")
    for name in ("A", "Props/B", "Props/Deep/C", "Props0", "Props-Old/D", ".svn/E"):
        put(tmp_path / "Game" / "Content" / f"{name}.uasset")
    return tmp_path / "Game" / "Content"


@pytest.fixture
def index(content):
    with closing(AssetIndex(Project.at(content.parent))) as index:
        index.long_running = True
        for _ in range(2):
            index.refresh()
        if not index._watcher:
            pytest.skip("the temporary folder is not on a local disk")
        yield index


@pytest.fixture
def sweeps(index, monkeypatch):
    made = []
    monkeypatch.setattr(sync, "sweep", lambda *given: made.append(1) or sweep.sweep(*given))
    return made


def test_what_was_done_just_before_is_always_seen(index, content, sweeps):
    expected, chance, tries = listed(index), random.Random(1), 1000 if FULL else 200
    for number in range(tries):
        name = f"{chance.choice(['', 'Props/', 'Props/Deep/'])}N{chance.randrange(4)}"
        file, asset = content / f"{name}.uasset", f"IA_{number:04}"
        if file.exists() and chance.random() < 0.3:
            file.unlink()
            del expected[f"/Game/{name}"]
        else:
            written = chance.choice([file, file.with_name("saving.tmp")])
            written.write_bytes(ACTION.replace(b"IA_Jump", asset.encode()))
            if written != file:
                written.replace(file)
            expected[f"/Game/{name}"] = asset
        assert listed(index) == expected
    assert len(sweeps) <= tries // 50  # macOS may report a young folder's creation again


def test_nothing_is_written_in_the_project_and_nothing_is_left(index, content, tmp_path):
    def times():
        return {path: path.stat().st_mtime_ns for path in (content.parent, *content.parent.rglob("*"))}

    before = times()
    listed(index)
    assert times() == before
    assert [list(folder.iterdir()) for folder in (tmp_path / "temporary").iterdir()] == [[]]
    index.close()
    assert list((tmp_path / "temporary").iterdir()) == []


def losing(monkeypatch, name):
    """Drop the events of one file, as a system does whose queue has no meter."""
    monkeypatch.setattr(watch._QueueMeter, "may_have_filled", lambda self: None)
    real = watch.Watcher._events_until_cookie
    monkeypatch.setattr(watch.Watcher, "_events_until_cookie", lambda self: {e for e in real(self) if name not in e[1]})


def test_an_event_lost_in_a_burst_is_made_up_for(index, content, monkeypatch):
    losing(monkeypatch, "Deep")
    for number in range(watch.BURST + 1):
        put(content / f"{number}.txt", b"")
    put(content / "Props/Deep/Lost.uasset")
    assert "/Game/Props/Deep/Lost" in listed(index)


def test_an_event_lost_beside_one_that_came_is_made_up_for(index, content, monkeypatch):
    losing(monkeypatch, "B.uasset")
    (content / "Props/B.uasset").unlink()
    put(content / "Props/Heard.uasset")
    assert {name for name in listed(index) if "/Props/" in name} == {"/Game/Props/Heard", "/Game/Props/Deep/C"}


@pytest.mark.parametrize("heard", ["Heard.txt", ".svn/Heard"])
def test_a_flood_of_which_one_event_came_is_made_up_for(index, content, monkeypatch, heard):
    monkeypatch.setattr(watch._QueueMeter, "may_have_filled", lambda self: None)
    real = watch.Watcher._events_until_cookie
    monkeypatch.setattr(watch.Watcher, "_events_until_cookie", lambda self: {e for e in real(self) if "Heard" in e[1]})
    put(content / heard, b"")
    (content / "Props/B.uasset").unlink()
    put(content / "Props/Deep/Lost.uasset")
    assert {name for name in listed(index) if "/Props/" in name} == {"/Game/Props/Deep/Lost", "/Game/Props/Deep/C"}


has_meter = pytest.mark.skipif(not os.path.exists("/proc/self/io") or os.name == "nt", reason="needs Linux's counters")

LISTING_ON_REQUEST = """
import sys
from loomle_core.project.index.assets import AssetIndex
from loomle_core.project.project import Project
index = AssetIndex(Project.at(sys.argv[1]))
index.long_running = True
for _ in sys.stdin:
    print(*(each.package for each in index.assets()), flush=True)
"""


@has_meter
@pytest.mark.parametrize("heard", [[], ["Heard.txt"]])
def test_what_a_full_queue_drops_is_made_up_for(index, content, heard):
    command = [sys.executable, "-c", LISTING_ON_REQUEST, content.parent]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def packages():
            print(file=child.stdin, flush=True)
            return child.stdout.readline().split()

        for _ in range(4):
            assert "/Game/Props/B" in packages()
        child.send_signal(signal.SIGSTOP)
        try:
            os.waitpid(child.pid, os.WUNTRACED)
            for name in heard:
                put(content / name, b"")
            # Opening a file is an event too, which watchfiles does not pass on.
            for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
                os.close(os.open(content / ("A.uasset", "Props0.uasset")[number % 2], os.O_RDONLY))
            (content / "Props/B.uasset").rename(content / "Props/Deep/Lost.uasset")
        finally:
            child.send_signal(signal.SIGCONT)
        time.sleep(0.3)  # a cookie that is dropped too would bring a sweep
        assert [name for name in packages() if "/Props/" in name] == ["/Game/Props/Deep/C", "/Game/Props/Deep/Lost"]


@has_meter
def test_one_written_file_does_not_make_it_look_at_other_folders(index, content, monkeypatch):
    listed(index)
    looked_at, real = [], os.stat
    put(content / "Props/New.uasset")
    monkeypatch.setattr(os, "stat", lambda path, **more: looked_at.append(str(path)) or real(path, **more))
    assert "/Game/Props/New" in listed(index)
    assert str(content / "Props") in looked_at and str(content / "Props-Old") not in looked_at


def test_a_watcher_that_stays_silent_is_given_up(index, content, monkeypatch):
    monkeypatch.setattr(watch, "PATIENCE_MS", 20)
    index._watcher._cookie_folder = str(content.parent)  # where nothing listens
    for name in ("One", "Two"):
        put(content / f"{name}.uasset")
        assert f"/Game/{name}" in listed(index)
        assert index._watcher is None


def test_the_temporary_folder_can_be_emptied(index, content):
    shutil.rmtree(index._watcher._cookie_folder)
    put(content / "New.uasset")
    assert "/Game/New" in listed(index)


def test_a_network_drive_is_swept(content, monkeypatch):
    monkeypatch.setattr(watch, "_local_devices", lambda roots: set())
    with closing(AssetIndex(Project.at(content.parent))) as index:
        index.long_running = True
        for number in range(3):
            put(content / f"N{number}.uasset")
            assert f"/Game/N{number}" in listed(index)
        assert index._watcher is None


def test_a_folder_that_is_made_again_is_still_watched(index, content):
    for data, name in ((OTHER, "DA_Door"), (ACTION, "IA_Jump")):
        shutil.rmtree(content / "Props/Deep")
        (content / "Props/Deep").mkdir()
        assert "/Game/Props/Deep/C" not in listed(index)
        put(content / "Props/Deep/C.uasset", data)
        assert listed(index)["/Game/Props/Deep/C"] == name


@needs_symlinks
def test_a_folder_with_several_names_changes_under_each(index, content):
    for name in ("Alias", ".hidden", "zz"):
        (content / name).symlink_to(content / "Props/Deep")
    for _ in range(2):
        index.refresh()
    put(content / "Props/Deep/C.uasset", OTHER)
    changed = {package for package, name in listed(index).items() if name == "DA_Door"}
    assert changed == {"/Game/Alias/C", "/Game/zz/C", "/Game/Props/Deep/C"}


def test_a_file_that_a_new_watcher_does_not_hear_of_is_found(index, content, monkeypatch):
    (content / "Late").mkdir()
    listed(index)  # a new folder brings a sweep, and a new watcher
    monkeypatch.setattr(watch.Watcher, "_events_until_cookie", lambda self: set())
    put(content / "Late/F.uasset", ACTION)
    assert listed(index)["/Game/Late/F"] == "IA_Jump"
