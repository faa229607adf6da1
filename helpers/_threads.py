"""Run a kernel over a range in chunks: on every core, interruptibly, with a progress line.

Chunk boundaries depend on the input alone, so results never depend on the number of threads.
Threads live for one call, so a process that has used them can still fork.
"""

import _thread
import math
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self, TypeVar

Result = TypeVar("Result")

CHUNK_NANOSECONDS = 4e6  # Long enough to hide a task's own set-up, short enough for Ctrl-C.
FINE_GRAIN = 5e5  # For tasks with no set-up: a call of a few milliseconds still fills every core.
THREAD_NANOSECONDS = 1e5  # Less work than this does not repay starting a thread.
QUIET_SECONDS = 2.0
REFRESH_SECONDS = 0.5


def thread_count() -> int:
    """The value of NUMBA_NUM_THREADS now, or else the number of cores that we may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1))


class Progress:
    """A line such as `knn: 40%`, shown only once a call has kept its caller waiting.

    The clock starts at the first `advance`, so that compiling a kernel does not count.
    """

    def __init__(self, label: str, total: int) -> None:
        self.label, self.total, self.done = label, total, 0
        self._next_report: float | None = None
        self._shown = False

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        now = time.monotonic()
        if self._next_report is None:
            self._next_report = now + QUIET_SECONDS
        elif self.label and now >= self._next_report:
            print(f"\r{self.label}: {self.done / self.total:.0%}", end="", flush=True)
            self._next_report, self._shown = now + REFRESH_SECONDS, True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if self._shown:
            print(f"\r{self.label}: {'stopped' if error_type else 'done'}", flush=True)


def in_chunks(
    task: Callable[[int, int], Result],
    count: int,
    *,
    cost: float,
    label: str = "",
    multiple: int = 1,
    serial: bool = False,
    grain: float = CHUNK_NANOSECONDS,
) -> list[Result]:
    """Call `task(start, stop)` on chunks that cover `range(count)`; return the results in order.

    Args:
        task: usually a lambda around a kernel that fills rows `start:stop` of an output array.
        count: the number of items.
        cost: roughly how many nanoseconds an item takes. It sets the size of a chunk.
        label: what the progress line calls this work. Without one, no line is shown.
        multiple: every chunk starts at a multiple of this, so it is also the least chunk size.
        serial: run the chunks in order on this thread, for a task that carries state along.
        grain: roughly how many nanoseconds a chunk should take.
    """
    size = _chunk_size(count, cost, multiple, grain, serial)
    if count <= size:
        return [task(0, count)] if count else []
    starts = range(0, count, size)
    waiting = iter(starts)  # The GIL lets only one thread at a time take the next.
    results: dict[int, Result] = {}
    errors: list[BaseException] = []

    def work(progress: Progress | None = None) -> None:
        try:
            while not errors and (start := next(waiting, None)) is not None:
                results[start] = task(start, min(start + size, count))
                if progress:
                    progress.advance(len(results) - progress.done)
        except BaseException as error:  # After Ctrl-C or an error, only the running chunks finish.
            errors.append(error)

    worth_having = 1 if serial else min(len(starts), int(count * cost / THREAD_NANOSECONDS))
    with Progress(label, len(starts)) as progress:
        with ExitStack() as others:
            for _ in range(min(thread_count(), worth_having) - 1):
                others.callback(_start(work))
            work(progress)  # The caller works too, which is where Ctrl-C arrives.
        if errors:
            raise errors.pop(0)
    return [results[start] for start in starts]


def _chunk_size(count: int, cost: float, multiple: int, grain: float, serial: bool) -> int:
    """Chunks are equal. If there is work for two threads, their number is even."""
    chunks = math.ceil(count * cost / grain)
    if not serial and count * cost >= 2 * THREAD_NANOSECONDS:
        chunks += chunks % 2
    return multiple * math.ceil(count / max(chunks, 1) / multiple)


def _start(work: Callable[[], None]) -> Callable[[], object]:
    """Start a thread, and return what waits for it. `threading` would also wait for its start."""
    running = _thread.allocate_lock()
    running.acquire()

    def run() -> None:
        work()
        running.release()

    _thread.start_new_thread(run, ())
    return running.acquire
