"""Checks on the arguments of graph search."""

from collections.abc import Sequence, Sized
from numbers import Real
from typing import TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import points_or_bytes, same_dimension, whole_number, within

MOST_BEAM_ENTRIES = 250_000_000
LARGEST_ALPHA = 1000
KERNEL_TYPES = frozenset(map(np.dtype, (np.uint8, np.float32, np.float64)))


def checked_links(links: Sequence[Sequence[int]] | np.ndarray, count: int) -> np.ndarray:
    """One row of int32 for each point: its links, and then -1 in the places left over."""
    if len(links) != count:
        raise ValueError(f"links must have a row for each of the {count} points, not {len(links)}")
    if not isinstance(links, np.ndarray):
        if not all(isinstance(row, Sized) for row in links):
            raise TypeError("links must hold a list of whole numbers for each point")
        most = max(1, *map(len, links))
        links = np.array([[*row, *[-1] * (most - len(row))] for row in links])
    if links.ndim != 2 or links.dtype.kind not in "iu":
        raise TypeError("links must hold a list of whole numbers for each point")
    if links.size and not -1 <= links.min() <= links.max() < count:
        raise ValueError(f"links must be numbers of points, from 0 to {count - 1}, or -1 for none")
    missing = links < 0
    if (missing[:, :-1] > missing[:, 1:]).any():  # A search stops at a row's first -1.
        links = np.sort(links, axis=1)[:, ::-1]
    return np.require(links, np.int32, ["C", "A", "W"])


def is_kernel_ready(value: object, like_data: np.ndarray) -> TypeGuard[np.ndarray]:
    """A quick test for the usual arrays of points. It does not look at their values."""
    return (
        type(value) is np.ndarray
        and value.shape[1:] == like_data.shape[1:]
        and value.dtype in KERNEL_TYPES
        and value.flags.carray
    )


def checked_queries(queries: ArrayLike, like_data: np.ndarray) -> np.ndarray:
    """An array that the kernels can read. They check its values, which is quicker."""
    if is_kernel_ready(queries, like_data):
        return queries
    array = points_or_bytes("queries", queries)
    same_dimension(data=like_data, queries=array)
    return np.require(array, requirements=["C", "A", "W", "E"])


def checked_alpha(alpha: float) -> float:
    if not isinstance(alpha, Real):
        raise TypeError(f"alpha must be a number, not {alpha!r}")
    return float(within("alpha", alpha, 1, LARGEST_ALPHA))


def checked_k(k: int, available: int) -> int:
    if type(k) is int and 1 <= k <= available:  # The usual case, as quickly as Python can.
        return k
    if whole_number("k", k) > available:
        raise ValueError(f"k is {k}, but the data has only {available} points")
    return int(k)


def beam_width(width: int, k: int, searches: int, available: int) -> int:
    """The width to use, which need not be more than the number of points."""
    if type(width) is int and k <= width <= available and searches * width <= MOST_BEAM_ENTRIES:
        return width
    if whole_number("width", width) < k:
        raise ValueError(f"width must be at least k, which is {k}, not {width}")
    width = min(int(width), max(available, 1))
    if searches * width > MOST_BEAM_ENTRIES:
        raise ValueError(f"a width of {width:,} is too large for {searches:,} searches at once")
    return width
