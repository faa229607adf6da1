"""Find the codes nearest in Hamming distance by counting, with no heap.

A distance is a small integer, so a query can count how many kept codes lie at each one. Its
*threshold* is the least distance within which it already has enough. Only a strictly nearer code
can matter, and one comparison tests a whole block of codes for that.

The distance is bits + (ones in the query) - score, where a code's *score* is its number of zeros
plus twice the ones that it shares with the query. So only the query's ones cost any work.
"""

from typing import NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._vectors import aligned_empty, load, mask_bits, store, trailing_zeros
from helpers.lsh._planes import STEP, WORDS, add_planes, count_at, exceeds


class _Kept(NamedTuple):
    """The state of a scan, with one row or entry for each query."""

    items: np.ndarray
    distances: np.ndarray
    size: np.ndarray  # How many places of those two are in use.
    at_distance: np.ndarray  # How many codes were admitted at each distance.
    threshold: np.ndarray
    lacking: np.ndarray  # The number wanted, less the number strictly within the threshold.


class Codes:
    """n binary codes, given as (bits, words) planes with 64 codes to a word."""

    def __init__(self, planes: np.ndarray, n: int) -> None:
        self.n, self.bits = n, len(planes)
        # One more plane, of zeros, fills up lists of planes to a multiple of STEP.
        padded = np.pad(planes, ((0, 1), (0, -planes.shape[1] % WORDS)))
        by_block = padded.reshape(self.bits + 1, -1, WORDS).transpose(1, 0, 2)
        self._blocks = aligned_empty(by_block.shape, np.uint64)
        self._blocks[:] = by_block
        digits = max(5, (2 * self.bits + 1).bit_length())
        self._zeros = np.zeros((len(by_block), digits, WORDS), np.uint64)
        flipped = ~self._blocks
        flipped[:, -1] = 0
        _count_ones(flipped, self._ones_of(np.ones((1, self.bits), bool))[0], self._zeros)

    def _ones_of(self, queries: np.ndarray) -> np.ndarray:
        """The positions of each query's ones, followed by that of the plane of zeros."""
        positions = np.full((len(queries), self.bits + -self.bits % STEP), self.bits, np.int32)
        np.copyto(positions[:, : self.bits], np.arange(self.bits, dtype=np.int32), where=queries)
        return np.sort(positions, axis=1)

    def nearest(self, queries: np.ndarray, wanted: int) -> np.ndarray:
        """For each row of bools, the `wanted` <= n nearest codes. Ties go to the lower index."""
        count = len(queries)
        room = 4 * wanted  # Pruning leaves `wanted`, so it is seldom needed.
        kept = _Kept(
            items=np.empty((count, room), np.int64),
            distances=np.empty((count, room), np.int64),
            size=np.zeros(count, np.int64),
            at_distance=np.zeros((count, self.bits + 1), np.int64),
            threshold=np.full(count, self.bits + 1, np.int64),
            lacking=np.full(count, wanted, np.int64),
        )
        ones = self._ones_of(queries), queries.sum(axis=1, dtype=np.int64)
        scratch = aligned_empty((1 + self._zeros.shape[1], WORDS), np.uint64)
        _scan(self._blocks, self._zeros, self.n, ones, kept, scratch)
        return kept.items[:, :wanted]


@kernel
def _count_ones(blocks: np.ndarray, every_plane: np.ndarray, counts: np.ndarray) -> None:
    for block in range(len(blocks)):
        add_planes(blocks[block], every_plane, counts[block])


@inlined
def _prune(kept: _Kept, query: int) -> None:
    """Leave only the codes within the threshold, and the first of those on it that are needed."""
    ties, size = kept.lacking[query], 0
    items, distances = kept.items[query], kept.distances[query]
    for place in range(kept.size[query]):
        beyond = distances[place] - kept.threshold[query]
        items[size], distances[size] = items[place], distances[place]
        ties -= beyond == 0
        size += (beyond < 0) | ((beyond == 0) & (ties >= 0))
    kept.size[query] = size


@inlined
def _admit(kept: _Kept, query: int, item: int, distance: int) -> None:
    """Keep a code that is nearer than the threshold, and lower that as far as possible."""
    if kept.size[query] == kept.items.shape[1]:
        _prune(kept, query)
    kept.items[query, kept.size[query]] = item
    kept.distances[query, kept.size[query]] = distance
    kept.size[query] += 1
    kept.at_distance[query, distance] += 1
    kept.lacking[query] -= 1
    while kept.lacking[query] <= 0:
        kept.threshold[query] -= 1
        kept.lacking[query] += kept.at_distance[query, kept.threshold[query]]


@kernel(_nrt=False)  # It allocates nothing, so Numba need not count references to each slice.
def _scan(
    blocks: np.ndarray,
    zeros: np.ndarray,
    n: int,
    queries: tuple[np.ndarray, np.ndarray],
    kept: _Kept,
    scratch: np.ndarray,
) -> None:
    ones, weights = queries  # Where each query's ones are, and how many it has.
    hits, score = scratch[0], scratch[1:]
    bits = blocks.shape[1] - 1
    for block in range(len(blocks)):  # Outermost, so a block is fetched once for all queries.
        for query in range(len(ones)):
            weight = weights[query]
            for place in range(len(score)):
                store(score, place * WORDS, load(zeros, (block, place, 0), WORDS))
            # Adding from the second digit up counts each shared one twice.
            add_planes(blocks[block], ones[query, : (weight + STEP - 1) & -STEP], score[1:])
            near = exceeds(score, bits + weight - kept.threshold[query])
            store(hits, 0, near)
            words = mask_bits(near != 0)
            while words:
                word = trailing_zeros(words)
                bit = trailing_zeros(hits[word])
                hits[word] &= hits[word] - np.uint64(1)
                words ^= np.int64(hits[word] == 0) << word
                item = (block * WORDS + word) * 64 + bit
                distance = bits + weight - count_at(score, word, bit)
                if distance < kept.threshold[query] and item < n:
                    _admit(kept, query, item, distance)
    for query in range(len(ones)):
        _prune(kept, query)
