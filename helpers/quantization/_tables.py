"""A point's table: the squared distance from each of its parts to each of that part's centres."""

import numpy as np

from helpers._arguments import LARGEST_FLOAT32
from helpers._compile import inlined, kernel
from helpers._vectors import (
    aligned_empty,
    lanes,
    load,
    mask_bits,
    min_lane,
    multiply_add,
    splat,
    store,
    trailing_zeros,
)

MOST_CENTERS = 256  # A code is one byte.
LANES = 4 * lanes(np.float32)  # So many centres are measured at once.
LARGEST = np.float32(LARGEST_FLOAT32)
BLOCK = 64  # So many points are encoded part by part, while that part's centres are in the cache.


def as_columns(codebooks: np.ndarray) -> np.ndarray:
    """`columns[part, coordinate, centre]`. Spare lanes hold centres that are infinitely far."""
    parts, centers, length = codebooks.shape
    columns = aligned_empty((parts, length, centers + -centers % LANES), np.float32)
    columns[..., :centers], columns[..., centers:] = codebooks.transpose(0, 2, 1), np.inf
    return columns


@inlined
def as_floats(point: np.ndarray, floats: np.ndarray) -> bool:
    """Copy the point, and return whether it is finite and small enough to square."""
    fits = True
    for j in range(len(point)):
        floats[j] = point[j]
        fits &= abs(floats[j]) <= LARGEST
    return fits


@inlined
def fill_row(columns: np.ndarray, part: int, point: np.ndarray, row: np.ndarray) -> np.float32:
    """Write one part's row of the table, and return the least number in it."""
    length, least = columns.shape[1], splat(np.float32(np.inf), LANES)
    piece = point[part * length :]
    for first in range(0, len(row), LANES):
        total = splat(np.float32(0), LANES)
        for j in range(length):
            gaps = load(columns, (part, j, first), LANES) - piece[j]
            total = multiply_add(gaps, gaps, total)
        store(row, first, total)
        least = min(least, total)
    return min_lane(least)


@kernel
def encode(columns: np.ndarray, data: np.ndarray, codes: np.ndarray, start: int, stop: int) -> bool:
    """Stop and return False at a point that cannot be measured."""
    block = np.empty((min(BLOCK, stop - start), data.shape[1]), np.float32)
    row = np.empty(columns.shape[2], np.float32)
    for first in range(start, stop, BLOCK):
        count = min(BLOCK, stop - first)
        for i in range(count):
            if not as_floats(data[first + i], block[i]):
                return False
        for part in range(len(columns)):
            for i in range(count):
                codes[first + i, part] = _first_place(row, fill_row(columns, part, block[i], row))
    return True


@inlined
def _first_place(row: np.ndarray, value: np.float32) -> int:
    """Going backwards through the whole row is quicker than guessing where to stop."""
    place = 0
    for first in range(len(row) - LANES, -1, -LANES):
        equal = mask_bits(load(row, first, LANES) == value)
        place = first + trailing_zeros(equal) if equal else place
    return place
