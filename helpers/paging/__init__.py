"""Count the misses of paging policies, on traces of up to a billion requests.

A trace is a sequence of integer page ids. A cache holds k pages and starts empty, so the first
request for each page is a miss.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Rng, one_of, whole_number
from helpers._threads import Progress
from helpers.paging import _curve, _deterministic, _lru, _optimal, _randomized
from helpers.paging._schedules import Schedule, cache_states, cost
from helpers.paging._trace import Trace, number_pages

__all__ = ["POLICIES", "Schedule", "cache_states", "cost", "miss_curve", "misses", "misses_by_size"]

_DETERMINISTIC = {
    "lru": _lru.lru,
    "fifo": _deterministic.fifo,
    "lfu": _deterministic.lfu,
    "opt": _optimal.fewest_misses,
}
_RANDOMIZED = {"random": _randomized.random_eviction, "marking": _randomized.marking}
POLICIES = (*_DETERMINISTIC, *_RANDOMIZED)


def misses(trace: ArrayLike, k: int, policy: str = "lru", *, rng: Rng = None) -> int:
    """Count the misses of a cache of `k` pages on `trace`.

    On a miss with a full cache, `policy` evicts:

    - "lru": the page whose last request is oldest.
    - "fifo": the page that was loaded first.
    - "lfu": the page with the fewest requests since it was loaded; of several, the least
      recently used.
    - "opt": the page whose next request is farthest away. No policy misses less (Belady, 1966).
    - "random": a uniformly random page.
    - "marking": a uniformly random unmarked page. A request marks its page, and a miss that finds
      every page marked first erases all marks (Fiat et al., 1991).

    The last two return the count of one run, drawn from `rng`: a seed or a NumPy generator.

    >>> misses([1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5], 3, "fifo")
    9
    """
    return int(misses_by_size(trace, [k], policy, rng=rng)[0])


def misses_by_size(
    trace: ArrayLike, sizes: Iterable[int], policy: str = "lru", *, rng: Rng = None
) -> np.ndarray:
    """Return `misses(trace, k, policy)` for each k in `sizes`, preparing the trace only once.

    Runs of a randomized policy are independent, so `sizes=[k] * 100` gives 100 trials.
    """
    one_of("policy", policy, POLICIES)
    checked_sizes = [whole_number("k", k) for k in sizes]
    numbered = number_pages(trace)
    generator = np.random.default_rng(rng) if policy in _RANDOMIZED else None

    def simulate(trace: Trace, k: int) -> int:
        k = min(k, trace.pages)  # More slots than pages would only waste memory.
        if generator is None:
            return _DETERMINISTIC[policy](trace, k)
        return _RANDOMIZED[policy](trace, k, generator)

    counts = np.empty(len(checked_sizes), np.int64)
    with Progress("Cache sizes", len(counts)) as progress:
        for index, k in enumerate(checked_sizes):
            counts[index] = simulate(numbered, k)
            progress.advance()
    return counts


def miss_curve(trace: ArrayLike, max_k: int | None = None) -> np.ndarray:
    """Return LRU's misses for every cache size, from one pass over `trace`.

    `curve[k]` is the count for k pages, from k = 0, where every request misses, to `max_k`. By
    default that is the number of distinct pages, past which nothing changes.

    >>> miss_curve([1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5])
    array([12, 12, 12, 10,  8,  5])
    """
    if max_k is not None:
        max_k = whole_number("max_k", max_k, least=0)
    curve = _curve.lru_curve(number_pages(trace))
    if max_k is None:
        return curve
    return curve[np.minimum(np.arange(max_k + 1), len(curve) - 1)]


def warm_up_for_grading() -> None:
    """Load the kernels that graded cells use."""
    for policy in POLICIES:
        misses([0, 1, 2, 0], 2, policy, rng=0)
    miss_curve([0, 1, 2, 0])
