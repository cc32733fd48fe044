"""Helper processes change how soon a scan ends, and nothing else."""

import multiprocessing
import os
import subprocess
import sys
import time
from concurrent import futures

import psutil
import pytest

from loomle_core import parallel

SLOW = 0.02  # so that each item is a batch


def with_pid(batch):
    time.sleep(0.01)
    return os.getpid(), list(batch)


def fatal_to_helpers(batch):
    if multiprocessing.parent_process():
        os._exit(1)
    return with_pid(batch)


def results(work, count=60):
    with parallel.in_batches(work, range(count), SLOW) as batches:
        found = list(batches)
    assert [(done, items) for done, (_, items) in found] == [(number, [number]) for number in range(count)]
    return {pid for _, (pid, _) in found}


@pytest.fixture(autouse=True)
def allowed(monkeypatch):
    monkeypatch.setattr(parallel, "helpers_allowed", 2)


def test_a_long_scan_is_shared_and_a_short_one_is_not():
    assert results(with_pid) > {os.getpid()}
    assert results(with_pid, 10) == {os.getpid()}
    assert "PYTHONSAFEPATH" not in os.environ


@pytest.mark.parametrize("work", [fatal_to_helpers, lambda batch: with_pid(batch)], ids=["killed", "no pickle"])
def test_what_a_helper_fails_at_is_done_here(work):
    assert results(work) == {os.getpid()}


def test_a_system_without_helpers_scans_alone(monkeypatch):
    def refuse(*_):
        raise NotImplementedError

    monkeypatch.setattr(futures, "ProcessPoolExecutor", refuse, raising=False)
    assert results(with_pid) == {os.getpid()}


def test_an_error_in_the_work_is_raised():
    with pytest.raises(ValueError, match="bytes"), parallel.in_batches(bytes, range(200, 300), SLOW) as batches:
        list(batches)


def test_helpers_import_nothing_from_the_working_directory_and_end_with_their_parent(tmp_path):
    (project := tmp_path / "Game").mkdir()
    (project / "pickle.py").write_text("open('imported', 'w')")
    (script := tmp_path / "scan.py").write_text("""
import time
from loomle_core import parallel
if __name__ == "__main__":
    parallel.helpers_allowed = 1
    with parallel.in_batches(list, range(100), 0.02) as batches:
        next(batches)
        print(flush=True)
        time.sleep(60)
""")
    with subprocess.Popen([sys.executable, script], cwd=project, stdout=subprocess.PIPE) as scan:
        scan.stdout.readline()
        helpers = psutil.Process(scan.pid).children()
        scan.kill()
    _, alive = psutil.wait_procs(helpers, timeout=10)
    assert helpers
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert not (project / "imported").exists()
