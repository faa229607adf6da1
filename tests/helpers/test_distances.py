import doctest
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Indel, Levenshtein
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from helpers import distances
from helpers.distances import pairwise

SCIPY_NAMES = {"l1": "cityblock", "l2": "euclidean", "linf": "chebyshev", "angle": "cosine"}
EDIT_ORACLES = {"edit": Indel.distance, "levenshtein": Levenshtein.distance}
quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
counts = st.sampled_from([0, 1, 3, 7, 8, 9, 33, 64, 65, 131])
seeds = st.integers(0, 2**32)


@pytest.mark.parametrize(
    ("metric", "a", "b", "expected"),
    [
        ("l1", [5, 5], [9, 8], 7),
        ("l2", [5, 5], [9, 8], 5),
        ("linf", [5, 5], [9, 8], 4),
        ("angle", [0, 0, 1, 1, 1], [1, 0, 0, 1, 1], math.acos(2 / 3)),
        ("angle", [1, 2, 3], [-1, -2, -3], math.pi),
        ("angle", [1e-200, 0], [1e-200, 1e-200], math.pi / 4),
        ("jaccard", {1, 2, 3}, {2, 3, 4, 5}, 3 / 5),
        ("jaccard", set(), set(), 0),
        ("jaccard", [0, 0], [0, 0], 0),
        ("hamming", "10101", "11110", 3),
        ("hamming", "", "", 0),
        ("hamming", [2**62, 5], [2**62 + 1, 5], 1),
        ("edit", "abcde", "bcduve", 3),
        ("edit", "abc", "adc", 2),
        ("edit", "kitten", "sitting", 5),
        ("levenshtein", "abc", "adc", 1),
        ("levenshtein", "kitten", "sitting", 3),
        ("levenshtein", ["to", "be", "or"], ["to", "see", "or", "not"], 2),
    ],
)
def test_known_values(metric, a, b, expected):
    assert pairwise([a], [b], metric).tolist() == [[pytest.approx(expected, abs=1e-14)]]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("metric", SCIPY_NAMES)
@quick
@given(counts, counts, st.integers(1, 70), seeds)
def test_point_metrics_agree_with_scipy(metric, dtype, n, m, dimension, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(dimension, n)).astype(dtype).T
    y = rng.normal(size=(2 * m, dimension)).astype(dtype)[::2]
    found = pairwise(x, y, metric)
    assert found.dtype == dtype
    found = 1 - np.cos(found.astype(float)) if metric == "angle" else found
    tolerance = 30 * np.finfo(dtype).eps
    np.testing.assert_allclose(found, cdist(x, y, SCIPY_NAMES[metric]), tolerance, tolerance)


@pytest.mark.parametrize("metric", SCIPY_NAMES)
def test_a_matrix_against_itself_is_symmetric_and_zero_for_duplicates(metric):
    x = np.tile(np.random.default_rng(0).normal(size=(35, 19)), (2, 1))
    found = pairwise(x, metric=metric)
    np.testing.assert_array_equal(found, found.T)
    assert not found.diagonal().any() and not found.diagonal(35).any()


def test_pixels_do_not_wrap():
    pixels = np.random.default_rng(0).integers(0, 256, (20, 784), np.uint8)
    np.testing.assert_array_equal(pairwise(pixels, metric="l1"), cdist(pixels, pixels, "cityblock"))


@pytest.mark.parametrize("count", [3, 40])
def test_near_duplicates_far_from_the_origin(count):
    x = (1e4 + np.random.default_rng(0).normal(0, 0.01, (count, 50))).astype(np.float32)
    np.testing.assert_allclose(pairwise(x), cdist(x, x), rtol=1e-6)


def test_angles_are_accurate_at_both_ends():
    angles = np.array([0, 1e-5, 1e-3, 1, 2, 3, np.pi - 1e-3, np.pi - 1e-5, np.pi])
    x = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    np.testing.assert_allclose(pairwise(x, metric="angle")[0], angles, rtol=1e-6)


@quick
@given(counts, counts, st.integers(1, 140), st.sampled_from([(0, 1), (-3, 1, 4), (0.5, 2)]), seeds)
def test_hamming_counts_differences(n, m, dimension, symbols, seed):
    x, y = np.split(np.random.default_rng(seed).choice(symbols, (n + m, dimension)), [n])
    np.testing.assert_array_equal(pairwise(x, y, "hamming"), (x[:, None] != y).sum(axis=2))


@quick
@given(counts, counts, st.integers(1, 70), seeds)
def test_jaccard_agrees_with_scipy_on_sets_and_on_matrices(n, m, dimension, seed):
    x, y = np.split(np.random.default_rng(seed).random((n + m, dimension)) < 0.2, [n])
    sets = [[{f"word {i}" for i in np.flatnonzero(row)} for row in rows] for rows in (x, y)]
    np.testing.assert_allclose(pairwise(x, y, "jaccard"), cdist(x, y, "jaccard"))
    np.testing.assert_allclose(pairwise(*sets, "jaccard"), cdist(x, y, "jaccard"))


@pytest.mark.parametrize("metric", EDIT_ORACLES)
@quick
@given(counts, counts, st.sampled_from(["a", "ab", "acgt\0", "añ漢字🙂\ud800"]), seeds)
def test_edit_distances_agree_with_rapidfuzz(metric, n, m, alphabet, seed):
    rng = np.random.default_rng(seed)
    lengths = rng.choice([0, 1, 5, 31, 63, 64, 65, 128, 129, 300][: rng.integers(1, 11)], n + m)
    strings = ["".join(alphabet[i] for i in rng.integers(len(alphabet), size=s)) for s in lengths]
    x, y = strings[:n], strings[n:]
    expected = [[EDIT_ORACLES[metric](a, b) for b in y] for a in x]
    np.testing.assert_array_equal(pairwise(x, y, metric), np.reshape(expected, (n, m)))


@pytest.mark.parametrize("metric", EDIT_ORACLES)
@pytest.mark.parametrize(
    ("n", "longest_x", "m", "longest_y"),
    [(1, 9, 700, 16), (700, 16, 2, 8), (90, 32, 300, 32), (1, 200, 2000, 400), (2, 4000, 1, 9000)],
)
def test_edit_distances_agree_for_every_shape_of_matrix(metric, n, longest_x, m, longest_y):
    rng = np.random.default_rng(0)
    x, y = (
        ["".join(rng.choice(list("acgt"), rng.integers(longest + 1))) for _ in range(count)]
        for count, longest in ((n, longest_x), (m, longest_y))
    )
    expected = [[EDIT_ORACLES[metric](a, b) for b in y] for a in x]
    np.testing.assert_array_equal(pairwise(tuple(x), np.array(y), metric), expected)


@pytest.mark.parametrize("metric", EDIT_ORACLES)
@quick
@given(st.sampled_from([511, 512, 513, 1024, 1025, 5000]), st.sampled_from([2, 3000]), seeds)
def test_one_long_pair_agrees_with_rapidfuzz(metric, length, alphabet, seed):
    rng = np.random.default_rng(seed)
    a = rng.integers(alphabet, size=length)
    b = np.delete(a, rng.integers(length, size=rng.choice([0, 1, 30])))
    b[rng.random(len(b)) < rng.choice([0, 0.01, 1])] = 1
    a, b = a.tolist(), b.tolist()
    assert pairwise([a], [b], metric).item() == EDIT_ORACLES[metric](a, b)


@pytest.mark.parametrize("metric", ["edit", "hamming"])
def test_no_strings_give_an_empty_matrix(metric):
    assert pairwise([], ["ab", "cd"], metric).shape == (0, 2)
    assert pairwise(["ab"], [], metric).shape == (1, 0)


@pytest.mark.parametrize(
    ("x", "y", "metric", "message"),
    [
        ([[1, 2]], [[1, 2, 3]], "l2", "x has 2 and y has 3"),
        ([[1, 2]], [[0, 0], [1, math.nan]], "l1", "y must be finite, but row 1"),
        ([[1, 2], [3]], None, "l2", "same length"),
        ([1, 2], None, "l2", r"\[point\]"),
        (csr_array([[1, 2]]), None, "l2", "toarray"),
        (["ab"], None, "l2", "real numbers"),
        (np.full((1, 2), 1e30, np.float32), None, "l2", "too large"),
        ([[1, 1], [0, 0]], None, "angle", "row 1 of x is zero"),
        ([[1, 2]], None, "cosine", "choose from l1"),
        ([[1, 2]], "l1", "l2", "metric='l1'"),
        ([[1, 2, 3]], None, "jaccard", r"set\(row\)"),
        ([{1}], [[0, 1]], "jaccard", "two lists of sets"),
        (["abc"], ["ab"], "hamming", "equal lengths"),
        ([[0, 1]], [[0, 1, 1]], "hamming", "x has 2 and y has 3"),
        ("kitten", ["sitting"], "edit", r"\[item\]"),
        ([{1, 2}], None, "edit", "not set"),
        ([[math.nan]], None, "edit", "NaN"),
        (["a" * 100_001], None, "levenshtein", "at most 100,000"),
        (np.zeros((40_000, 1)), None, "l2", "over the limit"),
    ],
)
def test_bad_input_is_named(x, y, metric, message):
    with pytest.raises((TypeError, ValueError), match=message):
        pairwise(x, y, metric)


def test_the_docstring_is_true():
    assert doctest.testmod(distances) == (0, 2)
