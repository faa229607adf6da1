"""`nbgrader autograde` through our hooks, beside `autograder grade`, as the class grows.

python -m benchmarks.grading.hooks [--size 30 --size 300]
"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.grading.classes import PLAIN, fresh_copy, make_class, scores
from benchmarks.grading.measure import CORES, run
from benchmarks.grading.tables import heading, row


def main(
    size: Annotated[list[int] | None, typer.Option(help="Default: 30, 100 and 300.")] = None,
) -> None:
    heading("plain submissions", "`nbgrader autograde`", "each further one", "`grade`", "MB")
    smaller = None
    with tempfile.TemporaryDirectory() as folder:
        for count in sorted(set(size or (30, 100, 300))):
            root = make_class(Path(folder, str(count)), PLAIN, count, hooks=True).root
            copy = fresh_copy(root)
            hooked = run(["nbgrader", "autograde", PLAIN], root, CORES, watch_memory=True)
            direct = run(["autograder", "grade", PLAIN], copy, CORES, watch_memory=True)
            if scores(root, PLAIN) != scores(copy, PLAIN):
                raise SystemExit("The two commands disagree.")
            further = smaller and (hooked.seconds - smaller[1]) / (count - smaller[0])
            row(
                count,
                f"{hooked.seconds:.1f} s",
                f"{1000 * further:.0f} ms" if further else "",
                f"{direct.seconds:.1f} s",
                f"{hooked.megabytes:.0f} / {direct.megabytes:.0f}",
            )
            smaller = count, hooked.seconds


if __name__ == "__main__":
    typer.run(main)
