"""Paging policies and the LRU miss curve, against libCacheSim.

libCacheSim reads a binary trace that is written beforehand and already holds each request's next
use, which its Belady policy needs. Our time includes numbering the pages and finding those.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.helpers.row import Row, Work

Case = tuple[np.ndarray, int]
CURVE_POINTS = 32
ORACLE_RECORD = np.dtype([("time", "<u4"), ("id", "<u8"), ("size", "<u4"), ("next", "<i8")])


def zipf_case(requests: int, pages: int, k: int, sparse: bool = False) -> Case:
    from helpers import traces

    rng = np.random.default_rng(0)
    ids = rng.integers(2**63, size=pages) if sparse else rng.permutation(pages)
    return ids[traces.zipf(requests, pages, rng=rng)], k


INPUTS = {
    "small": ("50k requests, 2k pages, k=100", partial(zipf_case, 50_000, 2000, 100)),
    "large": ("5M requests, 100k pages, k=1000", partial(zipf_case, 5_000_000, 100_000, 1000)),
    "awkward": (
        "1,000,003 requests, 300k sparse 64-bit ids, k=777",
        partial(zipf_case, 1_000_003, 300_007, 777, sparse=True),
    ),
}


def oracle_records(trace: np.ndarray) -> np.ndarray:
    """The trace in libCacheSim's oracleGeneral format, whose clock starts at 1."""
    records = np.zeros(len(trace), ORACLE_RECORD)
    records["id"], records["size"], records["next"] = trace, 1, -1
    by_page = np.argsort(trace, kind="stable")
    same_page = trace[by_page[:-1]] == trace[by_page[1:]]
    records["next"][by_page[:-1][same_page]] = by_page[1:][same_page] + 1
    return records


def libcachesim_misses(policy: str, trace: np.ndarray, sizes: list[int]) -> Callable[[], Any]:
    import libcachesim

    folder = tempfile.TemporaryDirectory()
    oracle_records(trace).tofile(Path(folder.name) / "trace.bin")

    def simulate(k: int) -> int:
        path = str(Path(folder.name) / "trace.bin")
        reader = libcachesim.TraceReader(path, libcachesim.TraceType.ORACLE_GENERAL_TRACE)
        miss_ratio, _ = getattr(libcachesim, policy)(k, hashpower=16).process_trace(reader)
        return round(miss_ratio * len(trace))

    return lambda: [simulate(k) for k in sizes]


def same_counts(case: Case, ours: list[int], theirs: list[int]) -> None:
    assert ours == theirs, f"we count {ours} misses and libCacheSim {theirs}"


def policy_row(policy: str, their_name: str, target: float) -> Row:
    def ours(case: Case, threads: int) -> Callable[[], Any]:
        from helpers import paging

        return lambda: [paging.misses(*case, policy)]

    def theirs(case: Case, threads: int) -> Callable[[], Any]:
        return libcachesim_misses(their_name, case[0], [case[1]])

    return Row(policy, target, INPUTS, ours, {"libcachesim": theirs}, same_counts, threaded=False)


def curve_sizes(k: int) -> list[int]:
    """Sizes from k / 10 to 10 k, in equal ratios."""
    return np.geomspace(k / 10, 10 * k, CURVE_POINTS).round().astype(int).tolist()


def our_curve(case: Case, threads: int) -> Callable[[], Any]:
    from helpers import paging

    trace, k = case
    return lambda: paging.miss_curve(trace, 10 * k)[curve_sizes(k)].tolist()


def their_curve(case: Case, threads: int) -> Callable[[], Any]:
    return libcachesim_misses("LRU", case[0], curve_sizes(case[1]))


ROWS = [
    policy_row("lru", "LRU", 3),
    policy_row("fifo", "FIFO", 6),
    policy_row("lfu", "LFU", 6),
    policy_row("opt", "Belady", 6),
    Row(
        "miss-curve",
        50,
        INPUTS,
        our_curve,
        {"libcachesim": their_curve},
        same_counts,
        threaded=False,
        in_mean=False,
    ),
]


def zipf_requests(count: int) -> list[np.ndarray]:
    from helpers import traces

    return [traces.zipf(count, 100_000, rng=0)]


def policy_misses(policy: str, trace: np.ndarray) -> int:
    from helpers import paging

    return paging.misses(trace, 1000, policy)


def whole_curve(trace: np.ndarray) -> np.ndarray:
    from helpers import paging

    return paging.miss_curve(trace)


SCALING = [
    Work("lru", "LRU: n requests, k=1000", 10**7, zipf_requests, partial(policy_misses, "lru")),
    Work("opt", "OPT: n requests, k=1000", 10**7, zipf_requests, partial(policy_misses, "opt")),
    Work("miss-curve", "LRU miss curve: n requests", 10**7, zipf_requests, whole_curve),
]
