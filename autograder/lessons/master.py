"""A Jupytext master as an nbgrader source notebook.

To convert one of your own: `python -m autograder.lessons.master MASTER.md NOTEBOOK.ipynb`
"""

import hashlib
from collections import Counter
from pathlib import Path

import nbformat
import typer
from nbformat import NotebookNode

from autograder.base.cells import SKIP_TAG, metadata_for
from autograder.base.errors import UserError
from autograder.base.model import Role
from autograder.checks.in_kernel import hidden_region
from autograder.lessons.library import Lesson

KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}

# A master names each cell's role with one key.
ROLES = (Role.GIVEN, Role.ANSWER, Role.TEST, Role.WRITTEN)


def _convert(cell: NotebookNode, lesson: str) -> None:
    written = cell.metadata
    cell.metadata = {"tags": written["tags"]} if "tags" in written else {}
    unknown = set(written) - {*ROLES, "points", "tags", "lines_to_next_cell"}
    roles = [role for role in ROLES if role in written]
    if unknown or len(roles) > 1:
        raise UserError(f"{lesson}: a cell has the keys {sorted(written)}:\n{cell.source[:200]}")
    if not roles:
        cell.id = hashlib.sha256(f"{lesson}{cell.source}".encode()).hexdigest()[:10]
        return
    role, name = roles[0], written[roles[0]]
    cell.id = f"{name}-test" if role is Role.TEST else name
    if role.scored and "points" not in written:
        raise UserError(f"{lesson}: the {role} cell {name!r} needs points=N.")
    if role is Role.TEST:
        cell.source += "\n" + hidden_region(lesson, name)
    cell.metadata["nbgrader"] = metadata_for(
        role, cell.id, written["points"] if role.scored else None
    )


def _add_first_cell(notebook: NotebookNode, lesson: Lesson) -> None:
    """It prepares a student's own machine. Graders have no need of it, and skip it."""
    code = [index for index, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    if code and lesson.first_cell.exists():
        source = lesson.first_cell.read_text(encoding="utf-8").strip()
        metadata = {"tags": [SKIP_TAG], "jupyter": {"source_hidden": True}}
        cell = nbformat.v4.new_code_cell(source, id="first-cell", metadata=metadata)
        notebook.cells.insert(code[0], cell)


def _read_master(path: Path, name: str) -> NotebookNode:
    import jupytext  # It is slow to load, and a course's own notebooks have no need of it.

    notebook = jupytext.reads(path.read_text(encoding="utf-8-sig"), fmt="md")
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        _convert(cell, name)
        seen[cell.id] += 1
        if seen[cell.id] > 1:
            if "nbgrader" in cell.metadata:
                raise UserError(f"{name}: two cells are named {cell.id!r}.")
            cell.id += f"-{seen[cell.id]}"
    notebook.metadata = {"kernelspec": KERNELSPEC, "language_info": {"name": "python"}}
    notebook.nbformat_minor = 5
    return nbformat.from_dict(notebook)


def source_notebook(lesson: Lesson) -> NotebookNode:
    notebook = _read_master(lesson.master, lesson.name)
    _add_first_cell(notebook, lesson)
    return notebook


def convert(master: Path, notebook: Path) -> None:
    """Write the source notebook of a master. Its lesson is named after the notebook's folder."""
    nbformat.write(_read_master(master, notebook.resolve().parent.name), notebook)


if __name__ == "__main__":
    typer.run(convert)
