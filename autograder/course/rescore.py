"""Bringing penalties and feedback up to date after a change, with no student code run."""

import contextlib
from collections.abc import Iterator, Mapping

from autograder.base.errors import UserError
from autograder.base.reasons import sentences
from autograder.course.feedback import write_feedback
from autograder.course.upkeep import follow_changes
from autograder.store.deadlines import lessons_by_due_date
from autograder.store.decisions import accept_questions
from autograder.store.folder import Course
from autograder.store.model import Standing, State
from autograder.store.results import ResultWriter, write_lateness
from autograder.store.roster import Roster
from autograder.store.scores import graded_lessons
from autograder.store.standings import read_standings

# The old and the new value of each score that moved, by lesson and student.
Moves = dict[tuple[str, str], tuple[float, float]]


def rescore(
    course: Course, lesson: str, digests: dict[str, str] | None = None, jobs: int | None = None
) -> dict[str, Standing]:
    """With `digests` of some students' work, only their feedback is written."""
    with course.changing():
        follow_changes(course, lesson)
        standings = read_standings(course, lesson, digests)
        write_lateness(course, lesson, standings)
        chosen = (one for one in standings.values() if digests is None or one.owner in digests)
        write_feedback(course, lesson, chosen, jobs)
    return standings


def moves(lesson: str, before: Mapping[str, Standing], now: Mapping[str, Standing]) -> Moves:
    return {
        (lesson, student): (old.score, now[student].score)
        for student, old in before.items()
        if (old.cells or old.overridden)
        and student in now
        and now[student].state is not State.ATTENTION
        and abs(old.score - now[student].score) > 1e-9
    }


def _reached_by(course: Course, lesson: str | None, redating: bool) -> list[str]:
    """A slip day that is spent on one lesson is missing in those that are due later."""
    has_slip_days = course.settings.late and course.settings.late.slip_days
    if lesson is None or (has_slip_days and redating):
        return graded_lessons(course)
    term = lessons_by_due_date(course) if has_slip_days else []
    reached = term[term.index(lesson) :] if lesson in term else [lesson]
    return [name for name in graded_lessons(course) if name in reached]


@contextlib.contextmanager
def rescoring(
    course: Course, lesson: str | None = None, feedback: bool = True, redating: bool = False
) -> Iterator[Moves]:
    """Around a change to this lesson, or to all. The moves are filled in when the block ends.

    `redating` says that the lesson's due date may change, and with it the order of the term.
    """
    with course.changing():
        names = _reached_by(course, lesson, redating)
        before = {name: read_standings(course, name, {}) for name in names}
        moved: Moves = {}
        yield moved
        for name in names:
            moved |= moves(name, before[name], rescore(course, name, None if feedback else {}))


def accept(course: Course, lesson: str, name: str, feedback: bool = True) -> Standing:
    """Clear "needs attention" from work that the instructor has looked at."""
    with course.changing():
        student = Roster(course, lesson).the_one_called(name)
        standing = read_standings(course, lesson).get(student)
        record = standing and standing.record
        doubted = record and record.result.attention
        if not standing or not (doubted or standing.questions):
            why = (
                sentences(standing.reasons)
                if standing and standing.state is State.ATTENTION
                else ""
            )
            raise UserError(
                f"{student} has nothing in {lesson} that can be accepted. {why}".strip()
            )
        if record and doubted:
            ResultWriter(course, lesson).accept(standing.owner, record)
        accept_questions(course, lesson, standing.owner, standing.questions)
        return rescore(course, lesson, None if feedback else {})[student]
