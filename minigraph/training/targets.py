"""Giving y to a loss in the form that the loss declares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph.graph import Array, Input, Node, Shape, ShapeError
from minigraph.nodes import Reshape
from minigraph.training.data import as_rows, fits_rows, real_numbers


def prepare_targets(y: ArrayLike, targets: str | None, shape: Shape) -> Array:
    """y for outputs whose rows have this shape. `targets` is what the loss declares."""
    y = real_numbers(y, "y")
    if targets == "classes":
        return y if y.shape[1:] == shape else _class_numbers(y, shape)
    # Whatever the loss, axes of length 1 are lined up: (n,) against (n, 1) would broadcast.
    if targets == "values" or fits_rows(y, shape):
        return as_rows(y, shape, "y")
    if y.dtype.kind != "f" and fits_rows(y, shape[:-1]):
        return as_rows(y, shape[:-1], "y")
    return y


def _class_numbers(y: Array, shape: Shape) -> Array:
    if not fits_rows(y, shape[:-1]):
        hint = " Is a Flatten() missing from the model?" if y.ndim < len(shape) else ""
        raise ShapeError(
            f"y has shape {y.shape}, but outputs of shape {(len(y), *shape)} need class numbers "
            f"of shape {(len(y), *shape[:-1])}, or one-hot rows.{hint}"
        )
    labels = as_rows(y, shape[:-1], "y")
    if labels.dtype.kind == "f":
        strays = labels[~np.isfinite(labels) | (labels != labels.round())]
        if strays.size:
            raise ValueError(f"Each label has to be a whole class number, not {strays[0]}.")
    return labels.astype(np.intp, copy=False)


class AttachedLoss:
    """A loss node on top of some outputs, with an input for y."""

    def __init__(self, loss: Any, outputs: Node, shape: Shape, dtype: np.dtype) -> None:
        self.targets = getattr(loss, "targets", None)
        if self.targets not in (None, "values", "classes"):
            raise ValueError(f'A loss\'s targets are "values" or "classes", not {self.targets!r}.')
        self.outputs, self._dtype = outputs, dtype
        self._metrics = getattr(loss, "metrics", {})
        # The cross-entropy of the lessons takes a matrix, so each step becomes one more row.
        self._merged_axes = len(shape) if self.targets == "classes" else 1
        self._y = Input("y")
        rows = Reshape(outputs, (-1, shape[-1])) if self._merged_axes > 1 else outputs
        self.cost: Node = loss(self._y, rows)

    def feed(self, y: Array, shape: Shape) -> None:
        """Feed prepared targets. Those with one number per output get the model's precision."""
        dtype = self._dtype if y.shape[1:] == shape else None
        if self._merged_axes > 1:
            y = y.reshape(-1, *y.shape[self._merged_axes :])
        self._y.lend(y, dtype)

    def scores(self, y: Array) -> dict[str, float]:
        """The loss of the latest forward pass, and the metrics that it declares."""
        outputs = self.outputs.value
        scores = {name: float(metric(y, outputs)) for name, metric in self._metrics.items()}
        return {"loss": np.asarray(self.cost.value).item(), **scores}
