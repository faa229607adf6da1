"""Simulated classes in which no two submissions are the same."""

import random
import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Any

import nbformat
import typer

from autograder.base.cells import metadata_for
from autograder.base.files import write_atomically
from autograder.base.model import Role
from autograder.course.assign import assign
from autograder.course.create import create_course
from autograder.lessons.library import Lesson, choose, installed_lessons
from autograder.lessons.master import KERNELSPEC
from autograder.sandbox.fork_server import ForkServer
from autograder.simulation.classes import simulate_class
from autograder.store.folder import Course
from autograder.store.nbgrader_config import CONFIG_FILE
from autograder.store.standings import read_standings

LessonArgument = Annotated[str, typer.Argument(help="A lesson's name or number.")]
LessonsArgument = Annotated[list[str] | None, typer.Argument(help="Default: every lesson.")]
PLAIN = "plain"
# Each exercise: its signature, a right body, a wrong body, and a test.
_EXERCISES = [
    (
        "squares(n)",
        "return [i * i for i in range(n)]",
        "return list(range(n))",
        "squares(4)[3] == 9",
    ),
    ("mean(x)", "return float(np.sum(x)) / len(x)", "return np.median(x)", "mean([1, 1, 4]) == 2"),
    ("norm(x)", "return np.sqrt(np.dot(x, x))", "return np.abs(x).sum()", "norm([3, 4]) == 5"),
    ("words(s)", "return len(s.split())", "return s.count(' ')", "words('a b c') == 3"),
]
_PLOT = "plt.plot(squares(20), 'o-')\nplt.xlabel('i')\nplt.ylabel('square')\nplt.show()"


def lesson_named(wanted: str) -> Lesson:
    lessons = installed_lessons()
    return lessons[choose(wanted, list(lessons))]


def lessons_named(wanted: list[str] | None) -> list[Lesson]:
    return list(map(lesson_named, wanted or installed_lessons()))


def _cell(source: str, role: str, name: str, **more: Any) -> Any:
    marks = metadata_for(Role(role), name) | more
    return nbformat.v4.new_code_cell(source, metadata={"nbgrader": marks})


def assigned(root: Path, lesson: str) -> Course:
    course = Course(root)
    with ForkServer() as fork_server:
        assign(course, lesson, fork_server)
    return course


def _plain_class(root: Path, size: int) -> Course:
    """Four functions with visible and hidden asserts, and a plot that a person marks."""
    cells = [_cell("import matplotlib.pyplot as plt\nimport numpy as np", "given", "setup")]
    for number, (signature, right, _, test) in enumerate(_EXERCISES):
        hidden = f"### BEGIN HIDDEN TESTS\nassert {test}\n### END HIDDEN TESTS"
        cells += [
            nbformat.v4.new_markdown_cell(f"## Exercise {number + 1}\n\nWrite `{signature}`."),
            _cell(f"def {signature}:\n    {right}", "answer", f"q{number}"),
            _cell(f"assert {signature.split('(')[0]}\n{hidden}", "test", f"t{number}", points=2),
        ]
    cells.append(_cell(_PLOT, "written", "plot", points=2))
    source = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    write_atomically(root / "source" / PLAIN / f"{PLAIN}.ipynb", nbformat.writes(source).encode())
    course, rng = assigned(root, PLAIN), random.Random(0)
    notebook = nbformat.read(course.release(PLAIN) / f"{PLAIN}.ipynb", 4)
    for student in range(size):
        for number, (signature, right, wrong, _) in enumerate(_EXERCISES):
            body = right if rng.random() < 0.8 else wrong
            notebook.cells[2 + 3 * number].source = f"# {student}\ndef {signature}:\n    {body}"
        notebook.cells[-1].source = _PLOT.replace("20", str(10 + student % 90))
        path = course.submitted(f"student{student}", PLAIN) / f"{PLAIN}.ipynb"
        write_atomically(path, nbformat.writes(notebook).encode())
    return course


def make_class(root: Path, lesson: str, size: int, hooks: bool = False) -> Course:
    """A course, assigned and handed in. Without `hooks`, nbgrader has its default configuration."""
    if lesson == PLAIN:
        if hooks:
            create_course(root, [])
            Course(root).change_settings(student_packages=None)
        return _plain_class(root, size)
    create_course(root, [installed_lessons()[lesson]])
    if not hooks:
        (root / CONFIG_FILE).write_text("")
    course = assigned(root, lesson)
    simulate_class(course, installed_lessons()[lesson], size, flawed=False)
    return course


def fresh_copy(root: Path) -> Path:
    return shutil.copytree(root, Path(tempfile.mkdtemp(dir=root.parent)), dirs_exist_ok=True)


def scores(root: Path, lesson: str) -> object:
    return {one.student: one.cells for one in read_standings(Course(root), lesson).values()}
