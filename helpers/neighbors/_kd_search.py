"""Search a kd-tree: go to the query's own leaf, then to any other that might hold better."""

from typing import NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._vectors import (
    load,
    mask_bits,
    prefetch,
    reinterpret,
    splat,
    store,
    take_lanes,
    trailing_zeros,
    where,
)
from helpers.neighbors._heap import NOBODY, Neighbors, offer, sort_heap
from helpers.neighbors._kd_build import LEAF, PADDING, Tree

LEAF_LANES = PADDING
FEW = 16  # Fewer candidates than this are kept in registers.
NEXT_LANE = np.minimum(np.arange(FEW) + 1, FEW - 1)
AHEAD = 2  # A query is fetched from memory so many turns early.


class Pruning(NamedTuple):
    """A node is skipped if `slack` times a lower bound on its distance exceeds the k-th best."""

    slack: float
    use_boxes: bool


class Scratch(NamedTuple):
    """A stack of postponed nodes with lower bounds on their distances, and one leaf's distances."""

    postponed: np.ndarray
    bounds: np.ndarray
    measured: np.ndarray


@kernel
def locate(
    nodes: np.ndarray, queries: np.ndarray, homes: np.ndarray, start: int, stop: int
) -> None:
    """Roughly where each query falls. Queries taken in that order reuse what is in the cache."""
    for query in range(start, stop):
        node = nodes[0]
        while node.axis != LEAF and node.stop - node.start > 256:
            node = nodes[node.left + (queries[query, node.axis] > node.split)]
        homes[query] = node.start


@kernel
def search(
    tree: Tree,
    queries: np.ndarray,
    order: np.ndarray,
    pruning: Pruning,
    found: Neighbors,
    counts: np.ndarray,
) -> None:
    """Answer the queries listed in `order`. Distances are squared until the end."""
    k = found.distances.shape[1]
    levels = tree.depth + 1
    scratch = Scratch(np.empty(levels, np.int64), np.empty(levels), np.empty(LEAF_LANES))
    # Places past the k-th are nearer than any point, so that nothing displaces them.
    best = Neighbors(np.full(k + FEW, -1.0)[:k], np.zeros(k + FEW, np.int64)[:k])
    for turn in range(len(order)):
        row, upcoming = order[turn], order[min(turn + AHEAD, len(order) - 1)]
        prefetch(queries, (upcoming, 0))
        for rank in 0, k - 1:
            prefetch(found.distances, (row, rank))
            prefetch(found.indices, (row, rank))
        for rank in range(k):
            best.distances[rank], best.indices[rank] = np.inf, NOBODY
        counts[row] = _search_one(tree, queries[row], pruning, scratch, best)
        sort_heap(*best)
        for rank in range(k):
            found.distances[row, rank] = np.sqrt(best.distances[rank])
            found.indices[row, rank] = best.indices[rank]


@inlined
def _search_one(
    tree: Tree, query: np.ndarray, pruning: Pruning, scratch: Scratch, best: Neighbors
) -> int:
    """Return the number of points that were measured."""
    (slack, use_boxes), (postponed, bounds, measured) = pruning, scratch
    postponed[0], bounds[0], waiting, count = 0, 0.0, np.uint32(1), 0
    while waiting:
        waiting = np.uint32(waiting - 1)
        number, bound = np.uint32(postponed[waiting]), bounds[waiting]
        if bound * slack > best.distances[0]:
            continue
        if use_boxes and _distance_to_box(query, tree.boxes[number]) * slack > best.distances[0]:
            continue
        node = tree.nodes[number]
        while node.axis != LEAF:
            gap = query[np.uint32(node.axis)] - node.split
            side = np.int64(gap > 0)
            postponed[waiting], bounds[waiting] = node.left + 1 - side, max(bound, gap * gap)
            waiting = np.uint32(waiting + 1)
            prefetch(tree.boxes, (node.left + 1 - side, 0, 0))
            node = tree.nodes[np.uint32(node.left + side)]
        for first in range(node.start, node.stop, LEAF_LANES):
            prefetch(tree.indices, first)
            totals = _measure(tree.columns, first, query)
            in_leaf = (1 << min(node.stop - first, LEAF_LANES)) - 1
            store(measured, 0, totals)
            hits = mask_bits(totals <= best.distances[0]) & in_leaf
            if hits:
                _offer_lanes(hits, measured, tree.indices[first:], best)
        count += node.stop - node.start
    return count


@inlined
def _distance_to_box(query: np.ndarray, box: np.ndarray) -> float:
    """Summed in the same order as in a leaf, so that rounding cannot lift it above a point's."""
    total = 0.0
    for axis in range(len(query)):
        gap = max(max(box[axis, 0] - query[axis], query[axis] - box[axis, 1]), 0.0)
        total += gap * gap
    return total


@inlined
def _measure(columns: np.ndarray, first: int, query: np.ndarray) -> np.ndarray:
    totals = splat(0.0, LEAF_LANES)
    for axis in range(len(query)):
        gaps = load(columns, (axis, first), LEAF_LANES) - query[axis]
        totals += gaps * gaps
    return totals


@inlined
def _offer_lanes(hits: int, measured: np.ndarray, sources: np.ndarray, best: Neighbors) -> None:
    """Offer the points whose bits are set. A few candidates are kept sorted without a branch."""
    if len(best.distances) >= FEW:
        while hits:
            lane, hits = trailing_zeros(hits), hits & (hits - 1)
            offer(best.distances, best.indices, measured[lane], np.int64(sources[lane]))
        return
    distances, indices = load(best.distances, 0, FEW), load(best.indices, 0, FEW)
    while hits:
        lane, hits = trailing_zeros(hits), hits & (hits - 1)
        distance, index = splat(measured[lane], FEW), np.int64(sources[lane])
        # The bits of distances are in the same order as they are, and adding 1 breaks a tie.
        ranks = reinterpret(distances, np.int64) - (index - indices >> 63)
        farther = ranks > reinterpret(distance, np.int64)
        # The farther lanes come first. Each takes from the next, and the last takes the newcomer.
        indices = where(farther, _next_lanes(where(farther, indices, index)), indices)
        distances = min(distances, max(_next_lanes(distances), distance))
    store(best.distances, 0, distances)
    store(best.indices, 0, indices)


@inlined
def _next_lanes(values: np.ndarray) -> np.ndarray:
    return take_lanes(values, load(NEXT_LANE, 0, FEW))
