"""Exact neighbours of a few queries. There is little to compute, so memory sets the pace.

Threads share out the data. Each part finds its own nearest points, and those lists are merged.
"""

from functools import cache
from typing import Any

import numpy as np

from helpers._compile import kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers._vectors import sum_lanes, zeros
from helpers.distances._metrics import DifferentBits, Metric
from helpers.distances._pairs import pair, pair_time
from helpers.neighbors._heap import Neighbors, empty_heaps, offer, sort_and_finish

BLOCK_BYTES = 8192  # So much of the data stays in the fastest cache for the next query.
SHORT_CODE = 8  # With so few words, a loop over them would take longer than counting their bits.


def scan_for_few(metric: Metric, data: np.ndarray, queries: np.ndarray, found: Neighbors) -> float:
    """Fill `found`. Return the sum of all totals, which a NaN or a huge coordinate would spoil."""
    k, dimension = found.indices.shape[1], data.shape[1]
    is_short = isinstance(metric, DifferentBits) and dimension <= SHORT_CODE
    scan_by_pairs = _scanner(dimension if is_short else 0)

    def search(start: int, stop: int) -> tuple[Neighbors, float]:
        heaps = empty_heaps(len(queries), k, len(data), data.dtype)
        return heaps, scan_by_pairs(metric, data, queries, heaps, start, stop)

    cost = len(queries) * pair_time(data)
    parts = in_chunks(search, len(data), cost=cost, label="knn", multiple=100 * k, grain=FINE_GRAIN)
    for heaps, _ in parts:
        _merge(heaps, found)
    sort_and_finish(metric, found)
    return sum(checksum for _, checksum in parts)


@cache
def _scanner(known_dimension: int) -> Any:
    """The kernel for points of this dimension, or for any points if it is 0."""

    def scan_by_pairs(
        metric: Any, data: np.ndarray, queries: np.ndarray, heaps: Neighbors, start: int, stop: int
    ) -> float:
        if known_dimension and not data.shape[1] == queries.shape[1] == known_dimension:
            return np.nan  # Never happens. But past this line the compiler knows the dimension.
        rows, checksum = 1 + BLOCK_BYTES // max(1, data.strides[0]), zeros(data, 1)
        half = (stop - start + 1) // 2  # Memory delivers two streams faster than one.
        for block in range(start, start + half, rows):
            for query in range(len(queries)):
                distances, indices = heaps.distances[query], heaps.indices[query]
                farthest = distances[0]
                for low in range(block, min(block + rows, start + half)):
                    high = min(low + half, stop - 1)
                    first = pair(metric, queries, query, data, low)
                    second = pair(metric, queries, query, data, high)
                    checksum += first + second
                    if min(first, second) <= farthest:
                        offer(distances, indices, first, low)
                        if high == low + half:
                            offer(distances, indices, second, high)
                        farthest = distances[0]
        return sum_lanes(checksum)

    scan_by_pairs.__qualname__ += f"_{known_dimension}"  # Its name in the cache.
    return kernel(scan_by_pairs)


@kernel
def _merge(heaps: Neighbors, into: Neighbors) -> None:
    for query in range(len(into.distances)):
        distances, indices = into.distances[query], into.indices[query]
        for place in range(len(distances)):
            offer(distances, indices, heaps.distances[query, place], heaps.indices[query, place])
