"""Find nearest centres on a grid of 16-bit integers, which a CPU multiplies twice as fast.

Rounding moves a point by at most sqrt(d) / 2 grid units, so it changes a distance by at most
sqrt(d). A centre that leads the runner-up by twice that on the grid is the nearest in truth. The
few points with no such clear winner are measured exactly against each close centre.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers._vectors import lanes_in, prefetch, splat, store, where
from helpers.distances._inputs import read_only
from helpers.distances._matrix import distance_matrix
from helpers.distances._metrics import L2, ShortProducts
from helpers.distances._pairs import pair
from helpers.distances._tiles import PANEL_REGISTERS, TILE_ROWS, pair_cost, tile, to_panels

RADIUS = 32_000  # In grid units: coordinates fit in 16 bits, and scores and leads in 32.
NEVER = 2**30  # The score that a repeated centre starts from, to keep it out of the running.
MOST_CLOSE_CALLS = 0.5  # Extra distances for each point, above which floats are quicker.
METRIC, PRODUCTS = L2(), ShortProducts()


class Nearest(NamedTuple):
    """For each point, its nearest centre and its squared distance from it."""

    labels: np.ndarray
    squares: np.ndarray


class _Points(NamedTuple):
    exact: np.ndarray
    panels: np.ndarray  # On the grid.
    scale: np.floating  # Grid units to one of the data's.


class _Centers(NamedTuple):
    exact: np.ndarray
    codes: np.ndarray  # On the grid.
    halves: np.ndarray  # Half the squared length of each code.


class Grid:
    """The data, scaled to fill a ball about its middle and rounded."""

    def __init__(self, data: np.ndarray) -> None:
        self._origin = read_only(data[:: len(data) // 256 + 1].mean(axis=0, keepdims=True))
        self._radius = max(1.05 * self._farthest(data), 1e-9)
        self._scale = data.dtype.type(RADIUS / self._radius)
        self._points = _Points(data, to_panels(self._round(data)), self._scale)

    def _farthest(self, points: np.ndarray) -> float:
        return float(distance_matrix(METRIC, self._origin, points).max())

    def _round(self, points: np.ndarray) -> np.ndarray:
        """Two coordinates to an int32."""
        codes = np.zeros((len(points), (points.shape[1] + 1) // 2), np.int32)
        arrays = points, self._origin[0], self._scale, codes.view(np.int16)
        cost = points.shape[1] / 2
        in_chunks(lambda *span: _round(*arrays, *span), len(points), cost=cost, grain=FINE_GRAIN)
        return codes

    def holds(self, centers: np.ndarray) -> bool:
        return self._farthest(centers) <= self._radius

    def assign(self, centers: np.ndarray, out: Nearest, label: str) -> bool:
        """Fill `out`. Return whether the grid settled enough to be worth it."""
        codes = self._round(centers)
        halves = np.full(len(centers) + TILE_ROWS, NEVER, np.int32)
        halves[: len(centers)] = np.square(codes.view(np.int16), dtype=np.int32).sum(axis=1) // 2
        panels = self._points.panels
        measured = in_chunks(
            partial(_assign_rounded, self._points, _Centers(centers, codes, halves), out),
            len(panels),
            cost=panels.shape[2] * len(centers) * pair_cost(codes),
            label=label,
            grain=FINE_GRAIN,
        )
        return sum(measured) <= MOST_CLOSE_CALLS * len(out.labels)


@kernel
def _round(
    points: np.ndarray, origin: np.ndarray, scale: float, codes: np.ndarray, start: int, stop: int
) -> None:
    for point in range(start, stop):
        for axis in range(points.shape[1]):
            codes[point, axis] = np.int32(np.rint((points[point, axis] - origin[axis]) * scale))


@kernel
def _assign_rounded(
    points: _Points, rounded: _Centers, nearest_of: Nearest, start: int, stop: int
) -> int:
    """A centre's score is |c|^2 / 2 - x.c: half its squared distance, less a term of x alone."""
    data, panels, scale = points
    centers, codes, halves = rounded
    labels, squares = nearest_of
    width = lanes_in(panels, PANEL_REGISTERS)
    scores = np.empty((len(halves), width), np.int32)
    winners, leads = np.empty(width, np.int32), np.empty(width, np.int32)
    slack = 1.02 * np.sqrt(data.shape[1])  # The extra covers the rounding of floats.
    measured, line = 0, 64 // data.itemsize
    lines_per_tile = 1 + TILE_ROWS * width * data.shape[1] // (line * len(centers))
    for panel in range(start, stop):
        worst = splat(np.int32(2**31 - 1), width)
        ranking, fetched = (worst, worst, worst), panel * width * data.shape[1]
        for first in range(0, len(centers), TILE_ROWS):
            for _ in range(lines_per_tile):  # Fetch the exact points while the CPU multiplies.
                prefetch(data, fetched)
                fetched += line
            a, b, c, d = tile(PRODUCTS, codes, first, panels, panel)
            ranking = _rank(ranking, first, a, halves, scores)
            ranking = _rank(ranking, first + 1, b, halves, scores)
            ranking = _rank(ranking, first + 2, c, halves, scores)
            ranking = _rank(ranking, first + 3, d, halves, scores)
        best, second, nearest = ranking
        store(winners, 0, nearest)
        store(leads, 0, second - best)

        for lane in range(min(width, len(data) - panel * width)):
            point, winner = panel * width + lane, int(winners[lane])
            square = pair(METRIC, data, point, centers, winner)
            # On the grid the winner is within distance + slack, and a rival is safely beaten if
            # it is 2 slack beyond that. Half the difference of those squares is this margin.
            margin = 2 * slack * (np.sqrt(square) * scale + 2 * slack)
            if leads[lane] <= margin:
                close = scores[winner, lane] + np.int64(margin)
                for center in range(len(centers)):
                    if scores[center, lane] <= close:
                        other = pair(METRIC, data, point, centers, center)
                        if other < square or (other == square and center < winner):
                            winner, square = center, other
                        measured += 1
            labels[np.uint64(point)], squares[np.uint64(point)] = winner, square
    return measured


@inlined
def _rank(ranking: Any, center: int, dots: Any, halves: np.ndarray, scores: np.ndarray) -> Any:
    """Record one centre's scores, and update the best, the second best and the best's index."""
    best, second, nearest = ranking
    score = halves[np.uint64(center)] - dots
    store(scores, (center, 0), score)
    return min(best, score), min(second, max(best, score)), where(score < best, center, nearest)
