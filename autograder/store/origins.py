"""Untouched copies of the files that a course was made from, which show what was edited since.

Files are named by their path in the course.
"""

import json
import tarfile
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from autograder.base.errors import UserError
from autograder.base.files import digest_of, write_atomically, zipped
from autograder.base.packages import library_folders
from autograder.store.folder import RECORDS, Course
from autograder.store.nbgrader_config import CONFIG_FILE

ORIGINS = f"{RECORDS}/origins"
# By lesson, the fingerprint of the installed files that it was last brought up to date with.
INSTALLED = f"{RECORDS}/installed.json"
_UNDO = f"{RECORDS}/before-update.zip"
_WRITTEN = "written.json"


def made_by_first_release(root: Path) -> bool:
    path = root / CONFIG_FILE
    return path.exists() and b"hooks.add_student_packages" in path.read_bytes()


@cache
def _first_release() -> dict[str, bytes]:
    """Its courses kept no copies, so the package that holds the lessons does."""
    files: dict[str, bytes] = {}
    for path in (p for folder in library_folders() for p in folder.glob("earlier/0.1.0.tar.xz")):
        with tarfile.open(path) as archive:
            members = ((member.name, archive.extractfile(member)) for member in archive)
            files |= {name: file.read() for name, file in members if file}
    return files


def read_origin(course: Course, name: str) -> bytes | None:
    if (copy := _present(course, f"{ORIGINS}/{name}")) is not None:
        return copy
    return _first_release().get(name) if made_by_first_release(course.root) else None


def read_fingerprints(course: Course) -> dict[str, str] | None:
    """None for a course that was not made from installed lessons."""
    if (path := course.root / INSTALLED).exists():
        return dict(json.loads(path.read_bytes()))
    return {} if made_by_first_release(course.root) else None


def _present(course: Course, name: str) -> bytes | None:
    return path.read_bytes() if (path := course.root / name).exists() else None


def write_files(course: Course, files: Mapping[str, bytes | None]) -> None:
    """None removes a file, and its folder too if that is then empty."""
    for name, content in files.items():
        path = course.root / name
        if content is not None:
            write_atomically(path, content)
        elif path.exists():
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()


def write_update(course: Course, files: Mapping[str, bytes]) -> None:
    """What it replaces is saved first, so an update that is cut short can be undone too."""
    before = {name: old for name in files if (old := _present(course, name)) is not None}
    written = json.dumps({name: digest_of({"": content}) for name, content in files.items()})
    write_atomically(
        course.root / _UNDO, zipped(before | {_WRITTEN: written.encode()}, lambda _: 0o600)
    )
    write_files(course, files)


def undo_update(course: Course) -> list[str]:
    """Returns the names of the files that were put back or removed."""
    if not (path := course.root / _UNDO).exists():
        raise UserError("There is no update to undo.")
    with zipfile.ZipFile(path) as archive:
        before = {name: archive.read(name) for name in archive.namelist()}
    written = json.loads(before.pop(_WRITTEN))
    for name, digest in written.items():
        now = _present(course, name)
        if now is not None and now != before.get(name) and digest_of({"": now}) != digest:
            raise UserError(
                f"{name} has been edited since the update, so nothing was undone. "
                f"The files as they were before the update are in {path}."
            )
    write_files(course, {name: before.get(name) for name in written})
    path.unlink()
    return list(written)
