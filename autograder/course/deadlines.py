"""Changing anything that lateness depends on. Each change rescores at once."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from autograder.base.errors import UserError
from autograder.base.settings import LatePolicy
from autograder.base.times import parse_when, zone_named
from autograder.course.rescore import Moves, rescore, rescoring
from autograder.policy.lateness import Extension
from autograder.store.attempts import Attempts, write_timestamp
from autograder.store.deadlines import EVERY_LESSON, penalty_rule, set_due_date, set_extension
from autograder.store.decisions import read_owners
from autograder.store.folder import Course
from autograder.store.nbgrader_config import late_plugin
from autograder.store.roster import Roster
from autograder.store.scores import graded_lessons

MOST_DAYS = 3650


def change_zone(course: Course, name: str) -> Moves:
    zone = zone_named(name)
    with rescoring(course) as moved:
        course.change_settings(timezone=zone.key)
        for lesson in course.lessons():
            for student in course.students(lesson):
                Attempts(course, student, lesson).restamp()
    return moved


def change_due_date(course: Course, lesson: str, when: str | None) -> Moves:
    """None takes the due date away."""
    moment = parse_when(when, course.settings.zone) if when else None
    with rescoring(course, lesson, redating=True) as moved:
        set_due_date(course, lesson, moment)
    return moved


def change_late_policy(course: Course, changes: dict[str, Any]) -> Moves:
    policy = replace(course.settings.late or LatePolicy(), **changes)
    penalty_rule(course, policy)  # Refuses if the course has a plugin too.
    with rescoring(course) as moved:
        course.change_settings(late=asdict(policy))
    return moved


def remove_late_policy(course: Course) -> Moves:
    if course.settings.late and late_plugin(course.config):
        # With two rules there were no scores before, and so none can be said to move.
        with course.changing():
            course.change_settings(late=None)
            for lesson in graded_lessons(course):
                rescore(course, lesson)
        return {}
    with rescoring(course) as moved:
        course.change_settings(late=None)
    return moved


def extend(
    course: Course, lesson: str, name: str, days: float | None, until: str | None
) -> tuple[Moves, bool]:
    """With neither `days` nor `until`, take the extension away. Also says if the name is known."""
    if days is not None and not 0 < days <= MOST_DAYS:
        raise UserError(f"--days must be above 0 and at most {MOST_DAYS}.")
    moment = parse_when(until, course.settings.zone) if until else None
    if lesson == EVERY_LESSON and until:
        raise UserError("An extension for all lessons is a number of days: use --days.")
    with rescoring(course, None if lesson == EVERY_LESSON else lesson) as moved:
        roster = Roster(course, *course.lessons())
        known = bool(roster.called(name))
        extension = Extension(moment, days or 0) if moment or days else None
        set_extension(course, lesson, roster.the_one_called(name) if known else name, extension)
    return moved, known


def set_received(course: Course, lesson: str, name: str, when: str) -> tuple[Moves, str, datetime]:
    """Also gives the student's id, and the time as it was understood."""
    moment = parse_when(when, course.settings.zone)
    with rescoring(course, lesson) as moved:
        student = Roster(course, lesson).the_one_called(name)
        student = read_owners(course, lesson).get(student, student)
        if student not in course.students(lesson):
            raise UserError(f"{student} handed in nothing for {lesson}.")
        write_timestamp(course, student, lesson, moment)
    return moved, student, moment
