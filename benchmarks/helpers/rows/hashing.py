"""MinHash and banded LSH beside rensa, and hyperplane search beside faiss."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.helpers.row import Row, Work

HASHES = 128
BANDS = 16
BITS = 256
NEIGHBOURS = 10
CANDIDATES = 200


def integer_sets(n: int, least: int, most: int) -> list[np.ndarray]:
    """Sets of sparse 64-bit ids, in pairs that overlap by a random amount."""
    rng = np.random.default_rng(0)
    sets = []
    for size in np.geomspace(least, most, n // 2).round().astype(int):
        ids = rng.integers(2**63, size=2 * size)
        shift = rng.integers(size + 1)
        sets += [ids[:size], ids[shift : shift + size]]
    return sets


def string_sets(pattern: str, *sizes: int) -> list[list[str]]:
    return [[pattern.format(i % 10**7) for i in ids.tolist()] for ids in integer_sets(*sizes)]


def flat(sets: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate(sets), np.cumsum([0, *map(len, sets)])


class RensaRows:
    """Rensa's result, turned into Python lists only when it is pickled, after the timing."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix

    def __reduce__(self) -> Any:
        return np.array, (self.matrix.to_rows(),)


def our_minhash(sets: Any, threads: int) -> Callable[[], Any]:
    from helpers import sketches

    given = sketches.Sets(*flat(sets)) if isinstance(sets[0], np.ndarray) else sets
    return lambda: sketches.minhash(given, HASHES, rng=1)


def their_minhash(sets: Any, threads: int) -> Callable[[], Any]:
    from rensa import RMinHash

    if isinstance(sets[0], np.ndarray):
        items, starts = (array.astype(np.uint64) for array in flat(sets))
        sketch = partial(RMinHash.digest_matrix_from_flat_token_hashes, items, starts)
    else:
        sketch = partial(RMinHash.digest_matrix_from_token_sets, sets)
    return lambda: RensaRows(sketch(HASHES, 1))


def similar_error(sets: Any, ours: np.ndarray, theirs: np.ndarray) -> str:
    pairs = zip(map(set, sets[::2]), map(set, sets[1::2]), strict=True)
    exact = np.array([len(a & b) / len(a | b) for a, b in pairs])
    errors = [
        np.sqrt(np.mean(((rows[::2] == rows[1::2]).mean(axis=1) - exact) ** 2))
        for rows in (ours, theirs)
    ]
    note = f"RMS error {errors[0]:.3f} against {errors[1]:.3f}"
    assert max(errors) < 1.2 * np.sqrt(np.mean(exact * (1 - exact)) / HASHES), note
    return note


def signed_documents(n: int, copies: int) -> tuple[list[list[str]], np.ndarray]:
    """Documents in groups of near-copies, and rensa's signatures, which both sides then index."""
    from rensa import RMinHash

    rng = np.random.default_rng(0)
    words = rng.integers(10**6, size=(n // copies + 1, 20)).repeat(copies, axis=0)[:n]
    words[:, :2] = rng.integers(10**6, size=(n, 2))
    documents = [list(map(str, row)) for row in rng.permutation(words).tolist()]
    rows = RMinHash.digests_from_token_sets(documents, HASHES, 1)
    return documents, np.array(rows, np.uint32)


def our_bands(case: Any, threads: int) -> Callable[[], Any]:
    from helpers import lsh

    signatures, family = case[1], lsh.Signatures(HASHES)
    return lambda: lsh.Index(signatures, family, BANDS, HASHES // BANDS).candidates(signatures)


def their_bands(case: Any, threads: int) -> Callable[[], Any]:
    from rensa import RMinHash, RMinHashLSH

    signatures = RMinHash.from_token_sets(case[0], HASHES, 1)

    def build_and_query() -> Any:
        index = RMinHashLSH(0.8, HASHES, BANDS)
        index.insert_many(signatures)
        return index.query_all(signatures)

    return build_and_query


def same_candidates(case: Any, ours: Any, theirs: Any) -> None:
    assert [sorted(items.tolist()) for items in ours] == list(map(sorted, theirs))


def directions(n: int, d: int, queries: int, clusters: int) -> list[np.ndarray]:
    """Unit vectors round random centres, so that faiss's L2 ranks them as the angle does."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((clusters, d), np.float32)[rng.integers(clusters, size=n + queries)]
    x += rng.standard_normal(x.shape, np.float32)
    return np.split(x / np.linalg.norm(x, axis=1, keepdims=True), [n])


def our_search(case: Any, threads: int) -> Callable[[], Any]:
    from helpers import lsh

    data, queries = case
    return lambda: lsh.HyperplaneSearch(data, BITS, 1).query(queries, NEIGHBOURS, CANDIDATES)[1]


def their_search(case: Any, threads: int) -> Callable[[], Any]:
    import faiss

    data, queries = case

    def build_and_query() -> Any:
        index = faiss.IndexRefineFlat(faiss.IndexLSH(data.shape[1], BITS))
        index.k_factor = CANDIDATES / NEIGHBOURS
        index.add(data)
        return index.search(queries, NEIGHBOURS)[1]

    return build_and_query


def equal_recall(case: Any, ours: np.ndarray, theirs: np.ndarray) -> str:
    from helpers.lsh import recall

    data, queries = case
    truth = [np.argpartition(data @ -query, NEIGHBOURS)[:NEIGHBOURS] for query in queries]
    recalls = recall(ours, truth), recall(theirs, truth)
    note = f"recall {recalls[0]:.3f} against {recalls[1]:.3f}"
    assert recalls[0] > recalls[1] - 0.02, note
    return note


ROWS = [
    Row(
        "minhash-integers",
        2,
        {
            "small": ("1000 sets x 50", partial(integer_sets, 1000, 50, 50)),
            "large": ("10k sets x 200", partial(integer_sets, 10_000, 200, 200)),
            "awkward": ("3002 sets of 1 to 5000", partial(integer_sets, 3002, 1, 5000)),
            "long": ("200 sets x 10k", partial(integer_sets, 200, 10_000, 10_000)),
        },
        our_minhash,
        {"rensa": their_minhash},
        similar_error,
    ),
    Row(
        "minhash-strings",
        1,
        {
            "small": ("1000 sets x 50", partial(string_sets, "w{}", 1000, 50, 50)),
            "large": ("10k sets x 200", partial(string_sets, "w{}", 10_000, 200, 200)),
            "awkward": (
                "3002 sets of 1 to 2000, non-Latin",
                partial(string_sets, "данные {} 大数据", 3002, 1, 2000),
            ),
        },
        our_minhash,
        {"rensa": their_minhash},
        similar_error,
    ),
    Row(
        "banded-lsh",
        2,
        {
            "small": ("2000 signatures", partial(signed_documents, 2000, 2)),
            "large": ("100k signatures", partial(signed_documents, 100_000, 2)),
            "awkward": ("20,011 in groups of 101", partial(signed_documents, 20_011, 101)),
        },
        our_bands,
        {"rensa": their_bands},
        same_candidates,
    ),
    Row(
        "hyperplane-search",
        3,
        {
            "small": ("5000 x 64, 100 queries", partial(directions, 5000, 64, 100, 50)),
            "large": ("100k x 128, 1000 queries", partial(directions, 100_000, 128, 1000, 1000)),
            "awkward": (
                "30,011 x 77 in 7 clusters, 333 queries",
                partial(directions, 30_011, 77, 333, 7),
            ),
        },
        our_search,
        {"faiss": their_search},
        equal_recall,
    ),
]


def equal_sets(count: int, size: int) -> list[np.ndarray]:
    return [np.random.default_rng(0).integers(2**63, size=(count, size))]


def signatures_of(sets: Any) -> np.ndarray:
    from helpers import sketches

    return sketches.minhash(sets, HASHES, rng=1)


SCALING = [
    Work("minhash", "MinHash: n sets x 200", 10_000, partial(equal_sets, size=200), signatures_of),
    Work("minhash", "MinHash: 100 sets x n", 20_000, partial(equal_sets, 100), signatures_of),
]
