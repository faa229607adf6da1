"""Leaving dropped exercises out of a notebook, and making its headings and numbers follow."""

import ast
import copy
import re
from collections import Counter
from collections.abc import Collection, Iterator

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from autograder.base.cells import SKIP_TAG, metadata_for, name_of, points_of, role_of
from autograder.base.code_analysis import bound_by, defined_in, names_in, parse
from autograder.base.errors import UserError
from autograder.base.model import Role
from autograder.checks.in_kernel import CALL
from autograder.lessons.data_flow import filled_by, needed_by
from autograder.lessons.generate import Generated
from autograder.lessons.items import Item, items_of, tailoring_of, written_for
from autograder.lessons.outline import last_section
from autograder.lessons.rubric import scaled_scheme

_NUMBERED = re.compile(r"(?P<kind>Exercise|Question) (?P<number>\d+)\b[:.]? *(?P<title>.*)")
_MENTION = re.compile(r"\b(?:Exercise|Question) \d+\b(?!\.\d)")
_POINTS = re.compile(r" *\([\d.]+ points?\)")
_HINT = re.compile(r"<details>\s*<summary>\s*Hint.*?</details>\s*", re.DOTALL)
_NOT_SET = "not set this term"


def _label(item: Item) -> str:
    """Such as "Exercise 3", or nothing."""
    return f"{match['kind']} {match['number']}" if (match := _NUMBERED.match(item.title)) else ""


class _Tailor:
    """Each of `rows` is one cell in its three views. A cell that is left out becomes None."""

    def __init__(self, name: str, views: Generated) -> None:
        self.name, self.views = name, copy.deepcopy(views)
        notebooks = self.views.solved, self.views.graded, self.views.released
        self.rows: list[tuple[NotebookNode, ...] | None] = list(
            zip(*(notebook.cells for notebook in notebooks), strict=True)
        )
        self.cells = views.solved.cells
        self.items = items_of(self.cells)
        self.labels: dict[str, str] = {}

    def remaining(self) -> Iterator[tuple[int, tuple[NotebookNode, ...]]]:
        return ((place, row) for place, row in enumerate(self.rows) if row)

    def retire(self, item: Item) -> None:
        """Students already hold it, so its cells stay, but nothing in them is run or scored."""
        for place in item.places:
            role, row = role_of(self.cells[place]), self.rows[place] or ()
            new = Role.ANSWER if role.answered else Role.GIVEN
            for cell in row if role.scored else ():
                cell.metadata["nbgrader"] = metadata_for(new, name_of(cell))
                cell.metadata["tags"] = [SKIP_TAG]
                cell.source = row[-1].source

    def remove(self, item: Item, leaving: list[Item]) -> None:
        for place in item.places:
            self.rows[place] = None
        staying = [one for one in self.items if one.heading == item.heading and one not in leaving]
        if item.heading is None or staying or not (row := self.rows[item.heading]):
            return
        statement = range(item.heading, item.places[-1])
        texts = (r[0].source for _, r in self.remaining() if r[0].cell_type == "markdown")
        if (label := _label(item)) and sum(_MENTION.findall(t).count(label) for t in texts) > 1:
            self._keep_as_background(item, statement)
            return
        for cell in row:
            if section := last_section(cell.source):
                cell.source = cell.source.removesuffix(section[1]).rstrip()
        for place in statement:
            is_prose = self.cells[place].cell_type == "markdown"
            if is_prose and (place != item.heading or not row[-1].source):
                self.rows[place] = None

    def _keep_as_background(self, item: Item, statement: range) -> None:
        """Other text refers to it, and may rely on what its statement defines."""
        title = _NUMBERED.sub(r"\g<title>", item.title)
        self.labels[_label(item)] = f"“{title}” ({_NOT_SET})"
        self._retitle(item, f"{title} ({_NOT_SET})")
        for cell in (cell for place in statement for cell in self.rows[place] or ()):
            if cell.cell_type == "markdown":
                cell.source = _HINT.sub("", cell.source).rstrip()

    def _retitle(self, item: Item, title: str) -> None:
        for cell in self.rows[item.heading] or () if item.heading is not None else ():
            if section := last_section(cell.source):
                line, newline, rest = section[1].partition("\n")
                heading = f"{line.split()[0]} {title}{newline}{rest}"
                cell.source = cell.source.removesuffix(section[1]) + heading

    def remove_uses(self, leaving: list[Item]) -> None:
        """Take out of the demonstrations each statement that needs an answer that is gone."""
        gone: dict[str, str] = {}
        owners = {place: item.id for item in leaving for place in item.places}
        for place, solved in enumerate(self.cells):
            if solved.cell_type != "code":
                continue
            if place in owners:
                gone |= dict.fromkeys(defined_in(solved.source), owners[place])
            elif role_of(solved) is Role.FREE:
                self._prune(place, gone)
            else:
                binds, reads = names_in(solved.source)
                if needed := sorted(reads - binds & gone.keys()):
                    raise UserError(
                        f"In {self.name}, {gone[needed[0]]} cannot be dropped: the cell "
                        f"{name_of(solved)} uses its `{needed[0]}`."
                    )
                gone = {name: owner for name, owner in gone.items() if name not in binds}

    def _prune(self, place: int, gone: dict[str, str]) -> None:
        source = self.cells[place].source
        lines: list[str | None] = list(source.split("\n"))
        for statement in (parse(source) or ast.Module([], [])).body:
            if needed := needed_by(statement) & gone.keys():
                gone |= dict.fromkeys(filled_by(statement), gone[min(needed)])
                first = min(node.lineno for node in ast.walk(statement) if hasattr(node, "lineno"))
                last = statement.end_lineno or first
                lines[first - 1 : last] = [None] * (last - first + 1)
            else:
                for name in bound_by(statement):
                    gone.pop(name, None)
        if None in lines:
            kept = "\n".join(line for line in lines if line is not None).strip()
            for cell in self.rows[place] or ():
                cell.source = kept
            if not (tree := parse(kept)) or not tree.body:
                self.rows[place] = None

    def renumber(self, staying: list[Item]) -> None:
        """Headings get their points from the cells, which are the only place that states them."""
        counts: Counter[str] = Counter()
        renumbering = len(staying) < len(self.items)
        under = {item.heading: item for item in staying if item.heading is not None}
        for heading, item in under.items():
            points = sum(
                one.points for one in staying if one.heading == heading and not one.dropped
            )
            line = (last_section(self.cells[heading].source) or ("", ""))[1].partition("\n")[0]
            if match := _NUMBERED.match(item.title):
                counts[match["kind"]] += 1
                if renumbering:
                    self.labels[_label(item)] = f"{match['kind']} {counts[match['kind']]}"
            if match or _POINTS.search(line):
                self._retitle(item, f"{item.title} ({points:g} point{'s' * (points != 1)})")
        for cell in (cell for _, row in self.remaining() for cell in row):
            if cell.cell_type == "markdown":
                cell.source = _MENTION.sub(lambda m: self.labels.get(m[0], m[0]), cell.source)

    def finished(self) -> Generated:
        for _, (solved, *others) in self.remaining():
            if role_of(solved) in (Role.WRITTEN, Role.TASK) and (old := written_for(solved)):
                solved.source = scaled_scheme(solved.source, points_of(solved) / old)
            for cell in others:
                if "checksum" in cell.metadata.get("nbgrader", {}):
                    cell.metadata.nbgrader["checksum"] = compute_checksum(cell)
        for view, notebook in enumerate(
            (self.views.solved, self.views.graded, self.views.released)
        ):
            notebook.cells = [row[view] for _, row in self.remaining()]
        return self.views


def tailored(name: str, views: Generated, held: Collection[str] = ()) -> Generated:
    """`held` names the cells that students already have.

    A plain nbgrader notebook is left as nbgrader makes it, until `tailor` has been used on it.
    """
    if not any(tailoring_of(cell) or CALL.search(cell.source) for cell in views.solved.cells):
        return views
    tailor = _Tailor(name, views)
    leaving = [item for item in tailor.items if item.dropped and item.id not in held]
    for item in tailor.items:
        if item in leaving:
            tailor.remove(item, leaving)
        elif item.dropped:
            tailor.retire(item)
    if leaving:
        tailor.remove_uses(leaving)
    tailor.renumber([item for item in tailor.items if item not in leaving])
    return tailor.finished()
