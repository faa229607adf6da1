"""Numbers that lesson 11 states, held against its own answers."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from helpers import datasets, graphs, lsh, neighbors


@pytest.fixture(scope="module")
def lesson(reference):
    return reference("11_graph_search")


def test_the_answers_agree_with_the_helpers_and_keep_the_theorem_at_every_move(lesson):
    rng, alpha = np.random.default_rng(0), 1.5
    points, queries = rng.normal(size=(60, 2)), rng.normal(size=(20, 2))
    apart = cdist(points, points).tolist()
    links = [lesson.prune(p, [*range(60)], apart, alpha, 60) for p in range(60)]
    assert links == [row[row >= 0].tolist() for row in graphs.pruned_graph(points, alpha)]
    beams = graphs.search(points, links, queries, k=4).indices.tolist()
    for away, beam in zip(cdist(queries, points).tolist(), beams, strict=True):
        assert lesson.beam_search(links, away.__getitem__, 0, 4) == beam
        bound, path = min(away) * (alpha + 1) / (alpha - 1), lesson.greedy(links, away, 0)
        assert away[path[-1]] <= bound
        assert all(away[p] <= bound + away[0] / alpha**i for i, p in enumerate(path))


@pytest.mark.parametrize("alpha", [1.001, 1.2, 2, 100])
def test_the_bound_is_reached(lesson, alpha):
    ratio = lesson.greedy_ratio(*lesson.worst_case(alpha), alpha)
    assert ratio == pytest.approx((alpha + 1) / (alpha - 1))


def test_what_the_prose_says_of_a_thousand_patches():
    few, queries = datasets.patches("train", 1000, rng=0), datasets.patches("test", 300, rng=0)
    nearest = neighbors.knn(few, queries)
    found = graphs.search(few, neighbors.knn(few, few, 9).indices[:, 1:], queries)
    assert lsh.recall(found.indices, nearest.indices) == pytest.approx(0.3, abs=0.005)
    found = graphs.search(few, graphs.pruned_graph(few, 1.2), queries)
    assert (found.distances / nearest.distances).max() == pytest.approx(1.9, abs=0.05)


def test_the_trap_defeats_the_fast_construction_alone():
    rng = np.random.default_rng(0)
    groups = [[x, 0] + rng.uniform(-0.01, 0.01, (n, 2)) for x, n in [(-1.03, 1700), (1, 299)]]
    trap, bait = np.vstack([*groups, [0, 0]]), [[-0.04, 0]]
    builds = [graphs.Index(trap, alpha=1.2, rng=seed) for seed in range(20)]
    for width, wins in (1600, 4), (1800, 19), (2000, 19):
        assert sum(one.query(bait, 1, width).indices[0, 0] == 1999 for one in builds) == wins
    assert graphs.search(trap, graphs.pruned_graph(trap, 1.2), bait).indices[0, 0] == 1999
    nearest, second = np.sort(cdist(bait, trap)[0])[:2]
    assert second / nearest == pytest.approx(25, abs=0.5)
