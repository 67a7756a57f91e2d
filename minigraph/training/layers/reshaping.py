"""Layers without weights that change the shape of an image."""

import math
from dataclasses import dataclass

import numpy as np

from minigraph.graph import Array, Gradients, Node, Shape
from minigraph.nodes.convolution import window_count
from minigraph.setting_checks import whole_number
from minigraph.training.layers.base import Layer, NodeKinds


@dataclass(eq=False)
class MaxPool(Layer):
    """Shrinks an image to the largest value in each window."""

    size: int = 2
    stride: int | None = None

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        size = whole_number("size", self.size)
        stride = size if self.stride is None else self.stride
        return (*window_grid(shape, size, size, stride), shape[2])

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        return nodes["MaxPool"](x, size=self.size, stride=self.stride)


def window_grid(shape: Shape, kh: int, kw: int, stride: int, padding: int = 0) -> Shape:
    """How many rows and columns of windows fit in an image."""
    if len(shape) != 3:
        raise ValueError("It needs images of shape (height, width, channels).")
    stride, padding = whole_number("stride", stride), whole_number("padding", padding, least=0)
    return window_count(shape[0], kh, stride, padding), window_count(shape[1], kw, stride, padding)


@dataclass(eq=False)
class Flatten(Layer):
    """Lays each image out as one row."""

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        return (math.prod(shape),)

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        return FlattenRows(x)


class FlattenRows(Node):
    """(n, ...) becomes (n, d). Unlike a Reshape to (-1, d), it can never mix two rows."""

    def forward(self, x: Array) -> Array:
        return x.reshape(len(x), -1)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad.reshape(x.shape),)
