"""Functions of CPython's stable C interface, with which a kernel reads a list of strings in place.

A kernel that calls them must keep the GIL. An object is given by its address, as from `id`.
"""

from typing import Any

from numba import types

_OBJECT, _SIZE = types.intp, types.intp


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    return types.ExternalFunction(name, result(*arguments))


list_item = _declare("PyList_GetItem", _OBJECT, _OBJECT, _SIZE)
string_length = _declare("PyUnicode_GetLength", _SIZE, _OBJECT)
utf8_of = _declare(
    "PyUnicode_AsUTF8AndSize", types.CPointer(types.uint8), _OBJECT, types.CPointer(_SIZE)
)
clear_error = _declare("PyErr_Clear", types.void)
