"""LRU in constant time a request, without a linked list.

Each cached page is known by the time of its last request, so the cache is a set of k times. Every
request adds the present time and removes one other: on a hit its page's last time, and on a miss
the earliest. The set has a bit for each time, 64 to a word, and the earliest only moves forwards.
"""

import numpy as np

from helpers._compile import kernel
from helpers.paging._trace import Trace

FIRST_TIME = 64  # Word 0 is empty. It stands for the last use of a page that has had none.


def lru(trace: Trace, k: int) -> int:
    """The cache starts full of k dummy pages, whose times come before those of the trace."""
    # Future times are in the set from the start. They do no harm, as they are never the earliest.
    times = np.full((FIRST_TIME + k + len(trace)) // 64 + 1, -1, np.int64)
    times[0] = 0
    misses = front = 0
    for _, last_uses in trace.last_uses("LRU", FIRST_TIME + k):
        misses, front = _serve(last_uses, times, front, misses)
    return misses


@kernel
def _serve(last_uses: np.ndarray, times: np.ndarray, front: int, misses: int) -> tuple[int, int]:
    """`front` is the first word that may hold a time. Its bits, `earliest`, stay in a register."""
    earliest = times[front]
    for i in range(len(last_uses)):
        while not earliest:
            front += 1
            earliest = times[front]
        word, bit = np.int64(last_uses[i]) >> 6, 1 << (np.int64(last_uses[i]) & 63)
        times[word] &= ~bit
        if word == front and earliest & bit:
            earliest ^= bit
        else:
            # Arithmetic in place of `if missed`, which the processor would often guess wrongly.
            missed = int(word <= front)
            earliest &= earliest - missed
            misses += missed
    times[front] = earliest
    return misses, front
