"""Search by following links, counting every distance: the referee of lesson 9's final project.

An index is plain data. Nodes 0 to n - 1 are the data points, and the nodes from n on are
*signposts*: any other vectors that help to find the way. Each node links to other nodes.
"""

import heapq
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Rng, points, same_dimension, whole_number
from helpers._compile import kernel
from helpers._threads import in_chunks

Index = tuple[ArrayLike, Sequence[Iterable[int]], Iterable[int]]
MOST_LINKS = 20_000_000
DIMENSIONS, PATCHES, PATCH_DIMENSIONS = 32, 30, 5
SPHERE_DIMENSIONS = 8


class Walks(NamedTuple):
    """For each query: the nearest data point measured (-1 if none), and distances computed."""

    indices: np.ndarray
    work: np.ndarray


class Problem(NamedTuple):
    """`data[nearest[i]]` is the nearest neighbour of `queries[i]`."""

    data: np.ndarray
    queries: np.ndarray
    nearest: np.ndarray


class Budget(NamedTuple):
    """The most `distances` and `opens` for one query, and the most `links` in the whole index."""

    name: str
    distances: int
    opens: int
    links: int


# The project's budgets, for `sphere()`. Each is tight in one thing and generous in the others.
BUDGETS = {
    budget.name: budget
    for budget in (
        Budget("little memory", distances=400, opens=400, links=2_600),
        Budget("one read", distances=400, opens=1, links=16_000),
        Budget("few distances", distances=100, opens=100, links=50_000),
    )
}


class _Graph(NamedTuple):
    """An index as arrays. Node i links to `targets[starts[i] : starts[i + 1]]`."""

    nodes: np.ndarray  # The data's points, and then the signposts.
    data_count: int
    starts: np.ndarray  # The start comes last, as if it were one more node.
    targets: np.ndarray


def walk(data: ArrayLike, index: Index, queries: ArrayLike, budget: int | Budget) -> Walks:
    """Search `index = (signposts, links, start)` for each query, within `budget`.

    Measure the distance to each node in `start`. Then, again and again, open the nearest node
    that is measured but not yet open, and measure the nodes in its `links`, in order. No node is
    measured twice. Stop as soon as the budget is spent, or when nothing is left to open.

    `budget` is a number of distances, or a `Budget`. Measuring `start` is not an open, but its
    nodes count as links. A node with no links is never opened. Too many links are an error.
    """
    base, rows = points("data", data, np.float64), points("queries", queries, np.float64)
    same_dimension(data=base, queries=rows)
    if not isinstance(budget, Budget):
        budget = Budget("", whole_number("budget", budget), budget, MOST_LINKS)
    most_links = min(whole_number("links", budget.links, 0), MOST_LINKS)
    nodes, starts, targets = _read_index(base, index, most_links)
    graph = _Graph(nodes, len(base), starts, targets)
    distances = min(whole_number("distances", budget.distances), len(nodes))
    opens = min(whole_number("opens", budget.opens, 0), len(nodes))
    walks = Walks(*np.empty((2, len(rows)), np.int64))

    def search(start: int, stop: int) -> None:
        part = Walks(walks.indices[start:stop], walks.work[start:stop])
        _walk(graph, rows[start:stop], distances, opens, part)

    in_chunks(search, len(rows), cost=distances * (base.shape[1] + 30), label="walk")
    return walks


def recall(problem: Problem, index: Index, budget: int | Budget) -> float:
    """The fraction of the problem's queries for which `walk` finds the nearest neighbour."""
    found = walk(problem.data, index, problem.queries, budget).indices
    return float(np.mean(found == problem.nearest))


def sphere(n: int = 2000, queries: int = 2000, rng: Rng = None) -> Problem:
    """The project's problem: data and queries that are random unit vectors in 8 dimensions."""
    total = whole_number("n", n) + whole_number("queries", queries)
    cloud = np.random.default_rng(rng).standard_normal((total, SPHERE_DIMENSIONS))
    return _problem(cloud / np.linalg.norm(cloud, axis=1, keepdims=True), n)


def patches(n: int = 1500, queries: int = 2000, rng: Rng = None) -> Problem:
    """Synthetic data and queries in 32 dimensions, drawn alike from 30 flat patches.

    Each patch is a Gaussian cloud in a 5-dimensional subspace of its own, plus a little noise.
    """
    total = whole_number("n", n) + whole_number("queries", queries)
    rng = np.random.default_rng(rng)
    centers = rng.standard_normal((PATCHES, DIMENSIONS))
    cloud = 0.05 * rng.standard_normal((total, DIMENSIONS))
    patch = rng.integers(PATCHES, size=total)
    for number, center in enumerate(centers):
        basis = np.linalg.qr(rng.standard_normal((DIMENSIONS, PATCH_DIMENSIONS)))[0]
        inside = np.flatnonzero(patch == number)
        cloud[inside] += center + rng.standard_normal((len(inside), PATCH_DIMENSIONS)) @ basis.T
    return _problem(cloud, n)


def warm_up_for_grading() -> None:
    """Compile what the project's examples call."""
    recall(sphere(2, 1, rng=0), ([], [[1], [0]], [0]), 2)


def _problem(cloud: np.ndarray, n: int) -> Problem:
    from helpers.neighbors import knn

    data, asked = cloud[:n].copy(), cloud[n:].copy()
    return Problem(data, asked, knn(data, asked, 1)[1][:, 0])


def _read_index(
    data: np.ndarray, index: Index, most_links: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All the nodes, and their distinct links end to end. The start comes after the last list."""
    try:
        signposts, links, start = index
        lists = [dict.fromkeys(targets) for targets in (*links, start)]
        count = len(signposts)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise TypeError(
            "an index is (signposts, links, start): an array of vectors, "
            "a list of node numbers for each node, and a list of node numbers"
        ) from None
    extra = points("signposts", signposts, np.float64) if count else data[:0]
    same_dimension(data=data, signposts=extra)
    nodes = np.vstack([data, extra])
    if len(lists) - 1 != len(nodes):
        raise ValueError(
            f"links must hold a list for each of the {len(data)} points and {count} signposts, "
            f"but holds {len(lists) - 1}"
        )
    starts = np.cumsum([0, *map(len, lists)])
    if starts[-1] > most_links:
        raise ValueError(
            f"the index may have at most {most_links:,} links, counting those in start, "
            f"but it has {starts[-1]:,}"
        )
    problem = f"links and start must hold whole node numbers from 0 to {len(nodes) - 1}"
    try:
        targets = np.fromiter(itertools.chain.from_iterable(lists), np.float64, starts[-1])
    except (TypeError, ValueError, OverflowError):
        raise ValueError(problem) from None
    if not np.all((targets >= 0) & (targets < len(nodes)) & (targets == np.floor(targets))):
        raise ValueError(problem)
    return nodes, starts, targets.astype(np.int64)


@kernel(fastmath={"reassoc"})
def _walk(graph: _Graph, queries: np.ndarray, budget: int, opens: int, out: Walks) -> None:
    nodes, data_count, starts, targets = graph
    measured_for = np.full(len(nodes), -1)
    for q in range(len(queries)):
        best, best_node, spent = np.inf, -1, 0
        waiting = [(0.0, len(nodes))]
        for _ in range(1 + opens):  # The first turn measures the start.
            if not waiting or spent == budget:
                break
            opened = heapq.heappop(waiting)[1]
            for slot in range(starts[opened], starts[opened + 1]):
                node = targets[slot]
                if spent == budget:
                    break
                if measured_for[node] == q:
                    continue
                measured_for[node] = q
                spent += 1
                squared = 0.0
                for j in range(nodes.shape[1]):
                    squared += (nodes[node, j] - queries[q, j]) ** 2
                if starts[node + 1] > starts[node]:
                    heapq.heappush(waiting, (squared, node))
                if node < data_count and squared < best:
                    best, best_node = squared, node
        out.indices[q], out.work[q] = best_node, spent
