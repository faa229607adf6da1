"""From queries to their answers in one call of a kernel, so that even a single query is quick."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numba
import numpy as np

from helpers._arguments import points_or_bytes
from helpers._compile import inlined, kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers.graphs._beam import Graph, beam_search, descend, search_cost
from helpers.graphs._inputs import KERNEL_TYPES
from helpers.graphs._measure import NO_ENTRY, entry, fetch_row, measure, point_of, square_of
from helpers.graphs._rows import BYTE, ByteGrid, Frame, place, round_row
from helpers.graphs._trail import FIRST, Trail, Workers, new_trail
from helpers.lsh import Found

# Rounding changes the gap between two distances by about 0.6 steps of the grid, in any dimension.
DOUBTFUL_STEPS = 4
GRAIN = FINE_GRAIN / 2


class Stored(NamedTuple):
    """A graph, and how its rows relate to the caller's points."""

    graph: Graph
    frame: Frame
    # Line p has the first point that row p stands for, and the line with the next copy, or -1.
    members: np.ndarray


class Rounded(NamedTuple):
    """The graph's rows as bytes."""

    grid: ByteGrid
    rows: np.ndarray


class Scratch(NamedTuple):
    """One thread's working memory."""

    trail: Trail
    query: np.ndarray  # In the graph's frame.
    narrow: np.ndarray  # The query, rounded.


class Searcher:
    """Answers queries in one graph. Several threads may ask at once."""

    def __init__(self, stored: Stored, rounded: Rounded | None = None) -> None:
        self.stored, self.rounded = stored, rounded
        self._workers = {
            dtype: Workers(partial(_worker, stored, rounded, dtype)) for dtype in KERNEL_TYPES
        }

    def run(self, queries: np.ndarray, k: int, width: int) -> Found:
        """The queries must come from `checked_queries`."""
        count, workers = len(queries), self._workers[queries.dtype]
        results = np.empty((count, k)), np.empty((count, k), np.int64), np.empty(count, np.int64)
        if count == 1:  # Even planning the chunks would show.
            done = workers.run(queries, width, results, 0, 1)
        else:
            task = partial(workers.run, queries, width, results)
            cost = search_cost((self.rounded or self.stored.graph).rows, width)
            done = all(in_chunks(task, count, cost=cost, label="Graph search", grain=GRAIN))
        if not done:
            points_or_bytes("queries", queries)  # This names a row that is not finite.
            raise ValueError("a query is too far from the data to tell the distances apart")
        return tuple.__new__(Found, results)  # Quicker than `Found(*results)`.


def _worker(stored: Stored, rounded: Rounded | None, dtype: np.dtype) -> Callable[..., bool]:
    """`_answer` for queries of this type, with working memory of its own.

    At each call, Numba would take longer to tell the types of the arguments than a search takes.
    So we look up the machine code once. It does not check the types that it is given.
    """
    rows = stored.graph.rows
    query = np.zeros(rows.shape[1], BYTE if dtype == rows.dtype == BYTE else np.float32)
    own = stored, rounded, Scratch(new_trail(len(rows)), query, np.zeros(len(query), BYTE))
    results = np.empty((1, 1)), np.empty((1, 1), np.int64), np.empty(1, np.int64)
    example = *own, np.empty((1, 1), dtype), 1, results, 0, 1
    return partial(_answer.compile(tuple(map(numba.typeof, example))), *own)


@kernel(_nrt=False)
def _answer(
    stored: Stored,
    rounded: Rounded | None,
    scratch: Scratch,
    queries: np.ndarray,
    width: int,
    results: tuple[np.ndarray, np.ndarray, np.ndarray],
    start: int,
    stop: int,
) -> bool:
    """Stop and return False at a query that cannot be measured."""
    (trail, query, narrow), (distances, indices, checked) = scratch, results
    graph, k = stored.graph, indices.shape[1]
    for q in range(start, stop):
        if not place(stored.frame, queries[q], query):
            return False
        if rounded is not None and round_row(rounded.grid, query, narrow):
            on_bytes = Graph(rounded.rows, graph.links, graph.layers, graph.start, graph.abreast)
            count = _search(on_bytes, narrow, width, trail)
            checked[q] = count + _measure_again(graph.rows, query, width, k, trail)
        else:
            checked[q] = _search(graph, query, width, trail)
        beam = trail.beam[FIRST : FIRST + width]
        _report(stored, beam, distances[q], indices[q])
    return True


@inlined
def _search(graph: Graph, query: np.ndarray, width: int, trail: Trail) -> int:
    """Leave the final beam in `trail`, and return the number of distances."""
    start, count, _ = descend(graph, query, trail)
    return count + beam_search(graph, query, start, width, trail) - 1  # Both counted the start.


@inlined
def _measure_again(rows: np.ndarray, query: np.ndarray, width: int, k: int, trail: Trail) -> int:
    """Sort the front of a beam of rounded distances by the true ones. Return their number."""
    beam, points, count = trail.beam[FIRST : FIRST + width], trail.met, 0
    reach = (np.sqrt(square_of(beam[min(k, len(beam)) - 1])) + DOUBTFUL_STEPS) ** 2
    while count < len(beam) and beam[count] != NO_ENTRY and square_of(beam[count]) <= reach:
        points[count] = point_of(beam[count])
        fetch_row(rows, points[count])
        count += 1
    measure(query, rows, points[:count], trail.squares)
    for i in range(count):  # Insertion sort, as the order is nearly right.
        new, hole = entry(trail.squares[i], points[i]), i
        while hole and beam[hole - 1] > new:
            beam[hole] = beam[hole - 1]
            hole -= 1
        beam[hole] = new
    return count


@inlined
def _report(stored: Stored, beam: np.ndarray, distances: np.ndarray, indices: np.ndarray) -> None:
    """List the points that the beam's rows stand for, until the answer is full."""
    for near in beam[: len(indices)]:
        fetch_row(stored.members, point_of(near))
    filled = 0
    for near in beam[: len(indices)]:
        line, distance = point_of(near), np.sqrt(np.float64(square_of(near))) * stored.frame.unit
        while line >= 0 and filled < len(indices):
            distances[filled], indices[filled] = distance, stored.members[line, 0]
            line = stored.members[line, 1]
            filled += 1
    for rest in range(filled, len(indices)):
        distances[rest], indices[rest] = np.inf, -1
