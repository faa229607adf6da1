"""Strings, and other sequences of symbols, as arrays of numbers."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._objects import list_item, string_length

SHORT = 16  # So many spare places follow the last symbol, so a vector can be loaded anywhere.


class Ragged(NamedTuple):
    """Collections laid end to end: number i is `symbols[bounds[i] : bounds[i + 1]]`."""

    symbols: np.ndarray
    bounds: np.ndarray
    alphabet: int  # Every symbol is less than this.

    def joined(self) -> np.ndarray:
        return self.symbols[self.bounds[0] : self.bounds[-1]]


@inlined
def span(collections: Ragged, number: int) -> slice:
    return slice(collections.bounds[number], collections.bounds[number + 1])


def sequences(**inputs: Any) -> list[Ragged]:
    """Collections of strings, or of sequences of any hashable symbols, numbered from 0."""
    groups = list(inputs.values())
    with suppress(TypeError):  # `join` is the quickest test that every item is a string.
        return _from_strings([group if type(group) is list else list(group) for group in groups])
    for kind in set(map(type, chain(*groups))):
        if not issubclass(kind, Sequence | np.ndarray):
            names = " and ".join(inputs)
            raise TypeError(f"{names} must hold strings or sequences, not {kind.__name__} values")
    return numbered(groups)


def numbered(groups: list[Any]) -> list[Ragged]:
    """Number the symbols in groups of collections, in order of first appearance."""
    numbers: dict[Any, int] = {}
    symbols = [numbers.setdefault(item, len(numbers)) for row in chain(*groups) for item in row]
    if any(symbol != symbol for symbol in numbers):
        raise ValueError("NaN cannot be a symbol, because it does not equal itself")
    bounds = np.cumsum([0, *map(len, chain(*groups))], dtype=np.int64)
    return _split(np.array(symbols + [0] * SHORT, np.uint32), bounds, groups)


def _from_strings(groups: list[list[str]]) -> list[Ragged]:
    text = "".join([*map("".join, groups), "\0" * SHORT])
    if text.isascii():
        symbols = np.frombuffer(text.encode(), np.uint8).astype(np.uint32)
    else:  # Close the gaps between code points, so that a symbol can index a small table.
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        symbols = np.cumsum(np.bincount(codes) > 0, dtype=np.uint32)[codes]
    bounds, first = np.zeros(1 + sum(map(len, groups)), np.int64), 0
    for group in groups:
        _add_up_lengths(id(group), bounds[first : first + len(group) + 1])
        first += len(group)
    return _split(symbols, bounds, groups)


@kernel(nogil=False)
def _add_up_lengths(strings: int, bounds: np.ndarray) -> None:
    """For the list at this address. Calling `len` on each would take longer than measuring it."""
    total = bounds[0]
    for number in range(len(bounds) - 1):
        total += string_length(list_item(strings, number))
        bounds[number + 1] = total


def _split(symbols: np.ndarray, bounds: np.ndarray, groups: list[Any]) -> list[Ragged]:
    alphabet = 1 + int(symbols.max(initial=0))
    ends = pairwise(accumulate(map(len, groups), initial=0))
    return [Ragged(symbols, bounds[first : last + 1], alphabet) for first, last in ends]
