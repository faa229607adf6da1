"""Turn comparisons into Markdown."""

from collections.abc import Iterable, Sequence
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.helpers.measure import Measurement
from benchmarks.helpers.row import Row

COLUMNS = "row, input, helpers, MB, fastest peer, its time, its MB, speed-up, target, results"


class Comparison(NamedTuple):
    row: Row
    size: str
    ours: Measurement
    peer: str
    theirs: Measurement
    agreement: str

    @property
    def speed_up(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    @property
    def target(self) -> float:
        return self.row.target if self.size == "large" else 1

    @property
    def missed(self) -> bool:
        return self.speed_up < self.target


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(
        f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *lines]
    )


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def _cells(line: Comparison) -> list[str]:
    target = f"{line.target:g}x"
    return [
        line.row.name,
        f"{line.size}: {line.row.inputs[line.size][0]}",
        duration(line.ours.seconds),
        f"{line.ours.megabytes:.0f}",
        line.peer,
        duration(line.theirs.seconds),
        f"{line.theirs.megabytes:.0f}",
        f"{line.speed_up:.2f}x" if line.speed_up < 10 else f"{line.speed_up:.0f}x",
        f"**{target} missed**" if line.missed else target,
        line.agreement,
    ]


def report(threads: int, lines: Sequence[Comparison]) -> str:
    """The table for one number of threads, with its geometric mean."""
    summary = f"Targets met: {sum(not line.missed for line in lines)} of {len(lines)}."
    if large := [line.speed_up for line in lines if line.size == "large" and line.row.in_mean]:
        summary += f" Geometric mean of {len(large)} large inputs: {geometric_mean(large):.2f}x."
    if left_out := sorted({line.row.name for line in lines if not line.row.in_mean}):
        summary += f" Left out of the mean: {', '.join(left_out)}."
    title = "One thread" if threads == 1 else f"{threads} threads"
    return f"### {title}\n\n{markdown(COLUMNS.split(', '), map(_cells, lines))}\n\n{summary}\n"
