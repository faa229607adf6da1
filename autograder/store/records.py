"""What the engine knows of a submission beyond its scores, and the form in which that is stored.

The stored JSON is part of the course's format. It is spelt out here, so that the engine's own
classes are free to change.
"""

import json
from dataclasses import dataclass
from typing import Any

from nbgrader import api
from sqlalchemy import bindparam, select

from autograder.base.model import Mark, NotebookResult, PartResult, Result
from autograder.base.reasons import Audience, Code, Reason
from autograder.store.folder import Course
from autograder.store.schema import RESULT

Stored = dict[str, Any]
_FORGET = RESULT.delete().filter_by(lesson=bindparam("lesson"), student=bindparam("student"))


@dataclass(frozen=True)
class Record:
    """A result, with digests of what it came from.

    It is out of date once the `work` or the `lesson` has changed. `run` also covers the limits and
    the code that scores; after a change to those it still stands, but `grade` runs it again.
    """

    work: str
    lesson: str
    run: str
    result: Result
    accepted: bool = False


def _stored_reason(reason: Reason) -> Stored:
    return {"code": reason.code, "text": reason.text, "for": reason.audience, "cells": reason.cells}


def _reason(stored: Stored) -> Reason:
    cells = tuple((notebook, cell) for notebook, cell in stored["cells"])
    return Reason(Code(stored["code"]), stored["text"], Audience(stored["for"]), cells)


def _stored_part(part: PartResult) -> Stored:
    why = {"message": part.message, "code": part.code, "raised": part.raised}
    return {"name": part.name, "earned": part.earned, "points": part.points, **why}


def _part(stored: Stored) -> PartResult:
    why = stored["message"], stored["code"] and Code(stored["code"]), stored["raised"]
    return PartResult(stored["name"], stored["earned"], stored["points"], *why)


def _stored_mark(mark: Mark) -> Stored:
    why = {"parts": list(map(_stored_part, mark.parts)), "error": mark.error, "raised": mark.raised}
    return {
        "score": mark.score,
        "points": mark.points,
        "passed": mark.passed,
        "basis": mark.basis,
        **why,
    }


def _mark(stored: Stored) -> Mark:
    parts = list(map(_part, stored["parts"]))
    why = {"parts": parts, "error": stored["error"], "raised": stored["raised"]}
    return Mark(stored["score"], stored["points"], stored["basis"], passed=stored["passed"], **why)


def encode_result(result: Result) -> str:
    notebooks = {
        name: {
            "handed_in": notebook.handed_in,
            "unanswered": notebook.unanswered,
            "cells": {cell: _stored_mark(mark) for cell, mark in notebook.marks.items()},
        }
        for name, notebook in result.notebooks.items()
    }
    return json.dumps(
        {
            "notebooks": notebooks,
            "repairs": list(map(_stored_reason, result.repairs)),
            "attention": list(map(_stored_reason, result.attention)),
            "retry": result.retry,
        }
    )


def decode_result(text: str) -> Result:
    stored = json.loads(text)
    notebooks = {
        name: NotebookResult(
            {cell: _mark(mark) for cell, mark in notebook["cells"].items()},
            notebook["unanswered"],
            notebook["handed_in"],
        )
        for name, notebook in stored["notebooks"].items()
    }
    repairs, attention = (list(map(_reason, stored[kind])) for kind in ("repairs", "attention"))
    return Result(notebooks, repairs, attention, stored["retry"])


def graded_students(lesson: str) -> Any:
    """A query for those who have a submission in nbgrader's own tables."""
    query = select(api.SubmittedAssignment.student_id).join(api.Assignment)
    return query.where(api.Assignment.name == lesson)


def read_records(course: Course, lesson: str) -> dict[str, Record]:
    """A record counts only while nbgrader's own rows for the submission are there too."""
    graded = graded_students(lesson)
    with course.gradebook() as gradebook:
        rows = gradebook.db.execute(
            select(RESULT).where(RESULT.c.lesson == lesson, RESULT.c.student.in_(graded))
        ).all()
    return {
        row.student: Record(
            row.work_digest,
            row.lesson_digest,
            row.run_digest,
            decode_result(row.result),
            row.accepted,
        )
        for row in rows
    }


def save_record(course: Course, lesson: str, student: str, record: Record) -> None:
    """Part of the caller's transaction."""
    row = {
        "lesson": lesson,
        "student": student,
        "work_digest": record.work,
        "lesson_digest": record.lesson,
        "run_digest": record.run,
        "accepted": record.accepted,
        "result": encode_result(record.result),
    }
    with course.gradebook() as gradebook:
        gradebook.db.execute(_FORGET, {"lesson": lesson, "student": student})
        gradebook.db.execute(RESULT.insert(), row)
