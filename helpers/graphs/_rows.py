"""Points in the forms that the kernels read. A search waits on memory, so narrow rows are fast."""

from typing import NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._threads import in_chunks
from helpers._vectors import aligned_empty, convert, load, splat, store, sum_lanes
from helpers.graphs._measure import STEP
from helpers.neighbors import knn

MOST_DIMENSIONS = 16_384  # A sum of squares of bytes must fit in 32 bits.
FARTHEST_QUERY = 1e15  # In units of the data's size. Its square must fit in a float32.
BYTE = np.dtype(np.uint8)
SAMPLE = 100
ROUNDING_SHARE = 0.1  # Rounding may move a point by this much of the way to its neighbour.


class Frame(NamedTuple):
    """Bytes stay as they are. Other data is moved near 0 and scaled, so that float32 holds it."""

    origin: np.ndarray
    unit: float


class ByteGrid(NamedTuple):
    """256 equally spaced values for each coordinate of float rows."""

    low: np.ndarray
    step: float
    tolerance: float  # How many steps rounding may move a point.


def frame_for(data: np.ndarray) -> Frame:
    if not len(data):
        raise ValueError("data must have at least one point")
    if data.shape[1] > MOST_DIMENSIONS:
        raise ValueError(
            f"data may have at most {MOST_DIMENSIONS:,} dimensions, not {data.shape[1]:,}"
        )
    if data.dtype == np.uint8:
        return Frame(np.zeros(data.shape[1]), 1.0)
    sample = data[:: len(data) // SAMPLE + 1]
    origin = np.sort(sample, axis=0)[len(sample) // 2].astype(np.float64)
    size = max((data.max(0) - origin).max(), (origin - data.min(0)).max())
    return Frame(origin, 2.0 ** int(np.frexp(size)[1]))  # A power of two divides without rounding.


def placed(frame: Frame, array: np.ndarray, order: np.ndarray | None = None) -> np.ndarray:
    """The data as the kernels measure it, or just the points in `order`."""
    source = np.ascontiguousarray(array)
    chosen = np.arange(len(array)) if order is None else order.astype(np.int64)
    d = array.shape[1]
    rows = aligned_empty((len(chosen), d + -d % STEP), BYTE if array.dtype == BYTE else np.float32)
    rows[:, d:] = 0
    in_chunks(
        lambda start, stop: _place_all(frame, source, chosen[start:stop], rows[start:stop]),
        len(rows),
        cost=d,
    )
    return rows


@kernel(_nrt=False)
def _place_all(frame: Frame, array: np.ndarray, order: np.ndarray, rows: np.ndarray) -> None:
    for i in range(len(order)):
        place(frame, array[order[i]], rows[i])


@inlined
def place(frame: Frame, point: np.ndarray, row: np.ndarray) -> bool:
    """Write the point in `row`. Return whether it is finite, and near enough to be measured."""
    fits = True
    for j in range(len(point)):
        value = (point[j] - frame.origin[j]) / frame.unit
        fits &= abs(value) <= FARTHEST_QUERY
        row[j] = value
    return fits


def fine_grid(rows: np.ndarray) -> ByteGrid | None:
    """A grid for these distinct rows, if it moves them much less than the way to a neighbour."""
    if rows.dtype == np.uint8 or len(rows) <= SAMPLE:
        return None
    low = rows.min(axis=0)
    spreads = rows.max(axis=0) - low
    step = float(spreads.max()) / 255
    gaps = knn(rows, rows[:SAMPLE], 2).distances[:, 1]
    tolerance = ROUNDING_SHARE * float(np.quantile(gaps, 0.03)) / step
    is_fine = np.sqrt(np.count_nonzero(spreads) / 12) <= tolerance
    return ByteGrid(low, step, tolerance) if is_fine else None


def round_rows(grid: ByteGrid, rows: np.ndarray) -> np.ndarray:
    narrow = aligned_empty(rows.shape, np.uint8)
    in_chunks(
        lambda start, stop: _round_all(grid, rows[start:stop], narrow[start:stop]),
        len(rows),
        cost=rows.shape[1] / 2,
    )
    return narrow


@kernel(_nrt=False)
def _round_all(grid: ByteGrid, rows: np.ndarray, narrow: np.ndarray) -> None:
    for i in range(len(rows)):
        round_row(grid, rows[i], narrow[i])


@inlined
def round_row(grid: ByteGrid, row: np.ndarray, narrow: np.ndarray) -> bool:
    """Write the row's bytes in `narrow`. Return whether it stayed close to where it was."""
    moved = splat(np.float32(0), STEP)
    for j in range(0, len(row), STEP):
        exact = (load(row, j, STEP) - load(grid.low, j, STEP)) * (1 / grid.step)
        whole = convert(min(max(exact, 0), 255) + 0.5, np.int32)
        store(narrow, j, convert(whole, np.uint8))
        gap = exact - convert(whole, np.float32)
        moved += gap * gap
    return sum_lanes(moved) <= grid.tolerance**2
