"""Dropping exercises and changing points, before and after grading."""

import nbformat
import pytest

from autograder.base.errors import UserError
from autograder.store.folder import Course
from autograder.store.sources import read_sources
from tests.autograder.courses import (
    CHECKS,
    RIGHT,
    Paper,
    assigned,
    cell,
    grade,
    hand_in,
    set_mark,
    small_cells,
    snapshot,
    text,
    write_source,
)

HINT = "\n\n<details><summary>Hint 1</summary>\n\nAdd it to itself.\n\n</details>"
SCHEME = "Because.\n\n**Marking scheme.**\n\n- 4 points: Says why.\n- 2 points: Is short."


@pytest.fixture
def course(course):
    cells = small_cells()
    cells[
        2
    ].source = f"Some theory.\n\n### Exercise 1: Doubling (99 points)\n\nWrite `double`.{HINT}"
    cells[5].source = "size = 4\ntwice = double(size)\nprint(twice)\nprint(size)"
    cells[6].source = "More theory.\n\n### Exercise 2: Sorting\n\nWrite `ordered`."
    cells[9].source = "### Exercise 3: Squares\n\nAs in Exercise 1, but multiply."
    cells[12].source = "### Exercise 4: Half\n\nEasier than Exercise 3."
    cells[15].source, cells[16].source = "### Question 1: Why?\n\nSay why.", SCHEME
    cells[13:13] = [cell("square(BASE)", tags=["skip-execution"])]
    write_source(course.root, cells)
    # This check needs the master's answer to another exercise.
    course.checks("ps").write_text(
        CHECKS.replace("permutation(9)", "permutation(trial.reference.double(4))")
    )
    return course


def handout(course):
    released = nbformat.read(course.release("ps") / "ps.ipynb", 4)
    return "\n\n".join(one.source for one in released.cells)


def test_a_dropped_exercise_leaves_the_handout_and_the_rest_follow(course, run):
    assert "ps is worth 15 points" in run(
        "tailor", "ps", "--drop", "double", "--points", "ordered=2"
    )
    assigned(course, trial=True)
    shown = handout(course)
    assert "Some theory.\n\n### Doubling (not set this term)\n\nWrite `double`.\n" in shown
    assert (
        "### Exercise 1: Sorting (2 points)" in shown and "### Question 1: Why? (6 points)" in shown
    )
    assert (
        "As in “Doubling” (not set this term), but" in shown and "Easier than Exercise 2." in shown
    )
    assert "size = 4\nprint(size)" in shown
    assert not any(word in shown for word in ("def double", "twice", "Add it to itself"))
    run("solutions", "ps")
    assert "reference-marker" not in (course.root / "exports" / "ps-solutions.html").read_text()
    released = read_sources(course, "ps").notebooks["ps"].released
    hand_in(
        course, "ann", Paper(released, {"ordered": "def ordered(items):\n    return list(items)"})
    )
    assert grade(course).standings["ann"].cells["ps"]["ordered-test"].score == 0.5

    run("tailor", "ps", "--restore", "double", "--drop", "ordered")
    assigned(course)
    assert "More theory.\n\n### Exercise 2: Squares (5 points)" in handout(course)
    assert "Sorting" not in handout(course) and "Doubling (3 points)" in handout(course)


@pytest.mark.parametrize(
    ("lost", "kept"),
    [
        ("for n in (1, 2):\n    found.append(double(n))\nmax(found)", ""),
        ("found[:] = [double(1)]\nfound[0]", ""),
        ("total = double(1)\ntotal += 1", ""),
        ("n = double(1)", "for size in (1, 2):\n    n = size\n    found.append(n)\nmax(found)"),
    ],
)
def test_a_demonstration_loses_what_needs_a_dropped_answer_and_no_more(course, run, lost, kept):
    cells = small_cells()
    cells[5].source = f"found = []\n{lost}\n{kept}"
    write_source(course.root, cells)
    run("tailor", "ps", "--drop", "double")
    released = read_sources(course, "ps").notebooks["ps"].released
    assert f"found = []\n{kept}".strip() in [one.source for one in released.cells]


def test_after_grading_marks_are_scaled_put_aside_and_brought_back(course, run):
    assigned(course)
    hand_in(course, "ann", Paper(read_sources(course, "ps").notebooks["ps"].released, RIGHT))
    grade(course)
    set_mark(course, "ps", "ann", ("ps", "why"), 3, "Half right.")
    with course.gradebook() as gradebook:
        gradebook.find_grade("square-test", "ps", "ps", "ann").manual_score = 4
        gradebook.db.commit()

    def after(*words):
        assert "Next: autograder grade ps" in run("tailor", "ps", *words)
        standing = grade(Course(course.root)).standings["ann"]
        assert (standing.state, standing.record.result.repairs) == ("final", [])
        return standing.score, standing.points

    assert after("--points", "why=12", "--points", "half=1", "--points", "double=6") == (21, 28)
    assert (
        "- 8 points: Says why." in read_sources(course, "ps").assignment.masters[0].cells[-1].solved
    )
    assert after("--drop", "why", "--drop", "square") == (11, 11)
    assert after("--restore", "why", "--restore", "square", "--points", "why=6") == (18, 22)
    assert "Half right." in (course.feedback("ann", "ps") / "ps.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--drop", "triple"), "Choose from: double, ordered, square, half, why"),
        (("--points", "half=0"), "or use --drop"),
        (("--points", "half"), "ID=N"),
        (("--drop", "square"), "the cell uses-square uses its `square`"),
    ],
)
def test_a_change_that_cannot_be_made_changes_nothing(course, run, words, message):
    write_source(course.root, [*small_cells(), cell("FOUR = square(2)", "given", "uses-square")])
    before = snapshot(course.root)
    with pytest.raises(UserError, match=message):
        run("tailor", "ps", *words)
    assert snapshot(course.root) == before


def test_a_plain_notebooks_prose_is_left_alone_until_it_is_tailored(course, run):
    write_source(course.root, [text("## Exercise 7"), small_cells()[1], *small_cells()[10:12]])
    assigned(course)
    assert handout(course).startswith("## Exercise 7\n")
    run("tailor", "ps", "--points", "square=1")
    assigned(course)
    assert handout(course).startswith("## Exercise 7 (1 point)\n")


def test_a_handout_that_needs_the_course_is_not_assigned(course, run):
    (course.root / "data.txt").write_text("1")
    demonstration = cell("open('../../data.txt').read()", tags=["skip-execution"])
    write_source(course.root, [*small_cells(), demonstration])
    with pytest.raises(UserError, match="cell 18 of ps.ipynb fails .* FileNotFoundError"):
        run("assign", "ps")
    assert not course.release("ps").exists()
    assert "Assigned ps" in run("assign", "ps", "--no-trial")
