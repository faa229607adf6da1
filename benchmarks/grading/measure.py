"""Time and memory of whole commands, and the time of the students' own code."""

import contextlib
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import psutil

from autograder.calls.caller import local_link
from autograder.checks.in_kernel import CALL
from autograder.checks.judge import Judge
from autograder.engine.choosing import choose_notebooks
from autograder.engine.repair import repair
from autograder.sandbox.shell import Shell
from autograder.store.folder import Course
from autograder.store.sources import read_assignment
from autograder.store.submissions import read_work

CORES = 2
_SAMPLE_SECONDS = 0.1


class Usage(NamedTuple):
    """`megabytes` is the peak of all its processes together, with shared pages counted once."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def _peak_bytes(pid: int, ended: threading.Event) -> int:
    peak = 0
    while not ended.wait(_SAMPLE_SECONDS):
        total = 0
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(pid)
            for member in [root, *root.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    total += member.memory_full_info().pss
        peak = max(peak, total)
    return peak


def run(
    command: list[str],
    folder: Path,
    cores: int,
    watch_memory: bool = False,
    meanwhile: Callable[[subprocess.Popen[bytes]], None] | None = None,
) -> Usage:
    """Watching its memory slows a command that keeps every core busy, by a few per cent."""
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    before, start, ended = os.times(), time.perf_counter(), threading.Event()
    with (
        subprocess.Popen(
            ["taskset", "-c", chosen, *command],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE if meanwhile else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        ) as process,
        ThreadPoolExecutor() as threads,
    ):
        peak = threads.submit(_peak_bytes, process.pid, ended) if watch_memory else None
        try:
            if meanwhile:
                meanwhile(process)
            errors = process.communicate()[1]
        finally:
            ended.set()
        seconds = time.perf_counter() - start
    if process.returncode:
        raise SystemExit(f"{command} ended with {process.returncode}:\n{errors.decode()[-2000:]}")
    now = os.times()
    cpu = now.children_user + now.children_system - before.children_user - before.children_system
    return Usage(seconds, cpu, peak.result() / 2**20 if peak else 0)


def _run_in_one_process(root: Path, lesson: str) -> float:
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    course = Course(root)
    assignment, shell, spent = read_assignment(course, lesson), Shell.start(), 0.0
    judge = assignment.checks and Judge(assignment.checks, assignment.reference, assignment.seed)
    link = local_link(shell.user_ns)
    shell.take_over()

    def timed_link(request: bytes, handler: Callable[[bytes], bytes]) -> bytes:
        nonlocal spent
        before, start = spent, time.perf_counter()
        reply = link(request, handler)
        spent = before + time.perf_counter() - start
        return reply

    students = course.students(lesson)
    for number, student in enumerate([students[0], *students]):
        spent = 0.0 if number == 1 else spent  # The first pass only warms the process.
        found = choose_notebooks(assignment.masters, read_work(course, student, lesson)).found
        for code in (step.code for step in repair(found[lesson].matching).steps if step.code):
            start = time.perf_counter()
            shell.run(CALL.sub("", code), True, [], None, lambda: None)
            spent += time.perf_counter() - start
            if judge and (call := CALL.search(code)):
                judge.verdict(call["id"], timed_link, [])
    return spent


def floor_seconds(course: Course, lesson: str) -> float:
    """The notebooks' cells and the calls that checks make on them, in one warm process."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return float(pool.apply(_run_in_one_process, (course.root, lesson)))
