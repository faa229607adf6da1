"""Distance matrices between points and between strings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.helpers.points import clustered, gaussian
from benchmarks.helpers.row import Row

LATIN = range(ord("a"), ord("z") + 1)
CHINESE = range(0x4E00, 0x4E00 + 3000)

POINTS = {
    "small": ("300 x 300 x 32", partial(gaussian, 32, 300, 300)),
    "large": ("2000 x 2000 x 128", partial(gaussian, 128, 2000, 2000)),
    "awkward": ("1531 x 1009 x 37, float64, clustered", partial(clustered, 37, 1531, 1009)),
    "one-to-many": ("1 x 200k x 64", partial(gaussian, 64, 1, 200_000)),
}


def strings(shortest: int, longest: int, alphabet: range, *counts: int) -> list[list[str]]:
    rng = np.random.default_rng(0)
    lengths = [rng.integers(shortest, longest + 1, count) for count in counts]
    return [["".join(map(chr, rng.choice(alphabet, n))) for n in side] for side in lengths]


STRINGS = {
    "small": ("300 x 300, 3 to 12 letters", partial(strings, 3, 12, LATIN, 300, 300)),
    "large": ("1000 x 1000, 32 to 64 letters", partial(strings, 32, 64, LATIN, 1000, 1000)),
    "awkward": (
        "211 x 211, 0 to 500 Chinese characters",
        partial(strings, 0, 500, CHINESE, 211, 211),
    ),
    "one-pair": ("1 x 1, 20,000 letters", partial(strings, 20_000, 20_000, LATIN, 1, 1)),
    "one-to-many": ("1 x 100k, 3 to 12 letters", partial(strings, 3, 12, LATIN, 1, 100_000)),
}


def ours(metric: str, case: Any, threads: int) -> Callable[[], Any]:
    from helpers.distances import pairwise

    return partial(pairwise, case[0], case[1], metric)


def scikit_learn(metric: str, case: Any, threads: int) -> Callable[[], Any]:
    from sklearn.metrics import pairwise_distances

    # Its Euclidean distance gets threads from BLAS, and is slower with jobs on top.
    return partial(pairwise_distances, *case, metric, n_jobs=1 if metric == "l2" else threads)


def scikit_learn_angle(case: Any, threads: int) -> Callable[[], Any]:
    from sklearn.metrics.pairwise import cosine_similarity

    def angles() -> np.ndarray:
        cosines = cosine_similarity(*case)
        return np.arccos(np.clip(cosines, -1, 1, out=cosines), out=cosines)

    return angles


def scipy(metric: str, case: Any, threads: int) -> Callable[[], Any]:
    from scipy.spatial.distance import cdist

    return partial(cdist, *case, metric)


def rapidfuzz(scorer: str, case: Any, threads: int) -> Callable[[], Any]:
    from rapidfuzz import distance, process

    return partial(process.cdist, *case, scorer=getattr(distance, scorer).distance, workers=threads)


def close(case: Any, ours: np.ndarray, theirs: np.ndarray) -> None:
    # The peers' |x|^2 + |y|^2 - 2xy leaves duplicates a little way apart.
    np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-5)


def equal(case: Any, ours: np.ndarray, theirs: np.ndarray) -> None:
    np.testing.assert_array_equal(ours, theirs)


def point_row(metric: str, target: float, scikit_learn_name: str, scipy_name: str) -> Row:
    peers = {
        "scikit-learn": partial(scikit_learn, scikit_learn_name),
        "SciPy": partial(scipy, scipy_name),
    }
    return Row(metric, target, POINTS, partial(ours, metric), peers, close)


def string_row(metric: str, scorer: str) -> Row:
    peers = {"rapidfuzz": partial(rapidfuzz, scorer)}
    return Row(metric, 2, STRINGS, partial(ours, metric), peers, equal)


ROWS = [
    point_row("l1", 4, "l1", "cityblock"),
    point_row("linf", 4, "chebyshev", "chebyshev"),
    point_row("l2", 1.5, "l2", "euclidean"),
    Row("angle", 1, POINTS, partial(ours, "angle"), {"scikit-learn": scikit_learn_angle}, close),
    string_row("edit", "Indel"),
    string_row("levenshtein", "Levenshtein"),
]
