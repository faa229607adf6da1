import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from helpers.distances import pairwise
from helpers.neighbors import KDTree, _rounded, _scan, hamming_knn, knn

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)


@st.composite
def problems(draw, dimensions=(1, 2, 3, 17, 40)):
    """Points on a small grid, so that distances are exact and duplicates and ties are common."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, m = draw(st.sampled_from([1, 2, 17, 259, 700])), draw(st.sampled_from([0, 1, 7, 8, 70]))
    grid = rng.integers(
        0, draw(st.sampled_from([1, 3, 200])), (draw(st.sampled_from(dimensions)), n + m)
    )
    return grid.T[:n], grid.T[n:], min(n, draw(st.sampled_from([1, 2, 10, 700])))


def assert_nearest(found, matrix, k):
    expected = np.argsort(matrix, axis=1, kind="stable")[:, :k]
    np.testing.assert_array_equal(found.indices, expected)
    np.testing.assert_allclose(found.distances, np.take_along_axis(matrix, expected, 1), rtol=1e-6)


@pytest.mark.parametrize(
    ("metric", "scipy_name", "dtype"),
    [
        ("l2", "euclidean", np.uint8),
        ("l2", "euclidean", np.float64),
        ("l1", "cityblock", np.uint8),
        ("linf", "chebyshev", np.uint8),
    ],
)
@quick
@given(problems())
def test_knn_agrees_with_sorting(metric, scipy_name, dtype, problem):
    data, queries, k = problem
    found = knn(data.astype(dtype), queries.astype(dtype), k, metric)
    assert_nearest(found, cdist(queries, data, scipy_name), k)


@pytest.mark.parametrize("count", [50_001, 300_000])
def test_few_queries_against_data_that_is_split_into_parts(count):
    rng = np.random.default_rng(0)
    data, queries = rng.integers(4, size=(count, 8)), rng.integers(4, size=(3, 8))
    queries[0] = data[-1]
    distances = cdist(queries, data, "cityblock")
    found = knn(data, queries, 30, "l1")
    np.testing.assert_array_equal(found.indices, distances.argsort(kind="stable")[:, :30])
    np.testing.assert_array_equal(found.distances, np.sort(distances)[:, :30])


@pytest.mark.parametrize("measure", [knn, pairwise])
@pytest.mark.parametrize("metric", ["l1", "l2", "linf"])
@pytest.mark.parametrize(
    ("bad", "message"), [(np.nan, "row 77 holds"), (-np.inf, "row 77 holds"), (2e15, "too large")]
)
def test_a_bad_point_among_many_is_found_by_a_single_query(measure, metric, bad, message):
    many, one = np.ones((101, 11), np.float32), np.zeros((1, 11), np.float32)
    many[77, 3] = bad
    near_it = np.clip(np.nan_to_num(many[77:78]), -1e15, 1e15)
    for inputs in (many, one), (one, many), (many, near_it):
        with pytest.raises(ValueError, match=message):
            measure(*inputs, metric=metric)


def test_knn_by_angle():
    data, queries = np.split(np.random.default_rng(0).normal(size=(320, 9)), [300])
    assert_nearest(
        knn(data, queries, 300, "angle"), np.arccos(1 - cdist(queries, data, "cosine")), 300
    )


@quick
@given(problems(dimensions=(1, 8, 13, 32, 70)))
def test_hamming_on_packed_and_unpacked_bits(problem):
    codes, query_codes = (array.astype(np.uint8) for array in problem[:2])
    bits, query_bits = np.unpackbits(codes, axis=1), np.unpackbits(query_codes, axis=1)
    matrix, k = np.bitwise_count(query_codes[:, None] ^ codes).sum(axis=2), problem[2]
    assert_nearest(hamming_knn(codes, query_codes, k), matrix, k)
    assert_nearest(knn(bits, query_bits, k, "hamming"), matrix, k)


@quick
@given(problems(dimensions=(1, 13, 32, 48)))
def test_hamming_by_table_lookup(problem):
    codes, query_codes = (array.astype(np.uint8) for array in problem[:2])
    query_codes[:1] = ~codes[0]  # Every bit differs, so long sums wrap.
    k = min(problem[2], 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_scan, "HAS_VECTOR_POPCOUNT", False)
        patch.setattr(_scan, "POINTS_PER_NEIGHBOR", 0)
        found = hamming_knn(codes, query_codes, k)
    assert_nearest(found, np.bitwise_count(query_codes[:, None] ^ codes).sum(axis=2), k)


def scatter(kind, rng):
    """10,203 points in 35 dimensions, with whole coordinates so that distances are exact."""
    cloud = np.rint(rng.normal(0, 100, (10_203, 35)))
    if kind == "far from the origin":
        cloud += 1e6
    elif kind == "outliers":  # Off the grid, and among the queries too.
        cloud[[1, 2, 5001, 10_001]] += 1000
    elif kind == "duplicates":
        cloud = cloud[rng.integers(2000, size=len(cloud))]
    elif kind == "finer than the grid":
        cloud[::2] += 1e6
    elif kind == "identical":
        cloud[:] = 7
    return cloud.astype(np.float32)


@pytest.mark.parametrize(
    ("kind", "grid_suffices"),
    [
        ("plain", True),
        ("far from the origin", True),
        ("outliers", True),
        ("duplicates", True),
        ("finer than the grid", False),
        ("identical", False),
    ],
)
def test_rounding_to_a_grid_loses_no_neighbour(kind, grid_suffices, monkeypatch):
    outcomes, search = set(), _rounded.Grid.search

    def watched(*args):
        outcomes.add(finished := search(*args))
        return finished

    monkeypatch.setattr(_rounded.Grid, "search", watched)
    data, queries = np.split(scatter(kind, np.random.default_rng(0)), [10_001])
    assert_nearest(knn(data, queries, 10), cdist(queries, data), 10)
    assert outcomes == {grid_suffices}


def test_knn_on_strings_and_sets_in_several_blocks(monkeypatch):
    monkeypatch.setattr(_scan, "BLOCK_ENTRIES", 50)
    words = [f"{number * 7919:o}" for number in range(40)]
    matrix = np.array([[Levenshtein.distance(a, b) for b in words] for a in words[:9]])
    assert_nearest(knn(words, words[:9], 12, "levenshtein"), matrix, 12)
    sets = [set(word) for word in words]
    matrix = np.array([[len(a ^ b) / len(a | b) for b in sets] for a in sets[:9]])
    assert_nearest(knn(sets, sets[:9], 12, "jaccard"), matrix, 12)


@pytest.mark.parametrize("search", [knn, lambda data, *rest: KDTree(data).query(*rest)])
def test_near_duplicates_far_from_the_origin(search):
    cloud = (1e4 + np.random.default_rng(0).normal(0, 0.01, (600, 24))).astype(np.float32)
    assert_nearest(search(cloud, cloud[:30], 5), cdist(cloud[:30], cloud), 5)


def test_knn_never_holds_the_distance_matrix():
    data = np.random.default_rng(0).random((8000, 4), np.float32)
    knn(data[:8], data[:8])
    tracemalloc.start()
    knn(data, data, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(data) ** 2 * 4 / 100


@quick
@given(problems(), st.sampled_from([1, 5, 16, 100]))
def test_kd_tree_agrees_with_sorting(problem, leaf_size):
    data, queries, k = problem
    assert_nearest(KDTree(data.tolist(), leaf_size).query(queries, k), cdist(queries, data), k)


@pytest.mark.parametrize("k", [1, 14, 15, 16, 17, 49])
def test_a_kd_tree_breaks_ties_by_index_however_many_it_keeps(k):
    data, queries = np.split(np.random.default_rng(k).integers(7, size=(530, 2)), [500])
    assert_nearest(KDTree(data).query(queries, k), cdist(queries, data), k)


def test_a_large_kd_tree_agrees_with_scipy():
    data, queries = np.split(np.random.default_rng(0).normal(size=(61_000, 3)), [60_000])
    found, expected = KDTree(data).query(queries, 4), cKDTree(data).query(queries, 4)
    np.testing.assert_array_equal(found.indices, expected[1])
    np.testing.assert_allclose(found.distances, expected[0])


def test_a_kd_tree_survives_lopsided_splits_and_adjacent_floats():
    data = np.concatenate([2.0 ** np.arange(-400, 400), 3 + np.spacing(3.0) * np.arange(9)])[
        :, None
    ]
    tree = KDTree(data, leaf_size=1)
    assert tree.depth > 300
    assert_nearest(tree.query(data, 2), np.abs(data - data.T), 2)


def test_a_kd_tree_keeps_its_own_copy():
    data = np.arange(40.0)[:, None]
    tree = KDTree(data)
    data[:] = 0
    assert tree.query([[7.2]]).indices.tolist() == [[7]]


def test_approximate_search_keeps_its_promise_and_saves_work():
    data, queries = np.split(np.random.default_rng(0).random((5200, 8)), [5000])
    tree = KDTree(data)
    exact, rough = tree.query(queries, 3), tree.query(queries, 3, eps=1)
    assert 1 < (rough.distances / exact.distances).max() <= 2
    true = np.take_along_axis(cdist(queries, data), rough.indices, 1)
    np.testing.assert_allclose(rough.distances, true)
    work = [tree.distances_computed(queries, 3, eps).mean() for eps in (0, 1)]
    assert work[1] < work[0] / 2


@pytest.mark.parametrize(("dimension", "about"), [(2, 30), (8, 470), (16, 6800), (32, 10_000)])
def test_the_curse_of_dimensionality(dimension, about):
    data, queries = np.split(np.random.default_rng(0).random((10_200, dimension)), [10_000])
    tree = KDTree(data)
    counts = tree.distances_computed(queries)
    assert about / 2 < counts.mean() < about * 1.25
    assert (counts <= tree.distances_computed(queries, boxes=False)).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: knn([[1.0]], [[1.0]], 2), "only 1 points"),
        (lambda: knn(np.empty((0, 1)), [[1.0]]), "only 0 points"),
        (lambda: knn([[1.0]], [[1.0]], 0), "at least 1"),
        (lambda: knn([[1.0]], [[1.0]], 1.0), "whole number"),
        (lambda: knn([[1.0]], [[1.0, 2.0]]), "data has 1 and queries has 2"),
        (lambda: knn([[np.inf]], [[1.0]]), "data must be finite"),
        (lambda: knn(np.ones((20_000, 1)), np.ones((20_000, 1)), 20_000), "at most"),
        (lambda: hamming_knn(np.ones((2, 2)), np.ones((2, 2))), "unsigned"),
        (lambda: hamming_knn(np.ones((2, 2), "u1"), np.ones((2, 3), "u1")), "rows of 3"),
        (lambda: KDTree([[np.nan]]), "finite"),
        (lambda: KDTree([[1.0]], leaf_size=0), "leaf_size"),
        (lambda: KDTree(np.empty((0, 2))).query([[1, 2]]), "only 0 points"),
        (lambda: KDTree([[1.0]]).query([[1, 2]]), "data has 1 and queries has 2"),
        (lambda: KDTree([[1.0]]).query([[1]], eps=np.nan), "eps"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
