"""The working memory of a search. Clearing a bit for every point costs more than one search."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

Result = TypeVar("Result")

FIRST = 1  # The beam starts here, after an entry of 0 that is nearer than any point.
SLACK = 32  # Vectors may reach this far past the last item of an array.


class Trail(NamedTuple):
    """What a search remembers. One serves any number of searches, one after another."""

    beam: np.ndarray  # Sorted entries.
    seen: np.ndarray  # A bit for each point. Between searches, none is set.
    met: np.ndarray  # The points whose bits are set.
    squares: np.ndarray  # The squared distances of the points just measured.


def new_trail(count: int) -> Trail:
    """For a graph of `count` points. Most of its memory is never touched, and so costs nothing."""
    beam, room = np.empty(FIRST + count + SLACK, np.int64), count + SLACK
    beam[0] = 0
    seen = np.zeros(count // 64 + 1, np.int64)
    return Trail(beam, seen, np.empty(room, np.int32), np.empty(room, np.float32))


class Workers(Generic[Result]):
    """Functions that each own a trail, for threads to borrow. They are made as they are needed."""

    def __init__(self, make: Callable[[], Callable[..., Result]]) -> None:
        self._make = make
        self._idle: list[Callable[..., Result]] = []

    def run(self, *arguments: Any) -> Result:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = self._make()
        result = worker(*arguments)
        self._idle.append(worker)
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (self._make,)  # A pickle holds no workers.
