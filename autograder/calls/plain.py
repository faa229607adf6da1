"""Plain data: all that can leave a student's process. Decoding it never runs their code."""

import itertools
import math
import numbers
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MappingView, Set
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from typing import Any

import msgpack
import numpy as np

MAX_BYTES = 64 * 2**20
MAX_YIELDED = 1_000_000
MAX_DIGITS = 20_000
ARRAY_KINDS = "biufcSU"


class Tag(IntEnum):
    """A value that MessagePack lacks travels as a list that starts with one of these."""

    TUPLE = 1
    SET = 2
    ARRAY = 3
    BIG_INT = 4
    FRACTION = 5
    COMPLEX = 6
    OBJECT = 7


class Undecodable(Exception):
    """The bytes are not plain data."""


_MARKERS = {tag: msgpack.ExtType(int(tag), b"") for tag in Tag}
_TAGS = {int(tag): tag for tag in Tag}


def _tagged(tag: Tag, *fields: object) -> list[object]:
    return [_MARKERS[tag], *fields]


def _simplify(value: Any, keep: Callable[[object], object]) -> object:
    """One step towards plain data. A subclass loses its behaviour, such as a forged `==`."""
    if isinstance(value, tuple):
        return _tagged(Tag.TUPLE, *value)
    if isinstance(value, np.ndarray):
        if value.ndim == 0 or value.dtype.kind not in ARRAY_KINDS:
            return value.tolist()
        return _tagged(Tag.ARRAY, value.dtype.str, list(value.shape), np.asarray(value).tobytes())
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        whole = int(value)
        return whole if -(2**63) <= whole < 2**64 else _tagged(Tag.BIG_INT, hex(whole))
    if isinstance(value, Decimal):
        value = Fraction(value) if value.is_finite() else float(value)
    if isinstance(value, Fraction):
        return _tagged(Tag.FRACTION, value.numerator, value.denominator)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, numbers.Complex):
        return _tagged(Tag.COMPLEX, float(value.real), float(value.imag))
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, bytes):
        return bytes(memoryview(value))
    if isinstance(value, Mapping):
        return dict(value.items())
    if isinstance(value, list | deque | range | MappingView | Iterator) or _is_numba_list(value):
        items = list(itertools.islice(value, MAX_YIELDED + 1))
        if len(items) > MAX_YIELDED:
            raise ValueError(f"the result has more than {MAX_YIELDED:,} items")
        return items
    if isinstance(value, Set):
        return _tagged(Tag.SET, *value)
    return _tagged(Tag.OBJECT, keep(value))


def _is_numba_list(value: object) -> bool:
    return type(value).__module__ == "numba.typed.typedlist"


def encode(value: object, keep: Callable[[object], object]) -> bytes:
    """Serialise `value`. Anything with behaviour stays behind, under the name `keep` gives it."""
    packed = msgpack.packb(
        value,
        default=lambda item: _simplify(item, keep),
        strict_types=True,
        unicode_errors="replace",
    )
    if len(packed) > MAX_BYTES:
        raise ValueError(f"the result is larger than {MAX_BYTES // 2**20} MB")
    return packed


def _array(dtype: str, shape: list[int], data: bytes) -> np.ndarray:
    if not isinstance(dtype, str) or np.dtype(dtype).kind not in ARRAY_KINDS:
        raise ValueError(f"arrays of {dtype!r} are not plain")
    if math.prod(max(1, length) for length in shape) > max(len(data), MAX_YIELDED):
        raise ValueError(f"an empty array of shape {shape} is too large")
    return np.frombuffer(data, dtype).reshape(shape).copy()


def _big_int(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ValueError(f"an integer has more than {MAX_DIGITS:,} hexadecimal digits")
    return int(digits, 16)


_REBUILD: dict[Tag, Callable[..., object]] = {
    Tag.TUPLE: lambda *items: items,
    Tag.SET: lambda *items: frozenset(items),
    Tag.ARRAY: _array,
    Tag.BIG_INT: _big_int,
    Tag.FRACTION: lambda top, bottom: Fraction(int(top), int(bottom)),
    Tag.COMPLEX: complex,
}


def decode(data: bytes, stand_in: Callable[[Any], object]) -> Any:
    """Rebuild a value, with `stand_in(name)` in the place of each object that stayed behind."""

    def rebuild(items: list[Any]) -> object:
        if not items or type(items[0]) is not Tag:
            return items
        return (stand_in if items[0] is Tag.OBJECT else _REBUILD[items[0]])(*items[1:])

    try:
        return msgpack.unpackb(
            data, ext_hook=lambda code, _: _TAGS[code], list_hook=rebuild, strict_map_key=False
        )
    except Exception as error:
        raise Undecodable(str(error) or type(error).__name__) from None
