"""Working on many submissions at once on this machine."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from autograder.base.errors import UserError
from autograder.base.model import Result, Work
from autograder.engine.grader import Grader
from autograder.sandbox.fork_server import uses_fresh_processes

Key = TypeVar("Key")
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
_STEPS_FOR_A_FORK = 12
_job: Callable[[], Callable[[Any], Any]]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def as_finished(
    submit: Callable[[Task], Future[Outcome]], queue: Iterable[tuple[Key, Task]], window: int
) -> Iterator[tuple[Key, Outcome]]:
    """Results as they come, with at most `window` submissions in memory whatever the class size."""
    running: dict[Future[Outcome], Key] = {}

    def collect() -> Iterator[tuple[Key, Outcome]]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()

    for key, work in queue:
        running[submit(work)] = key
        if len(running) >= window:
            yield from collect()
    while running:
        yield from collect()


def _start_worker(
    make_job: Callable[[], Callable[[Any], Any]], lifeline: tuple[Connection, Connection]
) -> None:
    """The worker ends when the pipe `lifeline` is closed, as it also is if its parent is killed."""
    global _job
    gc.freeze()  # The collector would copy every page that a fork shares with its parent.
    _job = cache(make_job)  # Made with the first work, so that an error reaches the user.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lifeline[1].close()

    def follow_lifeline() -> None:
        lifeline[0].poll(None)
        os._exit(1)

    threading.Thread(target=follow_lifeline, daemon=True).start()


def _do(task: Any) -> Any:
    return _job()(task)


def _in_workers(
    make_job: Callable[[], Callable[[Task], Outcome]], queue: Iterable[tuple[Key, Task]], jobs: int
) -> Iterator[tuple[Key, Outcome]]:
    context = multiprocessing.get_context("spawn" if uses_fresh_processes() else "fork")
    lifeline = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (make_job, lifeline))

    def submit(task: Task) -> Future[Outcome]:
        # This may start a worker, which Ctrl-C must not reach before it has learnt to ignore it.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return pool.submit(_do, task)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    try:
        yield from as_finished(submit, queue, 2 * jobs)
    except BrokenProcessPool:
        raise UserError("A grading process was killed, perhaps for lack of memory.") from None
    finally:
        # Not a polite shutdown, which would wait for every endless loop that is still running.
        for end in lifeline:
            end.close()
        pool.shutdown(cancel_futures=True)


def _grading_by(make_grader: Callable[[], Grader]) -> Callable[[Work], Result]:
    return make_grader().grade


def grade_locally(
    grader: Grader, queue: Iterable[tuple[Key, Work]], jobs: int
) -> Iterator[tuple[Key, Result]]:
    if jobs == 1:
        return ((key, grader.grade(work)) for key, work in queue)
    # A fork inherits the loaded checks and the reference results. A fresh worker makes its own.
    make_grader = grader.recipe() if uses_fresh_processes() else lambda: grader
    return _in_workers(partial(_grading_by, make_grader), queue, jobs)


def share_out(steps: Sequence[Callable[[], None]], jobs: int) -> None:
    """Take short steps that only write files. They are not worth starting a fresh process for."""
    jobs = 1 if uses_fresh_processes() else min(jobs, len(steps) // _STEPS_FOR_A_FORK)
    # The first step fills the caches that the forks inherit.
    for step in steps[: 1 if jobs > 1 else None]:
        step()
    if jobs > 1:
        numbers = ((number, number) for number in range(1, len(steps)))
        list(_in_workers(lambda: lambda number: steps[number](), numbers, jobs))
