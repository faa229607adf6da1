"""The small values of a group of hash functions, in rising order (Ertl's ProbMinHash1, 2020).

An item throws *darts* at the range of 32-bit numbers. The first lands anywhere, and each later one
lands anywhere above the one before. A dart belongs to one of the group's functions, at random, and
the item's value under a function is the lowest of its darts that belong to it.

On a logarithmic scale the gaps between darts are exponential, so the darts are a Poisson process.
Sharing out a Poisson process at random gives independent ones: the functions are independent.
"""

import numpy as np

from helpers._compile import inlined
from helpers._vectors import load, mask_bits, popcount, splat, store, take_lanes

GROUP = 128
LANES = 8
NO_DART = np.uint32(2**32 - 1)  # It lowers no minimum, and has no room above it.
GOLDEN = np.uint32(0x9E3779B9)  # Multiplying a dart by this gives the random bits that it needs.
# Row b starts with the places of the 1 bits of the byte b.
ONES_OF_BYTE = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, stable=True).astype("i4")


@inlined
def throw_darts(
    words: np.ndarray, multiplier: np.uint32, limit: int, minima: np.ndarray, darts: np.ndarray
) -> None:
    """Lower `minima` by all the darts below `limit`, in rounds. `darts` is room to work in.

    Whole vectors are read, so repeats must follow the end of `words`.
    """
    count = 0
    for first in range(0, len(words), LANES):
        count = _keep_below(limit, load(words, first, LANES) * multiplier, darts, count)
    while count:
        store(darts, count, splat(NO_DART, LANES))
        in_round, count = count, 0
        for first in range(0, in_round, LANES):
            for lane in range(LANES):
                dart = darts[np.uint64(first + lane)]
                function = np.uint32(dart * GOLDEN) >> 25
                minima[function] = min(minima[function], dart)
            count = _keep_below(limit, _next_darts(load(darts, first, LANES)), darts, count)


@inlined
def _next_darts(darts: np.ndarray) -> np.ndarray:
    """Go up by a random fraction of the room that is left. Each factor has 16 bits."""
    room, fraction = ~darts >> 16, (darts * GOLDEN >> 9 & 0xFFFF) + 1
    return darts + room * fraction


@inlined
def _keep_below(limit: int, thrown: np.ndarray, darts: np.ndarray, count: int) -> int:
    """Append those thrown that are low enough to `darts[:count]`, and return the new count."""
    low = mask_bits(thrown < limit)
    store(darts, count, take_lanes(thrown, load(ONES_OF_BYTE, low * LANES, LANES)))
    return count + popcount(low)
