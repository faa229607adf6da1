"""`grade` and `check` beside those of another release. Each time is the median of a few runs.

python -m benchmarks.grading.releases OTHER/.venv/bin/autograder [--size 30]
"""

import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from benchmarks.grading.classes import fresh_copy, make_class
from benchmarks.grading.measure import CORES, Usage, run
from benchmarks.grading.tables import heading, row

LESSON = "01_paging"
_MAKE_CLASS = """
import pathlib, sys
from benchmarks.grading.classes import make_class
make_class(pathlib.Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
"""
OtherRelease = Annotated[
    Path, typer.Argument(exists=True, help="The `autograder` command of another checkout.")
]


class Side(NamedTuple):
    """A release, with a class that has handed in."""

    command: str
    course: Path


def class_of_release(command: Path, root: Path, lesson: str, size: int) -> Path:
    """A class that the other release's own benchmark makes, from the lesson as it has it."""
    words = [command.absolute().with_name("python"), "-P", "-c", _MAKE_CLASS, root, lesson, size]
    subprocess.run(list(map(str, words)), check=True)
    return root


def _grade(side: Side) -> list[str]:
    return [side.command, "grade", LESSON]


def _check(side: Side) -> list[str]:
    return [side.command, "check", str(min(side.course.glob("submitted/*/*/*.ipynb")))]


def _compare(work: str, words: Callable[[Side], list[str]], sides: list[Side], runs: int) -> None:
    def once(side: Side, watch_memory: bool = False) -> Usage:
        copy = fresh_copy(side.course)
        usage = run(words(side), copy, CORES, watch_memory)
        shutil.rmtree(copy)
        return usage

    # These runs also warm the caches. After them the two take turns, and so meet the same noise.
    memory = [once(side, watch_memory=True).megabytes for side in sides]
    by_side = list(zip(*([once(side) for side in sides] for _ in range(runs)), strict=True))
    wall = [statistics.median(one.seconds for one in own) for own in by_side]
    cpu = [statistics.median(one.cpu_seconds for one in own) for own in by_side]
    row(
        work,
        f"{wall[0]:.1f} s",
        f"{wall[1]:.1f} s",
        f"{wall[1] / wall[0]:.2f}x",
        f"{cpu[1] / cpu[0]:.2f}x",
        f"{memory[0]:.0f} / {memory[1]:.0f}",
    )


def main(other: OtherRelease, size: int = 30, runs: int = 3) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ours = Side("autograder", make_class(Path(folder, "ours"), LESSON, size).root)
        their_class = class_of_release(other, Path(folder, "theirs"), LESSON, size)
        theirs = Side(str(other.absolute()), their_class)
        same_work = ours._replace(course=their_class)
        heading(LESSON, "this release", "the other", "ratio", "by CPU time", "MB, this / other")
        _compare(f"`grade` {size}, each with its own lesson", _grade, [ours, theirs], runs)
        _compare(f"`grade` {size}, both with the other's lesson", _grade, [same_work, theirs], runs)
        _compare("`check` one notebook", _check, [ours, theirs], runs)


if __name__ == "__main__":
    typer.run(main)
