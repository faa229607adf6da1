"""Random eviction and randomized marking.

`slots` lists the cached pages and `slot_of[page]` says where a page is, or -1. An empty slot holds
a dummy page that nobody requests. Each request comes with a uniform number in [0, 1) to choose by.
"""

import numpy as np

from helpers._compile import kernel
from helpers.paging._trace import Trace


def _empty_cache(trace: Trace, k: int) -> tuple[np.ndarray, np.ndarray]:
    return np.full(k, trace.pages, np.uint32), np.full(trace.pages + 1, -1, np.int32)


def random_eviction(trace: Trace, k: int, rng: np.random.Generator) -> int:
    """Fill the empty slots in order, then overwrite random ones."""
    slots, slot_of = _empty_cache(trace, k)
    misses = 0
    for _, requests in trace.pieces("Random eviction"):
        misses = _serve_random(requests, rng.random(len(requests)), slots, slot_of, misses)
    return misses


@kernel
def _serve_random(
    requests: np.ndarray, draws: np.ndarray, slots: np.ndarray, slot_of: np.ndarray, misses: int
) -> int:
    k = len(slots)
    for i in range(len(requests)):
        page = requests[i]
        if slot_of[page] < 0:
            slot = misses if misses < k else int(draws[i] * k)
            slot_of[slots[slot]] = -1
            slots[slot], slot_of[page] = page, slot
            misses += 1
    return misses


def marking(trace: Trace, k: int, rng: np.random.Generator) -> int:
    """Keep the unmarked pages at the front of `slots`, so that erasing all marks is one step."""
    slots, slot_of = _empty_cache(trace, k)
    misses, unmarked = 0, k
    for _, requests in trace.pieces("Marking"):
        draws = rng.random(len(requests))
        misses, unmarked = _serve_marking(requests, draws, slots, slot_of, misses, unmarked)
    return misses


@kernel
def _serve_marking(
    requests: np.ndarray,
    draws: np.ndarray,
    slots: np.ndarray,
    slot_of: np.ndarray,
    misses: int,
    unmarked: int,
) -> tuple[int, int]:
    for i in range(len(requests)):
        page = requests[i]
        slot = slot_of[page]
        if slot < 0:
            misses += 1
            if unmarked == 0:
                unmarked = len(slots)
            slot = int(draws[i] * unmarked)
            slot_of[slots[slot]] = -1
            slots[slot] = page
        if slot < unmarked:
            # Mark the page by swapping it with the last unmarked one.
            unmarked -= 1
            other = slots[unmarked]
            slots[slot], slot_of[other] = other, slot
            slots[unmarked], slot_of[page] = page, unmarked
    return misses, unmarked
