"""Noticing NaN and infinity before they reach the weights, and naming their cause."""

import math
from collections.abc import Iterable

import numpy as np

from minigraph.graph import Array, Node


class TrainingDiverged(FloatingPointError):
    """The loss, a gradient or the data is not finite."""


def require_finite_data(data: Array, name: str, dtype: np.dtype) -> None:
    """Refuse NaN, infinity, and numbers that would become infinite in the model's precision."""
    largest = float(np.finfo(dtype).max)
    # The smallest and largest entries show both, and need no copy of a large data set.
    if data.size and not -largest <= float(data.min()) <= float(data.max()) <= largest:
        row = np.argwhere(~(np.abs(data, dtype=np.float64) <= largest))[0, 0]
        raise TrainingDiverged(
            f"The data holds NaN, infinity or a number too large for {dtype}, first in row {row} "
            f"of {name}. Remove or fill those rows."
        )


def not_finite(loss: float, trainables: Iterable[Node] = ()) -> str:
    """What is NaN or infinite, in words. The text is empty if the loss and gradients are finite."""
    if not math.isfinite(loss):
        return f"The loss is {loss}"
    for node in trainables:
        if node.grad is not None and not np.isfinite(node.grad).all():
            return f"The gradient of {node.name} is NaN or infinite"
    return ""


def diverged(problem: str, x: Array, y: Array, dtype: np.dtype) -> TrainingDiverged:
    """The error for such a problem. If the batch itself is the cause, that is raised instead."""
    require_finite_data(x, "the batch's x", dtype)
    require_finite_data(y, "the batch's y", dtype)
    return TrainingDiverged(
        f"{problem}, so training stopped. Make a new model, and try a learning rate ten times "
        "smaller, or scale the inputs and the targets to about ±1."
    )
