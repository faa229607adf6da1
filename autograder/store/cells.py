"""Keeping the gradebook's record of a lesson's cells equal to the master, submissions or not."""

import json
from typing import Any

from nbgrader import api
from sqlalchemy import insert, select

from autograder.base.errors import UserError
from autograder.base.model import Assignment, Master, Role
from autograder.base.reasons import CellKey
from autograder.store.folder import Course
from autograder.store.tailored_marks import CellMarks

_KINDS = {
    api.GradeCell: (Role.TEST, Role.WRITTEN),
    api.SolutionCell: (Role.ANSWER, Role.WRITTEN),
    api.TaskCell: (Role.TASK,),
}


def cells_of(gradebook: api.Gradebook, notebook: api.Notebook) -> list[Any]:
    return list(gradebook.db.scalars(select(api.BaseCell).filter_by(notebook_id=notebook.id)))


def notebooks_in_gradebook(course: Course, lesson: str) -> list[str]:
    """The notebooks that were last generated or graded."""
    if not course.has_gradebook():
        return []
    query = select(api.Notebook.name).join(api.Assignment).where(api.Assignment.name == lesson)
    with course.gradebook() as gradebook:
        return list(gradebook.db.scalars(query))


def _remove_cell(marks: CellMarks, is_dropped: bool) -> None:
    gradebook, cell = marks.gradebook, marks.cell
    grades, comments = cell.grades or [], cell.comments or []
    marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    if is_dropped:
        marks.set_aside()
    elif marked or any(comment.manual_comment for comment in comments):
        name = cell.name
        gradebook.db.rollback()
        raise UserError(
            f"The cell {name!r} is gone from the master, but has marks or comments from "
            "a marker. Put it back under that id, and use `autograder tailor` if you want to drop "
            "it. Nothing was changed."
        )
    for row in (*grades, *comments, cell):
        gradebook.db.delete(row)


def _sync_notebook(
    course: Course, gradebook: api.Gradebook, notebook: Any, cells: Master, dropped: list[CellKey]
) -> None:
    notebook.kernelspec = json.dumps(cells.metadata.get("kernelspec", {}))
    gradebook.db.flush()
    rows = cells_of(gradebook, notebook)
    for kind, roles in _KINDS.items():
        existing = {row.name: row for row in rows if isinstance(row, kind)}
        for cell in (cell for cell in cells.cells if cell.role in roles):
            scoring = {"max_score": cell.points, "cell_type": cell.type}
            scoring = {} if kind is api.SolutionCell else scoring
            if (row := existing.pop(cell.name, None)) is None:
                gradebook.db.add(row := kind(name=cell.name, notebook=notebook, **scoring))
                if notebook.submissions:
                    gradebook.db.flush()
                    submitted = [submission.id for submission in notebook.submissions]
                    add_rows(gradebook, submitted, {row.id: kind})
                    CellMarks(course, gradebook, row).bring_back()
            elif scoring:
                old_points, row.max_score, row.cell_type = row.max_score, cell.points, cell.type
                if cell.written_for and old_points:
                    CellMarks(course, gradebook, row).rescale(old_points)
        for row in existing.values():
            _remove_cell(CellMarks(course, gradebook, row), (cells.name, row.name) in dropped)
    sources = {row.name: row for row in notebook.source_cells}
    for cell in (cell for cell in cells.cells if cell.name):
        if (source := sources.pop(cell.name, None)) is None:
            gradebook.db.add(source := api.SourceCell(name=cell.name, notebook=notebook))
        source.cell_type, source.source = cell.type, cell.graded
        source.locked = cell.locked and (cell.role is not Role.TASK or cell.nbgrader["locked"])
        source.checksum = cell.nbgrader.get("checksum")
    for source in sources.values():
        gradebook.db.delete(source)


def add_rows(gradebook: api.Gradebook, submitted: list[str], cells: dict[str, type]) -> None:
    """Give submitted notebooks an empty grade or comment for each cell, by its id and kind."""
    for table, without in ((api.Grade, api.SolutionCell), (api.Comment, api.GradeCell)):
        ids = [id for id, kind in cells.items() if kind is not without]
        if rows := [{"cell_id": id, "notebook_id": one} for one in submitted for id in ids]:
            gradebook.db.execute(insert(table.__table__), rows)


def _sync_assignment(course: Course, gradebook: api.Gradebook, assignment: Assignment) -> None:
    row = gradebook.update_or_create_assignment(assignment.name)
    notebooks = {notebook.name: notebook for notebook in row.notebooks}
    for master in assignment.masters:
        if (notebook := notebooks.pop(master.name, None)) is None:
            gradebook.db.add(notebook := api.Notebook(name=master.name, assignment=row))
            for submission in row.submissions:
                gradebook.db.add(api.SubmittedNotebook(notebook=notebook, assignment=submission))
        _sync_notebook(course, gradebook, notebook, master, assignment.dropped)
    for name, notebook in notebooks.items():
        _sync_notebook(course, gradebook, notebook, Master(name, [], {}), [])
        for gone in (*notebook.submissions, notebook):
            gradebook.db.delete(gone)
    gradebook.db.commit()


def sync_cells(course: Course, assignment: Assignment) -> None:
    """In one transaction. Manual grades and comments stay, as they are keyed by the cell's id."""
    with course.gradebook() as gradebook:
        gradebook.db.expire_all()
        _sync_assignment(course, gradebook, assignment)


def points_in_gradebook(course: Course, lesson: str) -> dict[CellKey, float]:
    """What each scored cell was worth when the lesson was last assigned or graded."""
    query = select(api.Notebook).join(api.Assignment).where(api.Assignment.name == lesson)
    with course.gradebook() as gradebook:
        return {
            (notebook.name, cell.name): cell.max_score
            for notebook in gradebook.db.scalars(query).all()
            for cell in cells_of(gradebook, notebook)
            if not isinstance(cell, api.SolutionCell)
        }
