"""`update` and `init --from`, on a course that release 0.1.0 made."""

import re

import pytest
from typer.testing import CliRunner

from autograder.base.errors import UserError
from autograder.cli import app
from autograder.course.create import create_course
from autograder.course.update import apply_update, outdated, plan_update
from autograder.lessons.library import installed_lessons
from autograder.store.deadlines import read_deadlines
from autograder.store.folder import Course
from autograder.store.rubrics import Item, read_rubrics, write_rubric
from autograder.store.standings import read_standings
from tests.autograder.courses import format_1_course, snapshot

LESSON = "01_paging"


@pytest.fixture
def course(tmp_path):
    return Course(format_1_course(tmp_path))


def lesson_files(course):
    return {
        name: data
        for name, data in snapshot(course.root).items()
        if name.startswith(("source", "checks", "handout_"))
    }


def by_hand(standings):
    return {
        (student, name): (grade.score, grade.comment, grade.pending)
        for student, standing in standings.items()
        for name, grade in standing.cells[LESSON].items()
        if grade.by_hand
    }


def test_a_held_lesson_waits_to_be_named_and_new_lessons_come_in(course, run):
    assert "has changes for 11_graph_search, 12_streams" in run("status")
    before = lesson_files(course)
    said = run("update")
    assert f"because students hold them: {LESSON}" in said and "Nothing was changed" in said
    assert lesson_files(course) == before
    run("update", "--yes")
    assert course.lessons() == [LESSON, "11_graph_search", "12_streams"]
    changed = {name for name in before if lesson_files(course)[name] != before[name]}
    assert changed and all(name.startswith("handout_extras/") for name in changed)
    assert outdated(course) == [LESSON] and "has changes" not in run("status")
    run("update", "--undo")
    assert lesson_files(course) == before and course.lessons() == [LESSON]


def test_edits_and_marks_survive_and_moved_scores_are_listed(course, run):
    files, before = lesson_files(course), read_standings(course, LESSON)
    said = run("update", "01", "--yes")
    assert "both changed the check of fifo. Yours is kept" in said
    assert re.search("new checks: .*lru.*optimal", said)
    source = (course.source(LESSON) / f"{LESSON}.ipynb").read_text()
    assert all(words in source for words in ("bring a worked trace", "def distinct", "first-cell"))
    assert "for k in range(1, 6)]" in course.checks(LESSON).read_text()
    now = read_standings(course, LESSON)
    assert by_hand(now) == by_hand(before) != {}
    assert {who: one.state for who, one in now.items()} == {
        who: one.state for who, one in before.items()
    }
    moved = [who for who in now if now[who].score != before[who].score]
    assert moved and moved == re.findall(rf"{LESSON}, (\w+): [\d.]+ ->", said)

    run("update", "--undo")
    assert lesson_files(course) == files
    assert [one.score for one in read_standings(course, LESSON).values()] == [
        one.score for one in before.values()
    ]


def test_an_update_that_would_break_a_lesson_and_an_undo_that_would_lose_an_edit_are_refused(
    course, run
):
    checks = course.checks(LESSON)
    checks.write_text(
        checks.read_text().replace('check_policy(trial, "LRU", cases)', "require(0, 'no')")
    )
    before = lesson_files(course)
    with pytest.raises(UserError, match=f"(?s)Nothing was changed, because {LESSON}.*lru-test"):
        run("update", "01", "--yes")
    assert lesson_files(course) == before and LESSON in outdated(course)
    run("update", "12", "--yes")
    course.checks("12_streams").write_text("# mine")
    with pytest.raises(UserError, match="checks/12_streams.py has been edited since"):
        run("update", "--undo")


def test_an_update_that_is_interrupted_while_it_is_tried_changes_nothing(course, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("autograder.course.update.check_master", interrupt)
    before = lesson_files(course)
    with pytest.raises(KeyboardInterrupt):
        apply_update(course, plan_update(course, [LESSON]))
    assert lesson_files(course) == before and LESSON in outdated(course)


def test_a_new_course_has_nothing_to_update_and_a_plain_one_is_refused(tmp_path, template):
    create_course(tmp_path, installed_lessons().values())
    assert plan_update(Course(tmp_path), []).changes == []
    with pytest.raises(UserError, match="not made by `autograder init`"):
        plan_update(template, [])


def init_from(old, folder):
    words = ["init", str(folder), "--from", str(old.root)]
    assert CliRunner().invoke(app, words, catch_exceptions=False).exit_code == 0
    return Course(folder)


def test_next_years_course_has_the_lessons_and_policies_and_nothing_of_the_students(
    course, tmp_path
):
    rubric = [Item("a", "Gives a trace.", 4), Item("b", "See the notes.", None)]
    with course.gradebook() as gradebook:
        write_rubric(course, LESSON, (LESSON, "proof"), rubric)
        gradebook.db.commit()
    (course.root / "grades.csv").write_text("student1,50")
    new = init_from(course, tmp_path / "next")
    assert lesson_files(new) == lesson_files(course)
    assert (new.settings.late, new.settings.timezone) == (course.settings.late, "America/New_York")
    assert len(new.settings.seed) == 32 and new.settings.seed != course.settings.seed
    assert read_rubrics(new, LESSON) == {(LESSON, "proof"): rubric}
    assert read_deadlines(new, LESSON).due is None
    secrets = (b"student1", course.settings.seed.encode())
    assert [
        name for name, data in snapshot(new.root).items() if any(s in data for s in secrets)
    ] == []
    assert LESSON in [change.name for change in plan_update(new, []).changes]


def test_a_course_that_would_share_the_old_gradebook_is_not_made(course, tmp_path):
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write(f"c.CourseDirectory.db_url = 'sqlite:///{course.root}/gradebook.db'\n")
    with pytest.raises(UserError, match="would share them"):
        init_from(Course(course.root), tmp_path / "next")
    assert not (tmp_path / "next").exists()
