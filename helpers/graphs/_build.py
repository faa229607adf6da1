"""The fast construction: each point searches the graph so far, and links to what it finds."""

from functools import partial

import numpy as np

from helpers._compile import kernel
from helpers._threads import FINE_GRAIN, Progress, in_chunks
from helpers._vectors import aligned_empty
from helpers.graphs._beam import Graph, beam_search, descend, search_cost
from helpers.graphs._measure import fetch_row
from helpers.graphs._prune import Offers, offer_links, prune
from helpers.graphs._trail import Trail, Workers, new_trail

LAYER_RATIO = 16  # Each layer has this many times the points of the one above it.
BATCH_SHARE = 8  # A batch is this many times smaller than the graph that it joins.
ABREAST = 3  # Following several points' links in one step lets their waits for memory overlap.


def build_graph(rows: np.ndarray, degree: int, alpha: float, width: int) -> Graph:
    """Link `rows`, which must be in random order.

    The upper layers are copies of the graph from when it was small, so their links are long. The
    points of one batch all search before any link leads to them. They can therefore run on many
    threads, and give the same graph as on one.
    """
    sizes = [len(rows)]
    while sizes[0] >= LAYER_RATIO**2:
        sizes.insert(0, sizes[0] // LAYER_RATIO)
    layers = np.cumsum([0, *sizes[:-1]], dtype=np.int64)
    links, done = aligned_empty((sum(sizes), degree), np.int32), 1
    links[0] = -1
    linkers = Workers(lambda: partial(_search_and_prune, new_trail(len(rows))))
    with Progress("Building the graph", len(rows)) as progress:
        for layer, size in enumerate(sizes):
            graph = Graph(rows, links, layers[: layer + 1], 0, ABREAST)
            if layer:
                links[layers[layer] :][:done] = links[layers[layer - 1] :][:done]
            while done < size:
                batch = np.arange(done, min(size, done + 1 + done // BATCH_SHARE), dtype=np.int32)
                _link_from(graph, batch, alpha, width, linkers)
                _link_back(graph, batch)
                done += len(batch)
                progress.advance(len(batch))
    return graph


def _link_from(
    graph: Graph, batch: np.ndarray, alpha: float, width: int, linkers: Workers[None]
) -> None:
    """Points that take the same way down search one after another, as they read the same memory."""
    starts, ways = np.empty((2, len(batch)), np.int64)

    def find_starts(i: int, j: int) -> None:
        _find_starts(new_trail(graph.links.shape[1]), graph, batch[i:j], starts[i:j], ways[i:j])

    def link(i: int, j: int) -> None:
        linkers.run(graph, batch[order[i:j]], starts[order[i:j]], alpha, width)

    cost = search_cost(graph.rows, width)
    in_chunks(find_starts, len(batch), cost=cost / 8, grain=FINE_GRAIN)
    order = ways.argsort()
    in_chunks(link, len(batch), cost=cost, grain=FINE_GRAIN)


@kernel(_nrt=False)
def _find_starts(
    trail: Trail, graph: Graph, batch: np.ndarray, starts: np.ndarray, ways: np.ndarray
) -> None:
    for i in range(len(batch)):
        starts[i], _, ways[i] = descend(graph, graph.rows[batch[i]], trail)


@kernel(_nrt=False)
def _search_and_prune(
    trail: Trail, graph: Graph, batch: np.ndarray, starts: np.ndarray, alpha: float, width: int
) -> None:
    for i in range(len(batch)):
        fetch_row(graph.rows, batch[min(i + 1, len(batch) - 1)])
        count = beam_search(graph, graph.rows[batch[i]], starts[i], width, trail)
        prune(graph.rows, trail, min(count, width), alpha, graph.links[graph.layers[-1] + batch[i]])


def _link_back(graph: Graph, batch: np.ndarray) -> None:
    """Offer each new link in the other direction too. Sorting groups the offers by point.

    A point with too many links prunes them with an alpha of 1. In many dimensions a larger one
    frees no room, so that every offer would prune again, and cut the links to outlying points.
    """
    links = graph.links[graph.layers[-1] :]
    chosen = links[batch[0] : batch[-1] + 1]
    is_link = chosen >= 0
    pairs = chosen[is_link].astype(np.int64) << 32
    pairs |= batch.repeat(is_link.sum(axis=1))
    pairs.sort()
    points = (pairs >> 32).astype(np.int32)
    edges = np.concatenate([[0], np.flatnonzero(points[1:] != points[:-1]) + 1, [len(points)]])
    offers = Offers(points[edges[:-1]], pairs.astype(np.int32), edges[:-1], edges[1:])
    offer_links(graph.rows, links, offers, alpha=1.0)
