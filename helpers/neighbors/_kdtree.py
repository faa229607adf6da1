"""The public face of the kd-tree."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import points, same_dimension, whole_number
from helpers._threads import FINE_GRAIN, in_chunks
from helpers.distances._inputs import read_only
from helpers.neighbors._heap import Neighbors, empty_heaps
from helpers.neighbors._kd_build import build
from helpers.neighbors._kd_search import Pruning, locate, search

MOST_POINTS = 500_000_000  # Positions and node numbers are 32-bit.
LARGEST_EPS = 1e6
WORTH_SORTING = 20_000  # A smaller tree stays in the cache whatever the order of the queries.


class KDTree:
    """An index for Euclidean nearest neighbours, which is fast in up to about ten dimensions.

    Each node splits the bounding box of its points in the middle of the longest side, until
    `leaf_size` points or fewer are left (or only copies of one point). The tree keeps its own
    float64 copy of the data.

    >>> KDTree([[0, 0], [3, 4], [9, 9]]).query([[3, 3]], k=2).indices
    array([[1, 0]])
    """

    def __init__(self, data: ArrayLike, leaf_size: int = 16) -> None:
        array = points("data", data)
        if len(array) > MOST_POINTS:
            raise ValueError(f"a tree holds at most {MOST_POINTS:,} points, not {len(array):,}")
        self._tree = build(array, min(whole_number("leaf_size", leaf_size), MOST_POINTS))

    def __len__(self) -> int:
        return len(self._tree.indices)

    @property
    def depth(self) -> int:
        """The number of splits on the longest path from the root to a leaf."""
        return self._tree.depth

    def query(self, queries: ArrayLike, k: int = 1, eps: float = 0.0) -> Neighbors:
        """The `k` nearest points to each query, nearest first, as `knn` gives them.

        With `eps` above 0 the search stops sooner, and the i-th point returned is at most
        1 + eps times as far as the true i-th nearest.
        """
        return self._search(queries, k, eps, use_boxes=True)[0]

    def distances_computed(
        self, queries: ArrayLike, k: int = 1, eps: float = 0.0, *, boxes: bool = True
    ) -> np.ndarray:
        """For each query, the number of data points whose distance `query` has to compute.

        `query` skips a node whose bounding box is too far away. With `boxes=False` this counts
        for a simpler search instead, which looks only at one splitting plane at a time.
        """
        return self._search(queries, k, eps, bool(boxes))[1]

    def _search(
        self, queries: ArrayLike, k: int, eps: float, use_boxes: bool
    ) -> tuple[Neighbors, np.ndarray]:
        tree = self._tree
        array = read_only(points("queries", queries, np.float64))
        same_dimension(data=tree.columns.T, queries=array)
        if not isinstance(eps, Real) or not 0 <= float(eps) <= LARGEST_EPS:
            raise ValueError(f"eps must be a number from 0 to {LARGEST_EPS:g}, not {eps!r}")
        found = empty_heaps(len(array), k, len(self), np.float64)
        counts = np.zeros(len(array), np.int64)
        order, pruning = self._in_tree_order(array), Pruning((1 + float(eps)) ** 2, use_boxes)

        dimension = array.shape[1]
        points_visited = min(len(self), 8 * k * math.pow(1.6, min(dimension, 50)))
        in_chunks(
            lambda start, stop: search(tree, array, order[start:stop], pruning, found, counts),
            len(array),
            cost=200 + points_visited * dimension / 2,
            label="kd-tree",
            grain=FINE_GRAIN,
        )
        return found, counts

    def _in_tree_order(self, queries: np.ndarray) -> np.ndarray:
        if len(self) < WORTH_SORTING:
            return np.arange(len(queries))
        homes = np.empty(len(queries), np.int32)
        in_chunks(
            lambda *span: locate(self._tree.nodes, queries, homes, *span),
            len(homes),
            cost=80,
            grain=FINE_GRAIN,
        )
        return np.argsort(homes)
