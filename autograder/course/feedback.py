"""Keeping each student's feedback folder up to date with the gradebook."""

import hashlib
import secrets
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from autograder.base.files import walk, write_atomically
from autograder.engine.pool import share_out, usable_cores
from autograder.pages.feedback import design_digest, feedback_page
from autograder.store.folder import Course
from autograder.store.model import Standing, State
from autograder.store.submissions import RECEIPTS, SECRET, autograded_cells, read_receipts

_PICTURES = (".png", ".jpg", ".jpeg", ".gif")


def _first_line(path: Path) -> bytes:
    if not path.exists():
        return b""
    with path.open("rb") as file:
        return file.readline()


def _page_names(course: Course, lesson: str, standing: Standing, exchange: bool) -> dict[str, str]:
    """Each page's name, with the notebook that it shows.

    The exchange looks for a page under the name of the student's file, which may not be ours.
    """
    names = {name: name for name in standing.cells}
    if exchange:
        theirs = {path.stem for path in course.submitted(standing.student, lesson).glob("*.ipynb")}
        missing = sorted(names.keys() - theirs)
        renamed = sorted(theirs - names.keys()) if missing else []
        names |= {stem: missing[place % len(missing)] for place, stem in enumerate(renamed)}
    return names


def _write_pages(
    course: Course, lesson: str, standing: Standing, names: dict[str, str], first_line: bytes
) -> None:
    folder = course.feedback(standing.student, lesson)
    for name, path in walk(course.autograded(standing.owner, lesson)):
        if name.lower().endswith(_PICTURES):
            write_atomically(folder / name, path.read_bytes())
    for name, content in read_receipts(course, standing.student, lesson).items():
        write_atomically(folder / name, content)
    for name, notebook in names.items():
        cells = autograded_cells(course, standing.owner, lesson, notebook)
        page = feedback_page(lesson, notebook, standing, cells)
        write_atomically(folder / f"{name}.html", first_line + page.encode(errors="replace"))


def _renewal(course: Course, lesson: str, standing: Standing) -> Callable[[], None] | None:
    """What writes those of a student's pages that do not show this standing yet, if any."""
    folder = course.feedback(standing.student, lesson)
    receipts = read_receipts(course, standing.student, lesson)
    grades = {name: sorted(cells.items()) for name, cells in standing.cells.items()}
    shown = replace(standing, cells={}, questions=[]), grades, receipts, design_digest()
    digest = hashlib.sha256(repr(shown).encode()).hexdigest()
    first_line = f"<!doctype html><!-- {digest} -->\n".encode()
    names = _page_names(course, lesson, standing, SECRET in receipts)
    stale = {n: names[n] for n in names if _first_line(folder / f"{n}.html") != first_line}
    return partial(_write_pages, course, lesson, standing, stale, first_line) if stale else None


def _add_missing_receipts(folder: Path) -> None:
    """`nbgrader release_feedback` stops at the first page that has no receipts beside it."""
    for name in RECEIPTS:
        if not (folder / name).exists():
            write_atomically(folder / name, secrets.token_hex().encode() if name == SECRET else b"")


def has_feedback(standing: Standing) -> bool:
    return bool(standing.record) and standing.state is not State.NOT_GRADED


def write_feedback(
    course: Course, lesson: str, standings: Iterable[Standing], jobs: int | None = None
) -> None:
    """A page of work that must be graded again stays as it is."""
    standings = list(filter(has_feedback, standings))
    renewals = (_renewal(course, lesson, standing) for standing in standings)
    share_out(list(filter(None, renewals)), jobs or usable_cores())
    folders = (course.submitted(student, lesson) for student in course.students(lesson))
    if any((folder / SECRET).exists() for folder in folders):
        for standing in standings:
            _add_missing_receipts(course.feedback(standing.student, lesson))
