"""MinHash: k independent hash functions, and the least value that each takes on a set.

Trying every function on every item takes k steps an item. But a long set's minima are small, and
`_darts` finds the few functions under which an item has a *small* value, one in the lower half of
the range, without trying the others. Under those others its value is *large*: a plain
multiplicative hash, moved to the upper half. Large values are worked out only for the functions
that all of a set's darts have missed.
"""

from typing import NamedTuple

import numpy as np

from helpers._arguments import Rng, whole_number
from helpers._compile import inlined, kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers._vectors import (
    convert,
    lanes,
    load,
    mask_bits,
    max_lane,
    min_lane,
    prefetch,
    splat,
    store,
    trailing_zeros,
)
from helpers.sketches._darts import GROUP, throw_darts
from helpers.sketches._sets import SetsLike, pack_lazily

EMPTY = 2**32 - 1
LARGE = 2**31  # The least large value.
ENOUGH_DARTS = 8 * GROUP  # So many hit all of a group's functions, 24 times in 25.
BLOCK = 4 * lanes(np.uint32)  # Four registers of minima keep the multiplier busy.
BATCH = 4096  # So many scrambled items stay in the fastest cache.
SHORT = 4 * BLOCK  # With fewer items, it is quicker to try every function than the missed ones.


class Functions(NamedTuple):
    """Two salts that scramble an item into a word, and odd numbers to multiply that word by."""

    salts: np.ndarray
    first_darts: np.ndarray  # One for each group.
    large_values: np.ndarray  # A row for each group, with one for each function.


def minhash(sets: SetsLike, k: int, rng: Rng = None) -> np.ndarray:
    """An (n, k) array of signatures. Two rows agree in each column with their Jaccard similarity.

    `sets` is anything that `pack` takes. Equal seeds give equal functions in any process. An empty
    set has 2^32 - 1 throughout, so it agrees with other empty sets.
    """
    k, packed = whole_number("k", k), pack_lazily(sets)
    groups = -(-k // GROUP)
    functions = _draw_functions(groups, np.random.default_rng(rng))
    out = np.empty((len(packed), k), np.uint32)

    def sign(start: int, stop: int) -> None:
        chunk = packed[start:stop]
        _sign(chunk.items, chunk.starts, functions, out[start:stop])

    # Sets may differ greatly in size, so chunks are small enough to share out evenly.
    cost = (200 + packed.starts[-1] / max(len(packed), 1)) * groups
    in_chunks(sign, len(packed), cost=cost, label="minhash", grain=FINE_GRAIN)
    return out


def _draw_functions(groups: int, rng: np.random.Generator) -> Functions:
    salts = rng.integers(2**32, size=2, dtype=np.uint32)
    odd = rng.integers(2**32, size=(groups, 1 + GROUP), dtype=np.uint32) | 1
    return Functions(salts, odd[:, 0].copy(), odd[:, 1:].copy())


@kernel
def _sign(items: np.ndarray, starts: np.ndarray, functions: Functions, out: np.ndarray) -> None:
    scrambled, darts = np.empty(BATCH + BLOCK, np.uint32), np.empty(BATCH + BLOCK, np.uint32)
    groups, k = len(functions.first_darts), out.shape[1]
    signature = np.empty(groups * GROUP, np.uint32)
    for row in range(len(out)):
        for column in range(len(signature)):
            signature[column] = EMPTY
        for first in range(starts[row], starts[row + 1], BATCH):
            last = min(first + BATCH, starts[row + 1])
            words = scrambled[: last - first]
            _scramble(items[first:], functions.salts, words)
            for group in range(groups):
                minima = signature[group * GROUP : (group + 1) * GROUP]
                _try_darts(words, functions.first_darts[group], last - starts[row], minima, darts)
                multipliers = functions.large_values[group, : k - group * GROUP]
                if len(words) < SHORT:
                    _try_every_function(words, multipliers, minima)
                else:
                    _try_missed_functions(words, multipliers, minima)
        for column in range(k):
            out[row, column] = signature[column]


@inlined
def _scramble(items: np.ndarray, salts: np.ndarray, words: np.ndarray) -> None:
    """Fill `words` from the start of `items`, so that even consecutive items look random."""
    in_blocks = min(len(words), len(items) - len(items) % BLOCK)
    for first in range(0, in_blocks, BLOCK):
        store(words, first, _words_of(load(items, first, BLOCK), salts))
        for line in range(0, BLOCK, 8):
            prefetch(items, first + BATCH + line)
    for i in range(in_blocks, len(words)):
        store(words, i, _words_of(load(items, i, 1), salts))
    store(words, len(words), splat(words[0], BLOCK))  # Loads past the end find harmless repeats.


@inlined
def _words_of(items: np.ndarray, salts: np.ndarray) -> np.ndarray:
    low, high = convert(items, np.uint32), convert(items >> 32, np.uint32)
    return _mix(_mix(low ^ salts[0]) + (high ^ salts[1]))


@inlined
def _mix(words: np.ndarray) -> np.ndarray:
    """MurmurHash3's last step. A vector holds twice as many of these words as of 64-bit ones."""
    words = (words ^ words >> 16) * 0x85EBCA6B
    words = (words ^ words >> 13) * 0xC2B2AE35
    return words ^ words >> 16


@inlined
def _try_darts(
    words: np.ndarray, multiplier: np.uint32, seen: int, minima: np.ndarray, darts: np.ndarray
) -> None:
    """Lower `minima` by the small values. The more items were `seen`, the lower we look first."""
    limit = LARGE if seen <= 2 * ENOUGH_DARTS else ENOUGH_DARTS * 2**32 // seen
    while True:
        throw_darts(words, multiplier, limit, minima, darts)
        if limit == LARGE or max_lane(load(minima, 0, GROUP)) < limit:
            return
        limit = min(2 * limit, LARGE)


@inlined
def _as_large(products: np.ndarray) -> np.ndarray:
    return products >> 1 | LARGE


@inlined
def _try_every_function(words: np.ndarray, multipliers: np.ndarray, minima: np.ndarray) -> None:
    """Lower `minima` by the large values, with one function in each lane."""
    for block in range(0, len(multipliers), BLOCK):
        factors, least = load(multipliers, block, BLOCK), splat(np.uint32(EMPTY), BLOCK)
        for i in range(len(words)):
            least = min(least, factors * words[i])
        store(minima, block, min(load(minima, block, BLOCK), _as_large(least)))


@inlined
def _try_missed_functions(words: np.ndarray, multipliers: np.ndarray, minima: np.ndarray) -> None:
    """The same for those functions that have no small value, with one word in each lane."""
    for block in range(0, len(multipliers), 64):
        missed = mask_bits(load(minima, block, 64) >= LARGE)
        while missed:
            function = block + trailing_zeros(missed)
            if function >= len(multipliers):
                break
            missed &= missed - 1
            least = splat(np.uint32(EMPTY), BLOCK)
            for first in range(0, len(words), BLOCK):
                least = min(least, load(words, first, BLOCK) * multipliers[function])
            minima[function] = min(minima[function], _as_large(min_lane(least)))
