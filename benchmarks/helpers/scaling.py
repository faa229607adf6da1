"""Time and peak memory at one and at ten times the size: `python -m benchmarks.helpers.scaling`.

A time is the best of a few calls, and memory is the most that one of them adds to its input.
"growth / expected" is 1 where time grows exactly as the algorithm's count of operations does.
"""

import argparse
import os
import sys
from contextlib import redirect_stdout
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.helpers import rows
from benchmarks.helpers.measure import Measurement, measure_once
from benchmarks.helpers.points import gaussian, uniform
from benchmarks.helpers.row import Work, n_log_n, quadratic
from benchmarks.helpers.table import duration, markdown
from helpers import clustering, neighbors, projections

COLUMNS = "work, n, time, at 10n, growth, expected, growth / expected, MB, at 10n, input MB at 10n"
ALLOWED_EXCESS = 1.3
MOST_CALLS, ENOUGH_SECONDS = 3, 3.0


def points_and_projection(count: int) -> list[np.ndarray]:
    (points,) = gaussian(128, count)
    return [points, projections.project(points, 32, rng=0)]


WORK = [
    Work(
        "knn",
        "kNN: n x 128, 1000 queries, k=10",
        100_000,
        lambda count: gaussian(128, count, 1000),
        partial(neighbors.knn, k=10),
    ),
    Work(
        "knn",
        "kNN: n x 128 against itself, k=10",
        10_000,
        partial(gaussian, 128),
        lambda points: neighbors.knn(points, points, 10),
        quadratic,
    ),
    Work("kd-build", "kd-tree build: n x 3", 10**6, partial(uniform, 3), neighbors.KDTree, n_log_n),
    Work(
        "k-means",
        "k-means: n x 128, k=64, 20 iterations",
        100_000,
        partial(gaussian, 128),
        partial(clustering.kmeans, k=64, init="random", max_iter=20, rng=0),
    ),
    Work(
        "distortion",
        "distortion: n x 128 to 32",
        5000,
        points_and_projection,
        projections.distortion,
        quadratic,
    ),
    *rows.discover_scaling(),
]


def measure(work: Work, size: int, cpu_time: bool) -> tuple[Measurement, float]:
    """The measurement of a call, and the megabytes of the arrays that it is given."""
    inputs = work.inputs(size)
    calls: list[Measurement] = []
    while len(calls) < MOST_CALLS and sum(call.seconds for call in calls) < ENOUGH_SECONDS:
        calls.append(measure_once(partial(work.run, *inputs), cpu_time)[0])
    times, megabytes = zip(*calls, strict=True)
    given = sum(getattr(argument, "nbytes", 0) for argument in inputs)
    return Measurement(min(times), max(megabytes)), given / 1e6


def line(work: Work, cpu_time: bool) -> list[str]:
    with redirect_stdout(sys.stderr):  # Progress lines stay out of the table.
        work.run(*work.inputs(min(work.size, 100_000)))  # This compiles.
        small, _ = measure(work, work.size, cpu_time)
        large, input_megabytes = measure(work, 10 * work.size, cpu_time)
    growth = large.seconds / small.seconds
    expected = work.operations(10 * work.size) / work.operations(work.size)
    excess = f"{growth / expected:.2f}"
    return [
        work.description,
        f"{work.size:,}",
        duration(small.seconds),
        duration(large.seconds),
        f"{growth:.1f}x",
        f"{expected:.3g}x",
        f"**{excess}**" if growth > ALLOWED_EXCESS * expected else excess,
        *(f"{each:.0f}" for each in (small.megabytes, large.megabytes, input_megabytes)),
    ]


def main() -> None:
    names = list(dict.fromkeys(work.name for work in WORK))
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.helpers.scaling", description=__doc__
    )
    add = parser.add_argument
    add("--rows", nargs="+", choices=names, default=names, metavar="ROW", help=", ".join(names))
    add("--cpu-time", action="store_true", help="CPU time on one thread, for a busy machine")
    options = parser.parse_args()
    if options.cpu_time:
        os.environ["NUMBA_NUM_THREADS"] = "1"
    with threadpool_limits(1 if options.cpu_time else None):
        lines = [line(work, options.cpu_time) for work in WORK if work.name in options.rows]
    print(markdown(COLUMNS.split(", "), lines))


if __name__ == "__main__":
    main()
