"""Partitions that look at the data: trees that halve it along a direction, and ball trees."""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Rng, one_of, points, same_dimension, whole_number
from helpers._compile import kernel
from helpers._threads import in_chunks

RULES = ("axis", "random", "pca")
MOST_STORED = 20_000_000
_POWER_STEPS = 6
_SAMPLE = 256  # This many points are enough to show in which direction a cell is widest.


class Candidates(NamedTuple):
    """`indices[i]` holds the points worth measuring for query i, found by `projections[i]` cuts."""

    indices: list[np.ndarray]
    projections: np.ndarray


class Found(NamedTuple):
    """For each query: the best point seen (-1 if none), its distance, and distances computed."""

    distances: np.ndarray
    indices: np.ndarray
    work: np.ndarray


class PartitionTree:
    """Halve the points at their median along a direction, until `leaf_size` or fewer remain.

    `rule` picks the direction: "axis" (the coordinate of greatest variance), "random" (Gaussian)
    or "pca" (roughly the direction of greatest variance). With `spill`, each child keeps
    1/2 + spill of its parent's points, so those near the cut are stored on both sides.

    Node 0 is the root. Node i holds the points `members[i]`. Unless it is a leaf, it has the two
    `children[i]`, and sends x to the second if `x @ directions[i] > thresholds[i]`.
    """

    def __init__(
        self,
        data: ArrayLike,
        rule: str = "random",
        *,
        leaf_size: int = 20,
        spill: float = 0.0,
        rng: Rng = None,
    ) -> None:
        self.data = points("data", data)
        one_of("rule", rule, RULES)
        _refuse_if_too_big(len(self.data), whole_number("leaf_size", leaf_size), spill)
        rng = np.random.default_rng(rng)
        self.members = [np.arange(len(self.data))]
        self.children: dict[int, tuple[int, int]] = {}
        self.directions: dict[int, np.ndarray] = {}
        self.thresholds: dict[int, float] = {}
        for node, members in enumerate(self.members):  # The list grows as nodes are split.
            if len(members) <= leaf_size:
                continue
            cell = self.data[members]
            self.directions[node] = _direction(cell, rule, rng)
            heights = cell @ self.directions[node]
            order = np.argsort(heights, kind="stable")
            half, extra = len(order) // 2, _spilled(len(order), spill)
            self.thresholds[node] = float(np.mean(heights[order[half - 1 : half + 1]]))
            self.children[node] = (len(self.members), len(self.members) + 1)
            self.members += [members[order[: half + extra]], members[order[half - extra :]]]

    @property
    def leaves(self) -> list[np.ndarray]:
        """The points of each leaf."""
        return [members for node, members in enumerate(self.members) if node not in self.children]

    def descend(self, queries: ArrayLike) -> Candidates:
        """Send each query to one leaf, never looking back."""
        rows = points("queries", queries)
        same_dimension(data=self.data, queries=rows)
        leaf, depth = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.int64)
        pending = [(0, np.arange(len(rows)))]
        while pending:
            node, here = pending.pop()
            leaf[here] = node
            if node in self.children and len(here):
                depth[here] += 1
                above = rows[here] @ self.directions[node] > self.thresholds[node]
                pending += zip(self.children[node], (here[~above], here[above]), strict=True)
        return Candidates([self.members[node] for node in leaf], depth)


def forest_candidates(trees: Sequence[PartitionTree], queries: ArrayLike) -> Candidates:
    """Pool the leaves that each query reaches in several trees over the same data."""
    if len({tree.data.shape for tree in trees}) != 1:
        raise ValueError("a forest needs one or more trees, all over the same data")
    found = [tree.descend(queries) for tree in trees]
    leaves = zip(*(one.indices for one in found), strict=True)
    pooled = [np.unique(np.concatenate(reached)) for reached in leaves]
    return Candidates(pooled, np.sum([one.projections for one in found], axis=0))


class _Balls(NamedTuple):
    """A ball tree as arrays, with a row or an entry for each node."""

    centers: np.ndarray
    radii: np.ndarray
    first_child: np.ndarray  # The second child follows it. A leaf has -1.
    starts: np.ndarray  # Where a leaf's points begin in `members`.
    members: np.ndarray


class BallTree:
    """A PCA tree in which each node knows its points' mean and their greatest distance from it."""

    def __init__(self, data: ArrayLike, *, leaf_size: int = 10, rng: Rng = None) -> None:
        self.data = points("data", data, np.float64)
        if len(self.data) == 0:
            raise ValueError("data must hold at least one point")
        self.tree = PartitionTree(self.data, "pca", leaf_size=leaf_size, rng=rng)
        members = self.tree.members
        self.centers = np.empty((len(members), self.data.shape[1]))
        self.radii = np.empty(len(members))
        for node, inside in enumerate(members):
            cell = self.data[inside]
            self.centers[node] = cell.mean(axis=0)
            cell -= self.centers[node]
            self.radii[node] = math.sqrt(np.einsum("ij,ij->i", cell, cell).max())
        first_child = [self.tree.children.get(node, (-1,))[0] for node in range(len(members))]
        starts = np.cumsum([0, *map(len, members)])
        layout = np.array(first_child), starts, np.concatenate(members)
        self._balls = _Balls(self.centers, self.radii, *layout)

    def query(self, queries: ArrayLike, budget: int | None = None) -> Found:
        """Open balls, nearest centre first, skipping those that cannot hold a better point.

        The answer is exact unless `budget` distances, to points and centres, run out first.
        """
        rows = points("queries", queries, np.float64)
        same_dimension(data=self.data, queries=rows)
        limit = len(self.data) + len(self.centers)
        if budget is not None:
            limit = min(limit, whole_number("budget", budget))
        found = Found(np.empty(len(rows)), *np.empty((2, len(rows)), np.int64))

        def search(start: int, stop: int) -> None:
            for i in range(start, stop):
                found.distances[i], found.indices[i], found.work[i] = _search_balls(
                    self.data, self._balls, rows[i], limit
                )

        in_chunks(search, len(rows), cost=min(limit, 2000) * rows.shape[1], label="ball tree")
        return found


def warm_up_for_grading() -> None:
    """No graded cell searches these trees, so there is nothing to compile."""


def _spilled(size: int, spill: float) -> int:
    """How many points cross the median each way. Both children stay smaller than their parent."""
    return min(int(spill * size), size // 2 - 1)


def _refuse_if_too_big(size: int, leaf_size: int, spill: float) -> None:
    if not 0 <= spill < 0.5:
        raise ValueError(f"spill must be at least 0 and less than 0.5, not {spill}")
    nodes = 1
    while spill and size > leaf_size:
        nodes, size = 2 * nodes, size - size // 2 + _spilled(size, spill)
        if nodes * size > MOST_STORED:
            raise ValueError(
                f"this spill tree would store over {MOST_STORED:,} points: "
                "lower spill or raise leaf_size"
            )


def _direction(cell: np.ndarray, rule: str, rng: np.random.Generator) -> np.ndarray:
    direction = rng.standard_normal(cell.shape[1], dtype=cell.dtype)
    if rule == "axis":
        direction = np.zeros_like(direction)
        direction[np.argmax(cell.var(axis=0))] = 1
    elif rule == "pca":
        sample = cell if len(cell) <= _SAMPLE else cell[rng.choice(len(cell), _SAMPLE, False)]
        centred = sample - sample.mean(axis=0)
        centred /= np.abs(centred).max() or 1
        for _ in range(_POWER_STEPS):
            stretched = centred @ direction @ centred
            if stretched.any():
                direction = stretched / np.linalg.norm(stretched)
    return direction / np.linalg.norm(direction)


@kernel(fastmath={"reassoc"})
def _distance(x: np.ndarray, y: np.ndarray) -> float:
    total = 0.0
    for j in range(len(x)):
        total += (x[j] - y[j]) ** 2
    return math.sqrt(total)


@kernel
def _search_balls(
    data: np.ndarray, balls: _Balls, query: np.ndarray, budget: int
) -> tuple[float, int, int]:
    centers, radii, first_child, starts, members = balls
    best, best_index, work = math.inf, -1, 0
    waiting = [(0.0, 0)]
    while waiting and work < budget:
        to_center, node = heapq.heappop(waiting)
        if to_center - radii[node] >= best:
            continue
        if first_child[node] >= 0:
            for child in range(first_child[node], first_child[node] + min(2, budget - work)):
                heapq.heappush(waiting, (_distance(query, centers[child]), child))
                work += 1
            continue
        for slot in range(starts[node], min(starts[node + 1], starts[node] + budget - work)):
            distance = _distance(query, data[members[slot]])
            work += 1
            if distance < best:
                best, best_index = distance, members[slot]
    return best, best_index, work
