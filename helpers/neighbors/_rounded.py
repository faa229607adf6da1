"""Dismiss most points by their distance on a coarse grid, and measure only the rest exactly.

Coordinates are rounded to bytes, which a CPU multiplies four times as fast as float32. Rounding
moves each point by a known amount, so by the triangle inequality a point that is too far from a
query on the grid, by more than those two amounts, is too far in truth. No neighbour is lost.
"""

from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers._vectors import (
    aligned_empty,
    convert,
    lanes_in,
    load,
    mask_bits,
    prefetch,
    store,
    trailing_zeros,
)
from helpers.distances._metrics import ByteProducts
from helpers.distances._pairs import pair
from helpers.distances._tiles import PANEL_REGISTERS, TILE_ROWS, tile, to_panels
from helpers.neighbors._heap import Neighbors, offer

LARGEST = 90  # With this added to one factor, two products still fit in 16 bits.
WRAP = 1 << 17  # 16-bit dot products give squared distances modulo this: never too large.
SAFETY = 1.001  # Far more than the rounding of the floats in the bound.
GRID_DIMENSIONS = range(32, 2049)  # Fewer gain nothing; more overflow a squared length.
SAMPLE = 256
BLOCK_ROWS = 256
PRODUCTS = ByteProducts()


class Rounded(NamedTuple):
    """Points on the grid, in the grid's units."""

    exact: np.ndarray  # The points themselves, in their own units.
    codes: np.ndarray  # Four coordinates to an int32. The queries' codes are in panels.
    terms: np.ndarray  # What a point adds to a squared distance, besides the dot product.
    errors: np.ndarray  # How far rounding moved each query, or the worst point of each tile.


class Frame(NamedTuple):
    """Where the grid lies. A coordinate's byte is `(x - origin) * scale`, rounded, plus `shift`."""

    origin: np.ndarray
    scale: np.float32
    shift: int


class Grid:
    """A grid fitted to a sample of the data, and the data rounded to it."""

    def __init__(self, data: np.ndarray) -> None:
        sample = data[np.linspace(0, len(data) - 1, SAMPLE).astype(int)].astype(np.float64)
        origin = (sample.min(axis=0) + sample.max(axis=0)) / 2
        # As fine as can be, before coordinates are clipped or many distances wrap round.
        far = np.linalg.norm(sample - np.roll(sample, SAMPLE // 3, axis=0), axis=1).max()
        spacing = max(1.1 * far / WRAP**0.5, 1.4 * np.abs(sample - origin).max() / LARGEST)
        scale = np.float32(1 / np.clip(spacing, 1e-9, 1e30))
        self._frame = Frame(origin.astype(data.dtype), scale, shift=0)
        rounded = _round(data, self._frame._replace(shift=LARGEST), serial=False)
        padded = np.concatenate([rounded.errors, np.zeros(-len(data) % TILE_ROWS, np.float32)])
        self._data = rounded._replace(errors=reduce(np.maximum, padded.reshape(-1, TILE_ROWS).T))

    def search(self, metric: Any, queries: np.ndarray, heaps: Neighbors) -> bool:
        """Fill the heaps, or return False on finding that the grid dismisses too little."""
        _, codes, terms, errors = _round(queries, self._frame, serial=True)
        # The data's bytes are shifted to be unsigned, which adds this much to each dot product.
        terms += 2 * LARGEST * codes.view(np.int8).sum(axis=1, dtype=np.int32)
        panels = to_panels(codes, serial=True)
        spare = np.zeros(panels[:, 0].size - len(queries), np.int32)
        rounded = Rounded(queries, panels, np.concatenate([terms, spare]), errors)
        return _scan_rounded(metric, self._frame.scale, self._data, rounded, heaps)


def _round(points: np.ndarray, frame: Frame, serial: bool) -> Rounded:
    count, dimension = points.shape
    codes = aligned_empty((count, -(-dimension // 4) * 4), np.uint8)
    codes[:, dimension:] = 0
    out = Rounded(points, codes, np.empty(count, np.int32), np.empty(count, np.float32))
    task = partial(_round_points, frame, out)
    in_chunks(task, count, cost=dimension / 2, serial=serial, grain=FINE_GRAIN)
    return out._replace(codes=codes.view(np.int32))


@kernel(fastmath={"reassoc", "nsz"})
def _round_points(frame: Frame, out: Rounded, start: int, stop: int) -> None:
    origin, scale, shift = frame
    points, codes, squares, errors = out
    largest = np.float32(LARGEST)
    for point in range(start, stop):
        square = error = np.float32(0)
        for axis in range(points.shape[1]):
            exact = np.float32(points[point, axis] - origin[axis]) * scale
            near = np.rint(exact)
            near = largest if near > largest else -largest if near < -largest else near
            codes[point, axis] = np.int32(near) + shift
            square += near * near  # Exact, while the sum stays below 2^24.
            error += (exact - near) * (exact - near)
        squares[point], errors[point] = square, np.sqrt(error) * SAFETY + 0.01


@inlined
def _squares(products: Any, query_terms: Any, terms: np.ndarray, point: int) -> Any:
    """|q|^2 + |x|^2 - 2 q.x, exactly but for wrapping. Each lane holds q.x in two halves."""
    point_term = terms[np.uint64(min(point, len(terms) - 1))]
    return (query_terms + point_term - 2 * (products + (products >> 16))) & (WRAP - 1)


@kernel
def _scan_rounded(
    metric: Any, scale: np.float32, points: Rounded, asking: Rounded, heaps: Neighbors
) -> bool:
    """Block by block, list the pairs that the grid cannot dismiss, and then measure those.

    A query's reach is the distance to its farthest candidate plus its own rounding error.
    """
    data, codes, terms, tile_errors = points
    queries, panels, query_terms, query_errors = asking
    distances, indices = heaps
    width = lanes_in(panels, PANEL_REGISTERS)
    reaches = np.empty(len(query_terms), np.float32)
    for query in range(len(reaches)):
        reaches[query] = np.inf
    found, limits = np.empty((TILE_ROWS, width), np.int32), np.empty(width, np.float32)
    suspects = np.empty((BLOCK_ROWS * width + 1, 2), np.int64)
    line_length = 64 // data.itemsize
    lines, measured, stop = -(-data.shape[1] // line_length), 0, 0
    while stop < len(data):  # Blocks start small, because the reaches shrink fastest at first.
        block, stop = stop, min(2 * stop + TILE_ROWS, stop + BLOCK_ROWS, len(data))
        for panel in range(len(panels)):
            count, own = 0, load(query_terms, panel * width, width)
            real_lanes = (2 << min(len(queries) - panel * width - 1, width - 1)) - 1
            for first in range(block, stop, TILE_ROWS):
                a, b, c, d = tile(PRODUCTS, codes, first, panels, panel)
                a, b = _squares(a, own, terms, first), _squares(b, own, terms, first + 1)
                c, d = _squares(c, own, terms, first + 2), _squares(d, own, terms, first + 3)
                reach = load(reaches, panel * width, width) + tile_errors[first // TILE_ROWS]
                least = convert(min(min(a, b), min(c, d)), np.float32)
                hits = mask_bits(least <= reach * reach) & real_lanes
                if not hits:
                    continue
                store(limits, 0, reach * reach)
                store(found, (0, 0), a)
                store(found, (1, 0), b)
                store(found, (2, 0), c)
                store(found, (3, 0), d)
                while hits:
                    lane = trailing_zeros(hits)
                    hits &= hits - 1
                    for row in range(TILE_ROWS):
                        suspects[count, 0], suspects[count, 1] = first + row, panel * width + lane
                        count += (found[row, lane] <= limits[lane]) & (first + row < stop)
                    for line in range(lines):
                        prefetch(data, (suspects[max(count - 1, 0), 0], line * line_length))
            for suspect in range(count):
                point, query = suspects[suspect, 0], suspects[suspect, 1]
                total = pair(metric, queries, query, data, point)
                if total <= distances[query, 0]:
                    offer(distances[query], indices[query], total, point)
                    farthest = np.sqrt(distances[query, 0]) * scale * SAFETY
                    reaches[query] = farthest + query_errors[query]
            measured += count
        # The first points are all suspects. Later, one pair in 24 costs as much as tiles would.
        if measured > len(queries) * (BLOCK_ROWS + 32 * distances.shape[1] + block // 24):
            return False
    return True
