"""Alpha pruning: link to the nearest candidate, drop those that it covers, and repeat."""

from typing import NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers.graphs._beam import link_count
from helpers.graphs._measure import (
    NO_ENTRY,
    entry,
    fetch_row,
    measure,
    point_of,
    square_of,
)
from helpers.graphs._trail import FIRST, Trail, new_trail


class Offers(NamedTuple):
    """`points[i]` is offered links to `others[starts[i] : stops[i]]`. No point is listed twice."""

    points: np.ndarray
    others: np.ndarray
    starts: np.ndarray
    stops: np.ndarray


def offer_links(
    rows: np.ndarray, links: np.ndarray, offers: Offers, alpha: float, label: str = ""
) -> None:
    """A point that has links, and room for all its offers, takes them.

    Any other prunes its links and the offers together.
    """
    sizes = offers.stops - offers.starts
    most = links.shape[1] + sizes.max()

    def task(start: int, stop: int) -> None:
        _offer(rows, links, offers, alpha, new_trail(most), start, stop)

    cost = sizes.mean() * (20 + rows.strides[0] / 2)
    in_chunks(task, len(sizes), cost=cost, label=label, grain=FINE_GRAIN)


@kernel(_nrt=False)
def _offer(
    rows: np.ndarray,
    links: np.ndarray,
    offers: Offers,
    alpha: float,
    trail: Trail,
    start: int,
    stop: int,
) -> None:
    met, squares = trail.met, trail.squares
    for i in range(start, stop):
        fetch_row(links, offers.points[min(i + 8, stop - 1)])
        point, own = offers.points[i], links[offers.points[i]]
        count, offered = link_count(own), offers.others[offers.starts[i] : offers.stops[i]]
        if count and count + len(offered) <= len(own):
            for place in range(len(offered)):
                own[count + place] = offered[place]
            continue
        for place in range(count):
            met[place] = own[place]
        for other in offered:
            met[count] = other
            count += other != point
        for other in met[:count]:
            fetch_row(rows, other)
        measure(rows[point], rows, met[:count], squares)
        for place in range(count):
            trail.beam[FIRST + place] = entry(squares[place], met[place])
        prune(rows, trail, count, alpha, own)


@inlined
def prune(rows: np.ndarray, trail: Trail, count: int, alpha: float, links: np.ndarray) -> None:
    """Fill one point's `links` from the first `count` entries of the beam, which are used up."""
    entries, points, detours = trail.beam[FIRST:], trail.met, trail.squares
    left, nearest = count, NO_ENTRY
    for i in range(left):
        points[i], nearest = point_of(entries[i]), min(nearest, entries[i])
    for place in range(len(links)):
        links[place] = chosen = point_of(nearest)  # This is -1 once no candidate is left.
        if not left:
            continue
        measure(rows[chosen], rows, points[:left], detours)
        # The chosen point covers itself, so it leaves too. Writing first avoids a branch.
        before, left, nearest = left, 0, NO_ENTRY
        for i in range(before):
            other = entries[i]
            stays = alpha * alpha * detours[i] > square_of(other)
            entries[np.uint64(left)], points[np.uint64(left)] = other, point_of(other)
            left += stays
            nearest = min(nearest, other if stays else NO_ENTRY)
