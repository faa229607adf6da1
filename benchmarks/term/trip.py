"""Each command's time and memory in the last week of a term, for a Canvas class of two sizes.

python -m benchmarks.term.trip [--students 30 --students 300] [--weeks 12] [LESSON]

The earlier weeks have been graded and marked, with slip days, and a tenth of their work was late.
"""

import json
import random
import shutil
import signal
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from autograder.course.create import create_course
from autograder.course.deadlines import change_due_date, change_late_policy
from autograder.course.rescore import rescore
from autograder.lessons.library import Lesson, installed_lessons
from autograder.simulation.classes import simulate_class
from autograder.simulation.copies import give_own_style
from autograder.simulation.written import simulate_marker
from autograder.store.attempts import write_timestamp
from autograder.store.folder import Course
from autograder.store.origins import INSTALLED
from benchmarks.grading.classes import LessonArgument, assigned, lesson_named
from benchmarks.grading.measure import CORES, Usage, run
from benchmarks.grading.tables import heading, row
from benchmarks.term.classes import copy_the_first, grade_the_first

LAST_DUE_DATE = datetime(2026, 12, 6, 23, 59)
_LATE_SHARE = 0.1


def _course_with_a_past(
    root: Path, lesson: Lesson, weeks: int
) -> tuple[Course, dict[str, datetime]]:
    """One student has done the earlier lessons, whose due dates are returned too."""
    create_course(root, installed_lessons().values())
    course, due = Course(root), {}
    course.change_settings(timezone="UTC")
    change_late_policy(course, {"percent_per_day": 10, "slip_days": 3})
    earlier = [one for one in installed_lessons().values() if one != lesson][: weeks - 1]
    for week, one in enumerate(earlier, 1):
        due[one.name] = LAST_DUE_DATE - timedelta(weeks=weeks - week)
        simulate_class(assigned(root, one.name), one, 1, flawed=False)
        grade_the_first(course, one.name)
    for name, date in due.items():
        change_due_date(course, name, f"{date:%F %R}")
    assigned(root, lesson.name)
    return course, due


def _fill_the_past(course: Course, due: dict[str, datetime], students: list[str]) -> None:
    rng = random.Random(0)
    for lesson, date in due.items():
        copy_the_first(course, lesson, students)
        for student in students:
            hours = rng.uniform(1, 48) * (1 if rng.random() < _LATE_SHARE else -1)
            write_timestamp(course, student, lesson, date + timedelta(hours=hours))
        simulate_marker(course, lesson, leave=0)
        rescore(course, lesson)


def _as_canvas(course: Course, lesson: str) -> None:
    """Move the class's work into a download, and write the gradebook that goes with it."""
    rows = [f"Student,ID,SIS Login ID,Section,{lesson} (1)", "Points Possible,,,,50"]
    with zipfile.ZipFile(course.root / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(course.students(lesson), 1000):
            path = course.submitted(student, lesson) / f"{lesson}.ipynb"
            archive.write(path, f"{student}_{number}_{number}0_{path.name}")
            rows.append(f"{student},{number},{student},A,")
            shutil.rmtree(path.parent)
    (course.root / "grades.csv").write_text("\n".join(rows))


def _as_if_a_release_had_come(course: Course) -> None:
    """`update` then takes every lesson for changed, and finds no check that differs."""
    path = course.root / INSTALLED
    path.write_text(json.dumps(dict.fromkeys(json.loads(path.read_bytes()), "")))


def _week(course: Course, lesson: str, students: list[str]) -> Iterator[tuple[str, Usage]]:
    def mark_everything(page: subprocess.Popen[bytes]) -> None:
        assert page.stdout and page.stdout.readline()
        try:
            simulate_marker(course, lesson, leave=0)
        finally:
            page.send_signal(signal.SIGINT)

    def timed(line: str, name: str = "") -> tuple[str, Usage]:
        words = ["autograder", *line.split()]
        meanwhile = mark_everything if "--no-browser" in words else None
        usage = run(words, course.root, CORES, watch_memory=True, meanwhile=meanwhile)
        return name or f"`{words[1]}`", usage

    one, other, leaver = students[:3]
    yield timed(f"assign {lesson} --due {LAST_DUE_DATE:%FT%R}")
    yield timed(f"collect {lesson} submissions.zip --roster grades.csv")
    yield timed(f"grade {lesson}")
    yield timed(f"grade {lesson}", "`grade`, with nothing new")
    yield timed(f"mark {lesson} --packets 3", "`mark --packets 3`")
    yield timed(f"mark {lesson} --no-browser", "`mark`, with the simulated marks and new pages")
    yield timed(f"return {lesson}")
    yield timed("status", "`status` of the whole term")
    yield timed(f"report {lesson}")
    yield timed(f"override {lesson} {one} 1 --reason Benchmark")
    yield timed(f"group {lesson} {one} {other}")
    yield timed(f"extend {lesson} {other} --days 2")
    yield timed(f"zero {lesson}")
    yield timed(f"drop {leaver}")
    _as_if_a_release_had_come(course)
    yield timed("update --yes")
    yield timed(f"update {lesson} --yes", "`update` of a lesson that students hold")
    exercise = min((installed_lessons()[lesson].folder / "samples").glob("*.py")).stem
    yield timed(f"tailor {lesson} --points {exercise}=3")
    yield timed(f"init {course.root}-next --from .", "`init --from`")


def _measure(past: Course, due: dict[str, datetime], lesson: Lesson, size: int) -> dict[str, Usage]:
    course = Course(shutil.copytree(past.root, past.root.with_name(str(size))))
    simulate_class(course, lesson, size, flawed=False)
    students = course.students(lesson.name)
    give_own_style(course, lesson.name, students)
    _as_canvas(course, lesson.name)
    _fill_the_past(course, due, [one for one in students if one != "student1"])
    usages = dict(_week(course, lesson.name, students))
    with zipfile.ZipFile(course.root / "exports" / f"{lesson.name}-feedback.zip") as returned:
        if len(returned.namelist()) < size:
            raise SystemExit(f"Only {len(returned.namelist())} of {size} students got feedback.")
    return usages


def main(
    lesson: LessonArgument = "01",
    students: Annotated[list[int] | None, typer.Option(min=3, help="Default: 30 and 300.")] = None,
    weeks: Annotated[int, typer.Option(min=1, help="The term's lessons, this one included.")] = 12,
    cpu_time: Annotated[bool, typer.Option(help="For a busy machine.")] = False,
) -> None:
    chosen, sizes = lesson_named(lesson), sorted(set(students or (30, 300)))
    with tempfile.TemporaryDirectory() as folder:
        past, due = _course_with_a_past(Path(folder, "past"), chosen, weeks)
        weeks_by_size = [_measure(past, due, chosen, size) for size in sizes]

    def time(usage: Usage) -> float:
        return usage.cpu_seconds if cpu_time else usage.seconds

    grading = time(weeks_by_size[-1]["`grade`"])
    columns = (f"{size} students" for size in sizes)
    heading(f"{chosen.name}, in week {len(due) + 1}", *columns, "growth", "share of `grade`")
    for name in weeks_by_size[0]:
        usages = [week[name] for week in weeks_by_size]
        first, last = time(usages[0]), time(usages[-1])
        shown = (f"{time(usage):.1f} s, {usage.megabytes:.0f} MB" for usage in usages)
        row(name, *shown, f"{last / first:.1f}x", f"{last / grading:.2f}")


if __name__ == "__main__":
    typer.run(main)
