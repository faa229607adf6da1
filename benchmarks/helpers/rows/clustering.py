"""Twenty iterations of k-means from the same initial centres."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.helpers.points import clustered, gaussian
from benchmarks.helpers.row import Row

ITERATIONS = 20

INPUTS = {
    "small": ("2000 x 8, k=8", partial(gaussian, 8, 2000, 8)),
    "large": ("200k x 32, k=64", partial(gaussian, 32, 200_000, 64)),
    "awkward": ("50,021 x 37, k=13, clustered", partial(clustered, 37, 50_021, 13, dtype="f4")),
    "many-centres": ("50k x 64, k=1000", partial(gaussian, 64, 50_000, 1000)),
}


def ours(case: Any, threads: int) -> Callable[[], float]:
    from helpers.clustering import kmeans

    data, init = case
    return lambda: kmeans(data, len(init), init, ITERATIONS).inertia


def scikit_learn(case: Any, threads: int) -> Callable[[], float]:
    from sklearn.cluster import KMeans

    data, init = case
    return lambda: KMeans(len(init), init=init, max_iter=ITERATIONS, tol=0).fit(data).inertia_


def faiss(case: Any, threads: int) -> Callable[[], float]:
    import faiss

    data, init = case

    def cluster() -> float:
        model = faiss.Kmeans(*init.shape[::-1], niter=ITERATIONS, max_points_per_centroid=len(data))
        return model.train(data, init_centroids=init)

    return cluster


def same_cost(case: Any, ours: float, theirs: float) -> str:
    """Rounding sends a few points to other centres, and faiss reports its cost a step early."""
    np.testing.assert_allclose(ours, theirs, rtol=2e-3)
    return f"cost {ours:.6g} against {theirs:.6g}"


ROWS = [Row("k-means", 2, INPUTS, ours, {"scikit-learn": scikit_learn, "faiss": faiss}, same_cost)]
