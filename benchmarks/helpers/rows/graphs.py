"""Approximate nearest neighbours: graph search at equal recall, and product quantisation."""

import math
import os
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.helpers.row import Row, Work, n_log_n

K = 10
WIDTHS = [*range(K, 20), *np.geomspace(20, 1000, 45).astype(int).tolist()]
Ask = Callable[[np.ndarray], np.ndarray]  # From queries to indices.


class Case(NamedTuple):
    data: np.ndarray
    queries: np.ndarray
    tenth: np.ndarray  # The true distance from each query to its tenth nearest point.
    singly: bool = False  # Whether each query gets a call of its own.


class Graph(NamedTuple):
    """A library's index."""

    convert: Callable[[np.ndarray], np.ndarray]  # To the type that it likes. This is not timed.
    tuned: Callable[[int, int], Ask]  # For a beam width and a number of threads.


def with_truth(data: np.ndarray, queries: np.ndarray) -> Case:
    from helpers.neighbors import knn

    return Case(data, queries, knn(data, queries, K).distances[:, -1:])


def patch_points(count: int, queries: int = 1000) -> list[np.ndarray]:
    from helpers import datasets

    return [datasets.patches("train", count, rng=0), datasets.patches("test", queries, rng=0)]


@cache
def patches(count: int, queries: int) -> Case:
    return with_truth(*patch_points(count, queries))


@cache
def components(count: int, queries: int) -> Case:
    """Patches along their principal axes. A few axes are so long that bytes are too coarse."""
    data, asked = (points.astype(np.float32) for points in patch_points(count, queries))
    axes = np.linalg.eigh(np.cov(data.T))[1].astype(np.float32)
    return with_truth(data @ axes, asked @ axes)


@cache
def curved(count: int, queries: int, d: int = 96) -> Case:
    """Floats that are not pixels: a bent surface of 12 dimensions in d, with a little noise."""
    rng = np.random.default_rng(0)
    flat = rng.normal(size=(count + queries, 12)) @ rng.normal(0, 0.3, (12, d))
    points = (np.sin(flat) + rng.normal(0, 0.05, flat.shape)).astype(np.float32)
    return with_truth(points[:count], points[count:])


Inputs = Mapping[str, tuple[str, Callable[[], Case]]]
PATCHES = {
    "small": ("5000 patches, 100 queries", partial(patches, 5000, 100)),
    "large": ("100k patches, 1000 queries", partial(patches, 100_000, 1000)),
    "awkward": ("20,011 patches after PCA, 333 queries", partial(components, 20_011, 333)),
}
FLOATS = {
    "small": ("3000 x 96 floats, 100 queries", partial(curved, 3000, 100)),
    "large": ("100k x 96 floats, 1000 queries", partial(curved, 100_000, 1000)),
    "awkward": ("5003 x 777 floats, 333 queries", partial(curved, 5003, 333, 777)),
}
CODED = PATCHES | {"awkward": ("30,011 x 96 floats, 333 queries", partial(curved, 30_011, 333))}


def and_singly(inputs: Inputs) -> Inputs:
    def one_by_one(size: str) -> Case:
        case = inputs[size][1]()
        return Case(case.data, case.queries[:300], case.tenth[:300], singly=True)

    return dict(inputs) | {
        kind: (f"{inputs[size][0].split(', ')[0]}, one query a call", partial(one_by_one, size))
        for kind, size in (("single", "large"), ("small single", "small"))
    }


def asking(ask: Ask, queries: np.ndarray, singly: bool) -> Callable[[], list[np.ndarray]]:
    batches = np.split(queries, len(queries) if singly else 1)
    return lambda: [ask(batch) for batch in batches]


def recall(case: Case, answers: list[np.ndarray]) -> float:
    indices = np.vstack(answers).astype(np.int64)
    apart = np.linalg.norm(case.data[indices] - case.queries[:, None].astype(np.float32), axis=2)
    return float(np.mean((apart <= case.tenth * (1 + 1e-5)) & (indices >= 0)))


def as_floats(points: np.ndarray) -> np.ndarray:
    return points.astype(np.float32, copy=False)


def our_index(data: np.ndarray) -> Any:
    from helpers.graphs import Index

    return Index(data, rng=0)


def our_graph(data: np.ndarray, threads: int) -> Graph:
    index = our_index(data)
    return Graph(np.asarray, lambda width, _: lambda queries: index.query(queries, K, width)[1])


def faiss_graph(data: np.ndarray, threads: int, floats: str = "QT_8bit", links: int = 16) -> Graph:
    """Narrow points are its fastest too: bytes as they are, and floats in 8 or 16 bits."""
    import faiss

    kind = getattr(faiss.ScalarQuantizer, "QT_8bit_direct" if data.dtype == np.uint8 else floats)
    index: Any = faiss.IndexHNSWSQ(data.shape[1], kind, links)
    index.train(points := as_floats(data))
    index.add(points)

    def tuned(width: int, _: int) -> Ask:
        index.hnsw.efSearch = width
        return lambda queries: index.search(queries, K)[1]

    return Graph(as_floats, tuned)


def hnswlib_graph(data: np.ndarray, threads: int, effort: int = 40) -> Graph:
    import hnswlib

    index = hnswlib.Index("l2", data.shape[1])
    index.init_index(len(data), M=16, ef_construction=effort)
    index.add_items(data, num_threads=threads)

    def tuned(width: int, threads: int) -> Ask:
        index.set_ef(width)
        return lambda queries: index.knn_query(queries, K, threads)[0]

    return Graph(as_floats, tuned)


def usearch_graph(data: np.ndarray, threads: int) -> Graph:
    from usearch.index import Index

    def narrow(points: np.ndarray) -> np.ndarray:
        return (points ^ 128).view(np.int8) if points.dtype == np.uint8 else points

    kind = "i8" if data.dtype == np.uint8 else "bf16"
    index: Any = Index(
        ndim=data.shape[1], metric="l2sq", dtype=kind, connectivity=16, expansion_add=40
    )
    index.add(np.arange(len(data)), narrow(data), threads=threads)

    def tuned(width: int, threads: int) -> Ask:
        index.expansion_search = width
        return lambda queries: index.search(queries, K, threads=threads).keys

    return Graph(narrow, tuned)


# What each library's process has built so far. Later rows use it again, which saves minutes.
BUILT: dict[tuple[Any, bytes, tuple[int, ...]], Any] = {}


def built(builder: Any, data: np.ndarray, make: Callable[[], Any]) -> Any:
    key = builder, data[0].tobytes(), data.shape
    if key not in BUILT:
        BUILT[key] = make()
    return BUILT[key]


def building(build: Callable[..., Graph], case: Case, threads: int) -> Callable[[], Any]:
    """The queries follow the build, so that the two graphs can be compared."""

    def call() -> list[np.ndarray]:
        graph = build(case.data, threads)
        built(build, case.data, lambda: graph)
        return [graph.tuned(32, threads)(graph.convert(case.queries))]

    return call


def searching(
    wanted: float, build: Callable[..., Graph], case: Case, threads: int
) -> Callable[[], Any]:
    """Each library gets the narrowest beam with which it reaches the recall."""
    graph = built(build, case.data, partial(build, case.data, os.cpu_count()))
    queries = graph.convert(case.queries)
    for width in WIDTHS:
        ask = graph.tuned(width, 1 if case.singly else threads)
        if recall(case, [ask(queries)]) >= wanted:
            break
    return asking(ask, queries, case.singly)


def our_quantizer(data: np.ndarray, parts: int = 8) -> Any:
    from helpers.quantization import ProductQuantizer

    return ProductQuantizer(data, parts, rng=0)


def our_codes(stage: str, case: Case, threads: int, parts: int = 8) -> Callable[[], Any]:
    train = partial(our_quantizer, case.data, parts)
    if stage == "train":
        return lambda: train().codebooks
    quantizer = built(parts, case.data, train)
    if stage == "encode":
        encode = asking(quantizer.encode, to_encode(case), case.singly)
        return lambda: (quantizer.codebooks, encode())
    codes = quantizer.encode(case.data)
    return asking(lambda batch: quantizer.search(codes, batch, K)[1], case.queries, case.singly)


def to_encode(case: Case) -> np.ndarray:
    return case.data[: len(case.queries)] if case.singly else case.data


def faiss_codes(stage: str, case: Case, threads: int, kind: str = "PQ8np") -> Callable[[], Any]:
    import faiss

    data = as_floats(case.data)

    def train() -> Any:
        index: Any = faiss.index_factory(data.shape[1], kind)
        index.pq.cp.min_points_per_centroid = 1  # Otherwise it warns about the small input.
        index.pq.cp.max_points_per_centroid, index.pq.cp.niter = 128, 20  # The same work as ours.
        index.train(data)
        return index

    def codebooks(index: Any) -> np.ndarray:
        return faiss.vector_to_array(index.pq.centroids).reshape(8, 256, -1)

    if stage == "train":
        return lambda: codebooks(train())
    index = built(kind, case.data, train)
    if stage == "encode":
        encode = asking(index.sa_encode, as_floats(to_encode(case)), case.singly)
        books = codebooks(index)
        return lambda: (books, encode())
    if not index.ntotal:
        index.add(data)
    return asking(lambda batch: index.search(batch, K)[1], as_floats(case.queries), case.singly)


def same_recall(case: Case, ours: list[np.ndarray], theirs: list[np.ndarray]) -> str:
    our, their = recall(case, ours), recall(case, theirs)
    assert our >= their - 0.03, "the peer finds more"
    return f"recall {our:.3f} against {their:.3f}"


def enough_recall(wanted: float, case: Case, *sides: list[np.ndarray]) -> str:
    our, their = (recall(case, side) for side in sides)
    assert our >= wanted, "no beam is wide enough"
    return f"recall {our:.3f} against {their:.3f}"


def same_error(case: Case, *sides: Any) -> str:
    """Each side is its codebooks, with or without its codes."""
    from scipy.cluster.vq import vq

    parts, errors = np.hsplit(as_floats(to_encode(case)[:5000]), 8), []
    for side in sides:
        if isinstance(side, tuple):
            books, codes = side[0], np.vstack(side[1])[:5000].T
        else:
            books, codes = side, np.array([vq(*pair)[0] for pair in zip(parts, side, strict=True)])
        decoded = [book[column] for book, column in zip(books, codes, strict=True)]
        errors.append(np.square(np.subtract(parts, decoded)).sum())
    assert errors[0] <= 1.05 * errors[1], "the peer's codes are more exact"
    return f"squared error {errors[0] / errors[1]:.2f} times the peer's"


def graph_rows(
    name: str, inputs: Inputs, peers: Mapping[str, Any], careful: Mapping[str, Any]
) -> list[Row]:
    """The `careful` peers take longer to build a better graph, which pays at high recall only."""

    def row(suffix: str, work: Any, cases: Inputs, graphs: Mapping[str, Any], check: Any) -> Row:
        sides = {library: partial(work, build) for library, build in graphs.items()}
        return Row(f"{name}-{suffix}", 2, cases, partial(work, our_graph), sides, check)

    def search_row(wanted: float, cases: Inputs, graphs: Mapping[str, Any]) -> Row:
        check = partial(enough_recall, wanted)
        return row(str(wanted), partial(searching, wanted), cases, graphs, check)

    return [
        row("build", building, inputs, peers, same_recall),
        search_row(0.9, and_singly(inputs), peers),  # Here a call's own cost counts for most.
        search_row(0.98, inputs, {**peers, **careful}),
    ]


def code_row(stage: str, inputs: Inputs, check: Callable[..., str]) -> Row:
    ours, theirs = partial(our_codes, stage), partial(faiss_codes, stage)
    return Row(f"pq-{stage}", 1, inputs, ours, {"faiss": theirs}, check)


PEERS = {"faiss": faiss_graph, "hnswlib": hnswlib_graph, "usearch": usearch_graph}
ROWS = [
    *graph_rows(
        "graph",
        PATCHES,
        PEERS | {"faiss": partial(faiss_graph, floats="QT_fp16")},
        {"hnswlib, ef_construction=200": partial(hnswlib_graph, effort=200)},
    ),
    *graph_rows("float-graph", FLOATS, PEERS, {"faiss, M=32": partial(faiss_graph, links=32)}),
    code_row("train", CODED, same_error),
    code_row("encode", and_singly(CODED), same_error),
    code_row("scan", and_singly(CODED), same_recall),
    # Another algorithm, with 4 bits for a part. Both sides have 16 bytes, and it finds less.
    Row(
        "pq-fast-scan",
        1,
        and_singly(CODED),
        partial(our_codes, "scan", parts=16),
        {"faiss": partial(faiss_codes, "scan", kind="PQ32x4fs")},
        same_recall,
        in_mean=False,
    ),
]


def index_and_queries(count: int) -> list[Any]:
    data, queries = patch_points(count, 10_000)
    return [our_index(data), queries]


def quantizer_and_codes(count: int) -> list[Any]:
    data, queries = patch_points(count)
    quantizer = our_quantizer(data)
    return [quantizer, quantizer.encode(data), queries]


SCALING = [
    Work(
        "graph",
        "graph build: n patches",
        100_000,
        lambda count: patch_points(count)[:1],
        our_index,
        n_log_n,
    ),
    Work(
        "graph",
        "graph search: n patches, 10,000 queries, width 32",
        100_000,
        index_and_queries,
        lambda index, queries: index.query(queries, K),
        math.log,
    ),
    Work(
        "pq",
        "PQ training: n patches, of which it samples 32,768",
        100_000,
        lambda count: patch_points(count)[:1],
        our_quantizer,
        lambda _: 1,
    ),
    Work(
        "pq",
        "PQ encoding: n patches",
        100_000,
        lambda count: [quantizer_and_codes(5000)[0], patch_points(count)[0]],
        lambda quantizer, data: quantizer.encode(data),
    ),
    Work(
        "pq",
        "PQ scan: n codes, 1000 queries",
        100_000,
        quantizer_and_codes,
        lambda quantizer, codes, queries: quantizer.search(codes, queries, K),
    ),
]
