"""The stream summaries against brute force and against their stated error bounds."""

import math
from collections import Counter, OrderedDict
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from helpers import paging, streams, traces
from helpers.streams import BloomFilter, CountMin, HyperLogLog, Reservoir

PATTERNS = {
    "consecutive": np.arange(200_000),
    "high bits only": np.arange(200_000) << 44,
    "random": np.random.default_rng(0).integers(2**64, size=200_000, dtype=np.uint64),
}
each_pattern = pytest.mark.parametrize("keys", PATTERNS.values(), ids=PATTERNS)
SKEWED = np.random.default_rng(0).zipf(1.2, 500_000)  # Long enough to be cut into pieces.


def counter_numbers(keys, width, depth, seed):
    """Which counters of the flattened table each key owns, read from a sketch of it alone."""
    return {key: np.flatnonzero(CountMin(width, depth, seed).add([key]).table) for key in set(keys)}


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        lambda keys: np.array(keys, np.int8),
        lambda keys: np.array(keys, ">i8"),
        lambda keys: np.array(keys, object),
        lambda keys: np.repeat(keys, 2)[::2],
        lambda keys: np.frombuffer(np.array(keys).tobytes(), np.int64),
        lambda keys: [key % 2**64 for key in keys],
    ],
)
def test_the_form_of_the_keys_does_not_matter(form):
    keys = [0, -1, 5, 127, -128, 5]
    assert np.array_equal(streams.uniform_hash(form(keys), 1), streams.uniform_hash(keys, 1))


@each_pattern
def test_hashes_look_uniform_and_independent(keys):
    first, second = streams.uniform_hash(keys, 1), streams.uniform_hash(keys, 2)
    for a, b in (first, second), (first[::2], first[1::2]):
        cells = np.histogram2d(a, b, 30, [(0, 1), (0, 1)])[0]
        assert 1e-4 < stats.chisquare(cells.ravel()).pvalue < 1 - 1e-4


def test_fingerprints_are_equal_exactly_when_items_are():
    rows = np.random.default_rng(0).integers(4, size=(60_000, 8), dtype=np.uint8)
    keys = streams.fingerprints(rows)
    numbers = rows @ 4 ** np.arange(8)
    assert len(set(keys)) == len(set(numbers)) == len(set(zip(keys, numbers, strict=True)))
    assert np.array_equal(keys, streams.fingerprints(np.asfortranarray(rows, np.int64)))
    a, b, again = streams.fingerprints(np.array(["a", "é", "a"]))
    assert a == again != b


def test_every_sample_is_equally_likely():
    rng = np.random.default_rng(0)
    runs = (Reservoir(2, rng).add([0]).add([1, 2]).add([3, 4]) for _ in range(3000))
    samples = Counter(tuple(sorted(run.sample)) for run in runs)
    assert set(samples) == set(combinations(range(5), 2))
    assert stats.chisquare(list(samples.values())).pvalue > 1e-4


def test_a_long_stream_is_sampled_evenly_however_it_is_cut():
    items = np.arange(400_000)
    whole = Reservoir(2000, 1).add(items)
    assert (whole.seen, len(set(whole.sample))) == (400_000, 2000)
    assert stats.kstest(whole.sample, stats.uniform(0, 400_000).cdf).pvalue > 1e-4
    assert Reservoir(2000, 1).add(items[:777]).add(items[777:]).sample == whole.sample
    assert Reservoir(5).add(np.eye(2, dtype=int)).add([None]).sample == [[1, 0], [0, 1], None]


@each_pattern
@pytest.mark.parametrize(("bits", "hashes"), [(100_003, 1), (2**17, 4), (200_000, 7)])
def test_a_bloom_filter_errs_one_way_and_as_often_as_stated(keys, bits, hashes):
    members, others = keys[:20_000], keys[20_000:]
    bloom = BloomFilter(bits, hashes, 3).add(members)
    assert bloom.contains(members).all()
    assert bloom.fill == pytest.approx(1 - math.exp(-hashes * len(members) / bits), abs=0.005)
    mistakes = int(bloom.contains(others).sum())
    assert stats.binomtest(mistakes, len(others), bloom.fill**hashes).pvalue > 1e-4


def test_a_bloom_filter_answers_the_same_however_the_keys_are_cut_up():
    keys = np.random.default_rng(0).integers(60_000, size=40_000)
    whole, piecemeal = BloomFilter(50_000, 3, 1).add(keys[:20_000]), BloomFilter(50_000, 3, 1)
    for piece in np.array_split(keys[:20_000], 333):
        piecemeal.add(piece)
    answers = np.concatenate([piecemeal.contains(piece) for piece in np.array_split(keys, 777)])
    assert np.array_equal(whole.contains(keys), answers) and not answers.all()


def test_a_tiny_bloom_filter_has_the_exact_rate_and_not_the_usual_formula():
    rng = np.random.default_rng(0)
    mistakes = sum(BloomFilter(2, 2, rng).add([0]).contains([1])[0] for _ in range(4000))
    assert mistakes / 4000 == pytest.approx(5 / 8, abs=0.03)  # The formula gives 9/16.


@pytest.mark.parametrize("k", [1, 2, 7, 64, 10**30])
def test_misra_gries_follows_the_textbook(k):
    keys, counters = SKEWED[:3000].tolist(), Counter()
    for key in keys:
        if key in counters or len(counters) < k:
            counters[key] += 1
        else:
            counters -= Counter(counters.keys())
    assert streams.misra_gries(keys, k) == counters
    assert streams.misra_gries(list(map(str, keys)), k) == {str(x): c for x, c in counters.items()}


def test_misra_gries_keeps_its_bound_on_a_long_stream():
    found = streams.misra_gries(SKEWED, 99)
    slack = (len(SKEWED) - sum(found.values())) / 100
    assert all(0 <= n - found.get(x, 0) <= slack for x, n in Counter(SKEWED.tolist()).items())
    assert list(found.values()) == sorted(found.values(), reverse=True)


@pytest.mark.parametrize("conservative", [False, True])
def test_count_min_follows_the_textbook(conservative):
    keys, weights = np.random.default_rng(0).integers(40, size=(2, 300)).tolist()
    owned, table = counter_numbers(keys, 11, 3, 5), np.zeros(33, int)
    for key, weight in zip(keys, weights, strict=True):
        now = table[owned[key]]
        table[owned[key]] = np.maximum(now, now.min() + weight) if conservative else now + weight
    sketch = CountMin(11, 3, 5, conservative=conservative).add(keys, weights)
    assert (sketch.table.ravel().tolist(), sketch.total) == (table.tolist(), sum(weights))
    assert sketch.estimate(keys).tolist() == [table[owned[key]].min() for key in keys]


@pytest.mark.parametrize("depth", [1, 3, 5])
def test_count_min_keeps_its_bound(depth):
    keys, counts = np.unique(SKEWED, return_counts=True)
    plain = CountMin(272, depth, 1).add(SKEWED).estimate(keys)
    careful = CountMin(272, depth, 1, conservative=True).add(SKEWED).estimate(keys)
    assert (counts <= careful).all() and (careful <= plain).all()
    assert np.mean(plain - counts > math.e * len(SKEWED) / 272) <= math.exp(-depth)


def test_a_deletion_undoes_an_addition():
    sketch = CountMin(50, 3, 1).add(SKEWED).add(SKEWED[100:], -1)
    assert np.array_equal(sketch.table, CountMin(50, 3, 1).add(SKEWED[:100]).table)
    assert sketch.total == 100


@each_pattern
@pytest.mark.parametrize("count", [1, 30, 700, 2600, 5000, 50_000])
def test_hyperloglog_has_the_stated_error_at_every_count(keys, count):
    runs = [HyperLogLog(1024, seed).add(keys[:count]).estimate() for seed in range(100)]
    errors = np.array(runs) / count - 1
    assert math.sqrt(np.mean(errors**2)) < 1.25 * 1.04 / 32
    assert abs(errors.mean()) < 0.012


@pytest.mark.parametrize(
    ("make", "read"),
    [
        (lambda rng: BloomFilter(9000, 3, rng), lambda bloom: bloom.contains(SKEWED[:9000])),
        (lambda rng: CountMin(99, 3, rng), lambda sketch: [sketch.total, *sketch.table.flat]),
        (lambda rng: HyperLogLog(256, rng), lambda sketch: sketch.registers),
    ],
)
def test_merging_gives_the_sketch_of_both_streams(make, read):
    first, second = make(1).add(SKEWED[:1000]), make(1).add(SKEWED[1000:3000])
    assert np.array_equal(read(first.merged(second)), read(make(1).add(SKEWED[:3000])))
    assert np.array_equal(read(first), read(make(1).add(SKEWED[:1000])))
    with pytest.raises(ValueError, match="hash functions differ"):
        first.merged(make(2))


def test_empty_streams():
    assert HyperLogLog(16).add([]).estimate() == 0
    assert BloomFilter(1, 1).add([]).contains([0]).tolist() == [False]
    assert CountMin(1, 1).add([], []).estimate(["a"]).tolist() == [0]
    assert streams.misra_gries([], 3) == {}
    assert streams.gated_misses([], 3, width=4, period=5) == 0
    assert streams.sampled_miss_curve([], 0.5, 2).tolist() == [0, 0, 0]


def test_a_sampled_curve_is_close_and_a_full_one_is_exact():
    trace = traces.zipf(600_000, 50_000, 0.7, rng=0)
    exact = paging.miss_curve(trace, 60_000)
    assert np.array_equal(streams.sampled_miss_curve(trace, 1, 60_000), exact)
    estimate = streams.sampled_miss_curve(trace, 0.1, 60_000, rng=0)
    assert estimate[2000:] == pytest.approx(exact[2000:], rel=0.1)


@pytest.mark.parametrize(("k", "period"), [(1, 7), (3, 1), (5, 40), (5, None), (99, 10)])
def test_the_gated_cache_agrees_with_a_plain_simulation(k, period):
    trace = (traces.zipf(1500, 30, rng=k).astype(np.int64) * 10**12).tolist()
    owned, table = counter_numbers(trace, 13, 2, 4), np.zeros(26, int)
    cache, misses = OrderedDict(), 0
    for time, page in enumerate(trace, 1):
        table[owned[page]] += 1
        misses += page not in cache
        if page in cache or len(cache) < k:
            cache[page] = cache.pop(page, None)
        elif table[owned[page]].min() > table[owned[next(iter(cache))]].min():
            cache.popitem(last=False)
            cache[page] = None
        if period and time % period == 0:
            table //= 2
    assert streams.gated_misses(trace, k, width=13, depth=2, period=period, rng=4) == misses


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BloomFilter(0, 1), "bits must be at least 1"),
        (lambda: BloomFilter(10**12, 1), "bits may be at most"),
        (lambda: BloomFilter(8, 1.5), "hashes must be a whole number"),
        (lambda: BloomFilter(8, 1).add("word"), r"write one key as \[key\]"),
        (lambda: BloomFilter(8, 1).contains(5), r"write one key as \[key\]"),
        (lambda: BloomFilter(8, 1).add(np.array([0.5])), "all integers or all strings"),
        (lambda: BloomFilter(8, 1).add([1, "a"]), "all integers or all strings"),
        (lambda: BloomFilter(8, 1).add([2**64]), "64 bits"),
        (lambda: BloomFilter(8, 1).add(np.eye(2, dtype=int)), "fingerprints"),
        (lambda: BloomFilter(8, 1, 0).merged(BloomFilter(9, 1, 0)), "bits=8"),
        (lambda: BloomFilter(8, 1).merged(HyperLogLog(16)), "with a HyperLogLog"),
        (lambda: CountMin(10**9, 4), "width may be at most"),
        (lambda: CountMin(4, 2).add([1], 0.5), "weights must be"),
        (lambda: CountMin(4, 2).add([1, 2], [1]), "there are 2 keys"),
        (lambda: CountMin(4, 2).add([1, 2, 3], 2**61), r"2\*\*62"),
        (lambda: CountMin(4, 2, conservative=True).add([1], -1), "no deletions"),
        (lambda: HyperLogLog(1000), "power of two"),
        (lambda: Reservoir(2).add(iter([1])), "list or an array"),
        (lambda: streams.fingerprints(np.eye(2)), "must hold integers"),
        (lambda: streams.misra_gries([1], 0), "k must be at least 1"),
        (lambda: streams.sampled_miss_curve([1], 0, 5), "rate must be above 0"),
        (lambda: streams.sampled_miss_curve([1], math.nan, 5), "rate must lie between"),
        (lambda: streams.gated_misses([1], 1, width=4, period=0), "period must be at least 1"),
    ],
)
def test_bad_arguments_get_a_clear_error(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
