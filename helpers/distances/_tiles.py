"""The inner loop shared by distance matrices, nearest neighbours and k-means.

One distance at a time loads two numbers for every subtraction, so the CPU mostly waits. A *tile*
measures four points against a *panel* of up to 64, one in each lane of a vector. All its running
totals stay in registers, and each number that is loaded is used many times.
"""

from typing import Any

import numpy as np

from helpers._compile import inlined, kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers._vectors import (
    REGISTER_BYTES,
    REGISTER_COUNT,
    aligned_empty,
    lanes,
    lanes_in,
    load,
    zeros,
)
from helpers.distances._metrics import add

TILE_ROWS = 4
PANEL_REGISTERS = REGISTER_COUNT // 8  # The totals of a tile take half of the registers.
FEW_POINTS = 8  # Fewer would leave most of a panel empty, so they are measured pair by pair.


def panel_width(points: np.ndarray) -> int:
    return PANEL_REGISTERS * lanes(points.dtype)


def pair_cost(points: np.ndarray) -> float:
    """Roughly the nanoseconds that a tile spends on one pair of such points."""
    return (points.shape[1] + 8) * points.itemsize / (4.5 * REGISTER_BYTES)


def to_panels(points: np.ndarray, serial: bool = False) -> np.ndarray:
    """Regroup points as `panels[panel, coordinate, lane]`. Spare lanes repeat the last point."""
    width, dimension = panel_width(points), points.shape[1]
    panels = aligned_empty((-(-len(points) // width), dimension, width), points.dtype)
    cost = width * dimension
    in_chunks(
        lambda *span: _transpose(points, panels, *span),
        len(panels),
        cost=cost,
        serial=serial,
        grain=FINE_GRAIN,
    )
    return panels


@kernel
def _transpose(points: np.ndarray, panels: np.ndarray, start: int, stop: int) -> None:
    width = lanes_in(panels, PANEL_REGISTERS)
    for panel in range(start, stop):
        for lane in range(width):
            point = min(panel * width + lane, len(points) - 1)
            for coordinate in range(points.shape[1]):
                panels[panel, coordinate, lane] = points[point, coordinate]


@inlined
def tile(metric: Any, points: np.ndarray, first: int, panels: np.ndarray, panel: int) -> Any:
    """Four vectors: the totals from `points[first : first + 4]` to each point of a panel.

    Rows past the end repeat the last point.
    """
    width = lanes_in(panels, PANEL_REGISTERS)
    last = len(points) - 1
    second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
    total1 = total2 = total3 = total4 = zeros(panels, width)
    for coordinate in range(points.shape[1]):
        column = load(panels, (panel, coordinate, 0), width)
        total1 = add(metric, total1, column, points[first, coordinate])
        total2 = add(metric, total2, column, points[second, coordinate])
        total3 = add(metric, total3, column, points[third, coordinate])
        total4 = add(metric, total4, column, points[fourth, coordinate])
    return total1, total2, total3, total4


@inlined
def tall_tile(metric: Any, points: np.ndarray, row: int, panels: np.ndarray, first: int) -> Any:
    """The other way round: one point against `panels[first : first + 4]`."""
    width = lanes_in(panels, PANEL_REGISTERS)
    last = len(panels) - 1
    second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
    total1 = total2 = total3 = total4 = zeros(panels, width)
    for coordinate in range(points.shape[1]):
        value = points[row, coordinate]
        total1 = add(metric, total1, load(panels, (first, coordinate, 0), width), value)
        total2 = add(metric, total2, load(panels, (second, coordinate, 0), width), value)
        total3 = add(metric, total3, load(panels, (third, coordinate, 0), width), value)
        total4 = add(metric, total4, load(panels, (fourth, coordinate, 0), width), value)
    return total1, total2, total3, total4
