"""The rows of the tables. Every module here with a list `ROWS` or `SCALING` is picked up."""

import importlib
import pkgutil
from typing import Any

from benchmarks.helpers.row import Row, Work


def _declared(list_name: str) -> list[tuple[str, Any]]:
    modules = [f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__)]
    return [
        (module, entry)
        for module in modules
        for entry in getattr(importlib.import_module(module), list_name, [])
    ]


def discover() -> dict[str, tuple[str, Row]]:
    """Every row by name, with the name of the module that declares it."""
    return {row.name: (module, row) for module, row in _declared("ROWS")}


def discover_scaling() -> list[Work]:
    """Everything that the modules want timed at ten times the size."""
    return [work for _, work in _declared("SCALING")]
