"""The first step of Lloyd's algorithm: find each point's nearest centre."""

from functools import cached_property, partial

import numpy as np

from helpers._compile import kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers._vectors import lanes, lanes_in, load, splat, store, where, zeros
from helpers.clustering._rounded import METRIC, Grid, Nearest
from helpers.distances._inputs import read_only
from helpers.distances._tiles import (
    PANEL_REGISTERS,
    TILE_ROWS,
    pair_cost,
    panel_width,
    tall_tile,
    tile,
    to_panels,
)

# With less than these, rounding gains nothing. With more, its working arrays get too large.
GRID_POINTS, GRID_DIMENSIONS = 10_000, range(16, 4097)
GRID_CENTERS = range(max(48, 6 * lanes(np.float32)), 4097)


class Assignment:
    """`labels` and `squares`: each point's nearest centre, and its squared distance from it."""

    def __init__(self, data: np.ndarray) -> None:
        self.data = data
        padded = len(data) + panel_width(data)  # Kernels write whole panels.
        self.labels = np.empty(padded, np.int32)[: len(data)]
        self.squares = np.empty(padded, data.dtype)[: len(data)]
        self._grid_helps = len(data) >= GRID_POINTS and data.shape[1] in GRID_DIMENSIONS

    @cached_property
    def _panels(self) -> np.ndarray:
        return to_panels(self.data)

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self.data)

    def update(self, centers: np.ndarray, label: str = "") -> float:
        """Assign the points to these centres, and return the cost."""
        centers, out = read_only(centers), Nearest(self.labels, self.squares)
        if self._grid_helps and len(centers) in GRID_CENTERS and self._grid.holds(centers):
            self._grid_helps = self._grid.assign(centers, out, label)
        else:
            panels = self._panels
            in_chunks(
                partial(_assign, centers, panels, out),
                len(panels),
                cost=panels.shape[2] * (len(centers) + TILE_ROWS) * pair_cost(self.data),
                label=label,
                grain=FINE_GRAIN,
            )
        return _total(self.squares)


@kernel
def _assign(centers: np.ndarray, panels: np.ndarray, out: Nearest, start: int, stop: int) -> None:
    """Each lane is a point, which keeps its best centre so far as the centres go by in fours."""
    width = lanes_in(panels, PANEL_REGISTERS)
    labels, squares = out
    whole = len(centers) - len(centers) % TILE_ROWS
    for group in range(start, stop, TILE_ROWS):
        members = range(group, min(group + TILE_ROWS, stop))
        for panel in members:
            least, nearest = zeros(panels, width) + np.inf, splat(np.int32(0), width)
            for first in range(0, whole, TILE_ROWS):
                a, b, c, d = tile(METRIC, centers, first, panels, panel)
                best = min(min(a, b), min(c, d))
                winner = where(c == best, first + 2, splat(np.int32(first + 3), width))
                winner = where(a == best, first, where(b == best, first + 1, winner))
                nearest, least = where(best < least, winner, nearest), min(best, least)
            store(labels, panel * width, nearest)
            store(squares, panel * width, least)
        for center in range(whole, len(centers)):  # Those left over take four panels at once.
            totals = tall_tile(METRIC, centers, center, panels, group)
            for panel in members:
                at = panel * width
                best, least = totals[panel - group], load(squares, at, width)
                store(labels, at, where(best < least, center, load(labels, at, width)))
                store(squares, at, min(best, least))


@kernel(fastmath={"reassoc"})
def _total(squares: np.ndarray) -> float:
    """A float64 sum, several times as fast as NumPy's."""
    total = 0.0
    for point in range(len(squares)):
        total += squares[point]
    return total
