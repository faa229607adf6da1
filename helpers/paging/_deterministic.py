"""FIFO and LFU, each in constant time a request.

LFU keeps pages in circular doubly linked lists, stored as two arrays: `older[page]` and
`newer[page]` are a page's neighbours. Each list has one extra node, its anchor, which sits between
the newest page and the oldest.
"""

import numpy as np

from helpers._compile import inlined, kernel
from helpers.paging._trace import Trace


def fifo(trace: Trace, k: int) -> int:
    """A page leaves exactly k misses after it came, so no queue is needed: only that deadline."""
    leaves_at = np.zeros(trace.pages, np.uint32)
    misses = 0
    for _, requests in trace.pieces("FIFO"):
        misses = _serve_fifo(requests, k, leaves_at, misses)
    return misses


@kernel
def _serve_fifo(requests: np.ndarray, k: int, leaves_at: np.ndarray, misses: int) -> int:
    for page in requests:
        deadline = np.int64(leaves_at[page])
        missed = int(deadline <= misses)
        misses += missed
        # Arithmetic in place of `if missed`, which the processor would often guess wrongly.
        leaves_at[page] = deadline + missed * (misses + k - deadline)
    return misses


def lfu(trace: Trace, k: int) -> int:
    """Keep one list for each count, in order of last use. Evict the oldest of the lowest list."""
    # The anchor for count c is node `pages + c`. Memory for unreached counts is never touched.
    older, newer = np.empty((2, trace.pages + len(trace) + 1), np.uint32)
    counts = np.zeros(trace.pages, np.uint32)
    misses = lowest = highest = 0
    for _, requests in trace.pieces("LFU"):
        misses, lowest, highest = _serve_lfu(
            requests, k, counts, older, newer, misses, lowest, highest
        )
    return misses


@kernel
def _serve_lfu(
    requests: np.ndarray,
    k: int,
    counts: np.ndarray,
    older: np.ndarray,
    newer: np.ndarray,
    misses: int,
    lowest: int,
    highest: int,
) -> tuple[int, int, int]:
    pages = len(counts)
    for page in requests:
        count = counts[page] + 1
        if count > 1:
            _unlink(page, older, newer)
            if newer[pages + lowest] == pages + lowest:  # That emptied the lowest list.
                lowest += 1
        else:
            if misses >= k:
                victim = newer[pages + lowest]
                _unlink(victim, older, newer)
                counts[victim] = 0
            misses += 1
            lowest = 1
        anchor = np.uint32(pages + count)
        if count > highest:
            highest = count
            older[anchor] = newer[anchor] = anchor
        counts[page] = count
        _append(page, anchor, older, newer)
    return misses, lowest, highest


@inlined
def _unlink(node: np.uint32, older: np.ndarray, newer: np.ndarray) -> None:
    before, after = older[node], newer[node]
    newer[before], older[after] = after, before


@inlined
def _append(node: np.uint32, anchor: np.uint32, older: np.ndarray, newer: np.ndarray) -> None:
    newest = older[anchor]
    older[node], newer[node] = newest, anchor
    newer[newest] = older[anchor] = node
