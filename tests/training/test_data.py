import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from minigraph import standardise, validation_split


@pytest.mark.parametrize(("dtype", "rows"), [(np.float16, 500), (np.float32, 2_000_000)])
def test_standardise_keeps_its_digits(dtype, rows):
    train = np.random.default_rng(0).normal(1000, 20, (rows, 2)).astype(dtype)
    scaled, _ = standardise(train, train[:1])
    assert scaled.dtype == np.float32
    assert_allclose(scaled.mean(axis=0, dtype=float), 0, atol=1e-5)
    assert_allclose(scaled.std(axis=0, dtype=float), 1, atol=1e-5)


def test_standardise_only_shifts_a_constant_column():
    assert_array_equal(standardise([[1, 5], [3, 5]], [[4, 7]])[1], [[2, 2]])


def test_standardise_matches_the_columns_of_tables_by_name():
    train = pd.DataFrame({"area": [1, 3], "age": [10, 30]})
    test = standardise(train, pd.DataFrame({"age": [40], "area": [2]}))[1]
    assert test.to_dict("list") == {"area": [0], "age": [2]}


@pytest.mark.parametrize(
    ("train", "test", "message"),
    [
        ([[1, 2], [3, np.nan]], [[1, 2]], "Column 1 of train.*row 1"),
        ([[1, 2], [3, 4]], [[np.inf, 2]], "Column 0 of test"),
        (pd.DataFrame({"area": [1, 2], "age": [None, 3]}), [[1, 2]], "Column 'age'"),
        ([[1, 2], [3, 4]], [[1]], "columns differ"),
    ],
)
def test_standardise_names_what_it_cannot_scale(train, test, message):
    with pytest.raises(ValueError, match=message):
        standardise(train, test)


@pytest.mark.parametrize("form", [np.array, list, pd.DataFrame])
def test_rows_stay_together_whatever_their_index(form):
    rng = np.random.default_rng(0)
    y = pd.Series(range(10), index=rng.permutation(10))
    x_train, y_train, x_val, y_val = validation_split(form(range(10)), y, 0.3, rng)
    assert_array_equal(np.ravel(x_train), y_train)
    assert_array_equal(np.ravel(x_val), y_val)
    assert sorted([*y_train, *y_val]) == list(range(10)) and len(y_val) == 3
