import functools
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import paging, traces
from helpers.paging import _trace

BELADY = [1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5]
TEXTBOOK = [7, 0, 1, 2, 0, 3, 0, 4, 2, 3, 0, 3, 2, 1, 2, 0, 1, 7, 0, 1]
KNOWN = [
    (BELADY, 3, {"fifo": 9, "lru": 10, "opt": 7}, Fraction(28, 3)),
    (BELADY, 4, {"fifo": 10, "lru": 8, "opt": 6}, Fraction(22, 3)),
    (TEXTBOOK, 3, {"fifo": 15, "lru": 12, "opt": 9}, Fraction(38, 3)),
    ([0, 1, 2, 0, 1, 3, 0, 3, 1, 2, 1], 3, {"fifo": 7, "lru": 5, "opt": 5}, Fraction(37, 6)),
]
DETERMINISTIC = ["lru", "fifo", "lfu", "opt"]
seeded = settings(derandomize=True, deadline=None)


def by_definition(trace, k, policy):
    """Keep the times of each cached page's requests, and evict the page of lowest rank."""
    next_use, upcoming = {}, {}
    for time in reversed(range(len(trace))):
        next_use[time], upcoming[trace[time]] = upcoming.get(trace[time], len(trace)), time
    rank = {
        "lru": lambda page: uses[page][-1],
        "fifo": lambda page: uses[page][0],
        "lfu": lambda page: (len(uses[page]), uses[page][-1]),
        "opt": lambda page: -next_use[uses[page][-1]],
    }[policy]
    uses, misses = {}, 0
    for time, page in enumerate(trace):
        if page not in uses:
            misses += 1
            if len(uses) == k:
                del uses[min(uses, key=rank)]
        uses.setdefault(page, []).append(time)
    return misses


def over_all_victims(trace, k, combine):
    @functools.cache
    def cost(time, cache):
        if time == len(trace):
            return 0
        grown = cache | {trace[time]}
        if len(grown) <= k:
            return (grown != cache) + cost(time + 1, grown)
        return 1 + combine([cost(time + 1, grown - {victim}) for victim in cache])

    return cost(0, frozenset())


def assert_mean(runs, expected):
    assert abs(runs.mean() - float(expected)) < 5 * runs.std() / len(runs) ** 0.5


@pytest.mark.parametrize(("trace", "k", "counts", "marking"), KNOWN)
def test_known_values(trace, k, counts, marking):
    assert {policy: paging.misses(trace, k, policy) for policy in counts} == counts
    assert_mean(paging.misses_by_size(trace, [k] * 5000, "marking", rng=1), marking)


@pytest.mark.parametrize("m", [1, 5, 100])
def test_lfu_is_not_competitive(m):
    trace = [0] * (m + 1) + [1] * (m + 1) + [2, 3] * m
    assert (paging.misses(trace, 3, "lfu"), paging.misses(trace, 3, "opt")) == (2 * m + 2, 4)


@pytest.mark.parametrize(("h", "ratio"), [(8, 8), (6, 2.667), (4, 1.6)])
def test_a_cycle_approaches_the_augmentation_bound(h, ratio):
    trace = traces.cyclic(100_000, 9)
    measured = paging.misses(trace, 8) / paging.misses(trace, h, "opt")
    assert measured == pytest.approx(ratio, rel=1e-3)


@seeded
@given(st.lists(st.integers(-3, 5), max_size=60), st.integers(1, 10))
def test_policies_follow_their_definitions(trace, k):
    for policy in DETERMINISTIC:
        assert paging.misses(trace, k, policy) == by_definition(trace, k, policy)


@seeded
@given(st.lists(st.integers(0, 5), max_size=25), st.integers(1, 4))
def test_opt_is_the_best_of_all_schedules(trace, k):
    assert paging.misses(trace, k, "opt") == over_all_victims(trace, k, min)


def test_random_eviction_has_the_exact_mean():
    runs = paging.misses_by_size(TEXTBOOK, [3] * 5000, "random", rng=2)
    assert_mean(runs, over_all_victims(TEXTBOOK, 3, np.mean))


@pytest.mark.parametrize("policy", DETERMINISTIC)
@pytest.mark.parametrize("k", [2, 5, 63, 64, 65, 128])
def test_long_traces_with_changing_habits(policy, k, monkeypatch):
    monkeypatch.setattr(_trace, "PIECE", 5 * 64)
    parts = [
        traces.zipf(900, 400, 0.7, rng=k),
        traces.cyclic(500, k + 1),
        traces.uniform(500, 2, rng=k),
        np.repeat(np.arange(200), 2),
        traces.working_sets(900, 400, k + 3, 300, rng=k),
    ]
    trace = np.concatenate(parts).tolist()
    assert paging.misses(trace, k, policy) == by_definition(trace, k, policy)


@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 128, 20_000])
def test_curve_is_lru_at_every_size(length):
    trace = traces.zipf(length, 700, rng=length) * 2
    distinct = len(set(trace))
    expected = [length, *paging.misses_by_size(trace, range(1, distinct + 4))]
    assert paging.miss_curve(trace).tolist() == expected[: distinct + 1]
    assert paging.miss_curve(trace, distinct + 3).tolist() == expected
    assert paging.miss_curve(trace, 0).tolist() == [length]


def summary(trace):
    counts = [paging.misses(trace, 7, policy, rng=4) for policy in paging.POLICIES]
    return counts, paging.miss_curve(trace).tolist()


@pytest.mark.parametrize(
    "rename",
    [
        lambda ids: ids.tolist(),
        lambda ids: ids.astype(np.uint8),
        lambda ids: (ids - 128).astype(np.int8),
        lambda ids: ids.astype(">i4"),
        lambda ids: np.repeat(ids, 2)[::2],
        lambda ids: ids + (2**32 - 100),
        lambda ids: ids << 56,
        lambda ids: np.uint64(2**64 - 1) - ids.astype(np.uint64),
        lambda ids: [(page - 1) * 2**56 for page in ids.tolist()],
        lambda ids: [page * 10**30 for page in ids.tolist()],
    ],
)
def test_only_the_pattern_of_ids_matters(rename):
    ids = traces.uniform(2000, 256, rng=5).astype(np.int64)
    assert summary(rename(ids)) == summary(ids)


def test_blocks_and_table_growth_change_nothing(monkeypatch):
    ids = traces.zipf(30_000, 20_000, 0.8, rng=6).astype(np.int64)
    expected = summary(ids)
    monkeypatch.setattr(_trace, "PIECE", 3 * 64)
    assert summary(ids << 40) == expected


@pytest.mark.parametrize("policy", ["lru", "fifo", "opt"])
def test_a_trace_is_neither_copied_nor_changed(policy):
    trace = traces.uniform(2_000_000, 1000, rng=7).astype(np.uint32)
    before = trace.copy()
    paging.misses(trace[:9], 5, policy)  # Compiling takes memory too.
    tracemalloc.start()
    paging.misses(trace, 5, policy)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < trace.nbytes / 4 and np.array_equal(trace, before)


@pytest.mark.parametrize("policy", paging.POLICIES)
def test_extreme_sizes(policy):
    assert paging.misses([], 3, policy) == 0
    assert paging.misses([9], 1, policy) == 1
    assert paging.misses([4, 4, 5, 4, 4], 1, policy) == 3
    assert paging.misses(TEXTBOOK, 10**30, policy) == 6


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (([1], 0), ValueError, "k must be at least 1"),
        (([1], 2.0), TypeError, "k must be a whole number"),
        (([1], 2, "mru"), ValueError, "unknown policy 'mru': choose from lru"),
        (([1, 2.5], 2), TypeError, "page ids must be integers, not 2.5"),
        ((np.array([np.nan]), 2), TypeError, "page ids must be integers"),
        ((["a"], 2), TypeError, "page ids must be integers"),
        (([[1, 2]], 2), ValueError, r"shape \(1, 2\)"),
        (({1, 2}, 2), ValueError, "not a set"),
        ((np.broadcast_to(1, 10**9 + 1), 2), ValueError, "at most 1,000,000,000 requests"),
    ],
)
def test_bad_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        paging.misses(*arguments)


def test_following_a_schedule():
    case = [1, 0, 1, 3, 0], 2, [None, None, None, 0, 1]
    assert paging.cache_states(*case) == [(1,), (1, 0), (1, 0), (1, 3), (0, 3)]
    assert paging.cost(*case) == 4


@pytest.mark.parametrize(
    ("schedule", "message"),
    [
        ([None], "1 entries for 4 requests"),
        ([None, 1, None, 2], "request 2 .* finds a free slot"),
        ([None, None, 2, 2], "request 3 .* is a hit"),
        ([None, None, None, None], "request 4 .* nothing is evicted"),
        ([None, None, None, 3], "request 4 .* 3 is not there"),
    ],
)
def test_an_illegal_schedule_is_explained(schedule, message):
    with pytest.raises(ValueError, match=message):
        paging.cost([1, 2, 1, 3], 2, schedule)
