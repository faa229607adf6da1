import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from helpers import datasets
from helpers.quantization import ProductQuantizer


@pytest.fixture(scope="module")
def patches():
    data, queries = np.split(datasets.patches("test", 3037, rng=0), [3000])
    quantizer = ProductQuantizer(data, parts=4, centers=32, rng=0)
    return data, queries, quantizer, quantizer.encode(data)


def test_each_part_gets_its_nearest_centre(patches):
    data, _, quantizer, codes = patches
    assert codes.dtype == np.uint8 and quantizer.codebooks.shape == (4, 32, 16)
    pieces = zip(np.hsplit(data, 4), np.hsplit(quantizer.decode(codes), 4), strict=True)
    for book, (true, decoded) in zip(quantizer.codebooks, pieces, strict=True):
        errors = np.linalg.norm(true - decoded, axis=1)
        np.testing.assert_allclose(errors, cdist(true, book).min(axis=1), rtol=1e-5)
    assert np.array_equal(quantizer.encode(data[701:702].tolist()), codes[701:702])


def test_the_centres_are_about_as_good_as_scikit_learn_s(patches):
    data, _, quantizer, codes = patches
    theirs = sum(KMeans(32, random_state=0).fit(part).inertia_ for part in np.hsplit(data, 4))
    assert np.square(data - quantizer.decode(codes)).sum() < 1.07 * theirs


@pytest.mark.parametrize("k", [1, 10, 100, 3000])
def test_search_is_exact_on_the_decoded_points_and_keeps_its_bound(patches, k):
    data, queries, quantizer, codes = patches
    distances, indices = quantizer.search(codes, queries, k)
    decoded = quantizer.decode(codes)
    estimates = cdist(queries, decoded)
    np.testing.assert_allclose(distances, np.sort(estimates)[:, :k], rtol=1e-5)
    np.testing.assert_allclose(distances, np.take_along_axis(estimates, indices, 1), rtol=1e-5)
    assert (np.diff(indices)[np.diff(codes[indices], axis=1).any(axis=2) == 0] > 0).all()
    true = np.take_along_axis(cdist(queries, data), indices, 1)
    assert (abs(distances - true) <= np.linalg.norm(data - decoded, axis=1)[indices] + 1e-3).all()


@pytest.mark.parametrize(("parts", "centers", "size"), [(1, 3, 1), (6, 256, 1e-18), (48, 5, 1e12)])
def test_queries_in_a_group_get_exactly_what_they_get_alone(parts, centers, size):
    rng = np.random.default_rng(parts)
    data = (size * rng.normal(size=(1001, 48)) ** 3).astype(np.float32)
    quantizer = ProductQuantizer(data, parts, centers, rng=0)
    codes = quantizer.encode(data)
    queries = np.vstack([quantizer.decode(codes[:20]), 9 * data[:9], data[-10:]])
    for k in 1, 60:
        alone = [quantizer.search(codes, query[None], k) for query in queries]
        together = quantizer.search(codes, queries, k)
        np.testing.assert_equal([*map(np.vstack, zip(*alone, strict=True))], [*together])


def test_the_centres_do_not_depend_on_the_number_of_threads(monkeypatch):
    data, books = np.random.default_rng(0).integers(3, size=(300, 8)), []
    for threads in "1", "3":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        books.append(ProductQuantizer(data, parts=4, centers=12, rng=0).codebooks)
    np.testing.assert_array_equal(*books)


def test_parts_with_few_values_are_stored_exactly():
    data = np.random.default_rng(0).choice(3, (500, 4), p=[0.9, 0.05, 0.05])
    quantizer = ProductQuantizer(data, parts=2, centers=16, rng=0)
    assert np.array_equal(quantizer.decode(quantizer.encode(data)), data)
    assert quantizer.decode(quantizer.encode(data[:0])).shape == (0, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: ProductQuantizer(np.eye(6), parts=4), "does not divide 6"),
        (lambda _: ProductQuantizer(np.eye(8), centers=257), "at most 256"),
        (lambda _: ProductQuantizer(np.eye(8)), "only 8 points"),
        (lambda _: ProductQuantizer([[np.inf]], 1, 1), "finite"),
        (lambda ours: ours.encode([[1, 2]]), "same number of dimensions"),
        (lambda ours: ours.encode(np.full((1, 64), 1e20, "f4")), "row 0 of data is too large"),
        (lambda ours: ours.search([[0] * 4], np.full((1, 64), np.nan, "f4")), "finite"),
        (lambda ours: ours.search([[0] * 4], np.full((9, 64), np.nan, "f4")), "finite"),
        (lambda ours: ours.decode([[0, 0, 0, 32]]), "from 0 to 31"),
        (lambda ours: ours.decode([[0.0] * 4]), "whole numbers"),
        (lambda ours: ours.search([[0] * 3], np.eye(64)), r"shape \(points, 4\)"),
        (lambda ours: ours.search([[0] * 4], np.eye(64), k=2), "only 1 points"),
    ],
)
def test_bad_arguments_are_named(patches, call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(patches[2])
