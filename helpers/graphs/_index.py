"""An index for large data: the fast construction, and beam search on its graph."""

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Rng, points_or_bytes, whole_number
from helpers._copies import first_copies
from helpers.graphs._answer import Rounded, Searcher, Stored
from helpers.graphs._build import build_graph
from helpers.graphs._inputs import beam_width, checked_alpha, checked_k, checked_queries
from helpers.graphs._rows import fine_grid, frame_for, placed, round_rows
from helpers.lsh import Found

MOST_LINKS = 2**30
USUAL_WIDTH = 32


class Index:
    """A graph in which beam search finds near points, by Euclidean distance.

    The points join in random order. Each searches the graph so far, keeps some of the points that
    it finds by alpha pruning, and offers them links back (Subramanya et al., "DiskANN", 2019).
    A search starts in small early copies of the graph, as in HNSW (Malkov and Yashunin, 2020).
    Nothing is guaranteed: measure the recall on your data.

    Args:
        data: one point a row. `uint8` is the fastest type.
        degree: the most links that a point may have.
        alpha: at least 1. With a larger alpha a new point prunes less, and so keeps more links.
        width: the beam width of the searches that build the graph.
        rng: a seed or a NumPy generator, for the order of the points.

    >>> Index([[0, 0], [3, 4], [9, 9]], rng=0).query([[3, 3]], k=2).indices
    array([[1, 0]])
    """

    def __init__(
        self,
        data: ArrayLike,
        degree: int = 32,
        alpha: float = 1.1,
        width: int = USUAL_WIDTH,
        rng: Rng = None,
    ) -> None:
        array, degree = points_or_bytes("data", data), whole_number("degree", degree, least=2)
        alpha, width = checked_alpha(alpha), beam_width(width, 1, len(array) // 8, len(array))
        if len(array) * degree > MOST_LINKS:
            raise ValueError(f"points times degree may be at most {MOST_LINKS:,}")
        frame, self._like_data, self._count = frame_for(array), array[:0].copy(), len(array)
        members = _members(first_copies(placed(frame, array)), np.random.default_rng(rng))
        rows = placed(frame, array, members[: np.count_nonzero(members[:, 1] < 0), 0])
        grid = fine_grid(rows)
        rounded = None if grid is None else Rounded(grid, round_rows(grid, rows))
        width = min(width, len(rows))
        graph = build_graph(rows if rounded is None else rounded.rows, degree, alpha, width)
        self._searcher = Searcher(Stored(graph._replace(rows=rows), frame, members), rounded)
        self._distinct = len(rows)

    def query(self, queries: ArrayLike, k: int = 1, width: int | None = None) -> Found:
        """The `k` nearest points that a beam of this width finds, and the distances measured.

        The width is at least `k`, and is max(k, 32) unless you give it.
        """
        array, k = checked_queries(queries, self._like_data), checked_k(k, self._count)
        width = max(k, USUAL_WIDTH) if width is None else width
        width = beam_width(width, k, len(array), self._distinct)
        return self._searcher.run(array, k, width)

    @property
    def nbytes(self) -> int:
        """The memory that the index holds: its own copy of the points, and the links."""
        (graph, _, members), rounded = self._searcher.stored, self._searcher.rounded
        narrow = 0 if rounded is None else rounded.rows.nbytes
        return graph.rows.nbytes + graph.links.nbytes + members.nbytes + narrow

    @property
    def degrees(self) -> np.ndarray:
        """How many links each of the distinct points has, in no particular order."""
        graph = self._searcher.stored.graph
        return np.count_nonzero(graph.links[graph.layers[-1] :] >= 0, axis=1)


def _members(firsts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The table `Stored.members`: the distinct points in random order, and then their copies.

    Copies would link only to each other, so one row of the graph stands for them all.
    """
    is_first = firsts == np.arange(len(firsts))
    points = np.append(rng.permutation(np.flatnonzero(is_first)), np.flatnonzero(~is_first))
    members = np.full((len(points), 2), -1, np.int32)
    members[:, 0] = points
    if not is_first.all():
        lines = firsts[points].argsort(kind="stable")
        follows = ~is_first[points[lines[1:]]]
        members[lines[:-1][follows], 1] = lines[1:][follows]
    return members
