"""Two uses of a stream's summary in paging: to size a cache, and to guard its door."""

from typing import NamedTuple

import numpy as np

from helpers import paging
from helpers._arguments import Rng, whole_number, within
from helpers._compile import kernel
from helpers.paging._trace import MAX_REQUESTS, number_pages
from helpers.streams._count_min import CountMin, add_to_counters, smallest_counter
from helpers.streams._keys import Keys, as_keys, bounded, over_keys, scramble, uniform_hash

ABSENT = -1


class _Cache(NamedTuple):
    """The cached pages form a ring in order of last use. An extra entry joins its two ends."""

    k: int
    older: np.ndarray
    newer: np.ndarray
    scrambled: np.ndarray  # Each page's key, as the sketch wants it.


class _Gate(NamedTuple):
    """A Count-Min sketch whose counters are halved after each `period` requests."""

    period: int
    salt: np.uint64
    multipliers: np.ndarray
    table: np.ndarray


def sampled_miss_curve(trace: Keys, rate: float, max_k: int, rng: Rng = None) -> np.ndarray:
    """Estimate LRU's misses for k = 0 to `max_k`, from the pages whose hash is below `rate`.

    A cache of k pages is modelled by one of k * rate pages, so k * rate should be well above 1.
    The method is SHARDS (Waldspurger, Park, Garthwaite and Ahmad, 2015).
    """
    pages, rate = as_keys(trace, "trace"), float(within("rate", rate, 0, 1))
    if rate == 0:
        raise ValueError("rate must be above 0, or the sample would be empty")
    sizes = np.rint(np.arange(bounded("max_k", max_k, 10**8, least=0) + 1) * rate).astype(np.int64)
    seed = int(np.random.default_rng(rng).integers(2**63))
    kept = [pages[:0]]
    over_keys(
        lambda words, at: kept.append(pages[at][uniform_hash(words, seed) < rate]),
        pages,
        "Sampling",
    )
    curve = paging.miss_curve(np.concatenate(kept))
    return curve[np.minimum(sizes, len(curve) - 1)] / rate


def gated_misses(
    trace: Keys, k: int, *, width: int, depth: int = 4, period: int | None, rng: Rng = None
) -> int:
    """The misses of an LRU cache that lets a page in only if it seems more popular than the victim.

    A Count-Min sketch counts every request, and its counters are halved after each `period`
    requests, or never if that is None. This is a plain form of TinyLFU (Einziger, Friedman and
    Manes, 2017). A page that is refused is served without being cached, and counts as a miss.
    """
    pages, k = as_keys(trace, "trace"), min(whole_number("k", k), MAX_REQUESTS)
    never = MAX_REQUESTS + 1
    period = never if period is None else min(whole_number("period", period), never)
    sketch, numbered = CountMin(width, depth, rng), number_pages(pages)
    older, newer = np.full((2, numbered.pages + 1), ABSENT, np.int32)
    older[-1] = newer[-1] = numbered.pages
    cache = _Cache(k, older, newer, np.empty(numbered.pages, np.uint64))
    gate = _Gate(period, sketch._salt, sketch._multipliers, sketch.table)
    misses = 0

    def serve_piece(words: np.ndarray, at: slice) -> None:
        nonlocal misses
        misses = _serve(words, numbered.requests[at], at.start, misses, cache, gate)

    over_keys(serve_piece, pages, "Gated cache")
    return misses


@kernel
def _serve(
    keys: np.ndarray, pages: np.ndarray, start: int, misses: int, cache: _Cache, gate: _Gate
) -> int:
    """Return the misses so far. The first k of them fill the cache."""
    k, older, newer, scrambled = cache
    period, salt, multipliers, table = gate
    ends, until_halving = len(older) - 1, period - start % period
    for i in range(len(pages)):
        page = pages[i]
        scrambled[page] = scramble(keys[i], salt)
        add_to_counters(scrambled[page], 1, multipliers, table)
        leaving, enters = page, True  # On a hit, the page leaves the ring and enters it again.
        if older[page] == ABSENT:
            misses += 1
            leaving = newer[ends] if misses > k else ABSENT
            if leaving != ABSENT:
                popularity = smallest_counter(scrambled[page], multipliers, table)
                enters = popularity > smallest_counter(scrambled[leaving], multipliers, table)
        if enters:
            if leaving != ABSENT:
                newer[older[leaving]], older[newer[leaving]] = newer[leaving], older[leaving]
                older[leaving] = ABSENT
            older[page], newer[page] = older[ends], ends
            newer[older[ends]] = older[ends] = page
        until_halving -= 1
        if until_halving == 0:
            until_halving = period
            for row in range(len(table)):
                for column in range(table.shape[1]):
                    table[row, column] >>= 1
    return misses
