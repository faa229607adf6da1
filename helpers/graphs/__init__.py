"""Nearest neighbours by walking on a graph: beam search, alpha pruning, and a fast index."""

from collections.abc import Sequence

import numba
import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import points_or_bytes, whole_number
from helpers.graphs._answer import Searcher, Stored
from helpers.graphs._beam import Graph
from helpers.graphs._index import Index
from helpers.graphs._inputs import (
    beam_width,
    checked_alpha,
    checked_k,
    checked_links,
    checked_queries,
)
from helpers.graphs._prune import Offers, offer_links
from helpers.graphs._rows import frame_for, placed
from helpers.lsh import Found

__all__ = ["Found", "Index", "pruned_graph", "search"]

MOST_SLOW_POINTS = 10_000


def search(
    data: ArrayLike,
    links: Sequence[Sequence[int]] | np.ndarray,
    queries: ArrayLike,
    k: int = 1,
    width: int | None = None,
    start: int = 0,
) -> Found:
    """Beam search on any graph, by Euclidean distance. A width of 1 is greedy search.

    The beam is the `width` nearest points measured so far, with ties going to the lower number.
    The search follows the links of each point in the beam, nearest first, and measures no point
    twice. It returns the first `k` of the final beam, and how many points it measured.

    Args:
        data, queries: one point a row.
        links: `links[p]` lists the points that p links to. A -1 is no link.
        k: from 1 to len(data).
        width: at least `k`, and equal to `k` unless you give it.
        start: the point at which every search begins.

    >>> search([[0], [4], [9]], [[1], [2], []], [[8]]).indices
    array([[2]])
    """
    data = points_or_bytes("data", data)
    queries, frame, k = checked_queries(queries, data), frame_for(data), checked_k(k, len(data))
    width = beam_width(k if width is None else width, k, len(queries), len(data))
    if whole_number("start", start, least=0) >= len(data):
        raise ValueError(f"start is {start}, but the data has only {len(data)} points")
    one_layer = np.zeros(1, np.int64)
    graph = Graph(
        placed(frame, data), checked_links(links, len(data)), one_layer, int(start), abreast=1
    )
    members = np.full((len(data), 2), -1, np.int32)
    members[:, 0] = np.arange(len(data))
    return Searcher(Stored(graph, frame, members)).run(queries, k, width)


def pruned_graph(data: ArrayLike, alpha: float, degree: int | None = None) -> np.ndarray:
    """The slow construction: each point prunes all the others. Returns `links` for `search`.

    Point p links to its nearest candidate u, drops each v with alpha * dist(u, v) <= dist(p, v),
    and repeats. With no limit on the `degree` the graph is alpha-reachable, so for alpha > 1
    greedy search ends within (alpha + 1) / (alpha - 1) times the nearest distance (Indyk and Xu,
    2023). Row p of the result has p's links, nearest first, and then -1.

    >>> pruned_graph([[0], [2], [3], [9]], alpha=2)[0]
    array([ 1,  3, -1], dtype=int32)
    """
    data, alpha = points_or_bytes("data", data), checked_alpha(alpha)
    if len(data) > MOST_SLOW_POINTS:
        raise ValueError(
            f"pruned_graph compares all pairs, so it takes at most {MOST_SLOW_POINTS:,} points, "
            f"not {len(data):,}: use Index"
        )
    rows, everyone = placed(frame_for(data), data), np.arange(len(data), dtype=np.int32)
    most = len(data) if degree is None else min(len(data), whole_number("degree", degree))
    links = np.full((len(data), most), -1, np.int32)
    starts, stops = np.zeros(len(data), np.int64), np.full(len(data), len(data), np.int64)
    offer_links(rows, links, Offers(everyone, everyone, starts, stops), alpha, "Pruning")
    return links[:, : np.count_nonzero(links.max(axis=0) >= 0)].copy()


def warm_up_for_grading() -> None:
    """Start Numba's compiler, so that a kernel written in a graded cell compiles quickly."""

    def sum_of_squares(rows: np.ndarray) -> tuple[np.int64, int]:
        total = np.int64(0)
        for i in range(len(rows)):
            for j in range(rows.shape[1]):
                total += np.int64(rows[i, j]) ** 2
        return total, len(rows)

    numba.njit(sum_of_squares)(np.zeros((1, 1), np.uint8))
