"""Starting quickly. Most of a short command's time would go on imports that it never uses."""

import atexit
import contextlib
import gc
import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

# jsonschema loads these if it can, for formats that notebooks do not use.
_NEVER_NEEDED = ("rfc3987_syntax", "isoduration")
# Importing any part of nbgrader imports these functions, and with them a web server and setuptools.
_SELDOM_NEEDED = {
    "setuptools.archive_util": ("unpack_archive", "unpack_tarfile", "unpack_zipfile"),
    **{
        f"nbgrader.server_extensions.{name}": ("load_jupyter_server_extension",)
        for name in ("assignment_list", "course_list", "validate_assignment", "formgrader")
    },
}
# Imports make half a million lasting objects, which Python would search for cycles again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _stand_in(name: str, functions: tuple[str, ...]) -> ModuleType:
    """A module of functions that import the real one when they are called."""

    def forwarding(function: str) -> Callable[..., Any]:
        return lambda *args, **more: getattr(importlib.import_module(name), function)(*args, **more)

    module = ModuleType(name)
    vars(module).update({function: forwarding(function) for function in functions})
    return module


def _import_nbgrader() -> None:
    """The stand-ins are gone afterwards, so a course's own plugins may import anything."""
    stand_ins: dict[str, Any] = dict.fromkeys(_NEVER_NEEDED)
    stand_ins |= {name: _stand_in(name, functions) for name, functions in _SELDOM_NEEDED.items()}
    stand_ins = {name: module for name, module in stand_ins.items() if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        # An nbgrader that needs more of them is imported in the usual way, when it is used.
        with contextlib.suppress(ImportError):
            importlib.import_module("jsonschema")
            importlib.import_module("nbgrader.utils")
    finally:
        for name in stand_ins:
            del sys.modules[name]


def prepare() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # At its end Python would search everything once more.
    atexit.register(gc.freeze)
    _import_nbgrader()
