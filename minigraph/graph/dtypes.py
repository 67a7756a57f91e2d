"""Turning what users feed into arrays of floats, or of integers where those are needed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minigraph.graph.errors import GraphError, ShapeError

Array = NDArray[Any]
Shape = tuple[int, ...]


def real_array(value: Any, name: str, shape: Sequence[int | None] | None) -> Array:
    """A copy of the value for the input called `name`, which may have declared a shape."""
    try:
        array = np.array(value)
    except ValueError as error:
        raise ShapeError(f"The rows fed to {name} differ in length.") from error
    except TypeError as error:
        raise GraphError(f"{name} needs real numbers, but was fed {value!r:.60}.") from error
    if array.dtype.kind not in "fiub":
        raise GraphError(f"{name} needs real numbers, but was fed {value!r:.60}.")
    if shape is not None and not _fits(array.shape, shape):
        raise ShapeError(f"{name} has shape {shape}, but was fed {array.shape}.")
    return array


def _fits(shape: Shape, declared: Sequence[int | None]) -> bool:
    return len(shape) == len(declared) and all(
        wanted in (None, length) for length, wanted in zip(shape, declared, strict=True)
    )


def as_floats(array: Array) -> Array:
    """Integers of up to 16 bits become float32, and wider ones float64."""
    return array if array.dtype.kind == "f" else array.astype(np.result_type(array, np.float32))


def as_integers(array: Array, fed_dtype: np.dtype | None) -> Array:
    """Whole numbers in a type that can index an array. Other numbers are left as they are.

    What was fed as True and False goes back to that, since a mask and a list of positions select
    different things.
    """
    is_mask = (array.dtype if fed_dtype is None else fed_dtype).kind == "b"
    dtype = np.bool if is_mask else np.intp
    if array.dtype.kind != "f":
        return array.astype(dtype, copy=False)
    with np.errstate(invalid="ignore"):
        integers: Array = array.astype(dtype)
    return integers if np.array_equal(integers, array) else array
