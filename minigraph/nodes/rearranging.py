"""Nodes that move numbers without changing them. Each backward moves the gradient back."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph.graph import Array, Gradients, Node, Shape


class _Rearrangement(Node):
    """Labels or a mask are still labels or a mask after they have been moved."""

    def fed_dtype(self) -> np.dtype | None:
        return self.inputs[0].fed_dtype()


class Reshape(_Rearrangement):
    """The same elements in another shape, in which -1 stands for "whatever is left"."""

    def __init__(self, x: Node | ArrayLike, shape: Shape, name: str | None = None) -> None:
        Node.__init__(self, x, name=name)
        self.shape = shape

    def forward(self, x: Array) -> Array:
        return x.reshape(self.shape)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad.reshape(x.shape),)


class Transpose(_Rearrangement):
    """The axes in the order `axes`, or in reverse."""

    def __init__(
        self, x: Node | ArrayLike, axes: Sequence[int] | None = None, name: str | None = None
    ) -> None:
        Node.__init__(self, x, name=name)
        self.axes = axes

    def forward(self, x: Array) -> Array:
        return x.transpose(self.axes)

    def backward(self, grad: Array, x: Array) -> Gradients:
        undo = None if self.axes is None else np.argsort(np.mod(self.axes, x.ndim))
        return (np.transpose(grad, undo),)


class SwapAxes(_Rearrangement):
    """Two axes trade places."""

    def __init__(self, x: Node | ArrayLike, axis1: int, axis2: int, name: str | None = None):
        Node.__init__(self, x, name=name)
        self.axis1, self.axis2 = axis1, axis2

    def forward(self, x: Array) -> Array:
        return x.swapaxes(self.axis1, self.axis2)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad.swapaxes(self.axis1, self.axis2),)


class Index(_Rearrangement):
    """x[key], for any key that NumPy takes. A node in the key becomes a further input."""

    def __init__(self, x: Node | ArrayLike, key: Any, name: str | None = None) -> None:
        parts = key if isinstance(key, tuple) else (key,)
        self.node_places = [i for i, part in enumerate(parts) if isinstance(part, Node)]
        self.key = [None if isinstance(part, Node) else copy(part) for part in parts]
        self.integer_inputs = tuple(range(1, len(self.node_places) + 1))
        Node.__init__(self, x, *(parts[i] for i in self.node_places), name=name)

    def forward(self, x: Array, *indices: Array) -> Array:
        return x[_whole_key(self, indices)]

    def backward(self, grad: Array, x: Array, *indices: Array) -> Gradients:
        grad_x = np.zeros(x.shape, grad.dtype)
        # `grad_x[key] += grad` would count an element only once, however often it was picked.
        np.add.at(grad_x, _whole_key(self, indices), grad)
        return grad_x, *(np.zeros_like(index) for index in indices)


def _whole_key(node: Index, indices: Sequence[Array]) -> Any:
    values = dict(zip(node.node_places, indices, strict=True))
    return tuple(values.get(place, part) for place, part in enumerate(node.key))


class Concatenate(_Rearrangement):
    """The inputs joined along `axis`. With `axis=None` they are flattened first."""

    def __init__(self, *xs: Node | ArrayLike, axis: int | None = 0, name: str | None = None):
        Node.__init__(self, *xs, name=name)
        self.axis = axis

    def forward(self, *xs: Array) -> Array:
        return np.concatenate(xs, axis=self.axis)

    def backward(self, grad: Array, *xs: Array) -> Gradients:
        ends = np.cumsum([np.size(x, self.axis) for x in xs])
        pieces = np.split(grad, ends[:-1], axis=self.axis or 0)
        return tuple(piece.reshape(x.shape) for piece, x in zip(pieces, xs, strict=True))

    def fed_dtype(self) -> np.dtype | None:
        fed = [dtype for source in self.inputs if (dtype := source.fed_dtype()) is not None]
        return np.result_type(*fed) if len(fed) == len(self.inputs) else None
