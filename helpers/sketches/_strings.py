"""64-bit fingerprints of strings, the same in every process.

Copying the strings into one buffer would take longer than all the rest of MinHash. So the kernel
reads each where it lies, through CPython's stable C interface.
"""

from collections.abc import Collection, Sequence

import numba
import numpy as np

from helpers._compile import inlined, kernel
from helpers._mixing import mix
from helpers._objects import clear_error, list_item, utf8_of
from helpers._vectors import load, reinterpret, sum_lanes


@inlined
def _eight_bytes(text: np.ndarray, start: int) -> np.uint64:
    return sum_lanes(reinterpret(load(text, start, 8), np.uint64))


@inlined
def _four_bytes(text: np.ndarray, start: int) -> np.uint64:
    return np.uint64(sum_lanes(reinterpret(load(text, start, 4), np.uint32)))


@inlined
def _last_bytes(text: np.ndarray) -> np.uint64:
    """The bytes after the last whole eight, as a number. Overlapping reads stay in bounds."""
    size, count = len(text), len(text) & 7
    if size >= 8:
        return _eight_bytes(text, size - 8) >> np.uint64(8) >> np.uint64(56 - 8 * count)
    if size >= 4:
        return _four_bytes(text, 0) | _four_bytes(text, size - 4) << np.uint64(8 * size - 32)
    word = np.uint64(0)
    for place in range(size):
        word |= np.uint64(text[place]) << np.uint64(8 * place)
    return word


@inlined
def _fingerprint(text: np.ndarray) -> np.uint64:
    state = np.uint64(0x9E3779B97F4A7C15)
    for word in range(len(text) >> 3):
        state = mix(state ^ _eight_bytes(text, 8 * word))
    state ^= _last_bytes(text)
    if len(text) and text[-1] == 0:  # Or "a" and "a\0" would be the same number.
        state = mix(state) + np.uint64(len(text))
    return state


@kernel(nogil=False)
def _hash_strings(lists: int, starts: np.ndarray, out: np.ndarray) -> int:
    """Hash the strings of a list of lists. Return the place of the first that fails, or -1."""
    size = np.empty(1, np.intp)
    for row in range(len(starts) - 1):
        strings = list_item(lists, row)
        for place in range(starts[row], starts[row + 1]):
            string = list_item(strings, place - starts[row])
            size[0] = -1  # It stays so if this is not a string, or has no UTF-8.
            if string:
                text = utf8_of(string, size.ctypes)
            if size[0] < 0:
                clear_error()
                return place
            out[place] = _fingerprint(numba.carray(text, size[0]))
    return -1


def fingerprints(
    sets: Sequence[Collection[str]], starts: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """The fingerprints of the strings in `sets[start:stop]`, where set i begins at `starts[i]`."""
    places = starts[start : stop + 1] - starts[start]
    out = np.empty(places[-1], np.int64)
    lists = [items if type(items) is list else list(items) for items in sets[start:stop]]
    failed = _hash_strings(id(lists), places, out)
    if failed >= 0:
        row = int(places.searchsorted(failed, "right")) - 1
        item = lists[row][failed - places[row]]
        holds = f"set {start + row} holds {item!r:.50}"
        if isinstance(item, str):
            raise ValueError(f"{holds}, which is not valid Unicode")
        raise TypeError(f"items must be all integers or all strings: {holds}")
    return out
