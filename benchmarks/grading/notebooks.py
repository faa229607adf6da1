"""The time to grade one right notebook in a warm grader, with the sandbox and the hidden checks.

python -m benchmarks.grading.notebooks [LESSON...]
"""

import statistics
import timeit
from functools import partial
from pathlib import Path

import nbformat
import typer

from autograder.base.cells import role_of
from autograder.base.model import Work
from autograder.engine.grader import Grader
from autograder.lessons.assignment import installed_views, lesson_assignment
from autograder.lessons.library import Lesson
from autograder.sandbox.confinement import Isolation
from autograder.sandbox.fork_server import ForkServer
from benchmarks.grading.classes import LessonsArgument, lessons_named
from benchmarks.grading.tables import heading, row


def _right_work(lesson: Lesson) -> Work:
    views = installed_views(lesson)
    pairs = zip(views.solved.cells, views.released.cells, strict=True)
    cells = [solved if role_of(released).answered else released for solved, released in pairs]
    notebook = nbformat.from_dict(views.released | {"cells": cells})
    return Work({f"{lesson.name}.ipynb": nbformat.writes(notebook).encode()})


def main(lessons: LessonsArgument = None, runs: int = 5) -> None:
    heading("lesson", "grading")
    for lesson in lessons_named(lessons):
        with ForkServer() as fork_server:
            isolation = Isolation(hidden=[Path.home()])
            grader = Grader(lesson_assignment(lesson, "benchmark"), fork_server, isolation)
            grade = partial(grader.grade, _right_work(lesson))
            if any(mark.passed is False for mark in grade().marks):
                raise SystemExit(f"The master's answers to {lesson.name} lose points.")
            times = timeit.repeat(grade, "gc.enable()", repeat=runs, number=1)
        row(lesson.name, f"{statistics.median(times):.2f} s")


if __name__ == "__main__":
    typer.run(main)
