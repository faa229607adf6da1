"""A set that may wrongly say yes, and never wrongly says no (Bloom, 1970)."""

import copy
from typing import Self

import numpy as np

from helpers._arguments import Rng
from helpers._compile import inlined, kernel
from helpers._vectors import prefetch
from helpers.streams._keys import (
    MAX_HASHES,
    MAX_SLOTS,
    Keys,
    as_keys,
    bounded,
    draw_hashes,
    over_keys,
    require_alike,
    scramble,
    slot,
)

# A large filter does not fit the cache, so its words are asked for some keys ahead of their use.
BATCH, AHEAD = 8192, 128


class BloomFilter:
    """An array of `bits` bits, in which each key sets the bits that `hashes` functions choose."""

    def __init__(self, bits: int, hashes: int, rng: Rng = None) -> None:
        self.bits = bounded("bits", bits, MAX_SLOTS)
        self.hashes = bounded("hashes", hashes, MAX_HASHES)
        self._salt, self._multipliers = draw_hashes(self.hashes, rng)
        self._words = np.zeros(-(-self.bits // 64), np.uint64)

    def add(self, keys: Keys) -> Self:
        """Put these keys in the set, and return the filter."""
        state = self._salt, self._multipliers, self.bits, self._words
        over_keys(lambda words, _: _add(words, *state), as_keys(keys), "Bloom filter")
        return self

    def contains(self, keys: Keys) -> np.ndarray:
        """For each key, True if it was added or is a false positive."""
        given, state = as_keys(keys), (self._salt, self._multipliers, self.bits, self._words)
        found = np.zeros(len(given), np.bool_)
        over_keys(
            lambda words, at: _look_up(words, *state, found[at]), given, "Looking up", serial=False
        )
        return found

    @property
    def fill(self) -> float:
        """The share of bits that are 1. A new key is a false positive with chance fill**hashes."""
        return int(np.bitwise_count(self._words).sum()) / self.bits

    def merged(self, other: Self) -> Self:
        """A new filter that holds the keys of both."""
        require_alike(self, other, "bits", "hashes")
        both = copy.copy(self)
        both._words = self._words | other._words
        return both


@kernel
def _add(
    keys: np.ndarray, salt: np.uint64, multipliers: np.ndarray, bits: int, words: np.ndarray
) -> None:
    scrambled, chosen = np.empty(BATCH, np.uint64), np.zeros(BATCH + AHEAD, np.uint32)
    for first in range(0, len(keys), BATCH):
        count = _scramble_batch(keys[first:], salt, scrambled)
        for multiplier in multipliers:
            _choose_bits(scrambled[:count], multiplier, bits, chosen)
            for i in range(count):
                prefetch(words, chosen[i + AHEAD] >> 6)
                words[chosen[i] >> 6] |= np.uint64(1) << np.uint64(chosen[i] & 63)


@kernel
def _look_up(
    keys: np.ndarray,
    salt: np.uint64,
    multipliers: np.ndarray,
    bits: int,
    words: np.ndarray,
    found: np.ndarray,
) -> None:
    """Each function in turn strikes out those keys of a batch whose bit is 0."""
    scrambled, chosen = np.empty(BATCH, np.uint64), np.zeros(BATCH + AHEAD, np.uint32)
    places = np.empty(BATCH, np.uint64)
    for first in range(0, len(keys), BATCH):
        count = _scramble_batch(keys[first:], salt, scrambled)
        for i in range(count):
            places[i] = first + i
        for multiplier in multipliers:
            _choose_bits(scrambled[:count], multiplier, bits, chosen)
            kept = np.uint64(0)
            for i in range(count):
                prefetch(words, chosen[i + AHEAD] >> 6)
                # The next key overwrites one that is struck out, so there is no branch to guess.
                scrambled[kept], places[kept] = scrambled[i], places[i]
                kept += words[chosen[i] >> 6] >> np.uint64(chosen[i] & 63) & np.uint64(1)
            count = np.int64(kept)
        for i in range(count):
            found[places[i]] = True


@inlined
def _scramble_batch(keys: np.ndarray, salt: np.uint64, scrambled: np.ndarray) -> int:
    count = min(len(keys), BATCH)
    for i in range(count):
        scrambled[i] = scramble(keys[i], salt)
    return count


@inlined
def _choose_bits(
    scrambled: np.ndarray, multiplier: np.uint64, bits: int, chosen: np.ndarray
) -> None:
    for i in range(len(scrambled)):
        chosen[i] = slot(scrambled[i], multiplier, np.uint32(bits))
