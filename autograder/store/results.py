"""Writing a lesson's results and penalties into the gradebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import selectinload

from autograder.base.errors import UserError
from autograder.base.model import Mark, NotebookResult
from autograder.store.cells import add_rows, cells_of
from autograder.store.deadlines import lesson_extensions, read_deadlines
from autograder.store.folder import Course
from autograder.store.model import Standing
from autograder.store.records import Record, save_record

NO_RESPONSE = "No response."
# Plain tables, as nbgrader's objects are slow to write, and add up their scores as they load.
_STUDENT, _SUBMISSION, _NOTEBOOK, _GRADE, _COMMENT = (
    kind.__table__
    for kind in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)


def _rows_of(table: Any, *columns: str) -> Any:
    """A query for the rows that have given values in these columns."""
    return select(table).where(*(table.c[name] == bindparam(name) for name in columns))


_FIND_STUDENT = _rows_of(_STUDENT, "id")
_FIND_SUBMISSION = _rows_of(_SUBMISSION, "assignment_id", "student_id")
_FIND_NOTEBOOK = _rows_of(_NOTEBOOK, "notebook_id", "assignment_id")
# nbgrader's index starts with the cell. Without the cells, the whole term's grades would be read.
_FIND_GRADES = _rows_of(_GRADE, "notebook_id").where(_GRADE.c.cell_id.in_(bindparam("cells")))
_SET_TIME = update(_SUBMISSION).where(_SUBMISSION.c.id == bindparam("submission"))
_SET_GRADE = update(_GRADE).where(_GRADE.c.id == bindparam("grade"))
_SET_COMMENT = update(_COMMENT).where(
    _COMMENT.c.cell_id == bindparam("cell"), _COMMENT.c.notebook_id == bindparam("notebook")
)


@dataclass(frozen=True)
class _Master:
    """One of the lesson's notebooks, with the name and the kind of each cell by its id."""

    id: str
    name: str
    names: dict[str, str]
    kinds: dict[str, type]


class ResultWriter:
    """One transaction for each submission. It lasts as long as the caller's `course.changing()`."""

    def __init__(self, course: Course, lesson: str) -> None:
        with course.gradebook() as gradebook:
            self._gradebook, self._db = gradebook, gradebook.db
        self._course, self._lesson = course, lesson
        assignment = gradebook.find_assignment(lesson)
        self._assignment_id, self._masters = assignment.id, []
        for notebook in assignment.notebooks:
            cells = cells_of(gradebook, notebook)
            names, kinds = {c.id: c.name for c in cells}, {c.id: type(c) for c in cells}
            self._masters.append(_Master(notebook.id, notebook.name, names, kinds))

    def record(
        self, student: str, record: Record, before: Record | None, at: datetime | None
    ) -> None:
        submission = self._submission(student) or self._new_submission(student)
        # Of work that stock nbgrader graded, only the time tells that it has been replaced.
        replaced = before is None and at is not None and submission.timestamp not in (None, at)
        if at:
            self._db.execute(_SET_TIME, {"submission": submission.id, "timestamp": at})
        resubmitted = before is not None and before.work != record.work
        nothing = NotebookResult({})
        for master, notebook in self._notebooks(submission):
            now = record.result.notebooks.get(master.name)
            earlier = before.result.notebooks.get(master.name, nothing) if before else None
            earlier = nothing if replaced else earlier
            grades = [
                _new_grade(grade, master.names[grade.cell_id], now, earlier, resubmitted)
                for grade in self._grades(master, notebook)
            ]
            self._set(_SET_GRADE, grades)
            self._set(_SET_COMMENT, _new_comments(master, notebook, now))
        self._commit(submission, record)

    def accept(self, student: str, record: Record) -> None:
        """Let provisional scores stand."""
        if (submission := self._submission(student)) is None:
            raise UserError(f"{student} has no submission in the gradebook. Run `grade` first.")
        self._commit(submission, replace(record, accepted=True))

    def _commit(self, submission: Any, record: Record) -> None:
        """In accepted work, a notebook that could not be graded earns 0."""
        zero = {"auto_score": 0, "needs_manual_grade": False}
        for master, notebook in self._notebooks(submission) if record.accepted else []:
            if master.name not in record.result.notebooks:
                grades = self._grades(master, notebook)
                self._set(_SET_GRADE, [zero | {"grade": grade.id} for grade in grades])
        save_record(self._course, self._lesson, submission.student_id, record)
        self._db.commit()

    def _set(self, statement: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(statement, rows)

    def _submission(self, student: str) -> Any:
        key = {"assignment_id": self._assignment_id, "student_id": student}
        return self._db.execute(_FIND_SUBMISSION, key).one_or_none()

    def _notebooks(self, submission: Any) -> Iterator[tuple[_Master, str]]:
        """Each master, with the id of the submitted notebook."""
        for master in self._masters:
            key = {"notebook_id": master.id, "assignment_id": submission.id}
            if found := self._db.execute(_FIND_NOTEBOOK, key).one_or_none():
                yield master, found.id

    def _grades(self, master: _Master, notebook: str) -> Sequence[Any]:
        key = {"notebook_id": notebook, "cells": list(master.names)}
        return list(self._db.execute(_FIND_GRADES, key))

    def _new_submission(self, student: str) -> Any:
        if not self._db.execute(_FIND_STUDENT, {"id": student}).first():
            self._insert(_STUDENT, id=student)
        id = self._insert(_SUBMISSION, assignment_id=self._assignment_id, student_id=student)
        for master in self._masters:
            notebook = self._insert(_NOTEBOOK, notebook_id=master.id, assignment_id=id)
            add_rows(self._gradebook, [notebook], master.kinds)
        return self._submission(student)

    def _insert(self, table: Any, **row: str) -> str:
        return str(self._db.execute(insert(table), row).inserted_primary_key[0])


def write_lateness(course: Course, lesson: str, standings: Mapping[str, Standing]) -> None:
    """Copy times, extensions and penalties to where Formgrader and nbgrader's export read them."""
    due, extensions = read_deadlines(course, lesson).due, lesson_extensions(course, lesson)
    submissions = api.SubmittedAssignment
    query = select(submissions).join(api.Assignment).where(api.Assignment.name == lesson)
    query = query.options(
        selectinload(submissions.notebooks).joinedload(api.SubmittedNotebook.notebook)
    )
    with course.gradebook() as gradebook:
        gradebook.db.expire_all()
        for submission in gradebook.db.scalars(query).all():
            standing = standings.get(submission.student_id)
            if standing is None or standing.shared_from:
                continue
            submission.timestamp = standing.timestamp
            if due and (extension := extensions.get(standing.student)):
                submission.extension = extension.beyond(due)
            # nbgrader has no other place for an override, and its total must agree with ours.
            adjustment = standing.adjustment
            for notebook in submission.notebooks:
                penalty, adjustment = standing.penalties.get(notebook.name, 0) - adjustment, 0
                notebook.late_submission_penalty = penalty or None
        gradebook.db.commit()


def _still_applies(old: Mark | None, new: Mark | None, resubmitted: bool) -> bool:
    """Whether a manual grade was given to this work, out of these points."""
    if not old or not new or (old.basis, old.points) != (new.basis, new.points):
        return False
    # A test's result may also change through a cell other than its answer.
    return not resubmitted or old.score == new.score


def _new_grade(
    grade: Any,
    cell: str,
    now: NotebookResult | None,
    before: NotebookResult | None,
    resubmitted: bool,
) -> dict[str, Any]:
    mark = now.marks.get(cell) if now else None
    score, pending = mark.score if mark else None, grade.needs_manual_grade
    if grade.manual_score is None:
        pending = score is None
    elif before and not _still_applies(before.marks.get(cell), mark, resubmitted):
        pending = True  # The marker's grade is kept, for them to confirm.
    return {"grade": grade.id, "auto_score": score, "needs_manual_grade": pending}


def _new_comments(
    master: _Master, notebook: str, now: NotebookResult | None
) -> list[dict[str, Any]]:
    blank = now.unanswered if now else []
    return [
        {"cell": id, "notebook": notebook, "auto_comment": NO_RESPONSE if name in blank else None}
        for id, name in master.names.items()
        if master.kinds[id] is not api.GradeCell
    ]
