"""A lesson as the course has it in `source` and `checks`, less what was never released."""

import contextlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import Execute, IncludeHeaderFooter, InstantiateTests

from autograder.base.cells import RawCell, is_skipped, name_of, points_of, role_of, source_of
from autograder.base.errors import UserError
from autograder.base.files import digest_of, read_folder
from autograder.base.model import STUDENT, Assignment
from autograder.lessons.assignment import build_assignment
from autograder.lessons.drafts import as_released, copies_among, is_named_as_copy, unreleased_cells
from autograder.lessons.generate import Generated, generate
from autograder.lessons.items import tailoring_of
from autograder.lessons.leaks import Secrets
from autograder.lessons.markers import Markers
from autograder.lessons.tailoring import tailored
from autograder.store.cells import notebooks_in_gradebook
from autograder.store.folder import HANDOUT_EXTRAS, Course
from autograder.store.nbgrader_config import autograde_settings
from autograder.store.releases import released_cells

# What a notebook can be exported as, or paired with, and what editors call their backups.
_EXPORT = re.compile(
    r"[.#]?(?P<stem>.+?)(?:_files|\.ipynb.+|"
    r"(?:\.\w+)?\.(?:html?|pdf|tex|md|rmd|qmd|rst|asciidoc|docx|py)[~#]?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sources:
    """`left_out` says why each other file or cell is no part of the assignment.

    `leaking` has the support files that show a secret, but that the notebooks seem to need.
    """

    assignment: Assignment
    notebooks: dict[str, Generated]
    secrets: Secrets
    left_out: dict[str, str]
    leaking: dict[str, str]
    digest: str


def _paths(course: Course, lesson: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(course.source(lesson).glob("[!.]*.ipynb"))}


def _cells_or_none(path: Path) -> list[RawCell]:
    """Quickly, and with no complaint: a broken draft must not stop anything."""
    try:
        return [
            cell | {"source": source_of(cell)} for cell in json.loads(path.read_bytes())["cells"]
        ]
    except (ValueError, LookupError, TypeError):
        return []


def _drafts(
    course: Course, lesson: str, released: Iterable[str], releasing: bool
) -> dict[str, str]:
    """The notebooks that are no part of the assignment, each with the reason."""
    paths = _paths(course, lesson)
    known = list(released) or notebooks_in_gradebook(course, lesson)
    if known and not releasing:
        return {name: "it was never released" for name in paths if name not in known}
    cells = {name: _cells_or_none(path) for name, path in paths.items()}
    copies = copies_among(cells, [*known, lesson])
    return {name: f"it is a copy of {original}.ipynb" for name, original in copies.items()}


def master_cells(course: Course, lesson: str) -> dict[str, list[RawCell]]:
    """The cells of each notebook in `source` as they were typed, drafts included."""
    return {name: _cells_or_none(path) for name, path in _paths(course, lesson).items()}


def parse_notebook(content: bytes, name: str | Path) -> NotebookNode:
    try:
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise UserError(f"{name} is not a notebook: {error}") from None


def read_notebook(path: Path) -> NotebookNode:
    return parse_notebook(path.read_bytes(), path)


def _generate(course: Course, path: Path, releasing: bool) -> Generated:
    source = read_notebook(path)
    # Headers, footers and AUTOTEST templates are named relative to the course.
    with contextlib.chdir(course.root):
        return generate(source, path.stem, course.config, path.parent, releasing)


def _other_files(course: Course, lesson: str) -> dict[str, bytes]:
    return read_folder(course.source(lesson), [*course.directory.ignore, "*.ipynb"])


def _exported_from(name: str, notebooks: Iterable[str]) -> str | None:
    """The notebook that a file is named after, as its export or its backup would be."""
    matches = filter(None, map(_EXPORT.fullmatch, PurePosixPath(name).parts))
    stems = [match["stem"] for match in matches]
    alike = (n for n in notebooks for stem in stems if stem == n or is_named_as_copy(stem, n))
    return next(alike, None)


def _is_used(name: str, code: str) -> bool:
    path = PurePosixPath(name)
    imported = rf"\b(?:import|from)\b[^\n#]*\b{re.escape(path.stem)}\b"
    return path.name in code or (path.suffix == ".py" and bool(re.search(imported, code)))


def _code(cells: Iterable[RawCell]) -> str:
    return "\n".join(source_of(cell) for cell in cells if cell.get("cell_type") == "code")


def _students_may_replace(course: Course, lesson: str) -> list[str]:
    return list(autograde_settings(course.config).exclude_overwriting.get(lesson, []))


def _scoring_view(cell: RawCell) -> list[object]:
    """Prose and model answers change no automatic score, and so are not in it."""
    code = source_of(cell) if cell.get("cell_type") == "code" else ""
    return [
        role_of(cell),
        name_of(cell),
        points_of(cell),
        is_skipped(cell),
        tailoring_of(cell),
        code,
    ]


def lesson_digest(course: Course, lesson: str, releasing: bool = False) -> str | None:
    """Changes when an edit to the lesson could change a score. None if the lesson is gone."""
    if not (paths := _paths(course, lesson)):
        return None
    released = released_cells(course, lesson)
    drafts = _drafts(course, lesson, released, releasing)
    cells = {name: _cells_or_none(path) for name, path in paths.items() if name not in drafts}
    for name in () if releasing else cells.keys() & released.keys():
        unseen = unreleased_cells(cells[name], released[name])
        cells[name] = [cell for cell in cells[name] if name_of(cell) not in unseen]
    around = IncludeHeaderFooter(config=course.config)
    for name in filter(None, (around.header, around.footer)):
        cells[f"/{name}"] = _cells_or_none(path) if (path := course.root / name).exists() else []
    code = _code(cell for own in cells.values() for cell in own)
    files = {
        f"source/{name}": content
        for name, content in _other_files(course, lesson).items()
        if not _exported_from(name, paths) or _is_used(name, code)
    }
    templates = course.root / InstantiateTests(config=course.config).autotest_filename
    files |= {p.name: p.read_bytes() for p in (course.checks(lesson), templates) if p.exists()}
    scoring = {
        name: [_scoring_view(c) for c in own if c.get("cell_type") == "code" or role_of(c).scored]
        for name, own in cells.items()
    }
    inputs = [scoring, str(course.settings.seed), _students_may_replace(course, lesson)]
    return digest_of(files | {"": json.dumps(inputs).encode()})


def _sort_files(
    course: Course, lesson: str, notebooks: Mapping[str, Generated], secrets: Secrets
) -> tuple[dict[str, bytes], dict[str, str], dict[str, str]]:
    """The support files, the files that are left out, and the support files that show a secret."""
    files = _other_files(course, lesson)
    left_out: dict[str, str] = {}
    leaking: dict[str, str] = {}
    code = _code(cell for views in notebooks.values() for cell in views.solved.cells)
    for name in (name for name in files if name.endswith(".py")):
        code += "\n" + files[name].decode(errors="ignore") if _is_used(name, code) else ""
    masters = _paths(course, lesson)
    for name in sorted(files.keys() - set(course.settings.safe_to_release)):
        shown, original = secrets.shown_in(files[name]), _exported_from(name, masters)
        if _is_used(name, code):
            leaking |= {name: shown} if shown else {}
        elif shown or original:
            left_out[name] = (
                f"it shows {shown}" if shown else f"it looks made from {original}.ipynb"
            )
    return {name: files[name] for name in files if name not in left_out}, left_out, leaking


def read_sources(course: Course, lesson: str, releasing: bool = False) -> Sources:
    """With `releasing`, new notebooks and cells count, as they are about to be released."""
    paths, released = _paths(course, lesson), released_cells(course, lesson)
    drafts = _drafts(course, lesson, released, releasing)
    gone = [name for name in released if name not in paths]
    if not releasing and (gone or len(drafts) == len(paths)):
        raise UserError(
            f"{', '.join(gone) or 'The notebook that was released'} is no longer in "
            f"{course.source(lesson)}. Put it back, or run: autograder assign {lesson}"
        )
    left_out = {f"{name}.ipynb": why for name, why in drafts.items()}
    notebooks = {
        n: _generate(course, path, releasing) for n, path in paths.items() if n not in drafts
    }
    path = course.checks(lesson)
    checks = path.read_text(encoding="utf-8-sig") if path.exists() else None
    secrets = Secrets(
        notebooks, Markers.of(course.config), checks or "", str(course.settings.seed or "")
    )
    support, files_left_out, leaking = _sort_files(course, lesson, notebooks, secrets)
    whole, held = notebooks, {} if releasing else released
    notebooks = {name: tailored(name, whole[name], held.get(name, ())) for name in whole}
    for name in notebooks.keys() & held.keys():
        unseen = unreleased_cells(notebooks[name].graded.cells, released[name])
        left_out |= {f"the cell {cell}": "it was never released" for cell in unseen}
        notebooks[name] = as_released(name, notebooks[name], released[name])
    digest = lesson_digest(course, lesson, releasing) or ""
    limits = course.settings.sandbox
    readable = [str(course.root / Path(path).expanduser()) for path in limits.readable]
    assignment = build_assignment(
        lesson,
        notebooks,
        whole,
        checks,
        replace(course.settings, sandbox=replace(limits, readable=readable)),
        Execute(config=course.config).timeout,
        support,
        _students_may_replace(course, lesson),
        digest,
    )
    assignment = replace(
        assignment,
        working_folder=str(course.autograded(STUDENT, lesson)),
        handed_out=frozenset(read_folder(course.root / HANDOUT_EXTRAS).values()),
    )
    return Sources(assignment, notebooks, secrets, left_out | files_left_out, leaking, digest)


def read_assignment(course: Course, lesson: str) -> Assignment:
    return read_sources(course, lesson).assignment
