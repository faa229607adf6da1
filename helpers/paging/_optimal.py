"""The misses of Belady's farthest-in-future rule, counted in one pass without looking ahead.

A request hits if its page was kept through the *gap* since its last request. One slot always holds
the page being requested, so at most k - 1 kept gaps may overlap, and OPT keeps as many as it can.
That is interval scheduling on k - 1 machines, where greed is optimal: take the gaps in order of
their ends, and give each to the slot that fell free last before it began, if there is one.

The times at which the slots fell free are a set, with a bit for each time, 64 to a word. A word
that has emptied stays empty, so searches skip such words by shortcuts, as in union-find.
"""

from typing import NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._vectors import leading_zeros, load, mask_bits, popcount, trailing_zeros
from helpers.paging._trace import Trace

PLACES = np.arange(64, dtype=np.uint32)


class Slots(NamedTuple):
    """Time 0 is always in the set, and means that there is no slot."""

    free_since: np.ndarray
    earlier: np.ndarray  # Every word between `earlier[word]` and `word` is empty.


def fewest_misses(trace: Trace, k: int) -> int:
    """The slots fall free at times 1 to k - 1, and the trace starts with the next word."""
    first_word = k // 64 + 1
    words = first_word + len(trace) // 64 + 1
    slots = Slots(np.zeros(words, np.int64), np.arange(-1, words - 1, dtype=np.int32))
    slots.free_since[:first_word] = -1
    slots.free_since[k // 64] = (1 << k % 64) - 1
    hits = 0
    for start, last_uses in trace.last_uses("OPT", 64 * first_word):
        if spare := -len(last_uses) % 64:  # First requests fill up the last word.
            last_uses = np.concatenate([last_uses, np.zeros(spare, np.uint32)])
        hits += _count_hits(last_uses, start, slots)
    return len(trace) - hits


@kernel
def _count_hits(last_uses: np.ndarray, start: int, slots: Slots) -> int:
    hits, hopeless = 0, 1  # No slot has been free since the time `hopeless`.
    for first in range(0, len(last_uses), 64):
        beginnings, ends = load(last_uses, first, 64) + 1, load(PLACES, 0, 64) + (start + first)
        empty = mask_bits(beginnings == ends)  # These gaps need no slot.
        hopeful = mask_bits(beginnings > hopeless) & ~empty
        # Suppose that the hopeful gaps all get a slot, and strike out those that do not.
        word = (start + first) >> 6
        slots.free_since[word] = hopeful
        while hopeful:
            place = trailing_zeros(hopeful)
            hopeful &= hopeful - 1
            beginning = last_uses[np.uint64(first + place)] + 1
            if _take_slot(beginning, slots):
                hits += 1
            else:
                slots.free_since[word] ^= 1 << place
                hopeless = max(hopeless, beginning)
        hits += popcount(empty)
    return hits


@inlined
def _take_slot(time: int, slots: Slots) -> bool:
    """Remove the latest time that is not after `time`. Return whether there was one."""
    free_since, earlier = slots
    word = np.uint32(time >> 6)
    bits = free_since[word] & ((2 << (time & 63)) - 1)
    if not bits:
        passed = word
        while not bits:
            word = np.uint32(earlier[word])
            bits = free_since[word]
        while passed != word:
            earlier[passed], passed = word, np.uint32(earlier[passed])
    if word == 0 and bits == 1:
        return False
    free_since[word] ^= 1 << (63 - leading_zeros(bits))
    return True
