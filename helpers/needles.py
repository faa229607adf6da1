"""The needle question: how often do both ends of a random needle land in one cell?

A needle is the difference of two points after a Gaussian projection to t dimensions. Points at
distance u give the needle u * g / sqrt(t), where g is a vector of t standard Gaussians.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from helpers._arguments import Rng, one_of, points, whole_number
from helpers._compile import kernel
from helpers._threads import in_chunks

SHAPES = ("cubes", "balls", "e8")
MOST_DIMENSIONS = 100_000
_CUBES, _BALLS, _E8 = range(3)
BATCH_NANOSECONDS = 4e6  # Each batch of needles has its own seed, so this affects the results.


def drop(shape: str, lengths: ArrayLike, t: int, needles: int, rng: Rng = None) -> np.ndarray:
    """Drop `needles` needles of each length, and return the fractions that no wall cuts.

    `shape` is "cubes" (of side 1), "balls" (of radius 1, from randomly shifted grids, the first
    ball to cover a point taking it) or "e8" (the Voronoi cells of that lattice, for t = 8).
    """
    code = SHAPES.index(one_of("shape", shape, SHAPES))
    sizes, t, needles = _lengths(lengths), _dimension(t), whole_number("needles", needles)
    if code == _E8 and t != 8:
        raise ValueError(f"the lattice E8 has 8 dimensions, not {t}")
    seed = int(np.random.default_rng(rng).integers(2**63))

    cost = 10.0 * t * (len(sizes) + 2)
    batch = max(1, round(BATCH_NANOSECONDS / cost))

    def count(start: int, stop: int) -> list[np.ndarray]:
        return [
            _count_uncut(code, sizes, t, min(batch, stop - at), np.random.default_rng([seed, at]))
            for at in range(start, stop, batch)
        ]

    counts = in_chunks(count, needles, cost=cost, label="needles", multiple=batch)
    return np.concatenate(counts).sum(axis=0) / needles


def ball_formula(lengths: ArrayLike, t: int) -> np.ndarray:
    """The chance that `drop("balls", ...)` estimates (Andoni and Indyk, 2006).

    Unit balls round the two ends share a fraction I of their volume, so the intersection is
    I / (2 - I) of the union. That is averaged over the chi-distributed stretch of the needle.
    """
    from scipy.special import betainc

    sizes, t = _lengths(lengths), _dimension(t)
    steps = (np.arange(1000) + 0.5) / 1000
    chances = np.ones(len(sizes))
    for i in np.flatnonzero(sizes):
        # Ends more than 2 apart share no ball, and longer stretches than this hardly occur.
        longest = min(2 / sizes[i], 1 + 8 / math.sqrt(t))
        stretch = steps * longest
        log_density = (t - 1) * np.log(stretch) - t * stretch**2 / 2
        log_density += math.log(2) + t / 2 * math.log(t / 2) - math.lgamma(t / 2)
        shared = betainc((t + 1) / 2, 0.5, 1 - (sizes[i] * stretch / 2) ** 2)
        chances[i] = longest * np.mean(np.exp(log_density) * shared / (2 - shared))
    return np.minimum(chances, 1)


def nearest_e8(x: ArrayLike) -> np.ndarray:
    """The nearest point of the lattice E8 to each row of `x` (Conway and Sloane, 1982).

    E8 holds the vectors of 8 integers, or of 8 integers plus a half, that have an even sum.
    """
    rows = points("x", x, np.float64)
    if rows.shape[1] != 8:
        raise ValueError(f"the lattice E8 has 8 dimensions, not {rows.shape[1]}")
    nearest = np.empty_like(rows)
    for row, out in zip(rows, nearest, strict=True):
        _round_to_e8(row, out)
    return nearest


def warm_up_for_grading() -> None:
    """No graded cell drops needles, so there is nothing to compile."""


def _lengths(lengths: ArrayLike) -> np.ndarray:
    sizes = np.array(lengths, dtype=np.float64, ndmin=1)
    if sizes.ndim != 1 or not np.all((sizes >= 0) & (sizes <= 1e9)):
        raise ValueError("lengths must be a list of numbers from 0 to 1e9")
    return sizes


def _dimension(t: int) -> int:
    if whole_number("t", t) > MOST_DIMENSIONS:
        raise ValueError(f"t must be at most {MOST_DIMENSIONS}, not {t}")
    return int(t)


@kernel
def _round_to_even_sum(x: np.ndarray, shift: float, out: np.ndarray) -> float:
    """Round to integers plus `shift`. If the sum is odd, round the worst one the other way."""
    total, worst, worst_error, squared = 0, 0, -1.0, 0.0
    for j in range(len(x)):
        whole = math.floor(x[j] - shift + 0.5)
        out[j] = whole + shift
        total += whole
        error = abs(x[j] - out[j])
        squared += error * error
        if error > worst_error:
            worst, worst_error = j, error
    if total % 2:
        out[worst] += 1.0 if x[worst] > out[worst] else -1.0
        squared += 1 - 2 * worst_error
    return squared


@kernel
def _round_to_e8(x: np.ndarray, out: np.ndarray) -> None:
    if _round_to_even_sum(x, 0.0, out) < _round_to_even_sum(x, 0.5, out):
        _round_to_even_sum(x, 0.0, out)


@kernel
def _find_cell(code: int, x: np.ndarray, out: np.ndarray) -> None:
    if code == _E8:
        _round_to_e8(x, out)
    else:
        for j in range(len(x)):
            out[j] = math.floor(x[j])


@kernel
def _one_ball_takes_both(length: float, t: int, rng: np.random.Generator) -> bool:
    """Skip the many balls that touch neither end: the first that does is uniform in the union.

    A centre is drawn from the ball round one end. The intersection could have been drawn from
    either end, so half of the draws that land there are thrown away.
    """
    while True:
        along = rng.standard_normal()
        norm = along * along
        for _ in range(t - 1):
            norm += rng.standard_normal() ** 2
        radius = rng.random() ** (1 / t)
        along *= radius / math.sqrt(norm)
        if radius * radius - 2 * along * length + length * length > 1:
            return False
        if rng.random() < 0.5:
            return True


@kernel
def _count_uncut(
    code: int, lengths: np.ndarray, t: int, needles: int, rng: np.random.Generator
) -> np.ndarray:
    uncut = np.zeros(len(lengths), np.int64)
    start, step, end = np.empty(t), np.empty(t), np.empty(t)
    start_cell, end_cell = np.empty(t), np.empty(t)
    for _ in range(needles):
        stretch = 0.0
        for j in range(t):
            start[j] = 2 * rng.random()  # Cubes and E8 both repeat with period 2.
            step[j] = rng.standard_normal() / math.sqrt(t)
            stretch += step[j] * step[j]
        _find_cell(code, start, start_cell)
        for i in range(len(lengths)):
            if code == _BALLS:
                uncut[i] += _one_ball_takes_both(lengths[i] * math.sqrt(stretch), t, rng)
                continue
            for j in range(t):
                end[j] = start[j] + lengths[i] * step[j]
            _find_cell(code, end, end_cell)
            same = True
            for j in range(t):
                same &= start_cell[j] == end_cell[j]
            uncut[i] += same
    return uncut
