"""What a module in `rows/` declares. It has a list `ROWS` of `Row`, and may have a list
`SCALING` of `Work`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# `side(case, threads)` imports its library, does any untimed preparation, and returns the call
# to be timed. It runs in that library's own process, so import the library inside it. BLAS,
# OpenMP and `helpers` are already held to `threads`; pass it on to options such as `workers=`.
Side = Callable[[Any, int], Callable[[], Any]]


@dataclass(frozen=True)
class Row:
    """One piece of work, done by `helpers` and by its peers.

    Attributes:
        name: a short name for the table and for `--rows`.
        target: the speed-up wanted on the large input. On the others it is 1.
        inputs: for "small", "large", "awkward" and any other kind of input, a description and a
            function that makes the case. Cases and the results of timed calls cross between
            processes, so they must pickle.
        ours: the side that calls the public function of `helpers`.
        peers: sides by library name. The fastest on each input goes in the table.
        check: `check(case, ours, theirs)` raises AssertionError if the results disagree. For
            approximate work it returns a note on the accuracy of both.
        threaded: False if no side can use a second thread, so that one timing is enough.
        in_mean: whether the row counts towards the geometric mean.
    """

    name: str
    target: float
    inputs: Mapping[str, tuple[str, Callable[[], Any]]]
    ours: Side
    peers: Mapping[str, Side]
    check: Callable[[Any, Any, Any], str | None]
    threaded: bool = True
    in_mean: bool = True


def linear(n: int) -> float:
    return n


def n_log_n(n: int) -> float:
    return n * math.log(n)


def quadratic(n: int) -> float:
    return n * n


@dataclass(frozen=True)
class Work:
    """A call that `scaling` times at n and at 10n, with no peer.

    Attributes:
        name: a short name for `--rows`. Several pieces of work may share one.
        description: what the table says.
        size: the smaller n.
        inputs: makes the arguments of `run` for an n. This is not timed.
        run: calls the public function of `helpers`.
        operations: the algorithm's count of steps for an n, up to a constant factor.
    """

    name: str
    description: str
    size: int
    inputs: Callable[[int], Sequence[Any]]
    run: Callable[..., Any]
    operations: Callable[[int], float] = linear
