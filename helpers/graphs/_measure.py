"""The distance between two rows, and the 64-bit *entry* in which a search keeps it.

An entry holds a squared distance in its upper half, then a point's number, and last a bit that is
set while the point's links wait to be followed. The bits of floats that are not negative sort as
the floats do, so one comparison of two entries says which point is nearer, and gives a tie to the
lower number.
"""

from typing import Any

import numpy as np

from helpers._compile import inlined, kernel
from helpers._vectors import (
    convert,
    lane_bits,
    load,
    multiply_add,
    multiply_pairs,
    prefetch,
    reinterpret,
    splat,
    store,
    sum_lanes_of_four,
    zeros,
)

STEP = 32  # Rows are padded with zeros to a multiple of this many coordinates.
PAIRS, FLOATS = STEP // 2, 16  # The lanes in which bytes, and floats, are summed.
CACHE_LINE_BITS = 512
WAITING = 1
NO_ENTRY = 0x7F800000_FFFFFFFE  # Point -1, at an infinite distance.


@inlined
def _bits(array: np.ndarray) -> int:
    """The size of one number. Unlike `itemsize`, this is known to the compiler."""
    return lane_bits(zeros(array, 1))


@kernel(_nrt=False)  # It has many callers, and a copy in each would be slow to compile.
def measure(query: np.ndarray, rows: np.ndarray, points: np.ndarray, squares: np.ndarray) -> None:
    """Write the squared distance from `query` to `rows[points[i]]` in `squares[i]`.

    Four points share each load of the query, so `squares` needs three places to spare. The types
    decide the `if`, so only one half is compiled in.
    """
    size, last = rows.shape[1], len(points) - 1
    for i in range(0, len(points), 4):
        a, b = size * points[np.uint64(i)], size * points[np.uint64(min(i + 1, last))]
        c, d = (
            size * points[np.uint64(min(i + 2, last))],
            size * points[np.uint64(min(i + 3, last))],
        )
        if _bits(query) == _bits(rows) == 8:
            whole_a = whole_b = whole_c = whole_d = splat(np.int32(0), PAIRS)
            for j in range(0, size, STEP):
                x = convert(load(query, j, STEP), np.int16)
                whole_a += _byte_squares(x, rows, a + j)
                whole_b += _byte_squares(x, rows, b + j)
                whole_c += _byte_squares(x, rows, c + j)
                whole_d += _byte_squares(x, rows, d + j)
            sums = convert(sum_lanes_of_four(whole_a, whole_b, whole_c, whole_d), np.float32)
        else:
            sum_a = sum_b = sum_c = sum_d = splat(np.float32(0), FLOATS)
            for j in range(0, size, FLOATS):
                y = convert(load(query, j, FLOATS), np.float32)
                sum_a = _add_squares(sum_a, y, rows, a + j)
                sum_b = _add_squares(sum_b, y, rows, b + j)
                sum_c = _add_squares(sum_c, y, rows, c + j)
                sum_d = _add_squares(sum_d, y, rows, d + j)
            sums = sum_lanes_of_four(sum_a, sum_b, sum_c, sum_d)
        store(squares, i, sums)


@inlined
def _byte_squares(x: Any, rows: np.ndarray, at: int) -> Any:
    gaps = reinterpret(x - convert(load(rows, at, STEP), np.int16), np.int32)
    return multiply_pairs(gaps, gaps)


@inlined
def _add_squares(total: Any, y: Any, rows: np.ndarray, at: int) -> Any:
    gaps = y - convert(load(rows, at, FLOATS), np.float32)
    return multiply_add(gaps, gaps, total)


@inlined
def fetch_row(array: np.ndarray, row: int) -> None:
    """Ask memory for a row now, so that it has arrived when we need it."""
    for column in range(0, array.shape[1], CACHE_LINE_BITS // _bits(array)):
        prefetch(array, row * array.shape[1] + column)


@inlined
def entry(square: np.float32, point: int) -> np.int64:
    return np.int64(np.float32(square).view(np.int32)) << 32 | point << 1 | WAITING


@inlined
def point_of(entry: int) -> np.int64:
    return np.int64(np.int32(entry)) >> 1


@inlined
def square_of(entry: int) -> np.float32:
    return np.int32(entry >> 32).view(np.float32)
