"""What a student's first run of each handout compiles, on a machine that has seen none before.

python -m benchmarks.grading.handouts [--other OTHER/.venv/bin/autograder]
"""

import os
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.grading.classes import make_class
from benchmarks.grading.measure import CORES, run
from benchmarks.grading.releases import class_of_release
from benchmarks.grading.tables import heading, row

LESSONS = ("01_paging", "02_resource_augmentation")
# Each handout has its own copy of `helpers`, and both lessons use these kernels.
_FIRST_RUN = """
import pathlib, numba.core.event
from helpers import paging
assert pathlib.Path(paging.__file__).is_relative_to(pathlib.Path.cwd())
with numba.core.event.install_recorder("numba:compile") as recorder:
    for policy in ("fifo", "lru", "lfu", "opt"):
        paging.misses([0, 1, 2, 0], 2, policy)
    paging.miss_curve([0, 1, 2, 0])
pathlib.Path("compiled").write_text(str(sum(event.is_start for _, event in recorder.buffer)))
"""


def _first_runs(release: str, python: Path, courses: list[Path], home: Path) -> None:
    places = ["-u", "NUMBA_CACHE_DIR", "-u", "XDG_CACHE_HOME", f"HOME={home}"]
    for lesson, course in zip(LESSONS, courses, strict=True):
        with zipfile.ZipFile(course / "handouts" / f"{lesson}.zip") as handout:
            handout.extractall(home)
        words = ["env", *places, os.fspath(python), "-c", _FIRST_RUN]
        usage = run(words, home / lesson, CORES, watch_memory=True)
        compiled = (home / lesson / "compiled").read_text()
        row(release, lesson, compiled, f"{usage.seconds:.1f} s", f"{usage.megabytes:.0f} MB")


def main(
    other: Annotated[
        Path | None, typer.Option(exists=True, help="The `autograder` command of another checkout.")
    ] = None,
) -> None:
    heading("release", "handout", "functions compiled", "first run", "peak memory")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = [make_class(folder / lesson, lesson, 0).root for lesson in LESSONS]
        _first_runs("this", Path(sys.executable), ours, folder / "home")
        if other:
            theirs = [class_of_release(other, folder / "other" / one, one, 0) for one in LESSONS]
            python = other.absolute().with_name("python")
            _first_runs("the other", python, theirs, folder / "other" / "home")


if __name__ == "__main__":
    typer.run(main)
