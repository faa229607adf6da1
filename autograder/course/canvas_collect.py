"""Connecting a course to Canvas, and collecting from there."""

import tempfile
from datetime import datetime
from pathlib import Path

from canvasapi.assignment import Assignment
from canvasapi.submission import Submission

from autograder.base.errors import UserError
from autograder.base.times import show_when
from autograder.course.placing import Collected, place_download
from autograder.course.rescore import Moves, rescoring
from autograder.lms.canvas_api import CanvasCourse
from autograder.lms.canvas_work import by_group, fetch_work, refuse_anonymous, utc
from autograder.lms.columns import surely_titled
from autograder.policy.lateness import Extension
from autograder.store.attempts import Attempts
from autograder.store.deadlines import (
    lesson_extensions,
    read_deadlines,
    set_due_date,
    set_extension,
)
from autograder.store.folder import Course
from autograder.store.lms_links import read_connection, read_link, set_connection, update_link
from autograder.store.people import CANVAS, key
from autograder.store.roster import Roster


def connect(course: Course, url: str) -> tuple[str, int]:
    """Returns the Canvas course's name, and how many students it has. They are enrolled."""
    canvas = CanvasCourse(url)
    name, students = canvas.name(), canvas.students()
    with course.changing():
        roster = Roster(course, *course.lessons())
        roster.enrol(list(students.values()))
        roster.save()
        set_connection(course, canvas.url)
    return name, len(students)


def disconnect(course: Course) -> None:
    with course.changing():
        set_connection(course, "")


def _choose(course: Course, lesson: str, canvas: CanvasCourse, wanted: str | None) -> Assignment:
    links = {name: read_link(course, name) for name in course.lessons()}
    taken = {link.assignment: name for name, link in links.items() if link.course_url == canvas.url}
    every = canvas.assignments()
    if wanted:
        found = [a for a in every if wanted.strip().casefold() in (a.name.casefold(), str(a.id))]
    elif not (found := [one for one in every if taken.get(one.id) == lesson]):
        free = [one for one in every if one.id not in taken]
        found = [free[at] for at in surely_titled([one.name for one in free], lesson)]
    if len(found) != 1:
        choices = "".join(f"\n  {one.id}: {one.name}" for one in found or every)
        raise UserError(
            f"Say with --assignment which one in Canvas is {lesson}, by its name or its number. "
            f"Your answer is remembered.{choices or ' Canvas has no assignments yet.'}"
        )
    if (other := taken.get(found[0].id, lesson)) != lesson:
        raise UserError(
            f"{found[0].name!r} is {other}. Collect that from its own assignment first."
        )
    return found[0]


def _take_dates(
    course: Course, lesson: str, assignment: Assignment, submissions: dict[str, Submission]
) -> tuple[Moves, list[str]]:
    """The earliest of Canvas's due dates is the lesson's, and the later ones are extensions."""
    own = {
        student: utc(getattr(one, "cached_due_date", None)) for student, one in submissions.items()
    }
    if not (due := min(filter(None, [utc(assignment.due_at), *own.values()]), default=None)):
        return {}, []
    # Whoever has no due date in Canvas cannot be late.
    own = {student: own[student] or utc(submissions[student].submitted_at) for student in own}
    taken = {
        s: datetime.fromisoformat(at) for s, at in read_link(course, lesson).extensions.items()
    }
    present, changed = lesson_extensions(course, lesson), {}
    later = {student: until for student, until in own.items() if until and until > due}
    for student in own:
        old, new = present.get(student), Extension(later[student]) if student in later else None
        # An extension that was given here stays, unless Canvas's is longer.
        ours = old and old != Extension(taken.get(student))
        if old != new and not (old and ours and (not new or new.beyond(due) <= old.beyond(due))):
            changed[student] = new
    moved: Moves = {}
    said = [f"Extensions from Canvas: {len(later)}"] if later else []
    if (is_new := due != read_deadlines(course, lesson).due) or changed:
        with rescoring(course, lesson, redating=True) as moved:
            set_due_date(course, lesson, due)
            for student, extension in changed.items():
                set_extension(course, lesson, student, extension)
    if is_new:
        said.append(f"The due date is now Canvas's: {show_when(due, course.settings.zone)}")
    update_link(course, lesson, extensions={s: at.isoformat() for s, at in later.items()})
    return moved, said


def collect_from_canvas(course: Course, lesson: str, wanted: str | None) -> tuple[Collected, Moves]:
    with course.changing(), tempfile.TemporaryDirectory() as scratch:
        if not (url := read_connection(course)):
            raise UserError("Name the LMS's download, or first run: autograder connect URL")
        canvas, link = CanvasCourse(url), read_link(course, lesson)
        refuse_anonymous(assignment := _choose(course, lesson, canvas, wanted))
        people, roster = canvas.students(), Roster(course, lesson)
        roster.enrol(list(people.values()))
        students = {id: roster.find(key(CANVAS, str(id))) or "" for id in people}
        every = list(assignment.get_submissions(include=["submission_history", "group"]))
        submissions = [one for one in every if one.user_id in students]
        handed_in = [one for one in submissions if one.submitted_at]
        same = (link.course_url, link.assignment) == (url, assignment.id)

        def is_here(members: list[Submission]) -> bool:
            seen = all(link.fetched.get(one.user_id) == one.submitted_at for one in members)
            folders = (Attempts(course, students[one.user_id], lesson) for one in members)
            return same and seen and any(attempts.current for attempts in folders)

        groups = by_group(handed_in)
        new = [members for members in groups if not is_here(members)]
        download = fetch_work(canvas, new, Path(scratch))
        download.advice.append(f"The assignment in Canvas is {assignment.name!r}.")
        if len(new) < len(groups):
            download.advice.append(f"Here already, and not fetched again: {len(groups) - len(new)}")
        if others := [str(s.user_id) for s in every if s.submitted_at and s.user_id not in people]:
            download.advice.append(f"Not students now, so skipped: Canvas ids {', '.join(others)}")
        collected = place_download(course, lesson, roster, download, len(download.uploads), {})
        fetched = {one.user_id: one.submitted_at for one in handed_in}
        where = {"lms": download.lms.name, "course_url": url, "assignment": assignment.id}
        update_link(course, lesson, fetched=fetched, **where)
        by_student = {students[one.user_id]: one for one in submissions}
        moved, said = _take_dates(course, lesson, assignment, by_student)
        collected.advice += said
    return collected, moved
