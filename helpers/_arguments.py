"""Checks on what callers pass. Kernels do not check bounds, so nothing reaches one unchecked."""

from collections.abc import Collection
from numbers import Integral

import numpy as np

from helpers._threads import in_chunks

Rng = np.random.Generator | int | None
LARGEST_FLOAT32, LARGEST_FLOAT64 = 1e15, 1e150  # Squared distances must not overflow.


def whole_number(name: str, value: object, least: int = 1) -> int:
    """Return `value` as an int, or say why it is not a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return int(value)


def one_of(name: str, value: str, choices: Collection[str]) -> str:
    """Return `value`, or list the choices that it should have been among."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")
    return value


def points(
    name: str, value: object, dtype: type[np.floating] | None = None, *, check_finite: bool = True
) -> np.ndarray:
    """Return `value` as a C-contiguous float array with one finite point a row.

    Without `dtype`, float32 stays float32, as do the types that it holds exactly (bool, 8- and
    16-bit integers). Everything else becomes float64. The result may be the caller's own array.
    """
    if hasattr(value, "toarray"):
        raise TypeError(f"{name} must be a dense array; call .toarray() on a sparse one")
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"the points in {name} must all have the same length") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype.name} values")
    if array.ndim != 2 or array.shape[1] == 0:
        raise ValueError(
            f"{name} must have shape (points, dimensions), not {array.shape}; "
            "write a single point as [point]"
        )
    fits_float32 = np.can_cast(array.dtype, np.float32)
    result = np.ascontiguousarray(array, dtype or (np.float32 if fits_float32 else np.float64))
    # NaN fails the test too, and nothing is allocated.
    limit = LARGEST_FLOAT32 if result.dtype == np.float32 else LARGEST_FLOAT64
    if check_finite and array.dtype.kind == "f" and not _all_within(result.ravel(), limit):
        row = np.flatnonzero(~(np.abs(result) <= limit).all(axis=1))[0]
        if np.isfinite(array[row]).all():
            raise ValueError(f"row {row} of {name} is too large: {result.dtype} allows {limit:g}")
        raise ValueError(f"{name} must be finite, but row {row} holds NaN or infinity")
    return result


def points_or_bytes(name: str, value: object) -> np.ndarray:
    """Like `points`, but a `uint8` array is returned as it is."""
    if isinstance(value, np.ndarray) and value.dtype == np.uint8:
        points(name, value[:1] if value.ndim == 2 else value)
        return value
    return points(name, value)


def _all_within(values: np.ndarray, limit: float) -> bool:
    """In chunks small enough that the second pass finds them in the cache."""

    def check(start: int, stop: int) -> bool:
        return bool(-limit <= values[start:stop].min() <= values[start:stop].max() <= limit)

    return all(in_chunks(check, len(values), cost=values.itemsize / 30, grain=1.5e5))


def same_dimension(**arrays: np.ndarray) -> None:
    """Raise unless all these point arrays have equally many columns."""
    if len({array.shape[1] for array in arrays.values()}) > 1:
        found = " and ".join(f"{name} has {array.shape[1]}" for name, array in arrays.items())
        raise ValueError(f"points must have the same number of dimensions, but {found}")


def directions(name: str, value: object) -> np.ndarray:
    """Like `points`, for work with angles: no point may be zero, or too extreme to square."""
    array = points(name, value, check_finite=False)
    squares = np.einsum("ij,ij->i", array, array)
    for row in np.flatnonzero(~((squares > 1e-30) & (squares < 1e30))):
        size = float(np.abs(array[row]).max())
        if not np.isfinite(size):
            raise ValueError(f"{name} must be finite, but row {row} holds NaN or infinity")
        if size == 0:
            raise ValueError(f"row {row} of {name} is the zero vector, which has no angle")
        if not 1e-30 < size < 1e30:
            raise ValueError(f"row {row} of {name} is too short or too long: rescale it")
    return array


def within(name: str, value: object, least: float, most: float) -> np.ndarray:
    """Return a number or numbers as a float64 array, or name one that is out of range."""
    array = np.asarray(value, dtype=np.float64)
    outside = array[~((array >= least) & (array <= most))]
    if outside.size:
        raise ValueError(f"{name} must lie between {least} and {most}, not {outside[0]}")
    return array
