"""Slip days, standing extensions, overrides, groups, dropped students, and `status`."""

import re
import shutil

import pytest

from autograder.base.errors import UserError
from autograder.store.folder import Course
from autograder.store.model import State
from autograder.store.returns import record_returned
from autograder.store.standings import read_standings
from tests.autograder.courses import (
    assigned,
    grade,
    hand_in,
    set_mark,
    small_cells,
    snapshot,
    write_source,
)
from tests.autograder.lms.files import csv_rows, finals

TEN = ("double", "square", "half")


@pytest.fixture(scope="module")
def graded(template, notebook, tmp_path_factory):
    """ann is 2 days late for ps and for two. bo is on time, and cy and di hand in nothing."""
    course = Course(shutil.copytree(template.root, tmp_path_factory.mktemp("graded") / "course"))
    course.change_settings(timezone="UTC", late={"percent_per_day": 10})
    write_source(course.root, small_cells()[1:2] + small_cells()[9:12], "two")
    two = (course.source("two") / "two.ipynb").read_bytes()
    hand_in(course, "ann", {"ps.ipynb": notebook(*TEN), "timestamp.txt": b"2026-01-12 09:00"})
    hand_in(course, "ann", {"two.ipynb": two, "timestamp.txt": b"2026-01-22 09:00"}, "two")
    hand_in(
        course, "bo", {"ps.ipynb": notebook("square", "why"), "timestamp.txt": b"2026-01-09 09:00"}
    )
    with course.gradebook() as gradebook:
        for lesson, due in ("ps", "2026-01-10 12:00:00 UTC"), ("two", "2026-01-20 12:00:00 UTC"):
            gradebook.update_or_create_assignment(lesson, duedate=due)
        for student in "cy", "di":
            gradebook.add_student(student, email=f"{student}@example.edu")
    grade(course)
    grade(course, "two")
    return course


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded.root, tmp_path / "course"))


def standing(course, student, lesson="ps"):
    return read_standings(Course(course.root), lesson)[student]


def page(course, student):
    return (course.feedback(student, "ps") / "ps.html").read_text()


def test_slip_days_go_to_the_earliest_lessons_and_come_back_with_an_extension(course, run):
    def scores():
        return [standing(course, "ann", lesson).score for lesson in ("ps", "two")]

    assert scores() == [8, 4]
    run("late", "--slip-days", 3)
    assert scores() == [10, 4.5]
    assert "used 2 of 3 slip days, which leaves 1" in page(course, "ann")
    assert "two, ann: 4.5 -> 5" in run("extend", "ps", "ann", "--days", 1)
    run("extend", "ps", "ann", "--none")
    assert "two, ann: 4.5 -> 5" in run("override", "ps", "ann", 7, "--reason", "Agreed.")


def test_a_lesson_that_moves_to_the_front_takes_the_slip_days_of_the_others(course, run):
    run("late", "--slip-days", 3)
    assert "ps, ann: 10 -> 8" in run("due", "two", "2001-01-01 12:00 UTC")


def test_a_standing_extension_holds_for_every_lesson_until_it_is_taken_away(course, run):
    said = run("extend", "all", "ann", "--days", 1)
    assert "ps, ann: 8 -> 9" in said and "two, ann: 4 -> 4.5" in said
    assert "ps, ann: 9 -> 10" in run("extend", "ps", "ann", "--days", 2)
    assert "two, ann: 4.5 -> 4" in run("extend", "all", "ann", "--none")
    assert finals(course)["ann"] == 10


def test_an_override_survives_regrading_but_not_new_work(course, run, notebook):
    run("override", "ps", "ann", 17.5, "--reason", "In hospital.")
    run("override", "ps", "bo", 3, "--reason", "Oral exam.")
    assert grade(course, force=True).moved == {}
    run("export", "ps")
    rows = {row["student"]: row for row in csv_rows(course.root / "exports" / "ps.csv")}
    assert [rows[who]["score"] for who in ("ann", "bo", "cy")] == ["17.5", "3", ""]
    assert "In hospital." in rows["ann"]["note"]
    assert "17.5 / 20" in page(course, "ann") and "hospital" not in page(course, "ann")
    with course.gradebook() as gradebook:
        theirs = gradebook.find_submission("ps", "ann")
        assert theirs.score - theirs.late_submission_penalty == 17.5

    hand_in(course, "ann", notebook("square"))
    assert finals(course)["ann"] is None
    assert grade(course).standings["ann"].state is State.ATTENTION
    run("override", "ps", "ann", "--none")
    assert finals(course)["ann"] == 4


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("ann", 5), "Say why"),
        (("ann", 200, "--reason", "x"), "is worth 20"),
        (("ann", "nan", "--reason", "x"), "is worth 20"),
        (("nobody", 5, "--reason", "x"), "of no students"),
        (("ann",), "either a score or --none"),
    ],
)
def test_a_doubtful_override_is_refused(course, run, words, message):
    with pytest.raises(UserError, match=message):
        run("override", "ps", *words)


def test_a_zero_for_missing_work_gives_way_to_work_and_spares_an_extension(course, run, notebook):
    run("extend", "ps", "di", "--until", "2998-01-01")
    assert re.search(r"Given 0: 1\n  cy\n.*still ahead: 1\n  di", run("zero", "ps"))
    assert finals(course) == {"ann": 8, "bo": None, "cy": 0}
    hand_in(course, "cy", notebook("square"))
    assert finals(course)["cy"] is None
    assert grade(course).standings["cy"].score == finals(course)["cy"] == 5


def test_a_group_is_graded_and_marked_once_and_each_member_is_credited(course, run, notebook):
    run("group", "ps", "cy@example.edu", "bo", "di")
    hand_in(course, "di", {"mine.ipynb": notebook("square", "why")})
    assert grade(course).graded == []
    set_mark(course, "ps", "bo", ("ps", "why"), 4, "Good.")
    run("override", "ps", "di", 2, "--reason", "Took little part.")
    assert finals(course) == {"ann": 8, "bo": 9, "cy": 9, "di": 2}
    assert "counts for cy, bo, di" in page(course, "cy") and "Good." in page(course, "cy")
    run("group", "ps", "cy", "--none")
    assert "cy" not in finals(course)


def test_members_who_hand_in_different_work_go_to_a_person(course, run):
    run("extend", "ps", "cy", "--days", 5)
    run("group", "ps", "ann", "bo", "cy")
    assert "bo (files" in standing(course, "cy").reasons[0].text
    assert finals(course) == {"ann": None, "bo": None, "cy": None}
    run("accept", "ps", "cy")
    assert finals(course) == {"ann": 10, "bo": 10, "cy": 10}


def test_a_dropped_student_is_left_out_until_taken_back(course, run, notebook):
    run("drop", "ann", "di")
    hand_in(course, "di", notebook())
    assert grade(course).graded == []
    run("export")
    assert [row["student"] for row in csv_rows(course.root / "exports" / "term.csv")] == [
        "bo",
        "cy",
    ]
    run("drop", "ann", "--none")
    assert finals(course)["ann"] == 8


def test_status_follows_a_week_and_writes_nothing(course, run, notebook):
    def shown(lesson="ps"):
        said = run("status", lesson)
        counts = re.search(r"(\d+) +(\d+) +(\d+) +(\d+) +(\d+) *\n", said)
        return counts and " ".join(counts.groups()), said.splitlines()[-1]

    before = snapshot(course.root)
    assert shown() == ("2 2 1 0 0", "Next: autograder mark ps")
    assert "Handed in nothing: 2\n  cy, di" in run("status", "ps")
    assert snapshot(course.root) == before
    hand_in(course, "cy", notebook())
    assert shown() == ("3 2 1 0 0", "Next: autograder grade ps")
    grade(course)
    set_mark(course, "ps", "bo", ("ps", "why"), 4, "")
    assert shown() == ("3 3 0 0 0", "Next: autograder return ps")
    record_returned(course, "ps", read_standings(course, "ps").values())
    assert shown() == ("3 3 0 0 3", "Nothing is waiting for you.")
    assert run("status").endswith("Next: autograder return two\n")
    set_mark(course, "ps", "bo", ("ps", "why"), 5, "")
    assert shown() == ("3 3 0 0 2", "Next: autograder return ps")

    write_source(course.root, small_cells()[9:11], "three")
    assert shown("three") == (None, "Next: autograder assign three")
    assigned(course, "three")
    assert shown("three") == ("0 0 0 0 0", "Next: autograder collect three DOWNLOAD")
