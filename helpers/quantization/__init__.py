"""Product quantisation: store each point in a few bytes, and search without unpacking them."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Rng, points, points_or_bytes, same_dimension, whole_number
from helpers._threads import FINE_GRAIN, in_chunks
from helpers.clustering import kmeans
from helpers.distances._inputs import read_only
from helpers.graphs._inputs import is_kernel_ready
from helpers.neighbors._heap import Neighbors, empty_heaps
from helpers.quantization._scan import GROUP, group_tables, scan_groups, scan_singly
from helpers.quantization._tables import MOST_CENTERS, as_columns, encode

__all__ = ["ProductQuantizer"]

FEW_QUERIES = 2  # So few are quicker one by one than in a group.
SAMPLE_PER_CENTER = 128
ITERATIONS = 20


class ProductQuantizer:
    """Cut the coordinates into equal parts, and replace each part by its nearest k-means centre.

    From Jégou, Douze and Schmid, "Product quantization for nearest neighbor search", 2011.

    Args:
        data: the points to learn from, one a row. At most 128 for each centre are used.
        parts: the bytes in a code. It must divide the number of dimensions.
        centers: how many centres each part has, at most 256.
        rng: a seed or a NumPy generator, for the sample and the first centres.

    Attributes:
        codebooks: read-only float32, of shape (parts, centers, dimensions // parts).

    >>> corners = [[0, 0], [0, 8], [4, 0], [4, 8]]
    >>> quantizer = ProductQuantizer(corners, parts=2, centers=2, rng=0)
    >>> quantizer.decode(quantizer.encode([[3, 1]]))
    array([[4., 0.]], dtype=float32)
    """

    def __init__(
        self, data: ArrayLike, parts: int = 8, centers: int = 256, rng: Rng = None
    ) -> None:
        array, generator = points_or_bytes("data", data), np.random.default_rng(rng)
        parts, centers = whole_number("parts", parts), whole_number("centers", centers)
        if array.shape[1] % parts:
            raise ValueError(f"parts is {parts}, which does not divide {array.shape[1]} dimensions")
        if centers > MOST_CENTERS:
            raise ValueError(f"centers may be at most {MOST_CENTERS}, not {centers}")
        if centers > len(array):
            raise ValueError(f"centers is {centers}, but the data has only {len(array)} points")
        size = min(len(array), SAMPLE_PER_CENTER * centers)
        sample = points(
            "data", array[generator.choice(len(array), size, replace=False)], np.float32
        )
        self._like_data = sample[:0].copy()
        pieces, seeds = np.hsplit(sample, parts), generator.integers(2**63, size=parts).tolist()
        books = in_chunks(
            lambda part, _: _learn(pieces[part], centers, seeds[part]),
            parts,
            cost=FINE_GRAIN,
            grain=FINE_GRAIN,  # One part is one chunk.
            label="Learning the centres",
        )
        self.codebooks = read_only(np.stack(books))
        self._columns = as_columns(self.codebooks)

    def encode(self, data: ArrayLike) -> np.ndarray:
        """For each point and each part, the number of the nearest centre, as `uint8`."""
        array = self._points("data", data)
        codes = np.empty((len(array), len(self._columns)), np.uint8)
        task, cost = partial(encode, self._columns, array, codes), self._columns.size / 40
        if not all(in_chunks(task, len(array), cost=cost, label="Encoding", grain=FINE_GRAIN)):
            points("data", array, np.float32)  # This raises an error that names the row.
        return codes

    def decode(self, codes: ArrayLike) -> np.ndarray:
        """The points that these codes stand for: each part's centre, side by side."""
        table = self._checked(codes)
        return np.hstack([book[table[:, part]] for part, book in enumerate(self.codebooks)])

    def search(self, codes: ArrayLike, queries: ArrayLike, k: int = 1) -> Neighbors:
        """Like `neighbors.knn(self.decode(codes), queries, k)`, but by look-ups in tables."""
        table, array = self._checked(codes), self._points("queries", queries)
        found = empty_heaps(len(array), k, len(table), np.float32)

        def in_groups(start: int, stop: int) -> bool:
            heaps = found.distances[start:stop], found.indices[start:stop]
            rounded = group_tables(len(self._columns))
            return scan_groups(self._columns, table, array[start:stop], *heaps, rounded)

        if len(array) <= FEW_QUERIES:
            fits = scan_singly(self._columns, table, array, *found)
        else:
            cost = table.size / GROUP / 2 + self._columns.size / 6
            label = "Scanning the codes"
            fits = all(
                in_chunks(
                    in_groups, len(array), cost=cost, multiple=GROUP, label=label, grain=FINE_GRAIN
                )
            )
        if not fits:
            points("queries", array, np.float32)  # This raises an error that names the row.
        return found

    def _points(self, name: str, value: Any) -> np.ndarray:
        """An array that the kernels can read. They check its values, which is quicker."""
        if not is_kernel_ready(value, self._like_data):
            value = np.ascontiguousarray(points_or_bytes(name, value))
            same_dimension(quantizer=self._like_data, **{name: value})
        return value

    def _checked(self, codes: ArrayLike) -> np.ndarray:
        table, (parts, centers, _) = np.asarray(codes), self.codebooks.shape
        if table.dtype.kind not in "iu":
            raise TypeError(f"codes must be whole numbers, as from encode, not {table.dtype}")
        if table.ndim != 2 or table.shape[1] != parts:
            raise ValueError(f"codes must have shape (points, {parts}), not {table.shape}")
        any_byte_will_do = centers == MOST_CENTERS and table.dtype == np.uint8
        if table.size and not any_byte_will_do and not 0 <= table.min() <= table.max() < centers:
            raise ValueError(f"codes must be numbers of centres, from 0 to {centers - 1}")
        return np.ascontiguousarray(table, np.uint8)


def _learn(piece: np.ndarray, centers: int, rng: Rng) -> np.ndarray:
    """Equal centres would be wasted, so k-means starts from different values if it can."""
    firsts = np.sort(np.unique(piece[: 8 * centers], axis=0, return_index=True)[1])
    init = piece[firsts[:centers]] if len(firsts) >= centers else "k-means++"
    return kmeans(piece, centers, init, ITERATIONS, rng).centers
