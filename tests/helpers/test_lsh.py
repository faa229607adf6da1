import math
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.spatial.distance import cdist
from scipy.stats import binomtest, norm

from helpers import datasets, lsh, sketches
from helpers.lsh import _index

quick = settings(derandomize=True, deadline=None, max_examples=25)
seeds = st.integers(0, 2**32)


def jaccard(x, y):
    return np.array([[len(a ^ b) / max(len(a | b), 1) for b in y] for a in x])


def angles(x, y):
    return np.arccos((1 - cdist(x, y, "cosine")).clip(-1, 1))


def hamming(x, y):
    return (x[:, None] != y).sum(axis=2)


def some_sets(rng, n):
    return [set(rng.integers(8, size=rng.integers(6)).tolist()) for _ in range(n)]


# A family, a maker of n items with many repeats and ties, and its metric by brute force.
FAMILIES = {
    "bits": (lsh.BitSampling(7), lambda rng, n: rng.integers(2, size=(n, 7)), hamming),
    "signatures": (lsh.Signatures(20), lambda rng, n: rng.integers(-1, 2, (n, 20)), hamming),
    "minhash": (lsh.MinHash(), some_sets, jaccard),
    "hyperplanes": (lsh.Hyperplanes(), lambda rng, n: rng.choice([-2, 1, 3.0], (n, 4)), angles),
    "lines": (lsh.RandomLines(3), lambda rng, n: rng.integers(5, size=(n, 3), dtype="u1"), cdist),
}


def sharing_a_band(family, x, y, bands, rows, seed):
    a, b = (family.hash(items, bands * rows, seed).reshape(-1, bands, rows) for items in (x, y))
    return (a[:, None] == b).all(axis=3).any(axis=2)


def test_the_s_curve_has_the_textbook_values():
    expected = [0.0064, 0.0475, 0.1860, 0.4701, 0.8019, 0.9748, 0.9996]
    assert lsh.s_curve(np.arange(2, 9) / 10, 20, 5) == pytest.approx(expected, abs=5e-5)
    assert lsh.midpoint(20, 5) == pytest.approx(0.509, abs=5e-4)
    assert lsh.s_curve(lsh.midpoint(20, 5), 20, 5) == pytest.approx(0.5)
    assert lsh.s_curve([0.2, 0.8], 4, 4) == pytest.approx([0.0064, 0.8785], abs=5e-5)
    assert lsh.or_and([0.2, 0.8], 4, 4) == pytest.approx([0.1215, 0.9936], abs=5e-5)
    assert lsh.s_curve([0, 1], 3, 2).tolist() == [0, 1]
    assert lsh.s_curve(0.01, 3, 10) == pytest.approx(3e-20, rel=1e-9, abs=0)


def test_random_lines_have_the_known_probabilities_and_rho():
    p = lsh.RandomLines(4).collision_probability
    assert p([1, 2, 3, 4]) == pytest.approx([0.800532, 0.609548, 0.465179, 0.368746], abs=5e-7)
    rhos = lsh.rho(p(1), p([1.5, 2, 3, 10]))
    assert rhos == pytest.approx([0.6280, 0.4494, 0.2907, 0.1204], abs=5e-5)
    assert p([0, math.inf]) == pytest.approx([1, 0])
    for distance in 0.3, 7, 500:
        integral = quad(lambda gap, s: 2 * norm.pdf(gap, scale=s) * (1 - gap / 4), 0, 4, distance)
        assert p(distance) == pytest.approx(integral[0])


@pytest.mark.parametrize(
    ("family", "pair", "distance"),
    [
        *[(lsh.BitSampling(10), [[0] * 10, [1] * m + [0] * (10 - m)], m) for m in (1, 5, 9)],
        *[(lsh.MinHash(), [range(50), range(m, 50 + m)], 2 * m / (50 + m)) for m in (1, 20, 45)],
        (lsh.MinHash(), [{"a", "b", "c"}, {"b", "c", "d", "e"}], 3 / 5),
        *[(lsh.Hyperplanes(), [[1, 0], [math.cos(t), math.sin(t)]], t) for t in (0.2, 1.5, 3)],
        *[(lsh.RandomLines(4), [[0, 0], [0.6 * m, 0.8 * m]], m) for m in (0.5, 2, 10)],
        (lsh.RandomLines(4), np.float32([[2**23, 2**23], [2**23, 2**23 + 1]]), 1),
    ],
)
def test_the_measured_collision_rate_matches_the_formula(family, pair, distance):
    a, b = family.hash(pair, 40_000, rng=0)
    expected = float(family.collision_probability(distance))
    assert binomtest(int((a == b).sum()), len(a), expected).pvalue > 1e-4


@pytest.mark.parametrize("shared", [30, 50, 70])
def test_minhash_bands_follow_the_s_curve(shared):
    own = (100 - shared) // 2
    items = np.arange(3000 * 100).reshape(3000, 100)
    index = lsh.Index(items[:, own:], lsh.MinHash(), bands=20, rows=5, rng=0)
    hits = sum(i in found for i, found in enumerate(index.candidates(items[:, :-own])))
    assert binomtest(hits, 3000, float(lsh.s_curve(shared / 100, 20, 5))).pvalue > 1e-4


@pytest.mark.parametrize("name", FAMILIES)
@quick
@given(seeds, st.integers(1, 60), st.integers(1, 4), st.integers(1, 5), st.integers(1, 9))
def test_the_index_agrees_with_brute_force(name, seed, n, bands, rows, k):
    family, make, metric = FAMILIES[name]
    rng = np.random.default_rng(seed)
    data, queries = make(rng, n), make(rng, 7)
    index = lsh.Index(data, family, bands, rows, rng=seed)

    shares, exact = sharing_a_band(family, queries, data, bands, rows, seed), metric(queries, data)
    found = index.query(queries, k)
    assert found.checked.tolist() == shares.sum(axis=1).tolist()
    for q, candidates in enumerate(index.candidates(queries)):
        assert sorted(candidates) == np.flatnonzero(shares[q]).tolist()
        best = np.sort(exact[q, candidates])[:k]
        got, padding = found.indices[q, : len(best)], found.indices[q, len(best) :]
        assert found.distances[q] == pytest.approx([*best, *[math.inf] * len(padding)], abs=1e-5)
        assert exact[q, got] == pytest.approx(best, abs=1e-5)
        assert set(got) <= set(candidates) and len(set(got)) == len(got) and all(padding == -1)

    pairs = np.argwhere(np.triu(sharing_a_band(family, data, data, bands, rows, seed), 1))
    assert index.candidate_pairs().tolist() == pairs.tolist()
    distances = metric(data, data)[tuple(pairs.T)]
    radius = np.median([0, *distances]) + 1e-3
    close = index.close_pairs(radius)
    assert close.pairs.tolist() == pairs[distances <= radius].tolist()
    assert close.distances == pytest.approx(distances[distances <= radius], abs=1e-5)
    assert close.checked == len(pairs)
    assert index.bucket_sizes().sum() == n


@pytest.mark.parametrize("family", [lsh.Hyperplanes(), lsh.RandomLines(2)])
@quick
@given(seeds, st.integers(1, 5), st.integers(1, 40))
def test_multi_probe_looks_in_the_cheapest_buckets(family, seed, rows, probes):
    data, query = np.split(np.random.default_rng([seed, 1]).normal(size=(301, 5)), [300])
    position = family.draw(data, 2 * rows, np.random.default_rng(seed))(query).reshape(2, rows)
    if family == lsh.Hyperplanes():
        own, other, gap = position > 0, position <= 0, position
    else:
        edge = np.round(position)
        own, other, gap = np.floor(position), 2 * edge - 1 - np.floor(position), position - edge
    cells = family.hash(data, 2 * rows, seed).reshape(-1, 2, rows)
    expected = set()
    for band in range(2):
        moves = np.array(list(product([False, True], repeat=rows)))
        for move in moves[np.argsort(moves @ gap[band] ** 2)[:probes]]:
            bucket = np.where(move, other[band], own[band])
            expected.update(np.flatnonzero((cells[:, band] == bucket).all(axis=1)))
    index = lsh.Index(data, family, 2, rows, rng=seed)
    assert sorted(index.candidates(query, probes)[0]) == sorted(expected)


@pytest.mark.parametrize(("probes", "radius"), [(1, 0), (5, 1), (11, 2), (16, 4), (99, 4)])
def test_bit_sampling_probes_a_hamming_ball(probes, radius):
    bits, family = np.random.default_rng(1).integers(2, size=(300, 50)), lsh.BitSampling(50)
    sampled = family.hash(bits, 4, rng=0)
    found = lsh.Index(bits, family, 1, 4, rng=0).candidates(bits[:1], probes)[0]
    assert sorted(found) == np.flatnonzero(hamming(sampled[:1], sampled)[0] <= radius).tolist()


def test_the_index_finds_the_near_duplicate_licences():
    sets = [sketches.shingles(text) for text in datasets.licences().texts]
    close = lsh.Index(sets, lsh.MinHash(), bands=40, rows=5, rng=0).close_pairs(1 - 0.8)
    assert len(close.pairs) == 210
    assert all(5 * len(sets[i] & sets[j]) >= 4 * len(sets[i] | sets[j]) for i, j in close.pairs)
    assert close.checked < math.comb(len(sets), 2) / 20


def test_repeated_items_count_once_and_a_pair_on_the_radius_is_close():
    index = lsh.Index([[1, 1, 2, 3, 4], [], [4, 4, 3, 2, 1, 5], []], lsh.MinHash(), 30, 1, rng=0)
    close = index.close_pairs(1 - 0.8)
    assert (close.pairs.tolist(), close.distances.tolist()) == ([[0, 2], [1, 3]], [0.2, 0])


def test_one_huge_bucket_is_walked_in_batches_and_ties_go_to_the_lower_index():
    index = lsh.Index(np.ones((900, 2)), lsh.RandomLines(1), 2, 2, rng=0)
    assert np.array_equal(index.candidate_pairs(), list(combinations(range(900), 2)))
    found = index.query(np.ones((900, 2)), k=3)
    assert (found.indices == [0, 1, 2]).all() and (found.checked == 900).all()


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(_index, "MOST_PAIRS", 100)
    index = lsh.Index(np.ones((20, 2)), lsh.Hyperplanes(), 1, 1)
    for call in index.candidate_pairs, lambda: index.candidates(np.ones((20, 2))):
        with pytest.raises(ValueError, match="over 100 pairs"):
            call()


@pytest.mark.parametrize("name", FAMILIES)
def test_no_data_and_no_queries(name):
    family, make, _ = FAMILIES[name]
    some = make(np.random.default_rng(0), 3)
    empty = lsh.Index(some[:0], family, 2, 2)
    assert empty.candidate_pairs().shape == empty.close_pairs(1).pairs.shape == (0, 2)
    assert empty.query(some, 2).indices.tolist() == [[-1, -1]] * 3
    index = lsh.Index(some, family, 2, 2)
    assert index.query(some[:0], 2).indices.shape == (0, 2)
    assert len(index.candidates(some[:0])) == 0


def test_results_do_not_depend_on_threads_or_layout(monkeypatch):
    data = np.random.default_rng(0).normal(size=(6000, 24))[:, ::2]
    results = []
    for threads, x in ("1", data), ("3", data.tolist()):
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        index, scan = lsh.Index(x, lsh.Hyperplanes(), 8, 12, 1), lsh.HyperplaneSearch(x, 64, 1)
        results.append([*index.query(x, 3, 2), *index.close_pairs(0.7), *scan.query(x, 3, 20)])
    for one, three in zip(*results, strict=True):
        assert np.array_equal(one, three)


@quick
@given(seeds, st.integers(1, 1500), st.sampled_from([1, 5, 64, 131, 520]), st.integers(1, 40))
def test_hyperplane_search_checks_exactly_the_nearest_sketches(seed, n, bits, candidates):
    data, queries = np.split(np.random.default_rng(seed).normal(size=(n + 4, 6)), [n])
    data = data[np.argsort(-angles(queries[:1], data)[0])]  # For one query, the worst order.
    search = lsh.HyperplaneSearch(data, bits, rng=seed)
    apart = hamming(*(np.unpackbits(search.sketch(x), axis=1) for x in (queries, data)))
    expected = np.argsort(apart, axis=1, kind="stable")[:, :candidates]
    found = search.query(queries, candidates, candidates)
    assert np.array_equal(np.sort(found.indices[:, :n]), np.sort(expected))
    exact = np.sort(np.take_along_axis(angles(queries, data), expected, axis=1))
    assert found.distances[:, :n] == pytest.approx(exact, abs=1e-5)
    assert (found.checked == min(n, candidates)).all()


@pytest.mark.parametrize(("d", "dtype"), [(2, np.float64), (300, np.float32)])
def test_the_fast_rotation_separates_points_as_often_as_random_hyperplanes(d, dtype):
    turns = np.array([0, 0.2, 1.5, 3])
    x = np.zeros((4, d), dtype)
    x[:, 0], x[:, -1] = np.cos(turns), np.sin(turns)
    sketches = [lsh.HyperplaneSearch(x, 64, rng=seed).sketch(x) for seed in range(300)]
    bits = np.unpackbits(np.hstack(sketches), axis=1)
    assert (bits[0] != bits).mean(axis=1) == pytest.approx(turns / math.pi, abs=0.015)


def test_hyperplane_search_recalls_the_neighbours_of_real_images():
    data, queries = np.split(datasets.fashion_mnist("test").pixels, [950])
    truth = np.argsort(angles(queries, data), axis=1)[:, :5]
    found = lsh.HyperplaneSearch(data, 256, rng=0).query(queries, 5, candidates=60)
    assert lsh.recall(found.indices, truth) > 0.9
    assert lsh.HyperplaneSearch(data[:0]).query(queries[:1]).indices.tolist() == [[-1]]


def test_recall_counts_true_neighbours_in_any_order():
    assert lsh.recall([[2, 1], [5, -1]], [[1, 2], [5, 6]]) == 0.75


def small_index(family=None):
    return lsh.Index([[1, 0], [0, 1]], family or lsh.Hyperplanes(), 2, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: small_index(lsh.MinHash), "family must be"),
        (lambda: small_index().query([[1, 2, 3]]), "same number of dimensions"),
        (lambda: small_index().query([[1, math.nan]]), "NaN"),
        (lambda: small_index().query([[0, 0]]), "zero vector"),
        (lambda: small_index().query([[1e-200, 0]]), "rescale"),
        (lambda: small_index().query([[1, 0]], k=0), "k must be at least 1"),
        (lambda: small_index().query([[1, 0]], probes=10**6), "at most 4096"),
        (lambda: small_index().close_pairs(math.nan), "radius"),
        (lambda: small_index(lsh.MinHash()).query([[1]], probes=2), "no neighbouring buckets"),
        (lambda: small_index(lsh.BitSampling(2)).query([[1, 2]]), "only 0 and 1"),
        (lambda: small_index(lsh.BitSampling(3)), r"shape \(points, 3\)"),
        (lambda: small_index(lsh.Signatures(2)), "4 hash values are needed"),
        (lambda: small_index(lsh.RandomLines(1e-30)), "too small"),
        (lambda: lsh.Index(np.ones((10**5, 1)), lsh.Hyperplanes(), 10**5, 1), "entries"),
        (lambda: lsh.RandomLines(0), "positive"),
        (lambda: lsh.Hyperplanes().collision_probability(90), "between 0 and 3.14"),
        (lambda: lsh.HyperplaneSearch([[1, 0]]).query([[1, 0, 0]]), "same number of dimensions"),
        (lambda: lsh.HyperplaneSearch([[1, 0]]).query([[1, 0]], 5, 4), "at least 5"),
        (lambda: lsh.s_curve(1.1, 2, 2), "between 0 and 1"),
        (lambda: lsh.rho(0.2, 0.8), "p2 <= p1"),
        (lambda: lsh.recall([[1]], [[1], [2]]), "one row of indices"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_bands_of_small_negative_values_do_not_share_buckets():
    signatures = np.random.default_rng(0).integers(-1, 1, (300_000, 60), np.int32)
    index = lsh.Index(signatures, lsh.Signatures(60), bands=1, rows=60)
    assert len(index.bucket_sizes()) == len(np.unique(np.packbits(signatures < 0, axis=1), axis=0))
