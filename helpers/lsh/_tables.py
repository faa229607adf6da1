"""One chained hash table for each band.

A band's key is a sum of one 64-bit term for each of its hash values. Changing one value changes
one term, which makes the keys of neighbouring buckets cheap to list.
"""

import numpy as np

from helpers._compile import inlined, kernel
from helpers._mixing import mix
from helpers._vectors import prefetch

END = -1  # Of a chain.
AHEAD = 16  # Tables are read at random, so memory is asked for this many steps early.


@inlined
def _weight(row: int) -> np.uint64:
    return mix(np.uint64(row + 1) * np.uint64(0x9E3779B97F4A7C15)) | np.uint64(1)


@inlined
def _term(value: int, weight: np.uint64) -> np.uint64:
    """A product loses most of a value's high bits, so they are first folded onto the low ones."""
    word = np.uint64(value) + np.uint64(2**31)  # Or -1 and 0 would fold to the same low bits.
    return (word ^ word >> np.uint64(32)) * weight


@kernel
def band_keys(values: np.ndarray, bands: int) -> np.ndarray:
    """Fold (n, bands * rows) hash values into (n, bands) keys."""
    rows = values.shape[1] // bands
    keys = np.empty((len(values), bands), np.uint64)
    weights = np.empty(rows, np.uint64)
    for row in range(rows):
        weights[row] = _weight(row)
    for item in range(len(values)):
        for band in range(bands):
            key = np.uint64(0)
            for row in range(rows):
                key += _term(values[item, np.uint64(band * rows + row)], weights[row])
            keys[item, band] = key
    return keys


@kernel
def probe_keys(
    keys: np.ndarray, values: np.ndarray, next_values: np.ndarray, costs: np.ndarray, probes: int
) -> np.ndarray:
    """The (n, bands, probes) keys of the cheapest buckets, starting with each query's own.

    A bucket moves some of a band's values to their second best, and costs the sum of those moves
    (Lv et al., 2007). Keep a sorted list of the cheapest. For each row in turn, merge that list
    with a copy in which the row has moved. `probes` must be at most 2^rows.
    """
    n, bands = keys.shape
    rows = values.shape[1] // bands
    out = np.empty((n, bands, probes), np.uint64)
    key, merged_key = np.empty(probes, np.uint64), np.empty(probes, np.uint64)
    cost, merged_cost = np.empty(probes), np.empty(probes)
    for query in range(n):
        for band in range(bands):
            key[0], cost[0], size = keys[query, band], 0.0, 1
            for row in range(rows):
                at = query, band * rows + row
                change = _term(next_values[at], _weight(row)) - _term(values[at], _weight(row))
                stay = move = 0
                for place in range(min(2 * size, probes)):
                    if stay < size and cost[stay] <= cost[move] + costs[at]:
                        merged_key[place], merged_cost[place] = key[stay], cost[stay]
                        stay += 1
                    else:
                        merged_key[place] = key[move] + change
                        merged_cost[place] = cost[move] + costs[at]
                        move += 1
                size = stay + move
                for place in range(size):
                    key[place], cost[place] = merged_key[place], merged_cost[place]
            for place in range(probes):
                out[query, band, place] = key[place]
    return out


@kernel
def link(keys: np.ndarray, slots: np.ndarray, following: np.ndarray) -> None:
    """Build one band's table. A slot holds a bucket's first item, and `following` the rest.

    Items go in from last to first, so each bucket is a chain in rising order.
    """
    slots[:] = END
    for item in range(len(keys) - 1, -1, -1):
        slot = _slot_of(keys[item], keys, slots)
        following[item] = slots[slot]
        slots[slot] = item


@inlined
def _home(key: np.uint64, slots: np.ndarray) -> np.uint64:
    return mix(key) & np.uint64(len(slots) - 1)


@inlined
def _slot_of(key: np.uint64, keys: np.ndarray, slots: np.ndarray) -> np.uint64:
    """Step on from the key's own slot to its bucket, or to a free slot if it has none."""
    mask = np.uint64(len(slots) - 1)
    slot = _home(key, slots)
    while slots[slot] != END and keys[slots[slot]] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def look_up(wanted: np.ndarray, keys: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """The first item in the bucket of each of (n, bands, probes) keys, as (bands, n, probes)."""
    n, bands, probes = wanted.shape
    firsts = np.empty((bands, n, probes), np.int32)
    for band in range(bands):  # One table at a time, so that it stays in the cache.
        band_of_keys, band_slots = keys[band], slots[band]
        own, found = wanted[:, band].copy().ravel(), firsts[band].ravel()
        last = len(own) - 1
        for place in range(len(own)):
            prefetch(band_slots, _home(own[min(place + 2 * AHEAD, last)], band_slots))
            prefetch(band_of_keys, band_slots[_home(own[min(place + AHEAD, last)], band_slots)])
            found[place] = band_slots[_slot_of(own[place], band_of_keys, band_slots)]
    return firsts


@kernel
def gather(
    firsts: np.ndarray, following: np.ndarray, start: int, found: np.ndarray, sizes: np.ndarray
) -> int:
    """Walk the chains of queries from `start` on, listing each query's distinct items in `found`.

    Stop when `found` may have no room for another query. Return the first query not done.
    """
    bands, queries, probes = firsts.shape
    n = following.shape[1]
    seen = np.zeros(n, np.bool_)
    count = 0
    for query in range(start, queries):
        if count + n > len(found):
            return query
        before = count
        for band in range(bands):
            for probe in range(probes):
                prefetch(following, (band, firsts[band, min(query + 4, queries - 1), probe]))
                item = firsts[band, query, probe]
                while item != END:
                    if not seen[item]:
                        seen[item] = True
                        found[count] = item
                        count += 1
                    item = following[band, item]
        sizes[query] = count - before
        for place in range(before, count):
            seen[found[place]] = False
    return queries
