import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, cauchy, chisquare, kstest

from helpers import sketches
from helpers.sketches import Sets, minhash, pack, shingles

quick = settings(derandomize=True, deadline=None, max_examples=50)


def test_shingles():
    assert shingles("A rose is a rose, is a ROSE") == {"a rose is", "rose is a", "is a rose"}
    assert shingles("abcab", 2, "character") == {"ab", "bc", "ca"}
    assert shingles("too short") == shingles("") == set()


@quick
@given(st.lists(st.lists(st.text(max_size=40) | st.text("a\0é", max_size=20), max_size=9)))
def test_strings_get_equal_fingerprints_exactly_when_they_are_equal(sets):
    packed = pack(sets)
    assert packed.sizes.tolist() == [len(items) for items in sets]
    strings = [item for items in sets for item in items]
    assert packed.items.tolist() == [pack([[item]]).items[0] for item in strings]
    assert len(set(packed.items)) == len(set(strings))


def test_every_byte_of_a_string_counts():
    strings = {"a" * size for size in range(27)} | {"\0" * size for size in range(27)}
    strings |= {"a" * i + odd + "a" * j for i in range(18) for j in range(9) for odd in "b\0"}
    assert len(set(pack([strings]).items)) == len(strings)


def test_many_similar_strings_do_not_collide():
    sets = [[f"{'x' * (i % 19)}{i} {j}" for j in range(200)] for i in range(1000)]
    packed = pack(sets)
    assert len(np.unique(packed.items)) == 200_000
    assert np.array_equal(packed[-1], pack(sets[-1:])[0])


@quick
@given(st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1, max_size=9), st.integers(1, 150))
def test_a_signature_is_the_minimum_over_its_items(items, k):
    singles = minhash([[item] for item in items], k, rng=1)
    whole, shuffled, empty = minhash([items, items[::-1] * 2, []], k, rng=1)
    assert whole.tolist() == shuffled.tolist() == singles.min(axis=0).tolist()
    assert (empty == 2**32 - 1).all()


@pytest.mark.parametrize("k", [1, 70, 300])
def test_the_signature_of_a_union_is_the_minimum_at_every_size(k):
    items = np.random.default_rng(k).integers(-(2**63), 2**63, size=13_000)
    sizes = [*range(1, 300), *range(300, 13_000, 97), 4096, 4097]
    expected = np.minimum.accumulate(minhash(items[:, None], k, 0))[np.array(sizes) - 1]
    assert np.array_equal(minhash([items[:size] for size in sizes], k, 0), expected)
    assert np.array_equal(minhash([np.tile(items[:5], 3000)], k, 0)[0], expected[4])


def test_long_sets_on_any_number_of_threads(monkeypatch):
    items = np.arange(1_000_100).reshape(100, -1)
    expected = minhash(items.reshape(-1, 73), 70, 0).reshape(100, -1, 70).min(axis=1)
    for threads in "1", "3":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        assert np.array_equal(minhash(items, 70, 0), expected)


def test_every_form_of_the_same_sets_gives_the_same_signatures():
    rows = np.array([[0, 9, 3], [2, 9, 1]], np.uint8)[:, ::2]
    marks = np.array([[1, 0, 0, 1], [0, 1, 1, 0]], bool)
    for form in rows, marks, list(rows), rows.tolist(), map(set, rows), pack(rows):
        assert np.array_equal(minhash(form, 9, 0), minhash([{0, 3}, {1, 2}], 9, 0))
    assert np.array_equal(minhash([[2**64 - 1]], 9, 0), minhash(np.uint64([[2**64 - 1]]), 9, 0))
    assert minhash([], 9).shape == (0, 9)


def test_packed_sets_slice_like_a_list():
    sets = [[1, 2], [], [3], [4, 5, 6]]
    for part in np.s_[1:3], np.s_[3:1], np.s_[::-2], np.s_[9:], np.s_[-9:]:
        assert [items.tolist() for items in pack(sets)[part]] == sets[part]


def test_signatures_are_the_same_in_another_process():
    call = "minhash([{'fox', 'naïve', '大数据'}], 4, 7).tolist()"
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-"],
        input=f"from helpers.sketches import minhash; print({call})".encode(),
        env=os.environ | {"PYTHONHASHSEED": "123"},
        cwd=Path(sketches.__file__).parents[2],
    )
    assert printed.decode().strip() == str(minhash([{"fox", "naïve", "大数据"}], 4, 7).tolist())


@pytest.mark.parametrize("step", [1, 2**40])
@pytest.mark.parametrize(
    ("first", "second", "shared", "k"),
    [
        (2, 2, 1, 64),
        (30, 30, 20, 300),
        (300, 300, 100, 64),
        (90, 900, 80, 128),
        (2500, 5000, 2000, 200),
    ],
)
def test_minhash_is_unbiased_with_binomial_variance(first, second, shared, k, step):
    union = first + second - shared
    trials = 3000 if union < 1000 else 1000
    items = step * np.arange(trials * union).reshape(trials, union)
    estimates = sketches.estimate_jaccard(
        minhash(items[:, :first], k, 0), minhash(items[:, -second:], k, 0)
    )
    p = shared / union
    variance = p * (1 - p) / k
    assert estimates.mean() == pytest.approx(p, abs=4 * math.sqrt(variance / trials))
    assert estimates.var() == pytest.approx(variance, rel=4 * math.sqrt(2 / trials))


def test_an_items_values_under_different_functions_are_independent():
    """If they are, the number that fall in the lowest 1/256 of their distribution is binomial."""
    values = minhash(np.arange(20_000)[:, None], 256, 0)
    counts = (values < np.quantile(values, 1 / 256)).sum(axis=1)
    chances = np.diff(binom(256, 1 / 256).cdf([-1, 0, 1, 2, 3, 4, 256]))
    assert chisquare(np.bincount(counts.clip(max=5)), chances * len(counts)).pvalue > 1e-3


def test_sign_sketches_estimate_angles():
    x = np.array([[0, 0, 1, 1, 1], [1, 0, 0, 1, 1], [0, 0, -1, -1, -1], [0, 0, 7, 7, 7]])
    bits = sketches.sign_sketch(x, 40_000, rng=0)
    degrees = np.degrees(sketches.estimate_angle(bits[0], bits))
    assert degrees == pytest.approx([0, 48.19, 180, 0], abs=1.5)


def test_cauchy_sketches_estimate_l1_distance_even_of_bytes():
    a, b = sketches.cauchy_sketch(np.uint8([[5, 200, 0], [9, 8, 4]]), 20_000, rng=0)
    assert kstest(a - b, cauchy(scale=200).cdf).pvalue > 1e-3
    assert sketches.estimate_l1(a, b) == pytest.approx(200, rel=0.04)
    assert sketches.cauchy_sketch(np.empty((0, 3)), 5).shape == (0, 5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: minhash(["a whole text"], 4), "shingles"),
        (lambda: minhash({1, 2}, 4), "not a single int"),
        (lambda: minhash([[1.5]], 4), "all integers or all strings"),
        (lambda: minhash(np.ones((2, 2)), 4), "all integers or all strings"),
        (lambda: minhash([[1], ["2"]], 4), "all integers or all strings"),
        (lambda: minhash([["1"], [2]], 4), "all integers or all strings"),
        (lambda: minhash([["a"], [], ["b", None]], 4), "set 2 holds None"),
        (lambda: minhash([["\ud800"]], 4), "not valid Unicode"),
        (lambda: minhash(np.eye(3, dtype=int), 4), "if they mark members"),
        (lambda: minhash(np.eye(3, dtype=int).tolist(), 4), "if they mark members"),
        (lambda: minhash([[True, False], [True]], 4), "same length"),
        (lambda: minhash([np.ones(2, bool), np.arange(2)], 4), "others are not"),
        (lambda: minhash([[2**64]], 4), "64 bits"),
        (lambda: minhash([[1]], 0), "at least 1"),
        (lambda: minhash(Sets(np.arange(3), np.array([0, 9, 3])), 4), "must rise"),
        (lambda: shingles(b"bytes"), "must be a string"),
        (lambda: sketches.sign_sketch([[0, 0]], 4), "zero vector"),
        (lambda: sketches.cauchy_sketch([[math.nan]], 4), "NaN"),
        (lambda: sketches.agreement([1, 2], [1]), "one length"),
        (lambda: sketches.estimate_l1([math.nan], [1]), "NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_rows_of_bools_mark_members_in_every_form():
    marks = np.array([[1, 0, 0, 1], [0, 0, 0, 0], [0, 1, 1, 0]], bool)
    lists, expected = marks.tolist(), minhash([{0, 3}, set(), {1, 2}], 9, 0)
    for form in lists, map(tuple, lists), list(marks), map(list, marks), marks.astype(object):
        assert np.array_equal(minhash(form, 9, 0), expected)
    assert np.array_equal(minhash([{True}, {False}], 9, 0), minhash([{1}, {0}], 9, 0))
