"""LRU's misses at every cache size in one pass (Mattson, Gecsei, Slutz and Traiger, 1970).

A request hits in a cache of k pages exactly when its depth is at most k. The depth is the number of
distinct pages requested since its page's last request, its own included. Call a request stale once
its page has been requested again. Then the depth is the time that has passed, less the stale
requests in that time.

Each request has a bit that says whether it is stale, packed 64 to a word. Over the words stands a
tree with 16 children to a node, like a Fenwick tree but shallower. `stale_after[node]` counts the
stale requests under the node's later siblings, so the counts on one path to the root add up to all
the stale requests after a word. Updating 16 siblings is one vector addition.
"""

import numpy as np

from helpers._compile import kernel
from helpers._vectors import aligned_empty, load, popcount, store
from helpers.paging._trace import Trace

CHILDREN = 16
EARLIER_SIBLINGS = np.tri(CHILDREN, k=-1, dtype=np.int32)  # Row i is 1 in the places before i.


def lru_curve(trace: Trace) -> np.ndarray:
    """Return the misses for k = 0, 1, ... up to the number of distinct pages."""
    length = len(trace)
    stale = np.zeros((length + 1) // 64 + 1, np.uint64)
    families = [len(stale) // CHILDREN + 1]
    while families[-1] > 1:
        families.append(families[-1] // CHILDREN + 1)
    level_starts = np.cumsum([0, *families[:-1]], dtype=np.uint64) * CHILDREN
    stale_after = aligned_empty((sum(families) * CHILDREN,), np.int32)
    stale_after.fill(0)
    hits = np.zeros(trace.pages + 1, np.int64)
    for start, last_uses in trace.last_uses("LRU miss curve", 1):
        _count_hits(last_uses, start, stale, stale_after, level_starts, hits)
    distinct = length - hits.sum()
    return length - np.cumsum(hits[: distinct + 1])


@kernel
def _count_hits(
    last_uses: np.ndarray,
    start: int,
    stale: np.ndarray,
    stale_after: np.ndarray,
    level_starts: np.ndarray,
    hits_at_depth: np.ndarray,
) -> None:
    for i in range(len(last_uses)):
        before, now = last_uses[i], start + i
        if not before:
            continue
        node, bit = np.uint64(before >> 6), np.uint64(before & 63)
        stale_in_word: int = popcount(stale[node] >> bit)  # type: ignore[call-arg, unused-ignore]
        depth = now - before - np.int64(stale_in_word)
        stale[node] |= np.uint64(1) << bit
        for level in range(len(level_starts)):
            place, rank = level_starts[level] + node, node % np.uint64(CHILDREN)
            depth -= stale_after[place]
            siblings = load(stale_after, place - rank, CHILDREN)
            earlier = load(EARLIER_SIBLINGS, rank * np.uint64(CHILDREN), CHILDREN)
            store(stale_after, place - rank, siblings + earlier)
            node //= np.uint64(CHILDREN)
        hits_at_depth[np.uint64(depth)] += 1
