"""Reading what a student returned: lenient about form, strict about value."""

import math
import numbers
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from autograder.calls.caller import Seed, Wrong

_SEQUENCES = (list, tuple, range, np.ndarray)
_NUMPY = (np.ndarray, np.generic)
_EXACT = frozenset((int, str, bool, type(None)))
_SHOWN_ITEMS = 24
_SHOWN_CHARACTERS = 300


def require(condition: object, message: str) -> None:
    """Fail the part with `message` unless `condition` holds."""
    if not condition:
        raise Wrong(message)


def show(value: Any, depth: int = 3) -> str:
    """A short form of `value`, as a student would type it."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        if value.size > _SHOWN_ITEMS:
            return f"<{value.dtype} array of shape {value.shape}>"
        return show(value.tolist(), depth)
    if isinstance(value, np.random.Generator | Seed):
        return "rng"
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, list | tuple | Set | Mapping):
        return _show_items(value, depth)
    if isinstance(value, int) and value.bit_length() > 900:
        return f"<an integer of {value.bit_length()} bits>"
    if isinstance(value, numbers.Rational):
        return str(value) if int(value.denominator).bit_length() < 900 else "<a huge fraction>"
    text = getattr(value, "__name__", None) or repr(value)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def _show_items(value: Any, depth: int) -> str:
    shown: list[str] = []
    for item in value:
        if depth == 0 or len(shown) == _SHOWN_ITEMS or sum(map(len, shown)) > _SHOWN_CHARACTERS:
            shown.append(f"... ({len(value)} in all)")
            break
        entry = f": {show(value[item], depth - 1)}" if isinstance(value, Mapping) else ""
        shown.append(show(item, depth - 1) + entry)
    if isinstance(value, Set) and not value:
        return "set()"
    brackets = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
    comma = "," if isinstance(value, tuple) and len(value) == 1 else ""
    return brackets[0] + ", ".join(shown) + comma + brackets[1]


def same(got: Any, expected: Any, rtol: float = 1e-7, atol: float = 1e-9) -> bool:
    """Equal in value, by the rule of the visible examples: lists, tuples and arrays are alike.

    Numbers have a tolerance, except that a whole number must equal an expected integer.
    """
    if isinstance(expected, _NUMPY):
        if _surely_same(got, expected, rtol, atol):
            return True
        expected = expected.tolist()
    if isinstance(got, _NUMPY):
        got = got.tolist()
    if isinstance(expected, _SEQUENCES):
        if type(got) is list and type(expected) is list and _flat(got) and got == expected:
            return True
        return (
            isinstance(got, _SEQUENCES)
            and len(got) == len(expected)
            and all(same(a, b, rtol, atol) for a, b in zip(got, expected, strict=True))
        )
    if isinstance(expected, Mapping):
        return (
            isinstance(got, Mapping)
            and got.keys() == expected.keys()
            and all(same(got[key], expected[key], rtol, atol) for key in expected)
        )
    if got == expected:
        return True
    if not (
        isinstance(got, numbers.Real) and isinstance(expected, numbers.Real) and (rtol or atol)
    ):
        return False
    if isinstance(expected, numbers.Integral) and got % 1 == 0:
        return False
    try:
        return math.isclose(got, expected, rel_tol=rtol, abs_tol=atol)
    except OverflowError:
        return False


def _surely_same(got: Any, expected: Any, rtol: float, atol: float) -> bool:
    """The quick way for arrays. If it says no, the items are compared one by one."""
    if not isinstance(got, np.ndarray) or got.shape != expected.shape:
        return False
    if got.dtype == expected.dtype == np.float64:
        with np.errstate(all="ignore"):
            allowed = np.maximum(rtol * np.abs(expected), atol)
            return bool((np.abs(got - expected) < allowed).all() or (got == expected).all())
    return (
        got.dtype == expected.dtype and got.dtype.kind in "biuf" and np.array_equal(got, expected)
    )


def _flat(items: list[Any]) -> bool:
    return _EXACT.issuperset(map(type, items))


def _not(kind: str, value: object, what: str) -> Wrong:
    return Wrong(f"{what} should be {kind}, but is {show(value)}")


def as_float(value: Any, what: str = "the result", *, finite: bool = True) -> float:
    size: Any = abs(value) if isinstance(value, numbers.Real) else math.inf
    if not size > 1e308:
        if not math.isnan(value):
            return float(value)
    elif isinstance(value, float | np.floating) and not finite:
        return float(value)
    raise _not("a finite number" if finite else "a number", value, what)


def as_int(value: Any, what: str = "the result") -> int:
    """A whole number of any type, 3.0 included."""
    whole_float = isinstance(value, float | np.floating) and float(value).is_integer()
    if whole_float or (isinstance(value, numbers.Rational) and value.denominator == 1):
        return int(value)
    raise _not("a whole number", value, what)


def as_bool(value: Any, what: str = "the result") -> bool:
    if isinstance(value, int | np.bool_) and value in (0, 1):
        return bool(value)
    raise _not("True or False", value, what)


def as_list(value: Any, what: str = "the result", *, length: int | None = None) -> list[Any]:
    """The items of a list, tuple or array."""
    if not isinstance(value, _SEQUENCES):
        raise _not("a sequence", value, what)
    if length is not None and len(value) != length:
        raise Wrong(f"{what} should have {length} items, but has {len(value)}: {show(value)}")
    return value.tolist() if isinstance(value, np.ndarray) else list(value)


def as_ints(value: Any, what: str = "the result", *, length: int | None = None) -> list[int]:
    items = as_list(value, what, length=length)
    return [item if type(item) is int else as_int(item, f"each item of {what}") for item in items]


def as_dict(value: Any, what: str = "the result") -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise _not("a dict", value, what)
    return dict(value)


def as_array(
    value: Any,
    shape: tuple[int | None, ...],
    what: str = "the result",
    *,
    finite: bool = True,
) -> np.ndarray:
    """A float64 array of the given shape, in which None stands for any length."""
    try:
        if not isinstance(value, _SEQUENCES) or np.asarray(value).dtype.kind not in "biufO":
            raise TypeError
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise _not("an array of numbers", value, what) from None
    if array.shape == (0,) and len(shape) > 1 and shape[0] in (0, None):
        array = array.reshape(0, *(length or 0 for length in shape[1:]))
    if array.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    ):
        wanted_shape = str(shape).replace("None", "any")
        raise Wrong(f"{what} should have shape {wanted_shape}, but has shape {array.shape}")
    if finite and not np.isfinite(array).all():
        raise Wrong(f"{what} holds NaN or infinity: {show(array)}")
    return array
