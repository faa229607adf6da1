"""The exact worst change in any squared distance, in memory linear in the number of points.

Matrix products in float32 give each squared distance quickly, within a known rounding error.
That rules out nearly every pair as a new extreme. The few in doubt are measured exactly.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers import _paired
from helpers._arguments import points
from helpers._compile import kernel
from helpers._threads import Progress

TILE = 512
UNDERFLOW = 1e-30  # More than float32 can lose to underflow on coordinates of at most 1.


class Distortion(NamedTuple):
    """The extremes of (squared distance after) / (squared distance before), and their pairs."""

    smallest: float
    largest: float
    smallest_pair: tuple[int, int] | None
    largest_pair: tuple[int, int] | None

    @property
    def epsilon(self) -> float:
        """The least epsilon for which every ratio lies within 1 +- epsilon."""
        return max(1 - self.smallest, self.largest - 1)


class _Tile(NamedTuple):
    """What gives some squared distances, as |x|^2 + |y|^2 - 2 x.y, within their rounding error."""

    products: np.ndarray  # x.y, for the pairs of this tile.
    low: np.ndarray  # |x|^2 for every point, less that point's share of the error.
    high: np.ndarray  # The same, plus its share.


class _Rough:
    """Points centred, scaled into [-1, 1] and rounded to float32, which keeps products small."""

    def __init__(self, x: np.ndarray) -> None:
        centre = x.mean(axis=0, dtype=np.float64).astype(x.dtype)
        centred = x - centre
        self.scale = float(max(centred.max(), -centred.min())) or 1.0
        if self.scale < 1e-150:
            raise ValueError("points are too close together to square their distances")
        centred /= self.scale
        self.points = centred.astype(np.float32, copy=False)
        squares = np.einsum("ij,ij->i", self.points, self.points).astype(np.float64)
        # A sum of d products errs by under d roundings, in the dot product and in the squares.
        slack = squares * (x.shape[1] + 16) * float(np.finfo(np.float32).eps) + UNDERFLOW
        self.low, self.high = squares - slack, squares + slack

    def tile(self, row: int, column: int) -> _Tile:
        products = self.points[row : row + TILE] @ self.points[column : column + TILE].T
        return _Tile(products, self.low, self.high)


@kernel
def _pairs_in_doubt(
    old: _Tile,
    new: _Tile,
    corner: tuple[int, int],
    extremes: tuple[float, float],
    pairs: np.ndarray,
) -> int:
    """List the tile's pairs i < j whose ratio may lie outside the extremes, and count them."""
    (first_row, first_column), (smallest, largest) = corner, extremes
    rows, columns = old.products.shape
    low_before, high_before = old.low[first_column:], old.high[first_column:]
    low_after, high_after = new.low[first_column:], new.high[first_column:]
    settled = np.empty(columns, np.bool_)
    count = 0
    for row in range(rows):
        i = first_row + row
        own_low_before, own_high_before = old.low[i], old.high[i]
        own_low_after, own_high_after = new.low[i], new.high[i]
        all_settled = True
        for j in range(columns):
            before, after = 2.0 * old.products[row, j], 2.0 * new.products[row, j]
            least_before = own_low_before + low_before[j] - before
            most_before = own_high_before + high_before[j] - before
            least_after = own_low_after + low_after[j] - after
            most_after = own_high_after + high_after[j] - after
            inside = (least_after > smallest * most_before) & (most_after < largest * least_before)
            settled[j] = inside
            all_settled &= inside
        if not all_settled:
            for j in range(max(0, i + 1 - first_column), columns):
                if not settled[j]:
                    pairs[0, count], pairs[1, count] = i, first_column + j
                    count += 1
    return count


def _widen(
    so_far: Distortion, x: np.ndarray, y: np.ndarray, first: np.ndarray, second: np.ndarray
) -> Distortion:
    """Measure some pairs exactly, and take in any new extreme."""
    before = _paired.squared_l2(x, x, first, second)
    apart = before > 0
    if not apart.any():
        return so_far
    first, second = first[apart], second[apart]
    ratios = _paired.squared_l2(y, y, first, second) / before[apart]
    low, high = ratios.argmin(), ratios.argmax()
    if ratios[low] < so_far.smallest:
        pair = int(first[low]), int(second[low])
        so_far = so_far._replace(smallest=float(ratios[low]), smallest_pair=pair)
    if ratios[high] > so_far.largest:
        pair = int(first[high]), int(second[high])
        so_far = so_far._replace(largest=float(ratios[high]), largest_pair=pair)
    return so_far


def distortion(original: ArrayLike, projected: ArrayLike) -> Distortion:
    """Check every pair of points: by what factor did its squared distance change?

    Row i of `projected` is the image of row i of `original`, under any map. Pairs that coincide
    in `original` have no ratio and are left out. With no other pairs, both ratios are 1.
    """
    x, y = points("original", original), points("projected", projected)
    n = len(x)
    if len(y) != n:
        raise ValueError(f"original has {n} points but projected has {len(y)}")
    # Comparing the first point with the rest gives the screening some extremes to start from.
    others = np.arange(1, n)
    found = _widen(Distortion(math.inf, -math.inf, None, None), x, y, 0 * others, others)
    if found.largest_pair is None:
        return Distortion(1.0, 1.0, None, None)

    before, after = _Rough(x), _Rough(y)
    units = (before.scale / after.scale) ** 2
    pairs = np.empty((2, min(n, TILE) ** 2), np.int64)
    with Progress("distortion", math.comb(math.ceil(n / TILE) + 1, 2)) as progress:
        for row in range(0, n, TILE):
            for column in range(row, n, TILE):
                tiles = before.tile(row, column), after.tile(row, column)
                extremes = found.smallest * units, found.largest * units
                count = _pairs_in_doubt(*tiles, (row, column), extremes, pairs)
                found = _widen(found, x, y, pairs[0, :count], pairs[1, :count])
                progress.advance()
    return found
