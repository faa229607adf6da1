"""Bloom filters beside rbloom, and Count-Min and HyperLogLog beside Apache DataSketches.

Each side builds a sketch and reads it. The peers take no arrays, so they get lists of Python
integers, made before the timing starts.
"""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.helpers.row import Row, Work
from benchmarks.helpers.rows.paging import zipf_requests

FALSE_POSITIVES = 0.01
WIDTH, DEPTH, QUERIES = 2719, 5, 1000
# Before any merge, DataSketches' error is 0.83 / sqrt(registers), where ours has 1.04.
THEIR_REGISTERS, OUR_REGISTERS = 2**12, 2**13


def distinct_keys(n: int) -> np.ndarray:
    return np.random.default_rng(0).integers(2**60, size=n)


def skewed_keys(n: int) -> np.ndarray:
    return np.random.default_rng(0).zipf(1.1, n) % 2**60


def spaced_keys(n: int) -> np.ndarray:
    """Addresses of pages, in an array that is not contiguous."""
    return (np.arange(2 * n) * 4096)[::2]


def our_bloom(keys: np.ndarray, threads: int) -> Callable[[], Any]:
    from helpers import streams

    members = keys[: len(keys) // 2]
    bits = math.ceil(-len(members) * math.log(FALSE_POSITIVES) / math.log(2) ** 2)
    return lambda: streams.BloomFilter(bits, 7, rng=1).add(members).contains(keys)


def their_bloom(keys: np.ndarray, threads: int) -> Callable[[], Any]:
    from rbloom import Bloom

    members, queries = keys[: len(keys) // 2].tolist(), keys.tolist()

    def build_and_query() -> list[bool]:
        bloom = Bloom(len(members), FALSE_POSITIVES)
        bloom.update(members)
        return [key in bloom for key in queries]

    return build_and_query


def equal_false_positives(keys: np.ndarray, ours: Any, theirs: Any) -> str:
    half = len(keys) // 2
    rates = [np.mean(found[half:]) for found in (ours, theirs)]
    note = f"false positives {rates[0]:.2%} against {rates[1]:.2%}"
    assert all(ours[:half]) and all(theirs[:half]) and rates[0] < 1.3 * FALSE_POSITIVES, note
    return note


def our_count_min(keys: np.ndarray, threads: int) -> Callable[[], Any]:
    from helpers import streams

    return lambda: streams.CountMin(WIDTH, DEPTH, rng=1).add(keys).estimate(keys[:QUERIES])


def their_count_min(keys: np.ndarray, threads: int) -> Callable[[], Any]:
    from datasketches import count_min_sketch

    items = keys.tolist()

    def build_and_query() -> list[float]:
        sketch = count_min_sketch(DEPTH, WIDTH)
        deque(map(sketch.update, items), maxlen=0)  # Faster than a Python loop.
        return list(map(sketch.get_estimate, items[:QUERIES]))

    return build_and_query


def equal_excess(keys: np.ndarray, ours: Any, theirs: Any) -> str:
    values, counts = np.unique(keys, return_counts=True)
    excess = np.array([ours, theirs]) - counts[np.searchsorted(values, keys[:QUERIES])]
    note = f"mean excess {excess[0].mean():.1f} against {excess[1].mean():.1f}"
    assert excess.min() >= 0 and excess[0].mean() < 1.25 * excess[1].mean() + 1, note
    return note


def our_hyperloglog(keys: np.ndarray, threads: int) -> Callable[[], Any]:
    from helpers import streams

    return lambda: streams.HyperLogLog(OUR_REGISTERS, rng=1).add(keys).estimate()


def their_hyperloglog(keys: np.ndarray, threads: int) -> Callable[[], Any]:
    from datasketches import HLL_8, hll_sketch

    items = keys.tolist()

    def build_and_query() -> float:
        sketch = hll_sketch(THEIR_REGISTERS.bit_length() - 1, HLL_8, True)
        deque(map(sketch.update, items), maxlen=0)
        return sketch.get_estimate()

    return build_and_query


def close_counts(keys: np.ndarray, ours: float, theirs: float) -> str:
    errors = np.array([ours, theirs]) / len(np.unique(keys)) - 1
    note = f"error {errors[0]:+.1%} against {errors[1]:+.1%}"
    assert abs(errors).max() < 4 * 0.83 / math.sqrt(THEIR_REGISTERS), note
    return note


def inputs(make: Callable[[int], np.ndarray], kind: str) -> dict[str, Any]:
    return {
        "small": (f"50k {kind} keys", partial(make, 50_000)),
        "large": (f"2M {kind} keys", partial(make, 2_000_000)),
        "awkward": ("300,007 multiples of 8192, strided", partial(spaced_keys, 300_007)),
    }


ROWS = [
    Row(
        "bloom",
        3,
        inputs(distinct_keys, "distinct"),
        our_bloom,
        {"rbloom": their_bloom},
        equal_false_positives,
        in_mean=False,
    ),
    Row(
        "count-min",
        3,
        inputs(skewed_keys, "Zipf"),
        our_count_min,
        {"datasketches": their_count_min},
        equal_excess,
        threaded=False,
        in_mean=False,
    ),
    Row(
        "hyperloglog",
        3,
        inputs(distinct_keys, "distinct"),
        our_hyperloglog,
        {"datasketches": their_hyperloglog},
        close_counts,
        threaded=False,
        in_mean=False,
    ),
]


def stream_work(
    name: str, description: str, make: Callable[[int], np.ndarray], run: Callable[..., Any]
) -> Work:
    """Time `run(helpers.streams, keys)`. The peers' processes load this file, but not `helpers`."""

    def run_on(keys: np.ndarray) -> Any:
        from helpers import streams

        return run(streams, keys)

    return Work(name, description, 2_000_000, lambda n: [make(n)], run_on)


def zipf_pages(n: int) -> np.ndarray:
    return zipf_requests(n)[0]


SCALING = [
    stream_work(
        "bloom",
        "Bloom filter: add n/2 keys at 1% error, and look up n",
        distinct_keys,
        lambda _, keys: our_bloom(keys, 1)(),
    ),
    stream_work(
        "count-min",
        f"Count-Min: n keys, {DEPTH} x {WIDTH}",
        zipf_pages,
        lambda _, keys: our_count_min(keys, 1)(),
    ),
    stream_work(
        "hyperloglog",
        "HyperLogLog: n keys",
        distinct_keys,
        lambda _, keys: our_hyperloglog(keys, 1)(),
    ),
    stream_work(
        "misra-gries",
        "Misra-Gries: n keys, k=1000",
        zipf_pages,
        lambda streams, keys: streams.misra_gries(keys, 1000),
    ),
    stream_work(
        "reservoir",
        "reservoir: n items, k=1000",
        distinct_keys,
        lambda streams, keys: streams.Reservoir(1000, rng=0).add(keys),
    ),
    stream_work(
        "uniform-hash",
        "uniform hash: n keys",
        distinct_keys,
        lambda streams, keys: streams.uniform_hash(keys, rng=0),
    ),
    stream_work(
        "fingerprints",
        "fingerprints: n rows of 2 integers",
        lambda n: distinct_keys(2 * n).reshape(n, 2),
        lambda streams, rows: streams.fingerprints(rows),
    ),
    stream_work(
        "sampled-curve",
        "sampled miss curve: n requests, rate 0.01",
        zipf_pages,
        lambda streams, trace: streams.sampled_miss_curve(trace, 0.01, 100_000, rng=0),
    ),
    stream_work(
        "gated-cache",
        "gated cache: n requests, k=1000",
        zipf_pages,
        lambda streams, trace: streams.gated_misses(trace, 1000, width=4096, period=10**5, rng=0),
    ),
]
