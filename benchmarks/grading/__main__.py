"""Grade one class with both graders, from a cold start to the last feedback page."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.grading.classes import PLAIN, fresh_copy, make_class, scores
from benchmarks.grading.measure import CORES, floor_seconds, run
from benchmarks.grading.tables import heading, row


def against_stock(folder: Path, lessons: list[str], size: int) -> None:
    alone, memory = "students' code alone", "MB, ours / stock"
    heading(f"{size} submissions", "stock", "two cores", "one core", alone, memory)
    for lesson in lessons:
        course, ours = make_class(folder / lesson, lesson, size), ["autograder", "grade", lesson]
        steps = [["nbgrader", step, lesson] for step in ("autograde", "generate_feedback")]
        by_stock, by_us, *spare = (fresh_copy(course.root) for _ in range(5))
        # Memory has runs of its own, which also warm the caches. Stock takes students one by one.
        first = [*steps[0], "--student", course.students(lesson)[0]]
        our_memory = run(ours, spare.pop(), CORES, watch_memory=True).megabytes
        stock_memory = run(first, spare.pop(), CORES, watch_memory=True).megabytes
        stock = sum(run(step, by_stock, CORES).seconds for step in steps)
        two, one = run(ours, by_us, CORES).seconds, run(ours, spare.pop(), 1).seconds
        if scores(by_stock, lesson) != scores(by_us, lesson):
            raise SystemExit(f"The two graders disagree on {lesson}.")
        row(
            lesson,
            f"{stock:.0f} s",
            f"{two:.1f} s, {stock / two:.1f}x",
            f"{one:.1f} s, {stock / one:.1f}x",
            f"{floor_seconds(course, lesson):.1f} s",
            f"{our_memory:.0f} / {stock_memory:.0f}",
        )


def as_the_class_grows(folder: Path, lesson: str, sizes: tuple[int, ...]) -> None:
    heading("submissions", "time", "each", "run again, unchanged", "peak memory")
    for size in sizes:
        course, ours = make_class(folder / str(size), lesson, size), ["autograder", "grade", lesson]
        memory = run(ours, fresh_copy(course.root), CORES, watch_memory=True).megabytes
        first, again = (run(ours, course.root, CORES).seconds for _ in range(2))
        each = f"{1000 * first / size:.0f} ms"
        row(size, f"{first:.1f} s", each, f"{again:.1f} s", f"{memory:.0f} MB")


def main(
    size: int = 100,
    lesson: Annotated[list[str] | None, typer.Option(help="Default: plain and 01_paging.")] = None,
    scaling: Annotated[bool, typer.Option(help="Grade 200 and 2,000 instead.")] = False,
) -> None:
    lessons = lesson or [PLAIN, "01_paging"]
    with tempfile.TemporaryDirectory() as folder:
        if scaling:
            as_the_class_grows(Path(folder), lessons[-1], (200, 2000))
        else:
            against_stock(Path(folder), lessons, size)


if __name__ == "__main__":
    typer.run(main)
