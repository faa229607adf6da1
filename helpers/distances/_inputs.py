"""Turn what callers pass into the arrays that kernels read, or say what is wrong with it.

Each function takes two collections as keyword arguments, whose names go into its messages.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from helpers._arguments import points, same_dimension
from helpers._compile import kernel
from helpers._exact import exact_array, one_type
from helpers._threads import in_chunks
from helpers.distances import _metrics
from helpers.distances._sequences import sequences
from helpers.distances._tiles import FEW_POINTS

POINT_METRICS = {
    "l1": _metrics.L1(),
    "l2": _metrics.L2(),
    "linf": _metrics.LInfinity(),
    "angle": _metrics.Angle(),
}
COORDINATE_METRICS = (*POINT_METRICS, "hamming")

HARMLESS = 1e14  # Well below the largest coordinate that `points` allows.


class Coordinates(NamedTuple):
    """A metric in the kernels' form, and two arrays of one dtype for it.

    Checking many points takes longer than measuring them against a few. But a NaN or a huge
    coordinate shows in the distances, so then the check is put off, and seldom needed.
    """

    metric: _metrics.Metric
    x: np.ndarray
    y: np.ndarray
    unchecked: tuple[str, Any] | None = None  # The name and the value of one input.

    def confirm(self, bound: float = np.inf) -> None:
        """Raise if the input was bad. `bound` is at least every total, or NaN if any of them is."""
        if self.unchecked and not bound < HARMLESS:
            points(*self.unchecked)


def coordinates(metric: str, **inputs: Any) -> Coordinates:
    """For one of `COORDINATE_METRICS`. The caller must `confirm` the result."""
    if metric == "hamming":
        return _symbol_rows(**inputs)
    few, many = sorted(inputs, key=lambda name: len(inputs[name]))
    later = metric in ("l1", "l2") and 0 < len(inputs[few]) < FEW_POINTS
    arrays = {
        name: points(name, value, check_finite=not (later and name == many))
        for name, value in inputs.items()
    }
    if later and np.abs(arrays[few]).max() > HARMLESS:
        points(many, inputs[many])
    same_dimension(**arrays)
    dtype = np.result_type(*arrays.values())
    arrays = {name: array.astype(dtype, copy=False) for name, array in arrays.items()}
    if metric == "angle":
        arrays = {name: _unit_rows(name, array) for name, array in arrays.items()}
    x, y = map(read_only, arrays.values())
    return Coordinates(POINT_METRICS[metric], x, y, (many, inputs[many]) if later else None)


def read_only(array: np.ndarray) -> np.ndarray:
    """Numba compiles anew for read-only arrays, so kernels are given that kind alone."""
    view = array.view()
    view.flags.writeable = False
    return view


def _unit_rows(name: str, array: np.ndarray) -> np.ndarray:
    source, unit, lengths = read_only(array), np.empty_like(array), np.empty(len(array))
    in_chunks(
        lambda *span: _normalise(source, unit, lengths, *span), len(array), cost=array.shape[1]
    )
    if not lengths.all():
        raise ValueError(f"row {lengths.argmin()} of {name} is zero, so it has no angle")
    return unit


@kernel(fastmath={"reassoc"}, error_model="numpy")
def _normalise(
    array: np.ndarray, unit: np.ndarray, lengths: np.ndarray, start: int, stop: int
) -> None:
    for row in range(start, stop):
        total = 0.0
        for coordinate in range(array.shape[1]):
            value = np.float64(array[row, coordinate])
            total += value * value
        length = np.sqrt(total)
        if total < 1e-290:  # The squares underflowed. This way is slower, but has none.
            length = 0.0
            for coordinate in range(array.shape[1]):
                length = np.hypot(length, np.float64(array[row, coordinate]))
        lengths[row] = length
        for coordinate in range(array.shape[1]):
            unit[row, coordinate] = array[row, coordinate] / length


def to_words(packed: np.ndarray) -> np.ndarray:
    """Rows of packed bits as rows of 64-bit words, padded with zeros."""
    packed = np.ascontiguousarray(packed).view(np.uint8)
    if spare := -packed.shape[1] % 8:
        packed = np.pad(packed, ((0, 0), (0, spare)))
    return read_only(np.require(packed.view(np.uint64), requirements=["ALIGNED"]))


def is_binary(array: np.ndarray) -> bool:
    return array.dtype == bool or bool(((array == 0) | (array == 1)).all())


def _symbol_rows(**inputs: Any) -> Coordinates:
    """For Hamming distance: bits are packed, and other symbols become int32."""
    inputs = {name: collection(name, value) for name, value in inputs.items()}
    x: np.ndarray
    y: np.ndarray
    if all(isinstance(row, str | bytes) for rows in inputs.values() for row in rows):
        encoded = sequences(**inputs)
        lengths = np.unique(np.concatenate([np.diff(each.bounds) for each in encoded]))
        if len(lengths) > 1:
            raise ValueError(f"hamming needs equal lengths, not {lengths[0]} and {lengths[-1]}")
        x, y = (
            each.joined().view(np.int32).reshape(len(each.bounds) - 1, lengths.sum())
            for each in encoded
        )
    else:
        arrays = {name: matrix(name, value) for name, value in inputs.items()}
        same_dimension(**arrays)
        x, y = one_type(*arrays.values())
    if is_binary(x) and is_binary(y):
        x, y = (to_words(np.packbits(array != 0, axis=1)) for array in (x, y))
        return Coordinates(_metrics.DifferentBits(), x, y)
    if not np.can_cast(np.result_type(x, y), np.int32):
        codes = np.unique(np.concatenate([x, y]), return_inverse=True)[1].reshape(-1, x.shape[1])
        x, y = codes[: len(x)], codes[len(x) :]
    x, y = (read_only(np.ascontiguousarray(array, np.int32)) for array in (x, y))
    return Coordinates(_metrics.DifferentSymbols(), x, y)


def matrix(name: str, value: Any) -> np.ndarray:
    """A checked matrix of numbers in its own dtype, since floats would merge large integers."""
    if not (isinstance(value, np.ndarray) and value.dtype.kind in "biu" and value.ndim == 2):
        points(name, value)
    return exact_array(value)


def collection(name: str, value: Any) -> Any:
    """`value` as something with a length and an order. One bare string or set is a mistake."""
    if isinstance(value, str | bytes | set | frozenset) or not isinstance(value, Iterable):
        kind = type(value).__name__
        raise TypeError(f"{name} must be a list of items, not one {kind}; write one item as [item]")
    if hasattr(value, "toarray"):
        points(name, value)  # Refuses a sparse matrix, with advice.
    if hasattr(value, "__array__"):  # Iterating over a data frame would give its column names.
        return np.asarray(value)
    return value if isinstance(value, Sequence) else list(value)
