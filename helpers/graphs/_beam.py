"""Beam search: keep the nearest points seen so far, and follow the links of each of them."""

from typing import NamedTuple

import numpy as np

from helpers._compile import inlined
from helpers._vectors import load, mask_bits, store, trailing_zeros
from helpers.graphs._measure import (
    NO_ENTRY,
    WAITING,
    entry,
    fetch_row,
    measure,
    point_of,
    square_of,
)
from helpers.graphs._trail import FIRST, Trail

BLOCK = 8  # The beam is read and written so many entries at a time.
SHORT = 48  # This much of the beam is quicker to rewrite than to test for an early stop.
GROUP = 32  # So many distances are compared with the beam's farthest at once.


class Graph(NamedTuple):
    """Points and their links. Point p's links in layer i are `links[layers[i] + p]`, up to a -1.

    The last layer has all the points, and each of the others has the first so many.
    """

    rows: np.ndarray
    links: np.ndarray
    layers: np.ndarray
    start: int  # The point at which every search begins.
    abreast: int  # How many points' links a search follows in one step. The textbook says one.


def search_cost(rows: np.ndarray, width: int) -> float:
    """Roughly the nanoseconds that one search takes."""
    return (width + 4) * (80 + rows.strides[0])


@inlined
def descend(graph: Graph, query: np.ndarray, trail: Trail) -> tuple[int, int, int]:
    """Greedy search from the graph's start, through all the layers but the last.

    Returns the point where it ends, how many distances it measured, and a number for the way
    that it took. Queries with near numbers go on to read the same parts of memory.
    """
    rows, links, layers, start, _ = graph
    met, squares = trail.met, trail.squares
    met[0] = start
    measure(query, rows, met[:1], squares)
    nearest, count, way = entry(squares[0], start), 1, 0
    for layer in range(len(layers) - 1):
        here = NO_ENTRY
        while nearest < here:
            here = nearest
            own = links[layers[layer] + point_of(here)]
            own = own[: link_count(own)]
            measure(query, rows, own, squares)
            for i in range(len(own)):
                nearest = min(nearest, entry(squares[i], own[i]))
            count += len(own)
        way = way * (layers[layer + 1] - layers[layer]) + point_of(nearest)
    return point_of(nearest), count, way


@inlined
def beam_search(graph: Graph, query: np.ndarray, start: int, width: int, trail: Trail) -> int:
    """Leave the final beam in `trail`, and return how many points were measured."""
    rows, links = graph.rows, graph.links[graph.layers[-1] :]
    beam, seen, met, squares = trail
    end = FIRST + width
    for place in range(FIRST, end + BLOCK - 1):
        beam[place] = NO_ENTRY
    met[0], measured, count = start, 0, _mark(seen, start)
    while True:
        # Measure the points just met. Those near enough enter the beam.
        new, measured = met[measured:count], count
        measure(query, rows, new, squares)
        _admit(beam, width, new, squares, links)

        # Follow the links of the nearest points that are still waiting.
        place = FIRST
        for _ in range(graph.abreast):
            place = _next_waiting(beam, place, end)
            if place >= end:
                break
            chosen = beam[place]
            beam[place] = chosen ^ WAITING
            place += 1
            own = links[point_of(chosen)]
            for point in own[: link_count(own)]:
                met[np.uint64(count)] = point
                count += _mark(seen, point)
        if count == measured and place >= end:
            break
        for point in met[measured:count]:
            fetch_row(rows, point)
    for point in met[:count]:
        seen[np.uint64(point >> 6)] = 0
    return count


@inlined
def _mark(seen: np.ndarray, point: int) -> int:
    """Set the point's bit. Return 1 if the point is new, and 0 if not."""
    word, bit = np.uint64(point >> 6), point & 63  # Unsigned indices skip the test for negatives.
    was_set = seen[word] >> bit & 1
    seen[word] |= 1 << bit
    return 1 - was_set


@inlined
def _admit(
    beam: np.ndarray, width: int, new: np.ndarray, squares: np.ndarray, links: np.ndarray
) -> None:
    """Insert the new points that are near enough, and ask memory for their links."""
    for first in range(0, len(new), GROUP):
        near = mask_bits(load(squares, first, GROUP) <= square_of(beam[FIRST + width - 1]))
        near &= (1 << min(GROUP, len(new) - first)) - 1
        while near:
            i = np.uint64(first + trailing_zeros(near))
            fetch_row(links, new[i])
            _insert(beam, width, entry(squares[i], new[i]))
            near &= near - 1


@inlined
def _insert(beam: np.ndarray, width: int, new: int) -> None:
    """Each place keeps its entry, or takes the new one, or takes the entry before it."""
    for place in range(FIRST + (width - 1) // BLOCK * BLOCK, 0, -BLOCK):
        before, own = load(beam, place - 1, BLOCK), load(beam, place, BLOCK)
        store(beam, place, max(before, min(own, new)))
        if place > SHORT and beam[place - 1] < new:
            break


@inlined
def _next_waiting(beam: np.ndarray, place: int, end: int) -> int:
    """The first place from this one on whose entry is waiting, or else `end` or more."""
    while place < end:
        waiting = mask_bits(load(beam, place, BLOCK) & WAITING != 0)
        if waiting:
            return place + trailing_zeros(waiting)
        place += BLOCK
    return place


@inlined
def link_count(own: np.ndarray) -> np.int64:
    """How many places of a point's row of links are in use."""
    count = np.int32(0)
    for place in range(len(own)):
        count = np.int32(count + (own[place] >= 0))
    return np.int64(count)
