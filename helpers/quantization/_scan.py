"""Find the codes with the smallest estimates. An estimate is a sum of one look-up for each part.

Tables are rounded down to small whole numbers, which are quicker to look up. A rounded sum is
never too large, so it can safely dismiss a point. The few points that it lets through are looked
up in the true table.
"""

from typing import NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._vectors import (
    aligned_empty,
    convert,
    lanes,
    last_lane,
    load,
    mask_bits,
    splat,
    store,
    trailing_zeros,
)
from helpers.neighbors._heap import offer, sort_heap
from helpers.quantization._tables import LANES, MOST_CENTERS, as_floats, fill_row

GROUP = lanes(np.uint16)  # So many queries share their look-ups, one in each lane.
HEAD_START = 64  # The first points show how a query's table should be scaled.
FULL_SCALE, MOST_STEPS = 60_000, 65_535


class Query(NamedTuple):
    """A query's true table, and its heap of the best points so far."""

    table: np.ndarray
    best: np.ndarray
    indices: np.ndarray


def group_tables(parts: int) -> np.ndarray:
    """Room for the rounded tables of a group, with a column for each query."""
    return aligned_empty((parts * MOST_CENTERS, GROUP), np.uint16)


@kernel
def scan_singly(
    columns: np.ndarray,
    codes: np.ndarray,
    queries: np.ndarray,
    best: np.ndarray,
    indices: np.ndarray,
) -> bool:
    """Fill each query's heap and sort it. Return False at a query that cannot be measured."""
    table = np.empty((len(columns), MOST_CENTERS), np.float32)
    rounded, floats = np.empty(table.size, np.int32), np.empty(queries.shape[1], np.float32)
    head = codes[: HEAD_START + best.shape[1]]
    for q in range(len(queries)):
        if not as_floats(queries[q], floats):
            return False
        query = Query(table, best[q], indices[q])
        scale = _begin(columns, head, floats, query, rounded)
        point = len(head) - 1
        while True:
            point = _skip(codes, point + 1, rounded, _limit(query, scale))
            if point == len(codes):
                break
            _offer_point(query, codes, point)
        _finish(query)
    return True


@kernel
def scan_groups(
    columns: np.ndarray,
    codes: np.ndarray,
    queries: np.ndarray,
    best: np.ndarray,
    indices: np.ndarray,
    rounded: np.ndarray,
) -> bool:
    """Like `scan_singly`, but one look-up serves a whole group of queries."""
    tables = np.empty((GROUP, len(columns), MOST_CENTERS), np.float32)
    steps = np.zeros(len(rounded), np.int32)
    scales, limits = np.zeros(GROUP, np.float32), np.empty(GROUP, np.uint16)
    floats, head = np.empty(queries.shape[1], np.float32), codes[: HEAD_START + best.shape[1]]
    for first in range(0, len(queries), GROUP):
        size = min(GROUP, len(queries) - first)
        for lane in range(GROUP):
            limits[lane] = 0  # Spare lanes let nothing through.
        for lane in range(size):
            if not as_floats(queries[first + lane], floats):
                return False
            query = Query(tables[lane], best[first + lane], indices[first + lane])
            scales[lane] = _begin(columns, head, floats, query, steps)
            limits[lane] = _limit(query, scales[lane])
            for place in range(len(steps)):
                rounded[place, lane] = steps[place]

        for point in range(len(head), len(codes)):
            passed = _lanes_under(rounded, codes[np.uint64(point)], limits)
            while passed:
                lane = trailing_zeros(passed)
                query = Query(tables[lane], best[first + lane], indices[first + lane])
                _offer_point(query, codes, point)
                limits[lane] = _limit(query, scales[lane])
                passed &= passed - 1
        for lane in range(size):
            _finish(Query(tables[lane], best[first + lane], indices[first + lane]))
    return True


@inlined
def _begin(
    columns: np.ndarray, head: np.ndarray, floats: np.ndarray, query: Query, rounded: np.ndarray
) -> np.float32:
    """Fill the heap and both tables. At the scale returned, the heap's farthest fills 16 bits."""
    for part in range(len(columns)):
        fill_row(columns, part, floats, query.table[part][: columns.shape[2]])
    for point in range(len(head)):
        _offer_point(query, head, point)
    scale, most = np.float32(FULL_SCALE / (query.best[0] + 1e-30)), np.float32(MOST_STEPS)
    for part in range(len(columns)):
        for first in range(0, columns.shape[2], LANES):
            steps = min(load(query.table, (part, first), LANES) * scale, most)
            store(rounded, part * MOST_CENTERS + first, convert(steps, np.int32))
    return scale


@inlined
def _offer_point(query: Query, codes: np.ndarray, point: int) -> None:
    estimate = np.float32(0)
    for part in range(codes.shape[1]):
        estimate += query.table[part, codes[np.uint64(point), part]]
    offer(query.best, query.indices, estimate, point)


@inlined
def _finish(query: Query) -> None:
    sort_heap(query.best, query.indices)
    for place in range(len(query.best)):
        query.best[place] = np.sqrt(query.best[place])


@inlined
def _limit(query: Query, scale: np.float32) -> int:
    """A point must have a smaller rounded sum. The margin allows for the rounding of floats."""
    margin = 1 + (len(query.table) + 2) * 2.0**-23
    return min(int(margin * query.best[0] * scale) + 1, MOST_STEPS)


@inlined
def _lanes_under(rounded: np.ndarray, code: np.ndarray, limits: np.ndarray) -> int:
    total = splat(np.uint16(0), GROUP)
    for part in range(len(code)):
        steps = load(rounded, (part * MOST_CENTERS + code[part]) * GROUP, GROUP)
        total = min(total, ~steps) + steps  # A sum that would overflow stops at the top.
    return mask_bits(total < load(limits, 0, GROUP))


@inlined
def _skip(codes: np.ndarray, start: int, rounded: np.ndarray, limit: int) -> int:
    """The next point that is not dismissed. A loop of a known length compiles to fewer steps."""
    if codes.shape[1] == 4:
        return _skip_with(4, codes, start, rounded, limit)
    if codes.shape[1] == 8:
        return _skip_with(8, codes, start, rounded, limit)
    if codes.shape[1] == 16:
        return _skip_with(16, codes, start, rounded, limit)
    return _skip_with(codes.shape[1], codes, start, rounded, limit)


@inlined
def _skip_with(parts: int, codes: np.ndarray, start: int, rounded: np.ndarray, limit: int) -> int:
    for point in range(start, len(codes)):
        total = np.int32(0)
        for part in range(parts):
            center = last_lane(load(codes, point * parts + part, 1))
            total = np.int32(total + rounded[np.uint64(part * MOST_CENTERS + center)])
        if total < np.int32(limit):
            return point
    return len(codes)
