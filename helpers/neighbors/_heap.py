"""The k best candidates of each query, as a max-heap in one row of two arrays.

The farthest candidate is at position 0, where a newcomer can challenge it. Of two candidates at
one distance the higher index counts as farther, so every search breaks ties in the same way.
"""

from typing import Any, NamedTuple

import numpy as np

from helpers._arguments import whole_number
from helpers._compile import inlined, kernel
from helpers._vectors import load, store
from helpers.distances._metrics import finish

NOBODY = np.iinfo(np.int64).max
SHORT = 48  # Up to this size it is quicker to keep the heap fully sorted, farthest first.
MOST_ENTRIES = 250_000_000


class Neighbors(NamedTuple):
    """Two arrays of shape (queries, k). Each row starts with the nearest neighbour."""

    distances: np.ndarray
    indices: np.ndarray


def empty_heaps(queries: int, k: int, available: int, dtype: Any) -> Neighbors:
    """Distances and indices of placeholders that lose to any real point."""
    k = whole_number("k", k)
    if k > available:
        raise ValueError(f"k is {k}, but the data has only {available} points")
    if queries * k > MOST_ENTRIES:
        raise ValueError(f"queries times k may be at most {MOST_ENTRIES:,}, not {queries * k:,}")
    heaps = Neighbors(np.empty((queries, k), dtype), np.empty((queries, k), np.int64))
    clear_heaps(heaps)
    return heaps


def clear_heaps(heaps: Neighbors) -> None:
    heaps.distances.fill(np.inf if heaps.distances.dtype.kind == "f" else np.iinfo(np.int32).max)
    heaps.indices.fill(NOBODY)


@inlined
def _is_nearer(distance: Any, index: int, other_distance: Any, other_index: int) -> bool:
    return (distance < other_distance) | ((distance == other_distance) & (index < other_index))


@inlined
def _replace_root(
    distances: np.ndarray, indices: np.ndarray, size: int, distance: Any, index: int
) -> None:
    """Drop the root of a heap of `size`, and sink the newcomer from there to its place."""
    one, end = np.uint64(1), np.uint64(size)  # Unsigned indices skip the test for negatives.
    hole, child = np.uint64(0), one
    while child < end:
        other = min(child + one, end - one)
        second = _is_nearer(distances[child], indices[child], distances[other], indices[other])
        child += np.uint64(second)
        if not _is_nearer(distance, index, distances[child], indices[child]):
            break
        distances[hole], indices[hole] = distances[child], indices[child]
        hole, child = child, child + child + one
    distances[hole], indices[hole] = distance, index


@inlined
def offer(distances: np.ndarray, indices: np.ndarray, distance: Any, index: int) -> None:
    """Keep this point if it beats the farthest candidate."""
    if not _is_nearer(distance, index, distances[0], indices[0]):
        return
    size, hole = len(distances), 0
    if size > SHORT:
        _replace_root(distances, indices, size, distance, index)
        return
    while hole + 1 < size and _is_nearer(distance, index, distances[hole + 1], indices[hole + 1]):
        distances[hole], indices[hole] = distances[hole + 1], indices[hole + 1]
        hole += 1
    distances[hole], indices[hole] = distance, index


@inlined
def sort_heap(distances: np.ndarray, indices: np.ndarray) -> None:
    """Put the nearest first: reverse a short heap, or finish heapsort on a long one."""
    if len(distances) <= SHORT:
        for left in range(len(distances) // 2):
            right = len(distances) - 1 - left
            distances[left], distances[right] = distances[right], distances[left]
            indices[left], indices[right] = indices[right], indices[left]
        return
    for last in range(len(distances) - 1, 0, -1):
        distance, index = distances[last], indices[last]
        distances[last], indices[last] = distances[0], indices[0]
        _replace_root(distances, indices, last, distance, index)


@kernel
def sort_and_finish(metric: Any, heaps: Neighbors) -> None:
    """Turn heaps of totals into sorted lists of distances."""
    distances, indices = heaps
    for query in range(len(distances)):
        sort_heap(distances[query], indices[query])
    for entry in range(distances.size):
        store(distances, entry, finish(metric, load(distances, entry, 1)))
