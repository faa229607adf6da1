"""Grading a class: find what has changed, run it, record it, and bring the feedback up to date."""

import contextlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.base.errors import UserError
from autograder.base.files import mirror
from autograder.base.model import Assignment, Result, Work
from autograder.base.reasons import sentences
from autograder.base.submission import work_digest
from autograder.course.earlier_attempts import Engine, Queue, grade_earlier, with_ungraded_attempts
from autograder.course.rescore import Moves, moves, rescore
from autograder.engine.choosing import is_notebook
from autograder.engine.grader import Grader
from autograder.engine.pool import grade_locally, usable_cores
from autograder.engine.warm import warm_grader
from autograder.sandbox.confinement import Isolation
from autograder.sandbox.fork_server import ForkServer
from autograder.store.cells import sync_cells
from autograder.store.deadlines import penalty_rule
from autograder.store.decisions import read_owners, work_that_counts
from autograder.store.earlier import Attempt, contents_digest, save_attempt
from autograder.store.folder import Course
from autograder.store.model import Standing
from autograder.store.nbgrader_config import autograde_settings, refuse_unfollowed
from autograder.store.records import Record, read_records
from autograder.store.results import ResultWriter
from autograder.store.roster import Roster
from autograder.store.sources import read_sources
from autograder.store.standings import read_standings
from autograder.store.submissions import (
    SECRET,
    read_receipts,
    read_work,
    submission_time,
    work_digests,
)

Progress = Callable[[int, int], None]
# Formgrader serves an autograded folder's files, so a student's pages and scripts stay out of it.
_SHOWN_FILES = (".png", ".jpg", ".jpeg", ".gif", ".csv", ".txt", ".py", ".md")


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    scheduler: str | None = None
    sandbox: bool = True
    force: bool = False
    students: tuple[str, ...] = ()


@dataclass
class Run:
    """`graded` lists who was run this time. `left_out` is what `source` holds to no effect."""

    lesson: str
    standings: dict[str, Standing] = field(default_factory=dict)
    graded: list[str] = field(default_factory=list)
    moved: Moves = field(default_factory=dict)
    master_faults: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)


@contextlib.contextmanager
def _engine(
    assignment: Assignment,
    isolation: Isolation,
    fork_server: ForkServer | None,
    options: Options,
    count: int,
) -> Iterator[tuple[Engine, list[str]]]:
    if options.scheduler:
        from autograder.engine.cluster import Cluster

        with Cluster(options.scheduler, assignment, isolation) as cluster:
            yield cluster.grade, cluster.master_faults()
    else:
        if fork_server:
            grader = Grader(assignment, fork_server, isolation)
            grader.prove_sandbox()
            faults = grader.master_faults()
        else:
            grader, faults = warm_grader(assignment, isolation)
        jobs = min(options.jobs or usable_cores(), count)
        yield (lambda queue: grade_locally(grader, queue, jobs)), faults


def _autograded_files(assignment: Assignment, work: Work, result: Result) -> dict[str, bytes]:
    beside = {**work.files, **assignment.support}
    files = {
        name: content
        for name, content in beside.items()
        if name.lower().endswith(_SHOWN_FILES)
        and not is_notebook(name)
        # Unzipping ps.ipynb.zip makes a folder with the name that the graded notebook needs.
        and not Path(name).parts[0].lower().endswith((".ipynb", ".html"))
    }
    folders = {str(parent) for name in files for parent in Path(name).parents}
    notebooks = {f"{name}.ipynb": json.dumps(nb).encode() for name, nb in result.autograded.items()}
    return {name: content for name, content in files.items() if name not in folders} | notebooks


def _students_to_grade(course: Course, lesson: str, named: tuple[str, ...]) -> list[str]:
    everybody = course.students(lesson)
    if absent := set(named) - {*everybody, *read_owners(course, lesson)}:
        raise UserError(f"{', '.join(sorted(absent))} handed in nothing for {lesson}.")
    if not (students := list(named) or course.chosen_students(lesson)):
        raise UserError(f"Nothing to grade: there is no {course.submitted('STUDENT', lesson)}.")
    if garbled := [s for s in everybody if s.encode(errors="replace").decode() != s]:
        raise UserError(f"Rename the student's folder {garbled[0]!a}: its name is not UTF-8.")
    may_add = autograde_settings(course.config).create_student
    if not may_add and (unknown := set(students) - Roster(course, lesson).in_gradebook):
        raise UserError(
            f"The gradebook has no student called {', '.join(sorted(unknown))}, and "
            "Autograde.create_student is off. Add them with `nbgrader db student add`."
        )
    return work_that_counts(course, lesson, students)


class _ClassRun:
    def __init__(self, course: Course, lesson: str, options: Options) -> None:
        self.course, self.lesson, self.options = course, lesson, options
        self.sources = read_sources(course, lesson)
        self.assignment = self.sources.assignment
        students = _students_to_grade(course, lesson, options.students)
        self.digests = work_digests(course, lesson, students)
        self.records = read_records(course, lesson)
        self.running: dict[str, Work] = {}
        self.autograde = autograde_settings(course.config)

    def is_due(self, student: str) -> bool:
        record = self.records.get(student)
        if self.options.force or record is None or record.result.retry:
            return True
        folder = self.course.autograded(student, self.lesson)
        ran = (name for name, notebook in record.result.notebooks.items() if notebook.handed_in)
        unchanged = (record.work, record.run) == (self.digests[student], self.assignment.digest)
        return not unchanged or not all((folder / f"{name}.ipynb").exists() for name in ran)

    def call_hook(self, hook: Callable[..., None] | None, student: str) -> None:
        """A function that the course has asked nbgrader to call before or after each student."""
        if hook:
            notebooks = sorted(
                map(str, self.course.submitted(student, self.lesson).glob("*.ipynb"))
            )
            with contextlib.chdir(self.course.root):
                hook(assignment=self.lesson, student=student, notebooks=notebooks)

    def queue(self, students: list[str]) -> Queue:
        for student in students:
            self.call_hook(self.autograde.pre_convert_hook, student)
            work = self.running[student] = read_work(self.course, student, self.lesson)
            self.digests[student] = work_digest(work)
            yield student, work

    def keep(
        self, writer: ResultWriter, student: str, result: Result, before: Record | None
    ) -> None:
        """Files first: if the commit never comes, the work is simply graded again."""
        receipts = read_receipts(self.course, student, self.lesson)
        files = _autograded_files(self.assignment, work := self.running.pop(student), result)
        mirror(self.course.autograded(student, self.lesson), files | receipts)
        at = submission_time(self.course, receipts)
        record = Record(self.digests[student], self.sources.digest, self.assignment.digest, result)
        record = replace(record, accepted=_still_accepted(before, record))
        writer.record(student, record, before, at)
        if at and SECRET in receipts:
            attempt = Attempt(at, contents_digest(work), result=result)
            save_attempt(
                self.course, self.lesson, student, attempt, self.sources.digest, receipts[SECRET]
            )
        self.call_hook(self.autograde.post_convert_hook, student)

    def grade_latest(self, engine: Engine, due: list[str]) -> Iterator[str]:
        sync_cells(self.course, self.assignment)
        # Marks that were scaled or brought back just now are in the records too.
        self.records = read_records(self.course, self.lesson)
        writer = ResultWriter(self.course, self.lesson)
        with contextlib.closing(engine(self.queue(due))) as results:  # type: ignore[type-var]
            for student, result in results:
                self.keep(writer, student, result, self.records.get(student))
                yield student


def _still_accepted(before: Record | None, now: Record) -> bool:
    """Accepting holds for the same work, while its scores or its doubts are the same."""
    if not (before and before.accepted and before.work == now.work):
        return False
    old, new = before.result, now.result
    same_scores = [mark.score for mark in old.marks] == [mark.score for mark in new.marks]
    return same_scores or sentences(old.attention) == sentences(new.attention)


def grade_class(
    course: Course,
    lesson: str,
    fork_server: ForkServer | None,
    options: Options,
    progress: Progress = lambda done, total: None,
) -> Run:
    """Without a `fork_server`, a grader is kept warm for this process's next call."""
    with course.changing():
        refuse_unfollowed(course.config, course.settings)
        batch = _ClassRun(course, lesson, options)
        run = Run(lesson, left_out=batch.sources.left_out)
        before = read_standings(course, lesson, batch.digests)
        due = list(filter(batch.is_due, batch.digests))
        if due or with_ungraded_attempts(before.values()):
            isolation, count = course.isolation(options.sandbox), max(len(due), 1)
            with _engine(batch.assignment, isolation, fork_server, options, count) as started:
                engine, run.master_faults = started
                for student in batch.grade_latest(engine, due):
                    run.graded.append(student)
                    progress(len(run.graded), len(due))
                has_penalties = penalty_rule(course, course.settings.late)
                now = read_standings(course, lesson, batch.digests) if has_penalties else {}
                if students := with_ungraded_attempts(now.values()):
                    grade_earlier(course, lesson, batch.sources.digest, students, engine)
        run.standings = rescore(course, lesson, batch.digests, options.jobs)
    run.moved = moves(lesson, before, run.standings)
    return run
