"""Bringing the installed release's fixes and new lessons into a course."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import nbformat

from autograder.base.errors import UserError
from autograder.course.assign import check_master
from autograder.course.grade import Options, Run, grade_class
from autograder.course.installed import (
    checks_name,
    extra_files,
    fingerprints,
    lesson_files,
    notebook_path,
)
from autograder.lessons.library import installed_lessons
from autograder.lessons.merge_cells import merge_cells
from autograder.lessons.merge_checks import merge_checks
from autograder.lessons.merge_text import merge_text
from autograder.sandbox.fork_server import ForkServer
from autograder.store import origins
from autograder.store.folder import HANDOUT_EXTRAS, Course
from autograder.store.scores import graded_lessons
from autograder.store.sources import parse_notebook, read_sources


@dataclass
class Change:
    """What an update does to one lesson, or to the handouts' extras. Files are named by path."""

    name: str
    files: dict[str, bytes] = field(default_factory=dict)
    origins: dict[str, bytes] = field(default_factory=dict)
    before: dict[str, bytes] = field(default_factory=dict)
    summary: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    has_edits: bool = False


@dataclass
class Plan:
    """`held` names the lessons that students have, which are left alone."""

    changes: list[Change]
    held: list[str]
    fingerprints: dict[str, str]


def is_held(course: Course, lesson: str) -> bool:
    return course.release(lesson).is_dir() or bool(course.students(lesson))


def _changed(course: Course, recorded: Mapping[str, str]) -> dict[str, str]:
    """The fingerprints, of lessons and of the extras, that differ from those `recorded`."""
    now = fingerprints(installed_lessons().values())
    changed = {name: now[name] for name in now if recorded.get(name) != now[name]}
    gone = [n for n in changed if n != HANDOUT_EXTRAS and not course.source(n).is_dir()]
    # A lesson that the instructor has deleted stays deleted.
    deleted = [name for name in gone if origins.read_origin(course, notebook_path(name))]
    return {name: changed[name] for name in changed if name not in deleted}


def outdated(course: Course) -> list[str]:
    """Lessons, and the extras, that the installed release has in another form. This is quick."""
    recorded = origins.read_fingerprints(course)
    return [] if recorded is None else list(_changed(course, recorded))


def _merge_notebook(change: Change, path: str, base: bytes, yours: bytes, new: bytes) -> None:
    merged = merge_cells(*(parse_notebook(one, path) for one in (base, yours, new)))
    change.origins[path] = nbformat.writes(merged.origin).encode()
    change.conflicts += merged.conflicts
    if merged.changed:
        change.files[path] = nbformat.writes(merged.notebook).encode()
        change.summary.append(f"cells that change: {merged.changed}")


def _merge_checks(change: Change, path: str, texts: list[str]) -> None:
    try:
        merged = merge_checks(*texts)
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}. Fix that first.") from None
    change.files[path] = merged.text.encode()
    change.summary += [f"new checks: {', '.join(merged.updated)}"] if merged.updated else []
    change.conflicts += [
        f"You and the release both changed the check of {id}. Yours is kept."
        for id in merged.conflicts
    ]


def _merge_file(change: Change, path: str, base: bytes, yours: bytes, new: bytes) -> None:
    change.has_edits |= yours != base
    texts = [
        one.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        for one in (base, yours, new)
    ]
    if path.endswith(".ipynb"):
        _merge_notebook(change, path, base, yours, new)
    elif path == checks_name(change.name):
        _merge_checks(change, path, texts)
    elif (merged := merge_text(*texts)) is None:
        change.conflicts.append(f"You and the release both changed {path}. Yours is kept.")
    elif merged != texts[1]:
        change.files[path] = merged.encode()
        change.summary.append(f"changes {path}")


def _change(course: Course, name: str, new: dict[str, bytes]) -> Change:
    change = Change(name, origins=dict(new))
    for path, content in new.items():
        base = origins.read_origin(course, path)
        if (course.root / path).exists():
            change.before[path] = (course.root / path).read_bytes()
            if base is not None:
                _merge_file(change, path, base, change.before[path], content)
            elif change.before[path] != content:
                conflict = (
                    f"{path} is your own, and the release has one of that name. Yours is kept."
                )
                return Change(name, conflicts=[conflict])
        elif base is None:
            change.files[path] = content
            change.summary.append(f"adds {path}")
    return change


def plan_update(course: Course, named: Sequence[str]) -> Plan:
    """With no lesson `named`, everything that students do not hold yet. Nothing is written."""
    if (recorded := origins.read_fingerprints(course)) is None:
        raise UserError(
            "This course was not made by `autograder init`, so there is nothing to update."
        )
    names, lessons = _changed(course, recorded), installed_lessons()
    held = [
        name for name in names if name in lessons and is_held(course, name) and name not in named
    ]
    wanted = [name for name in names if (name in named if named else name not in held)]
    new = {
        name: lesson_files(lessons[name]) if name in lessons else extra_files() for name in wanted
    }
    changes = [_change(course, name, new[name]) for name in wanted]
    return Plan(changes, held, {name: names[name] for name in wanted})


def _refuse_if_broken(course: Course, change: Change) -> None:
    """Two sets of edits that each work may not work together."""
    if change.name in course.lessons() and (change.has_edits or is_held(course, change.name)):
        try:
            with ForkServer() as fork_server:
                releasing = not is_held(course, change.name)
                check_master(course, read_sources(course, change.name, releasing), fork_server)
        except UserError as error:
            raise UserError(
                f"Nothing was changed, because {change.name} would not work after the update.\n"
                f"{error}\nTo update other lessons, name them."
            ) from None


def _regrade(course: Course, lessons: Sequence[str]) -> list[Run]:
    runs = []
    for lesson in sorted(set(lessons) & set(graded_lessons(course))):
        if course.students(lesson):
            with ForkServer() as fork_server:
                runs.append(grade_class(course, lesson, fork_server, Options()))
    return runs


def apply_update(course: Course, plan: Plan) -> list[Run]:
    """All or nothing. Work that has been graded is then graded again."""
    with course.changing():
        before = {path: old for change in plan.changes for path, old in change.before.items()}
        if edited := [path for path in before if (course.root / path).read_bytes() != before[path]]:
            raise UserError(
                f"{edited[0]} has just been edited. Nothing was changed; run this again."
            )
        recorded = (origins.read_fingerprints(course) or {}) | plan.fingerprints
        files = {path: new for change in plan.changes for path, new in change.files.items()}
        files |= {
            f"{origins.ORIGINS}/{p}": new for c in plan.changes for p, new in c.origins.items()
        }
        origins.write_update(
            course, files | {origins.INSTALLED: json.dumps(recorded, indent=1).encode()}
        )
        try:
            for change in plan.changes:
                _refuse_if_broken(course, change)
        except BaseException:
            origins.undo_update(course)
            raise
        return _regrade(course, [change.name for change in plan.changes])


def undo_update(course: Course) -> list[Run]:
    with course.changing():
        names = origins.undo_update(course)
        changed = [n for n in course.lessons() if {notebook_path(n), checks_name(n)} & set(names)]
        return _regrade(course, changed)
