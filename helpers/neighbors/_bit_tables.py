"""Hamming search by table lookup, for CPUs that cannot count the bits of a whole vector.

For each byte position and each of the 256 values, a table holds that byte's distance to the same
byte of 64 queries. A code's distances to all of them are then one vector addition a byte. Sums
wrap at 256, which can only make a code look nearer, so each apparent hit is measured exactly.
"""

from typing import Any

import numpy as np

from helpers._compile import kernel
from helpers._vectors import (
    aligned_empty,
    load,
    mask_bits,
    popcount,
    splat,
    store,
    trailing_zeros,
)
from helpers.distances._pairs import pair
from helpers.neighbors._heap import Neighbors, offer

QUERIES = 64
MOST_WORDS = 6  # Random codes much longer than this differ in 256 bits, and the sums wrap.


def search_by_tables(metric: Any, codes: np.ndarray, queries: np.ndarray, heaps: Neighbors) -> None:
    tables = aligned_empty((8 * codes.shape[1], 256, QUERIES), np.uint8)
    _scan_by_tables(metric, codes, queries, tables, heaps)


@kernel
def _scan_by_tables(
    metric: Any, codes: np.ndarray, queries: np.ndarray, tables: np.ndarray, heaps: Neighbors
) -> None:
    distances, indices = heaps
    code_bytes, query_bytes = codes.view(np.uint8), queries.view(np.uint8)
    column, limits = np.empty(QUERIES, np.uint8), np.empty(QUERIES, np.uint8)
    for first in range(0, len(queries), QUERIES):
        count = min(QUERIES, len(queries) - first)
        for position in range(len(tables)):
            for lane in range(count):
                column[lane] = query_bytes[first + lane, position]
            for value in range(256):
                store(tables, (position, value, 0), popcount(load(column, 0, QUERIES) ^ value))
        store(limits, 0, splat(np.uint8(255), QUERIES))
        real_lanes = -1 if count == QUERIES else (1 << count) - 1

        for point in range(len(codes)):
            sums = splat(np.uint8(0), QUERIES)
            for word in range(codes.shape[1]):
                for position in range(8 * word, 8 * word + 8):
                    sums += load(tables, (position, code_bytes[point, position], 0), QUERIES)
            hits = mask_bits(sums <= load(limits, 0, QUERIES)) & real_lanes
            while hits:
                lane = trailing_zeros(hits)
                hits &= hits - 1
                query = first + lane
                total = pair(metric, queries, query, codes, point)
                offer(distances[query], indices[query], total, point)
                farthest: Any = np.int64(distances[query, 0])
                limits[lane] = max(0, min(farthest - 1, 255))
