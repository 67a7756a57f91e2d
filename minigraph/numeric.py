"""Gradients without calculus: nudge each number, and see how far the result moves."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph.graph import Array


def central_difference(function: Callable[[float], Any], x: float, h: float) -> Any:
    """The slope of the secant from x − h to x + h."""
    return (function(x + h) - function(x - h)) / (2 * h)


def numeric_gradient(function: Callable[[Array], Any], x: ArrayLike, h: float = 1e-5) -> Array:
    """The gradient at x of a function that returns one number, computed in float64."""
    point = np.array(x, dtype=np.float64)
    gradient = np.zeros_like(point)

    def with_entry(index: tuple[int, ...]) -> Callable[[float], float]:
        def nudged(entry: float) -> float:
            moved = point.copy()
            moved[index] = entry
            return np.asarray(function(moved)).item()

        return nudged

    for index in np.ndindex(point.shape):
        gradient[index] = central_difference(with_entry(index), point.item(index), h)
    return gradient


def relative_error(a: ArrayLike, b: ArrayLike) -> float:
    """The largest difference between a and b, as a share of the largest entry in either."""
    scale = np.maximum(np.abs(a), np.abs(b)).max()
    return float(np.abs(np.subtract(a, b)).max() / scale) if scale else 0.0
