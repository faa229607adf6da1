"""Distances one pair at a time. The lanes of a vector hold successive coordinates."""

from typing import Any

import numpy as np

from helpers._compile import inlined
from helpers._vectors import lanes_in, load, splat, sum_lanes, zeros
from helpers.distances._metrics import add, merge


def pair_time(points: np.ndarray) -> float:
    """Roughly the nanoseconds that one pair of such points takes."""
    return 1 + points.shape[1] * points.itemsize / 40


@inlined
def pair(metric: Any, x: np.ndarray, i: int, y: np.ndarray, j: int) -> Any:
    """The total from `x[i]` to `y[j]`."""
    width = lanes_in(x, 1)
    whole = x.shape[1] - x.shape[1] % width
    total = zeros(x, 1)
    if whole:
        totals = zeros(x, width)
        for start in range(0, whole, width):
            totals = add(metric, totals, load(x, (i, start), width), load(y, (j, start), width))
        total = splat(merge(metric, totals), 1)
    for coordinate in range(whole, x.shape[1]):
        total = add(metric, total, load(x, (i, coordinate), 1), load(y, (j, coordinate), 1))
    return sum_lanes(total)
