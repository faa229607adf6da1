import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from helpers import datasets, graphs


def slow_beam(squares, links, start, width):
    measured, followed = {start}, set()
    while True:
        beam = sorted(measured, key=lambda p: (squares[p], p))[:width]
        waiting = [p for p in beam if p not in followed]
        if not waiting:
            return beam, len(measured)
        followed.add(waiting[0])
        measured.update(p for p in links[waiting[0]] if p >= 0)


def slow_prune(squares, p, alpha):
    left, kept = sorted(set(range(len(squares))) - {p}, key=lambda v: (squares[p, v], v)), []
    while left:
        kept.append(left[0])
        left = [v for v in left if alpha**2 * squares[kept[-1], v] > squares[p, v]]
    return kept


def recall_of(found, data, queries):
    """By distance, so that either of two points that tie counts."""
    apart = cdist(queries, data)
    true = np.take_along_axis(apart, found.indices, axis=1)
    np.testing.assert_allclose(
        found.distances, true, rtol=1e-5, atol=2e-7 * np.median(apart, 1).max()
    )
    assert all(len(set(row)) == len(row) for row in found.indices.tolist())
    assert (np.diff(found.distances) >= 0).all()
    return np.mean(true <= np.sort(apart)[:, [true.shape[1] - 1]] * (1 + 1e-6))


@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
@pytest.mark.parametrize(("d", "top"), [(1, 9), (3, 4), (33, 256), (70, 256)])
def test_search_is_the_textbook_beam_search(dtype, d, top):
    rng = np.random.default_rng(d)
    data, queries = (rng.integers(top, size=(n, d)).astype(dtype) for n in (150, 10))
    links = rng.integers(-1, 150, size=(150, 4 if d < 70 else 50))  # With repeats, loops and gaps.
    for width in 1, 2, 9, 70, 150:
        found = graphs.search(data, links, queries, k=width, start=7)
        for q, squares in enumerate(cdist(queries, data, "sqeuclidean")):
            beam, measured = slow_beam(squares, links.tolist(), 7, width)
            assert found.indices[q].tolist() == beam + [-1] * (width - len(beam))
            assert found.checked[q] == measured
            assert found.distances[q, : len(beam)] == pytest.approx(np.sqrt(squares[beam]))
            assert np.isinf(found.distances[q, len(beam) :]).all()


@pytest.mark.parametrize("alpha", [1, 1.5, 2])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_pruning_follows_its_definition(alpha, dtype):
    data = np.random.default_rng(0).integers(12, size=(80, 2)).astype(dtype)
    squares = cdist(data, data, "sqeuclidean")
    for degree in None, 3:
        for p, row in enumerate(graphs.pruned_graph(data, alpha, degree)):
            assert row[row >= 0].tolist() == slow_prune(squares, p, alpha)[:degree]


@pytest.mark.parametrize("alpha", [1.2, 2, 4])
def test_greedy_search_on_a_pruned_graph_keeps_its_bound(alpha):
    rng = np.random.default_rng(1)
    data, queries = (rng.normal(size=(n, 3)) ** 3 for n in (300, 500))
    links, nearest = graphs.pruned_graph(data, alpha), cdist(queries, data).min(axis=1)
    for start in 0, 100:
        ended = graphs.search(data, links, queries, start=start).distances[:, 0]
        assert (ended <= nearest * (alpha + 1) / (alpha - 1)).all()
        assert graphs.search(data, links, data, start=start).indices[:, 0].tolist() == [*range(300)]


def test_the_index_finds_patches_with_few_distances_on_any_number_of_threads(monkeypatch):
    data, queries = np.split(datasets.patches("test", 10_100, rng=0), [10_000])
    results = []
    for threads in "1", "3":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        index = graphs.Index(data, degree=16, rng=0)
        results.append(index.query(queries, k=10))
    np.testing.assert_equal(*results)
    assert recall_of(results[0], data, queries) > 0.95 and results[0].checked.mean() < 400
    assert index.degrees.min() >= 1 and index.degrees.max() == 16
    assert 1 < index.nbytes / (10_000 * (64 + 16 * 4)) < 1.2
    outside = queries * 1.3 - 20.5  # Floats that no byte can hold.
    assert recall_of(index.query(outside, k=10), data, outside) > 0.9


def spread_out(rng, n):
    return rng.normal(size=(n, 12))


def islands(rng, n):
    island = rng.integers(20, size=n)
    widths = np.geomspace(1e-3, 1, 20)[island, None]
    return 30 * np.eye(20)[island] + widths * rng.normal(size=(n, 20))


AWKWARD = {
    "spread out": spread_out,
    "islands": islands,
    "far from zero": lambda rng, n: 1e9 + spread_out(rng, n),
    "tiny": lambda rng, n: 1e-40 * spread_out(rng, n),
    "huge": lambda rng, n: 1e100 * spread_out(rng, n),
    "an outlier": lambda rng, n: np.vstack([np.full(12, -1e9), spread_out(rng, n - 1)]),
    "many copies": lambda rng, n: rng.integers(4, size=(n, 3)),
    "all the same": lambda rng, n: np.ones((n, 2)),
    "a line": lambda rng, n: rng.random((n, 1)),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_the_index_copes_with_awkward_data(name):
    data, queries = np.split(AWKWARD[name](np.random.default_rng(0), 3100), [3000])
    assert recall_of(graphs.Index(data, rng=0).query(queries, k=10), data, queries) > 0.95


def test_a_query_far_outside_the_data_is_not_rounded_into_it():
    data, queries = np.split(spread_out(np.random.default_rng(0), 2100), [2000])
    queries[::2] *= 30
    index = graphs.Index(data, rng=0)
    found = index.query(queries, k=5, width=100)
    assert recall_of(found, data, queries) > 0.97
    assert np.array_equal(index.query(queries[1:2], k=5, width=100).indices, found.indices[1:2])


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_a_query_gets_the_same_answer_however_it_is_asked(dtype):
    data, queries = np.split(np.random.default_rng(0).integers(256, size=(640, 20)), [600])
    index, queries = graphs.Index(data.astype(dtype), rng=0), queries.astype(dtype)
    expected = index.query(queries, k=5)
    with pytest.raises(ValueError, match="row 1 holds NaN"):
        index.query(np.array([queries[0], np.full(20, np.nan)], np.float32))
    locked = queries.copy()
    locked.flags.writeable = False
    for form in locked, np.asfortranarray(queries), queries.astype(">f4"), queries.tolist():
        np.testing.assert_equal(index.query(form, k=np.int8(5)), expected)
    np.testing.assert_equal(pickle.loads(pickle.dumps(index)).query(queries, k=5), expected)
    with ThreadPoolExecutor(4) as pool:
        singles = list(pool.map(lambda query: index.query(query[None], k=5), queries))
    np.testing.assert_equal([*map(np.concatenate, zip(*singles, strict=True))], [*expected])


def test_a_beam_as_wide_as_the_data_is_exact_although_it_walks_on_rounded_points():
    data, queries = np.split(spread_out(np.random.default_rng(0), 800), [500])
    index = graphs.Index(data, rng=0)
    assert index.nbytes > 500 * 32 * (4 + 4 + 1)  # It holds floats, links and bytes.
    for k in 1, 10, 200:
        assert recall_of(index.query(queries, k, width=500), data, queries) == 1


def test_the_smallest_inputs():
    assert graphs.Index([[5]]).query([[2]]).distances.tolist() == [[3]]
    assert graphs.Index([[5], [1], [5]]).query([[4]], k=3).indices.tolist() == [[0, 2, 1]]
    assert graphs.Index([[5]]).query(np.empty((0, 1))).indices.shape == (0, 1)
    assert graphs.search([[5]], graphs.pruned_graph([[5]], 2), [[2]]).checked.tolist() == [1]
    assert graphs.search([[0], [4], [9]], [{1}, (2, 0), []], [[8]]).indices.tolist() == [[2]]


LINE = [[0.0], [1.0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: graphs.Index(np.empty((0, 2))), "at least one point"),
        (lambda: graphs.Index(np.zeros(3, np.uint8)), "shape"),
        (lambda: graphs.Index([[np.nan]]), "finite"),
        (lambda: graphs.Index(np.zeros((1, 20_000))), "at most 16,384 dimensions"),
        (lambda: graphs.Index(LINE, degree=1), "degree must be at least 2"),
        (lambda: graphs.Index(LINE, degree=2**30), "points times degree"),
        (lambda: graphs.Index(LINE, alpha=0.9), "alpha must lie between"),
        (lambda: graphs.Index(LINE, alpha="2"), "alpha must be a number"),
        (lambda: graphs.Index(LINE).query(LINE, k=3), "only 2 points"),
        (lambda: graphs.Index(LINE).query(LINE, k=2, width=1), "at least k"),
        (lambda: graphs.Index(LINE).query([[1, 2]]), "same number of dimensions"),
        (lambda: graphs.Index(LINE).query([[1e30]]), "too far from the data"),
        (lambda: graphs.Index(LINE).query(np.array([[np.inf]])), "finite"),
        (lambda: graphs.Index(LINE).query(np.zeros(1)), "shape"),
        (lambda: graphs.Index(LINE).query(LINE, k=True), "whole number"),
        (lambda: graphs.search(LINE, [[1]], LINE), "a row for each"),
        (lambda: graphs.search(LINE, [[2], [0]], LINE), "from 0 to 1"),
        (lambda: graphs.search(LINE, [[0.5], [0]], LINE), "whole numbers"),
        (lambda: graphs.search(LINE, [1, 0], LINE), "a list of whole numbers"),
        (lambda: graphs.search(LINE, [[1], [0]], LINE, start=2), "start is 2"),
        (lambda: graphs.pruned_graph(np.zeros((10_001, 1)), 2), "use Index"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
