"""What students get: the release folder, and the same as a zip with how to start."""

import fnmatch
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import nbformat

from autograder.base.errors import UserError
from autograder.base.files import mirror, read_folder, write_atomically, zipped
from autograder.base.packages import lesson_packages, package_folders
from autograder.base.settings import FILE_NAME
from autograder.course.installed import notebook_path
from autograder.course.proof import prove_handout
from autograder.engine.grader import Grader
from autograder.sandbox.confinement import why_no_sandbox
from autograder.sandbox.fork_server import ForkServer
from autograder.store.cells import sync_cells
from autograder.store.folder import HANDOUT_EXTRAS, Course
from autograder.store.nbgrader_config import refuse_unfollowed
from autograder.store.origins import read_origin
from autograder.store.releases import edited_by_hand, is_last_release, record_release
from autograder.store.sources import Sources, read_sources


@dataclass(frozen=True)
class Assigned:
    """`beside` lists what students get with the notebooks. `left_out` gives each file's reason."""

    handout: Path
    notebooks: list[str]
    beside: list[str]
    left_out: dict[str, str]

    def lines(self) -> list[str]:
        beside = [f"It also holds: {', '.join(self.beside)}"] if self.beside else []
        left_out = [f"Left out {name}, because {why}." for name, why in self.left_out.items()]
        return [f"It holds: {', '.join(self.notebooks)}", *beside, *left_out]


def student_packages(course: Course) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for package in course.settings.student_packages:
        if package in lesson_packages():
            raise UserError(f"{FILE_NAME}: the student package {package!r} holds the answers.")
        if not (folders := package_folders(package)):
            raise UserError(f"The student package {package!r} is not installed.")
        files |= {f"{package}/{name}": data for name, data in read_folder(folders[0]).items()}
    return files


def refuse_leaks(course: Course, sources: Sources, refusal: str) -> None:
    leaks = [*sources.secrets.left_in(sources.notebooks), *sources.leaking.items()]
    if leaks := [leak for leak in leaks if leak[0] not in course.settings.safe_to_release]:
        lines = [f"{name} would show {what}." for name, what in leaks]
        advice = (
            "Take that out or, if students may see it, name the file in a list "
            f"`safe_to_release` at the top of {FILE_NAME}."
        )
        raise UserError("\n".join([refusal, *lines, advice]))


def check_master(course: Course, sources: Sources, fork_server: ForkServer) -> None:
    # The master is the instructor's own code, so it may run where there is no sandbox.
    grader = Grader(sources.assignment, fork_server, course.isolation(not why_no_sandbox()))
    if faults := grader.master_faults():
        raise UserError(
            "\n".join([f"The answers in {sources.assignment.name} fail its tests.", *faults])
        )


def _included(
    course: Course, files: dict[str, bytes], left_out: dict[str, str]
) -> dict[str, bytes]:
    """What nbgrader's exchange would copy. An instructor may count on it to hold a file back."""
    for name, content in files.items():
        base = PurePosixPath(name).name
        if not any(fnmatch.fnmatch(base, pattern) for pattern in course.directory.include):
            left_out[name] = "CourseDirectory.include does not name it"
        elif 0 < 1000 * course.directory.max_file_size < len(content):
            left_out[name] = "it is larger than CourseDirectory.max_file_size"
    return {name: content for name, content in files.items() if name not in left_out}


def _extras(course: Course, sources: Sources, left_out: dict[str, str]) -> dict[str, bytes]:
    extras = read_folder(course.root / HANDOUT_EXTRAS, [".ipynb_checkpoints"])
    for name in sorted(extras.keys() - set(course.settings.safe_to_release)):
        if shown := sources.secrets.shown_in(extras[name]):
            left_out[f"{HANDOUT_EXTRAS}/{name}"] = f"it shows {shown}"
            del extras[name]
    return extras


def _is_proven(course: Course, lesson: str, release: dict[str, bytes]) -> bool:
    """Whether this is a lesson as we publish it, or a release that has been made before."""
    source, path = read_folder(course.source(lesson), [".ipynb_checkpoints"]), notebook_path(lesson)
    untouched = list(source.values()) == [read_origin(course, path)]
    return untouched or is_last_release(course, lesson, release)


def assign(
    course: Course, lesson: str, fork_server: ForkServer, force: bool = False, trial: bool = True
) -> Assigned:
    """Check the master, and release it. Nothing is written unless all is well."""
    with course.changing():
        refuse_unfollowed(course.config, course.settings)
        sources = read_sources(course, lesson, releasing=True)
        refuse_leaks(course, sources, f"{lesson} was not assigned.")
        check_master(course, sources, fork_server)
        left_out = dict(sources.left_out)
        support = _included(course, sources.assignment.support, left_out)
        extras = _extras(course, sources, left_out)
        notebooks = {
            f"{name}.ipynb": (nbformat.writes(views.released) + "\n").encode()
            for name, views in sources.notebooks.items()
        }
        release = student_packages(course) | support | notebooks
        edited = [name for name in edited_by_hand(course, lesson, release) if name not in left_out]
        if edited and not force:
            raise UserError(
                f"{course.release(lesson) / edited[0]} differs from what `assign` last wrote. "
                "Move any changes of yours into source/, then pass --force."
            )
        if trial and not _is_proven(course, lesson, release):
            prove_handout(sources.notebooks, extras | release)
        sync_cells(course, sources.assignment)
        mirror(course.release(lesson), release)
        record_release(course, lesson, release)
        entries = {f"{lesson}/{name}": data for name, data in sorted((extras | release).items())}
        write_atomically(course.handout(lesson), zipped(entries, lambda name: 0o644))
    beside = sorted({*support, *extras, *(f"{name}/" for name in course.settings.student_packages)})
    return Assigned(course.handout(lesson), list(notebooks), beside, left_out)
