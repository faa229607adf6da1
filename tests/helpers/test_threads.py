import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from helpers import _threads
from helpers._threads import CHUNK_NANOSECONDS, in_chunks
from helpers.clustering import kmeans
from helpers.distances import pairwise
from helpers.neighbors import KDTree, knn


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")


@pytest.mark.parametrize("count", [0, 1, 8, 9, 1001])
def test_chunks_cover_the_range_in_order(count):
    chunks = in_chunks(range, count, cost=CHUNK_NANOSECONDS / 7, multiple=4)
    assert [item for chunk in chunks for item in chunk] == list(range(count))
    assert all(chunk.start % 4 == 0 for chunk in chunks)


def test_large_work_runs_on_every_thread_and_leaves_none_behind():
    before, meeting = set(sys._current_frames()), threading.Barrier(3, timeout=30)
    assert sorted(in_chunks(lambda *_: meeting.wait(), 3, cost=CHUNK_NANOSECONDS)) == [0, 1, 2]
    deadline = time.monotonic() + 30
    while not set(sys._current_frames()) <= before:  # A thread reports just before it ends.
        assert time.monotonic() < deadline


@pytest.mark.parametrize("options", [{"cost": 10, "grain": 10}, {"cost": 1e9, "serial": True}])
def test_small_or_serial_work_starts_no_thread(options):
    def task(start, stop):
        time.sleep(0.001)
        return threading.get_ident()

    assert in_chunks(task, 50, **options) == [threading.get_ident()] * 50


def test_ctrl_c_stops_between_chunks():
    started = []

    def task(start, stop):
        started.append(start)
        if threading.get_ident() == threading.main_thread().ident:
            signal.raise_signal(signal.SIGINT)
        time.sleep(0.01)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            in_chunks(task, 5000, cost=CHUNK_NANOSECONDS)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert len(started) < 5000


def test_an_error_on_another_thread_reaches_the_caller():
    meeting = threading.Barrier(3, timeout=30)

    def task(start, stop):
        meeting.wait()
        if threading.get_ident() != threading.main_thread().ident:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        in_chunks(task, 3, cost=CHUNK_NANOSECONDS)


def test_progress_shows_only_after_a_wait(monkeypatch, capsys):
    in_chunks(range, 4, cost=CHUNK_NANOSECONDS, label="work", serial=True)
    assert capsys.readouterr().out == ""
    monkeypatch.setattr(_threads, "QUIET_SECONDS", 0)
    monkeypatch.setattr(_threads, "REFRESH_SECONDS", 0)
    in_chunks(range, 4, cost=CHUNK_NANOSECONDS, label="work", serial=True)
    assert capsys.readouterr().out == "\rwork: 50%\rwork: 75%\rwork: 100%\rwork: done\n"


def results():
    data = np.random.default_rng(0).normal(size=(30_000, 33)).astype(np.float32)
    words = [f"{number**9:x}" for number in range(700)]
    return [
        pairwise(data[:500], data[:3000]),
        pairwise(words, metric="levenshtein"),
        *knn(data, data[:300], 5),
        *KDTree(data[:, :3]).query(data[:5000, 3:6], 5),
        *kmeans(data, 100, max_iter=5, rng=0),
    ]


def assert_results_are(expected):
    for found, wanted in zip(results(), expected, strict=True):
        np.testing.assert_array_equal(found, wanted)


def test_results_do_not_depend_on_the_thread_count(monkeypatch):
    expected = results()
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    assert_results_are(expected)


def use_threads_and_fork():
    child = multiprocessing.get_context("fork").Process(
        target=assert_results_are, args=[results()], daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_threads_work_in_a_child_forked_after_using_them():
    """In a new process, as QEMU cannot fork beside the threads that Dask's tests leave behind."""
    script = "import runpy, sys; runpy.run_path(sys.argv[1])['use_threads_and_fork']()"
    root = Path(_threads.__file__).parents[1]
    subprocess.run([sys.executable, "-c", script, __file__], cwd=root, check=True)
