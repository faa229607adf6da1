"""The `autograder` command. Each command imports what it needs only when it runs."""

import errno
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from autograder.base.errors import UserError
from autograder.base.packages import installed_version
from autograder.cli import (
    audit,
    deadlines,
    exceptions,
    grading,
    lessons,
    lms,
    marking,
    pages,
    setup,
    start_up,
    status,
)
from autograder.cli.common import EXIT_FAILED, EXIT_INTERRUPTED, complain

# The commands as `--help` groups them, in the order of a term.
GROUPS: dict[str, list[Any]] = {
    "Before the term": [
        grading.demo,
        setup.init,
        deadlines.timezone,
        deadlines.late,
        lms.connect,
        pages.site,
    ],
    "Each week": [
        status.status,
        setup.assign,
        lms.collect,
        grading.grade,
        marking.mark,
        lms.return_,
    ],
    "After the deadline": [lms.export, pages.report, pages.solutions],
    "Exceptions": [
        deadlines.due,
        deadlines.extend,
        deadlines.received,
        grading.accept,
        exceptions.override,
        exceptions.zero,
        exceptions.group,
        exceptions.drop,
    ],
    "Working on the lessons": [lessons.tailor, lessons.update, audit.audit],
    "Other ways to grade": [grading.check, pages.gradescope],
}


def command_name(function: Callable[..., None]) -> str:
    """A name that Python keeps for itself is written with an underscore after it."""
    return function.__name__.rstrip("_")


app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for title, functions in GROUPS.items():
    for function in functions:
        app.command(command_name(function), rich_help_panel=title)(function)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"autograder {installed_version()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Assign, collect, grade and return the homework of an nbgrader course."""


def main() -> None:
    if sys.platform == "win32":
        sys.exit("The autograder needs Linux or macOS. On Windows, run it under WSL.")
    start_up.prepare()
    try:
        app()
    except UserError as error:
        complain(str(error))
        sys.exit(EXIT_FAILED)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        advice = " Finished grades are kept. Free some space and run this again." if full else ""
        complain(f"{error.strerror or error}: {error.filename or 'while writing'}.{advice}")
        sys.exit(EXIT_FAILED)
    except SystemExit as leaving:
        if leaving.code == EXIT_INTERRUPTED:
            complain("Interrupted. Finished grades are kept; run this again to carry on.")
        raise
