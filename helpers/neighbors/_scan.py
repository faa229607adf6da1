"""Exact neighbours by one pass over the data, with a heap for each query."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from helpers._compile import kernel
from helpers._threads import FINE_GRAIN, Progress, in_chunks
from helpers._vectors import (
    HAS_VECTOR_POPCOUNT,
    lanes,
    lanes_in,
    load,
    mask_bits,
    store,
    trailing_zeros,
)
from helpers.distances._inputs import Coordinates
from helpers.distances._metrics import L2, DifferentBits, Metric
from helpers.distances._tiles import (
    FEW_POINTS,
    PANEL_REGISTERS,
    TILE_ROWS,
    pair_cost,
    tile,
    to_panels,
)
from helpers.neighbors._bit_tables import MOST_WORDS, QUERIES, search_by_tables
from helpers.neighbors._few import scan_for_few
from helpers.neighbors._heap import (
    Neighbors,
    clear_heaps,
    empty_heaps,
    offer,
    sort_and_finish,
    sort_heap,
)
from helpers.neighbors._rounded import GRID_DIMENSIONS, Grid

BLOCK_ROWS = 256  # These stay in the cache while every panel of a chunk meets them.
CHUNK_QUERIES = 128  # The data is read from memory once for so many queries.
WORTH_A_GRID = 10_000  # Fewer points do not repay the rounding.
POINTS_PER_NEIGHBOR = 500  # With a larger k, too few points can be dismissed.
BLOCK_ENTRIES = 4_000_000


class Method(NamedTuple):
    """A way to fill the heaps of some queries."""

    fill: Callable[[np.ndarray, Neighbors], None]
    speed_up: float  # Roughly, over tiles.
    least_queries: int  # With fewer in a chunk, it wastes lanes.


def scan(given: Coordinates, k: int) -> Neighbors:
    metric, data, queries, _ = given
    found = empty_heaps(len(queries), k, len(data), data.dtype)
    if 0 < len(queries) < FEW_POINTS:
        given.confirm(scan_for_few(metric, data, queries, found))
        return found
    given.confirm()
    fill, speed_up, least = _choose_method(metric, data, len(queries), k)

    def search(start: int, stop: int) -> None:
        heaps = Neighbors(found.distances[start:stop], found.indices[start:stop])
        fill(queries[start:stop], heaps)
        sort_and_finish(metric, heaps)

    cost = len(data) * pair_cost(data) / speed_up + 100 * k
    # Few queries go in smaller chunks, so that threads get equal shares.
    multiple = CHUNK_QUERIES if len(queries) >= 4 * CHUNK_QUERIES else least
    in_chunks(search, len(queries), cost=cost, label="knn", multiple=multiple, grain=FINE_GRAIN)
    return found


def _choose_method(metric: Metric, data: np.ndarray, query_count: int, k: int) -> Method:
    count, dimension = data.shape

    def by_tiles(queries: np.ndarray, heaps: Neighbors) -> None:
        _scan_by_tiles(metric, data, to_panels(queries, serial=True), heaps)

    def by_grid(queries: np.ndarray, heaps: Neighbors) -> None:
        if not grid.search(metric, queries, heaps):
            clear_heaps(heaps)
            by_tiles(queries, heaps)

    if count >= POINTS_PER_NEIGHBOR * k:
        worth_a_grid = count >= WORTH_A_GRID and query_count >= 200
        if isinstance(metric, L2) and worth_a_grid and dimension in GRID_DIMENSIONS:
            grid = Grid(data)
            return Method(by_grid, 3, max(32, PANEL_REGISTERS * lanes(np.int32)))
        short_codes = isinstance(metric, DifferentBits) and dimension <= MOST_WORDS
        if short_codes and not HAS_VECTOR_POPCOUNT:
            return Method(partial(search_by_tables, metric, data), 1, QUERIES)
    return Method(by_tiles, 1, CHUNK_QUERIES // 2)


@kernel
def _scan_by_tiles(metric: Any, data: np.ndarray, panels: np.ndarray, heaps: Neighbors) -> None:
    """Each lane is a query. One comparison with their limits dismisses a point for all of them."""
    distances, indices = heaps
    width = lanes_in(panels, PANEL_REGISTERS)
    found = np.empty(width, distances.dtype)
    limits = np.empty(len(panels) * width, distances.dtype)
    for query in range(len(limits)):
        limits[query] = distances[query, 0] if query < len(distances) else 0  # Nothing beats 0.

    for block in range(0, len(data), BLOCK_ROWS):
        for panel in range(len(panels)):
            for first in range(block, min(block + BLOCK_ROWS, len(data)), TILE_ROWS):
                totals = tile(metric, data, first, panels, panel)
                least = min(min(totals[0], totals[1]), min(totals[2], totals[3]))
                if not mask_bits(least < load(limits, panel * width, width)):
                    continue
                for point in range(first, min(first + TILE_ROWS, len(data))):
                    store(found, 0, totals[point - first])
                    hits = mask_bits(load(found, 0, width) < load(limits, panel * width, width))
                    while hits:
                        lane = trailing_zeros(hits)
                        hits &= hits - 1
                        query = panel * width + lane
                        offer(distances[query], indices[query], found[lane], point)
                        limits[query] = distances[query, 0]


def scan_blocks(
    measure: Callable[[Any, Any], np.ndarray], data: Any, queries: Any, k: int
) -> Neighbors:
    """For sets and strings: take the distance matrix a block at a time from `measure`."""
    distances, indices = empty_heaps(len(queries), k, len(data), np.float64)
    rows = max(1, min(len(queries), int(BLOCK_ENTRIES**0.5)))
    columns = BLOCK_ENTRIES // rows
    with Progress("knn", len(queries) * len(data)) as progress:
        for row in range(0, len(queries), rows):
            span = slice(row, row + rows)
            for column in range(0, len(data), columns):
                block = measure(queries[span], data[column : column + columns])
                is_last = column + columns >= len(data)
                _offer_block(block.astype(float), column, is_last, distances[span], indices[span])
                progress.advance(block.size)
    return Neighbors(distances, indices)


@kernel
def _offer_block(
    block: np.ndarray, first: int, is_last: bool, distances: np.ndarray, indices: np.ndarray
) -> None:
    for query in range(len(block)):
        best, best_indices = distances[query], indices[query]
        for column in range(block.shape[1]):
            offer(best, best_indices, block[query, column], first + column)
        if is_last:
            sort_heap(best, best_indices)
