"""The work that a server does between calls."""

import os
import sqlite3
import threading
import time
from contextlib import closing, suppress
from itertools import count

from loomle_core.progress import report_progress
from loomle_core.server.idle import QUIET_SECONDS, IdleWork
from tests.server.host import ALL_ASSETS, serving, wait_for


def until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def indexed(cache, table="packages"):
    for file in cache.glob("index/*.sqlite"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as db:
            return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    return 0


def test_a_job_gives_way_to_a_call_and_is_run_again_after_it():
    starts, may_end, ended = [], threading.Event(), threading.Event()

    def job():
        starts.append(None)
        for step in count():
            report_progress("Working", step, step + 1)
            if may_end.wait(0.001):
                return ended.set()

    with closing(IdleWork()) as idle:
        idle.schedule(job)
        until(lambda: starts)
        with idle.paused():
            time.sleep(0.1)
            may_end.set()
            assert not ended.wait(3 * QUIET_SECONDS)
        assert ended.wait(60)
        time.sleep(3 * QUIET_SECONDS)
    assert len(starts) == 2


def test_a_job_that_fails_is_dropped_and_the_next_one_runs():
    failed, ran = threading.Event(), threading.Event()
    with closing(IdleWork()) as idle:
        idle.schedule(lambda: failed.set() or 1 / 0)
        assert failed.wait(60)
        idle.schedule(ran.set)
        assert ran.wait(60)


def test_the_project_is_read_ahead_the_first_time_only_once_a_call_has_bound_it(demo_session, tmp_path):
    with serving(demo_session.root, env={"LOOMLE_CACHE_DIR": str(cache := tmp_path / "own")}) as host:
        host.tools()
        until(lambda: list(cache.glob("grammar-*")))
        time.sleep(1)
        assert not (cache / "index").exists()
        host.ask("status")
        until(lambda: indexed(cache) == len(list(demo_session.root.rglob("*.uasset"))))


def test_a_project_that_was_read_before_is_read_ahead_of_any_call(demo_session, tmp_path):
    env = {"LOOMLE_CACHE_DIR": str(cache := tmp_path / "own")}
    with serving(demo_session.root, env=env) as host:
        host.ask("status")
        until(lambda: list(cache.glob("reflection/*/learned-*")))
    before, door = indexed(cache), demo_session.root / "Content/Door/BP_Door.uasset"
    door.with_stem("Copy").write_bytes(door.read_bytes())
    with serving(demo_session.root, env=env) as host:
        host.tools()
        until(lambda: indexed(cache) == before + 1)


def test_texts_are_read_ahead_only_in_a_project_that_has_been_searched(demo_session, tmp_path):
    with serving(demo_session.root, env={"LOOMLE_CACHE_DIR": str(cache := tmp_path / "own")}) as host:
        host.ask("status")
        until(lambda: list(cache.glob("reflection/*/learned-*")))
        time.sleep(0.5)
        assert indexed(cache, "texts") == 0
        host.ask("sal_query", text='all = target {domain: asset}\nquery all\nsearch "door"')
        until(lambda: indexed(cache, "lines") and indexed(cache, "texts") == indexed(cache))


def test_a_real_scan_reports_progress_lets_status_by_and_stops_when_cancelled(demo_session, tmp_path):
    content, reports = demo_session.root / "Content", []
    for folder in range(60):
        (content / str(folder)).mkdir()
        source = content / f"Copy{folder}.uasset"
        source.write_bytes((content / "Door/BP_Door.uasset").read_bytes())
        for number in range(500):
            os.link(source, content / f"{folder}/{number}.uasset")

    async def note(progress, total, message):
        reports.append(message)
        (tmp_path / "reported").touch()

    text = 't = target {domain: asset, path: "/Game/Door/BP_Door"}\nquery t\nreferencers'
    with serving(demo_session.root, env={"LOOMLE_CACHE_DIR": str(tmp_path / "own")}) as host:
        call = host.start("sal_query", {"text": text}, progress_callback=note)
        wait_for(tmp_path / "reported")
        assert "engine: files" in host.ask("status")
        assert call.cancel()
        assert "/Game/0/0" in host.ask("sal_query", text=ALL_ASSETS)
        (file,) = tmp_path.glob("own/index/*.sqlite")
        with closing(sqlite3.connect(file)) as db:
            assert db.execute("SELECT count(*) FROM headers").fetchone()[0] < 30_000
    assert reports[0].startswith("Indexing")
