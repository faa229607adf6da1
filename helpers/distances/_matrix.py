"""Fill a distance matrix, for the metrics that go coordinate by coordinate."""

import math
from typing import Any

import numpy as np

from helpers._compile import kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers._vectors import lanes_in, max_lane, splat, store, zeros
from helpers.distances._metrics import Angle, Metric, finish
from helpers.distances._pairs import pair, pair_time
from helpers.distances._tiles import (
    FEW_POINTS,
    PANEL_REGISTERS,
    TILE_ROWS,
    pair_cost,
    panel_width,
    tile,
    to_panels,
)

BLOCK_ROWS = 32  # These stay in the cache while the panels go by.
NEARLY_OPPOSITE = math.pi - 0.2


def distance_matrix(metric: Metric, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    out = np.empty((len(x), len(y)), x.dtype)
    if min(out.shape) < FEW_POINTS:
        few, many, turned = (x, y, out) if len(x) <= len(y) else (y, x, out.T)
        largest = in_chunks(
            lambda *span: _fill_by_pairs(metric, few, many, turned, *span),
            len(many),
            cost=len(few) * pair_time(x),
            label="pairwise",
            grain=FINE_GRAIN,
        )
    else:
        panels = to_panels(y)
        largest = in_chunks(
            lambda *span: _fill_by_tiles(metric, x, panels, out, *span),
            -(-len(x) // BLOCK_ROWS) * len(panels),
            cost=BLOCK_ROWS * panel_width(y) * pair_cost(x),
            label="pairwise",
            grain=FINE_GRAIN,
        )
    if isinstance(metric, Angle) and max(largest, default=0) > NEARLY_OPPOSITE:
        cost = len(y) * x.shape[1] / 4
        in_chunks(lambda *span: _refine_opposites(x, y, out, *span), len(x), cost=cost)
    return out


@kernel
def _fill_by_tiles(
    metric: Any, x: np.ndarray, panels: np.ndarray, out: np.ndarray, start: int, stop: int
) -> Any:
    """Each piece of work is one block of rows against one panel. Returns the largest distance."""
    width = lanes_in(panels, PANEL_REGISTERS)
    edge, largest = np.empty(width, out.dtype), zeros(out, width)
    for piece in range(start, stop):
        block, panel = piece // len(panels), piece % len(panels)
        column = panel * width
        for first in range(block * BLOCK_ROWS, min((block + 1) * BLOCK_ROWS, len(x)), TILE_ROWS):
            totals = tile(metric, x, first, panels, panel)
            for row in range(first, min(first + TILE_ROWS, len(x))):
                distances = finish(metric, totals[row - first])
                largest = max(largest, distances)
                if column + width <= out.shape[1]:
                    store(out, (row, column), distances)
                else:
                    store(edge, 0, distances)
                    for lane in range(out.shape[1] - column):
                        out[row, column + lane] = edge[lane]
    return max_lane(largest)


@kernel
def _fill_by_pairs(
    metric: Any, few: np.ndarray, many: np.ndarray, out: np.ndarray, start: int, stop: int
) -> Any:
    """Rows `start:stop` of `many` against all of `few`. Returns the largest distance."""
    largest = zeros(many, 1)
    for j in range(start, stop):
        for i in range(len(few)):
            distance = finish(metric, splat(pair(metric, few, i, many, j), 1))
            out[i, j] = max_lane(distance)
            largest = max(largest, distance)
    return max_lane(largest)


@kernel
def _refine_opposites(x: np.ndarray, y: np.ndarray, out: np.ndarray, start: int, stop: int) -> None:
    """Near 180 degrees the chord hardly changes, so measure the short chord to -y instead."""
    for i in range(start, stop):
        for j in range(len(y)):
            if out[i, j] > NEARLY_OPPOSITE:
                total = 0.0
                for coordinate in range(x.shape[1]):
                    gap = x[i, coordinate] + y[j, coordinate]
                    total += gap * gap
                out[i, j] = math.pi - 2 * math.asin(math.sqrt(total) / 2)
