"""Nodes that reduce an array along some of its axes."""

import numpy as np
from numpy.typing import ArrayLike

from minigraph.graph import Array, Node, Shape


class Sum(Node):
    """The sum along `axis`, or of all elements."""

    def __init__(
        self,
        x: Node | ArrayLike,
        axis: int | Shape | None = None,
        keepdims: bool = False,
        name: str | None = None,
    ) -> None:
        Node.__init__(self, x, name=name)
        self.axis, self.keepdims = axis, keepdims

    def forward(self, x: Array) -> Array:
        return np.sum(x, axis=self.axis, keepdims=self.keepdims)

    def backward(self, grad: Array, x: Array) -> tuple[Array]:
        if self.axis is not None and not self.keepdims:
            grad = np.expand_dims(grad, self.axis)
        return (np.broadcast_to(grad, x.shape).copy(),)


class Mean(Sum):
    """The mean along `axis`, or of all elements."""

    def forward(self, x: Array) -> Array:
        return np.mean(x, axis=self.axis, keepdims=self.keepdims)

    def backward(self, grad: Array, x: Array) -> tuple[Array]:
        return super().backward(grad * (self.value.size / x.size), x)
