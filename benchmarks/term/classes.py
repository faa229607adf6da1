"""Large classes that are quick to make, because one graded submission stands for them all."""

import json
import random
import shutil
from collections.abc import Iterable

from autograder.base.cells import name_of
from autograder.course.grade import Options, grade_class
from autograder.course.mark import Desk
from autograder.sandbox.fork_server import ForkServer
from autograder.simulation.written import written_answer
from autograder.store.folder import Course
from autograder.store.records import read_records
from autograder.store.results import ResultWriter


def grade_the_first(course: Course, lesson: str) -> None:
    with ForkServer() as fork_server:
        grade_class(course, lesson, fork_server, Options())


def copy_the_first(course: Course, lesson: str, students: Iterable[str]) -> None:
    """These students get its files and its results, and written answers of their own to mark."""
    ((first, record),), rng = read_records(course, lesson).items(), random.Random(0)
    models = {cell: one.model for (_, cell), one in Desk(course, lesson).questions.items()}
    name = f"{lesson}.ipynb"
    notebook = json.loads((course.autograded(first, lesson) / name).read_bytes())
    with course.changing():
        writer = ResultWriter(course, lesson)
        for student in students:
            for cell in (cell for cell in notebook["cells"] if name_of(cell) in models):
                text = written_answer(models[name_of(cell)], rng, rng.uniform(0.45, 1))
                cell["source"] = f"{text} This is the answer of {student}."
            for place in (course.submitted, course.autograded):
                shutil.copytree(place(first, lesson), place(student, lesson))
            (course.autograded(student, lesson) / name).write_text(json.dumps(notebook))
            writer.record(student, record, None, None)
