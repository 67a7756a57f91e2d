"""Rows of data: checking their shape, scaling them, holding some out, and making batches."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph.graph import Array, Shape, ShapeError
from minigraph.setting_checks import whole_number


def standardise(train: Any, test: Any) -> tuple[Any, Any]:
    """Scale each column of both by the mean and standard deviation of the training rows alone.

    Arrays give arrays, and pandas tables give tables.
    """
    if hasattr(train, "columns") and hasattr(test, "columns"):
        test = test[train.columns]
    # Sums in float16 overflow, and long sums in float32 lose their digits.
    values = _finite_float64(train, "train")
    if not values.ndim or not len(values):
        raise ValueError("standardise needs at least one training row.")
    test_shape = _finite_float64(test, "test").shape
    if test_shape[len(test_shape) - values.ndim + 1 :] != values.shape[1:]:
        raise ShapeError(f"train is {values.shape} and test is {test_shape}: the columns differ.")
    mean = values.mean(axis=0)
    spread = np.where(np.ptp(values, axis=0) == 0, 1, values.std(axis=0))  # A constant is shifted.
    return _scaled(train, mean, spread), _scaled(test, mean, spread)


def _finite_float64(data: Any, name: str) -> Array:
    values = np.asarray(data, dtype=np.float64)
    if not np.isfinite(values).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(values)))[0].tolist()
        column = ", ".join(map(str, place[1:] or [0]))
        if hasattr(data, "columns"):
            column = repr(data.columns[place[1]])
        raise ValueError(
            f"Column {column} of {name} holds NaN or infinity, first in row {place[0]}. "
            "Remove or fill those rows."
        )
    return values


def _scaled(data: Any, mean: Array, spread: Array) -> Any:
    if hasattr(data, "iloc"):
        return (data.astype(np.float64) - mean) / spread
    data = np.asarray(data)
    dtype = np.result_type(data, np.float32) if data.dtype.kind == "f" else np.float64
    return ((data.astype(np.float64) - mean) / spread).astype(dtype, copy=False)


def validation_split(
    x: Any, y: Any, fraction: float, rng: np.random.Generator
) -> tuple[Any, Any, Any, Any]:
    """Hold out a random `fraction` of the rows: (x_train, y_train, x_val, y_val)."""
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} rows, but y has {len(y)}.")
    if not 0 < fraction < 1:
        raise ValueError(f"The fraction has to lie between 0 and 1, not {fraction}.")
    held, kept = np.split(rng.permutation(len(x)), [round(len(x) * fraction)])
    # `take` picks by position. On a pandas Series, y[rows] would pick by label.
    x_train, y_train, x_val, y_val = (
        np.take(data, rows, axis=0) for rows in (kept, held) for data in (x, y)
    )
    return x_train, y_train, x_val, y_val


def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[Array]:
    """Shuffle the row numbers 0 … n − 1 and cut them into batches. The last may be short."""
    rows, batch_size = rng.permutation(n), whole_number("batch_size", batch_size)
    return [rows[start : start + batch_size] for start in range(0, n, batch_size)]


def real_numbers(data: ArrayLike, name: str) -> Array:
    """The data as an array, without a copy."""
    array = np.asarray(data)
    if array.dtype.kind not in "fiub":
        raise ValueError(f"{name} has to hold real numbers, not {array.dtype}.")
    return array


def fits_rows(data: Array, shape: Shape) -> bool:
    """Whether each row has this shape, apart from axes of length 1."""
    return data.ndim > 0 and [n for n in data.shape[1:] if n != 1] == [n for n in shape if n != 1]


def as_rows(data: Array, shape: Shape, name: str) -> Array:
    """Data as rows of the given shape, without a copy."""
    if data.ndim and data.shape[1:] == shape:
        return data
    if not fits_rows(data, shape):
        needs = ", ".join(map(str, ("n", *shape)))
        raise ShapeError(f"{name} has shape {data.shape}, but the model needs ({needs}).")
    return data.reshape(len(data), *shape)
