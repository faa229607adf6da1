import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from helpers import _vectors as v


@numba.njit
def float_operations(x, y, out):
    a, b = v.load(x, 0, 8), v.load(y, (1, 0), 8)
    total = v.splat(x[0], 8)
    total += a
    results = (
        total - b * 2,
        v.square_root(abs(a)),
        min(a, b),
        max(a, 0.5),
        v.multiply_add(a, 3, b),
        v.where(a < b, a, 7),
        v.convert(v.convert(a, np.int32), np.float32),
    )
    for row, result in enumerate(results):
        v.store(out, (row, 0), result)
    return v.sum_lanes(a), v.min_lane(a), v.max_lane(a), v.mask_bits(a >= b)


@numba.njit
def integer_operations(x, y, out):
    a, b = v.load(x, 0, 8), v.load(y, 0, 8)
    results = (a * b + 1, (a & b) | ~a, (a ^ b) << 3, a >> 5, min(a, b), v.popcount(a))
    for row, result in enumerate(results):
        v.store(out, (row, 0), result)
    return v.popcount(x[0]), v.trailing_zeros(40), v.max_lane(v.reinterpret(a, np.uint8))


def test_float_lanes_agree_with_numpy():
    x = np.array([3, -1.5, 0, 8, -4, 2.25, 1, 6], np.float32)
    b = x[::-1]
    out = np.empty((7, 8), np.float32)
    reductions = float_operations(x, np.array([x, b]), out)
    expected = [
        x[0] + x - b * 2,
        np.sqrt(abs(x)),
        np.minimum(x, b),
        np.maximum(x, 0.5),
        x * 3 + b,
        np.where(x < b, x, 7),
        np.trunc(x),
    ]
    np.testing.assert_array_equal(out, expected)
    assert reductions == (x.sum(), -4, 8, np.packbits(x >= b, bitorder="little")[0])


@pytest.mark.parametrize("dtype", [np.uint64, np.int32])
def test_integer_lanes_agree_with_numpy(dtype):
    limits = np.iinfo(dtype)
    a, b = np.random.default_rng(0).integers(limits.min, limits.max, (2, 8), dtype)
    ones = np.bitwise_count(a.view(f"u{a.itemsize}"))
    out = np.empty((6, 8), dtype)
    scalars = integer_operations(a, b, out)
    expected = [a * b + 1, (a & b) | ~a, (a ^ b) << 3, a >> 5, np.minimum(a, b), ones]
    np.testing.assert_array_equal(out, expected)
    assert scalars == (ones[0], 3, a.view(np.uint8).max())


def test_lanes_shift_up_by_one():
    @numba.njit
    def shift(values):
        before = v.load(values, 0, 8)
        v.store(values, 0, v.shift_lanes(before, 99))
        return v.last_lane(before)

    values = np.arange(8)
    assert shift(values) == 7
    assert values.tolist() == [99, *range(7)]


@pytest.mark.parametrize(("dtype", "count"), [("i4", 4), ("f4", 32), ("f8", 8)])
def test_four_vectors_are_summed_at_once(dtype, count):
    @numba.njit
    def add_up(rows, out):
        a, b = v.load(rows, (0, 0), count), v.load(rows, (1, 0), count)
        c, d = v.load(rows, (2, 0), count), v.load(rows, (3, 0), count)
        v.store(out, 0, v.sum_lanes_of_four(a, b, c, d))

    rows = np.random.default_rng(0).integers(-999, 999, (4, count)).astype(dtype)
    add_up(rows, out := np.empty(4, dtype))
    np.testing.assert_array_equal(out, rows.sum(axis=1))


def test_aligned_empty_starts_on_a_cache_line():
    for rows in range(1, 9):
        array = v.aligned_empty((rows, 3), np.float32)
        assert (array.shape, array.ctypes.data % 64) == ((rows, 3), 0)


@pytest.mark.parametrize("count", [4, 32])  # Too few lanes for x86's instruction, and enough.
@pytest.mark.parametrize(
    ("left", "right", "lane", "low", "high"),
    [("u1", "i1", "i2", (0, -90), (180, 90)), ("i2", "i2", "i4", (-32000,) * 2, (32000,) * 2)],
)
def test_pair_products_agree_with_numpy(count, left, right, lane, low, high):
    @numba.njit
    def multiply(a, b, out):
        v.store(out, 0, v.multiply_pairs(v.load(a, 0, count), v.load(b, 0, count)))

    a, b = np.random.default_rng(0).integers(low, high, (2 * count, 2)).T
    out = np.empty(count, lane)
    multiply(a.astype(left).view(lane), b.astype(right).view(lane), out)
    np.testing.assert_array_equal(out, (a * b).reshape(-1, 2).sum(axis=1))


@pytest.mark.parametrize("dtype", [np.uint32, np.float64])  # x86 has an instruction for the first.
def test_lanes_are_taken_as_numpy_takes_them(dtype):
    @numba.njit
    def take(values, places, out):
        v.store(out, 0, v.take_lanes(v.load(values, 0, 8), v.load(places, 0, 8)))

    values, places = np.arange(10, 18, dtype=dtype), np.int32([7, 0, 3, 3, 1, 6, 4, 2])
    out = np.empty(8, dtype)
    take(values, places, out)
    np.testing.assert_array_equal(out, values[places])


def test_kernels_are_right_on_a_cpu_with_only_the_narrowest_vectors():
    script = """
import numpy as np
from scipy.spatial.distance import cdist
from helpers import _vectors, distances, neighbors
data, queries = np.split(np.random.default_rng(0).normal(size=(10_201, 33)), [10_000])
print(_vectors.REGISTER_BYTES)
print((neighbors.knn(data, queries).indices[:, 0] == cdist(queries, data).argmin(axis=1)).all())
print(distances.pairwise(["kitten" * 20], ["sitting" * 20], "levenshtein").item())
"""
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.split() == ["16", "True", "60"]
