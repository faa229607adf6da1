"""Check a trace and renumber its pages, so that a kernel can keep its state in plain arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from helpers._compile import kernel
from helpers._threads import Progress

MAX_REQUESTS = 1_000_000_000  # Times and page numbers then fit in 32 bits, with room to spare.
BLOCK = 1 << 20
PIECE = 64 * 1024  # Fits the processor's cache, and fills whole words with a bit a request.
NEVER = np.uint32(2**32 - 1)


def blocks(length: int, task: str, size: int = BLOCK) -> Iterator[slice]:
    """Cut a long pass into pieces, between which Ctrl-C works and progress shows."""
    with Progress(task, length) as progress:
        for start in range(0, length, size):
            stop = min(start + size, length)
            yield slice(start, stop)
            progress.advance(stop - start)


@dataclass
class Trace:
    """Requests for the pages `ids - lowest`, which lie in `range(pages)`. Some may be unused."""

    ids: np.ndarray
    lowest: int
    pages: int

    def __len__(self) -> int:
        return len(self.ids)

    def pieces(self, task: str) -> Iterator[tuple[int, np.ndarray]]:
        """The time at which each piece starts, and its requests in an array of their own."""
        for piece in blocks(len(self), task, PIECE):
            yield piece.start, self._numbered(piece)

    def last_uses(self, task: str, first_time: int) -> Iterator[tuple[int, np.ndarray]]:
        """Like `pieces`, but with the time of the last request for each one's page, or 0.

        Times count from `first_time`, which must be positive.
        """
        latest = np.zeros(self.pages, np.uint32)
        for start, requests in self.pieces(task):
            _look_back(requests, first_time + start, latest)
            yield first_time + start, requests

    @cached_property
    def requests(self) -> np.ndarray:
        """All of the requests in one array."""
        return self._numbered(slice(None))

    @cached_property
    def next_use(self) -> np.ndarray:
        """For each request, the time of the next one for the same page, or NEVER."""
        next_use = np.empty_like(self.requests)
        upcoming = np.full(self.pages, NEVER)
        end = len(self)
        for block in blocks(end, "Looking ahead"):
            _look_ahead(self.requests, end - block.stop, end - block.start, upcoming, next_use)
        return next_use

    def _numbered(self, part: slice) -> np.ndarray:
        # Arithmetic modulo 2**32 is exact here, because every difference is smaller than that.
        requests = self.ids[part].astype(np.uint32)
        if self.lowest:
            requests -= self.lowest % 2**32
        return requests


def number_pages(trace: ArrayLike) -> Trace:
    """Give the pages small numbers: by subtraction if their ids are close, or else by hashing."""
    ids = _integer_ids(trace)
    lowest = highest = int(ids[0]) if len(ids) else 0
    for piece in blocks(len(ids), "", PIECE):
        lowest, highest = min(lowest, int(ids[piece].min())), max(highest, int(ids[piece].max()))
        if highest - lowest >= len(ids) + 1024:
            return _number_by_hashing(ids)
    return Trace(ids, lowest, highest - lowest + 1)


def _integer_ids(trace: ArrayLike) -> np.ndarray:
    ids = np.asarray(trace)
    if ids.ndim != 1:
        found = f"an array of shape {ids.shape}" if ids.ndim else f"a {type(trace).__name__}"
        raise ValueError(f"a trace must be a flat list or array of page ids, not {found}")
    if len(ids) > MAX_REQUESTS:
        raise ValueError(f"a trace may have at most {MAX_REQUESTS:,} requests, not {len(ids):,}")
    if ids.dtype.kind in "iu":
        return ids
    # NumPy turns a list into floats or objects when no one integer type holds all of it.
    numbers: dict[Integral, int] = {}
    renumbered = []
    for page in trace if isinstance(trace, list | tuple) else ids:
        if isinstance(page, bool) or not isinstance(page, Integral):
            raise TypeError(f"page ids must be integers, not {page!r}")
        renumbered.append(numbers.setdefault(page, len(numbers)))
    return np.array(renumbered, np.int64)


def _number_by_hashing(ids: np.ndarray) -> Trace:
    """Number the pages in order of first appearance."""
    requests = np.empty(len(ids), np.uint32)
    known = np.empty(0, np.uint64)
    table = np.empty(0, np.uint32)
    pages = 0
    for block in blocks(len(ids), "Numbering pages", PIECE):
        keys, numbers = ids[block].astype(np.uint64), requests[block]
        while len(keys):
            if pages == len(known):
                # Four times the room. Numbering the known ids again refills the table.
                old, known = known, np.empty(max(4 * pages, 1024), np.uint64)
                table = np.full(4 * len(known), NEVER)
                _look_up(old, np.empty(pages, np.uint32), table, known, 0)
            done, pages = _look_up(keys, numbers, table, known, pages)
            keys, numbers = keys[done:], numbers[done:]
    return Trace(requests, 0, pages)


@kernel
def _look_up(
    keys: np.ndarray, numbers: np.ndarray, table: np.ndarray, known: np.ndarray, pages: int
) -> tuple[int, int]:
    """Number keys by linear probing until `known` is full. Return (keys done, pages so far)."""
    mask = np.uint64(len(table) - 1)
    for i in range(len(keys)):
        key = keys[i]
        # Mix high bits into low ones and back, as real ids are often multiples of a power of two.
        mixed = (key ^ key >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
        slot = mixed >> np.uint64(32) & mask
        while table[slot] != NEVER and known[table[slot]] != key:
            slot = (slot + np.uint64(1)) & mask
        if table[slot] == NEVER:
            if pages == len(known):
                return i, pages
            table[slot], known[pages] = pages, key
            pages += 1
        numbers[i] = table[slot]
    return len(keys), pages


@kernel
def _look_back(requests: np.ndarray, start: int, latest: np.ndarray) -> None:
    """Replace each request by the time of the last one for its page."""
    for i in range(len(requests)):
        page = requests[i]
        requests[i], latest[page] = latest[page], start + i


@kernel
def _look_ahead(
    requests: np.ndarray, start: int, stop: int, upcoming: np.ndarray, next_use: np.ndarray
) -> None:
    """Walk backwards, remembering when each page is wanted next."""
    for time in range(stop - 1, start - 1, -1):
        next_use[time] = upcoming[requests[time]]
        upcoming[requests[time]] = time
