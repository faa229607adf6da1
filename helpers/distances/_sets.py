"""Jaccard distance, from the sizes of intersections."""

from collections.abc import Set
from typing import Any

import numpy as np

from helpers._arguments import same_dimension
from helpers._threads import in_chunks
from helpers.distances._inputs import collection, coordinates, is_binary, matrix
from helpers.distances._matrix import distance_matrix
from helpers.distances._sequences import Ragged, numbered


def jaccard_matrix(**inputs: Any) -> np.ndarray:
    """1 - |A & B| / |A | B| for every pair, and 0 for two empty sets."""
    groups = {name: collection(name, value) for name, value in inputs.items()}
    if all(isinstance(row, Set) for rows in groups.values() for row in rows):
        return _from_sets(list(groups.values()))
    advice = "jaccard takes two lists of sets, or two matrices of 0s and 1s"
    try:
        arrays = {name: matrix(name, rows) for name, rows in groups.items()}
    except (TypeError, ValueError) as error:
        raise type(error)(f"{advice}: {error}") from None
    same_dimension(**arrays)
    if not all(map(is_binary, arrays.values())):
        raise ValueError(f"{advice}; for rows that list their members, use set(row)")
    x, y = arrays.values()
    differing = distance_matrix(*coordinates("hamming", **arrays)[:3])
    twice_union = np.add.outer(x.sum(axis=1, dtype=float), y.sum(axis=1, dtype=float))
    twice_union += differing
    return np.divide(differing, np.maximum(twice_union / 2, 1), out=twice_union)


def _from_sets(groups: list[Any]) -> np.ndarray:
    """With a row of 0s and 1s for each set, a sparse matrix product counts shared members."""
    encoded = numbered(groups)
    x_sizes, y_sizes = (np.diff(each.bounds) for each in encoded)
    x, y = map(_membership, encoded)
    holders = y.T.tocsr()
    out = np.empty((len(x_sizes), len(y_sizes)))

    def fill(start: int, stop: int) -> None:
        shared = (x[start:stop] @ holders).toarray()
        union = np.add.outer(x_sizes[start:stop], y_sizes) - shared
        out[start:stop] = (union - shared) / np.maximum(union, 1)

    in_chunks(fill, len(out), cost=10 * len(y_sizes) + y.nnz / 10, label="pairwise")
    return out


def _membership(sets: Ragged) -> Any:
    from scipy.sparse import csr_array

    members, bounds = sets.joined(), sets.bounds - sets.bounds[0]
    ones = np.ones(len(members), np.int32)
    return csr_array((ones, members, bounds), shape=(len(bounds) - 1, sets.alphabet))
