"""Nearest neighbours: exact scans, packed Hamming codes and kd-trees."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.helpers.points import clustered, gaussian, uniform
from benchmarks.helpers.row import Row

K = 10


def codes(width: int, *counts: int) -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    return [rng.integers(0, 256, (count, width), np.uint8) for count in counts]


def repeated_codes(width: int, *counts: int) -> list[np.ndarray]:
    return [np.packbits(points > 0, axis=1) for points in clustered(8 * width, *counts)]


SCAN = {
    "small": ("2000 x 32, 100 queries", partial(gaussian, 32, 2000, 100)),
    "large": ("100k x 128, 1000 queries", partial(gaussian, 128, 100_000, 1000)),
    "awkward": (
        "30,011 x 37, 333 queries, float64, clustered",
        partial(clustered, 37, 30_011, 333),
    ),
    "one-to-many": ("200k x 64, 1 query", partial(gaussian, 64, 200_000, 1)),
}
CODES = {
    "small": ("5000 x 64 bits, 100 queries", partial(codes, 8, 5000, 100)),
    "large": ("100k x 256 bits, 1000 queries", partial(codes, 32, 100_000, 1000)),
    "awkward": (
        "30,011 x 200 bits, 333 queries, clustered",
        partial(repeated_codes, 25, 30_011, 333),
    ),
    "one-to-many": ("1M x 256 bits, 1 query", partial(codes, 32, 1_000_000, 1)),
}
TREE = {
    "small": ("10k x 3, 1000 queries", partial(uniform, 3, 10_000, 1000)),
    "large": ("1M x 3, 100k queries", partial(uniform, 3, 1_000_000, 100_000)),
    "awkward": ("200,003 x 5, 10,007 queries, clustered", partial(clustered, 5, 200_003, 10_007)),
}


def our_scan(function: str, case: Any, threads: int) -> Callable[[], Any]:
    from helpers import neighbors

    return partial(getattr(neighbors, function), *case, K)


def scikit_learn_scan(case: Any, threads: int) -> Callable[[], Any]:
    from sklearn.neighbors import NearestNeighbors

    return lambda: NearestNeighbors(algorithm="brute").fit(case[0]).kneighbors(case[1], K)


def faiss_scan(case: Any, threads: int) -> Callable[[], Any]:
    import faiss

    data, queries = (points.astype(np.float32) for points in case)  # It has no float64.

    def search() -> tuple[np.ndarray, np.ndarray]:
        squares, indices = faiss.knn(queries, data, K)
        return np.sqrt(squares), indices

    return search


def faiss_hamming(case: Any, threads: int) -> Callable[[], Any]:
    import faiss

    return partial(faiss.knn_hamming, case[1], case[0], K)


def our_tree(data: np.ndarray) -> Any:
    from helpers.neighbors import KDTree

    return KDTree(data)


def scipy_tree(data: np.ndarray) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(data, balanced_tree=False, compact_nodes=False)  # Its fastest build.


def building(make_tree: Callable[[np.ndarray], Any], case: Any, threads: int) -> Callable[[], Any]:
    """A few queries follow the build, so that there is a result to compare."""
    return lambda: make_tree(case[0]).query(case[1][:10], K)


def our_queries(case: Any, threads: int) -> Callable[[], Any]:
    return partial(our_tree(case[0]).query, case[1], K)


def scipy_queries(case: Any, threads: int) -> Callable[[], Any]:
    from scipy.spatial import cKDTree

    return partial(cKDTree(case[0], balanced_tree=False).query, case[1], K, workers=threads)


def same_points(case: Any, ours: Any, theirs: Any) -> str | None:
    """Libraries break ties differently, so compare the true distances to the points returned."""
    data, queries = case[0], case[1][: len(ours[1]), None].astype(float)
    our, their = (np.linalg.norm(data[found[1]] - queries, axis=2) for found in (ours, theirs))
    np.testing.assert_allclose(ours[0], our, rtol=1e-5)
    their.sort(axis=1)
    assert (our <= their * (1 + 1e-5)).all(), "the peer found a nearer point"
    np.testing.assert_allclose(our, their, atol=0.02)
    wrong = (their > our * (1 + 1e-5)).any(axis=1).mean()
    return f"rounding misleads the peer on {wrong:.0%} of queries" if wrong else None


def same_codes(case: Any, ours: Any, theirs: Any) -> None:
    np.testing.assert_array_equal(ours[0], theirs[0])
    true = np.bitwise_count(case[0][ours[1]] ^ case[1][:, None]).sum(axis=2)
    np.testing.assert_array_equal(ours[0], true)


ROWS = [
    Row(
        "hamming", 2, CODES, partial(our_scan, "hamming_knn"), {"faiss": faiss_hamming}, same_codes
    ),
    Row(
        "knn",
        2.5,
        SCAN,
        partial(our_scan, "knn"),
        {"scikit-learn": scikit_learn_scan, "faiss": faiss_scan},
        same_points,
    ),
    Row(
        "kd-build",
        3,
        TREE,
        partial(building, our_tree),
        {"SciPy": partial(building, scipy_tree)},
        same_points,
        threaded=False,
    ),
    Row("kd-query", 3, TREE, our_queries, {"SciPy": scipy_queries}, same_points),
]
