"""A layer owns some variables, and builds nodes from them. It computes nothing itself."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from minigraph.graph import Input, Node, Shape, Variable
from minigraph.nodes.convolution import whole_number, window_count

#: The class to use for each kind of node, by the library's name for it.
NodeKinds = Mapping[str, Callable[..., Node]]
Activation = str | type[Node] | None
ACTIVATIONS = {"relu": "ReLU", "sigmoid": "Sigmoid", "tanh": "Tanh", "softmax": "Softmax"}


@dataclass(eq=False)
class Layer:
    """Shapes here leave out the first axis, which counts the rows of a batch."""

    def __post_init__(self) -> None:
        self.name = ""
        self.output_shape: Shape = ()
        self.parameters: dict[str, Variable] = {}

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        """Make the variables for inputs of this shape, and return the shape of the output."""
        return shape

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        """Build this layer's nodes on top of x."""
        raise NotImplementedError


class _Weighted(Layer):
    """A layer with weights W, biases b and perhaps an activation."""

    activation: Activation

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.activation, str):
            self.activation = self.activation.lower()
        is_node = isinstance(self.activation, type) and issubclass(self.activation, Node)
        if not is_node and self.activation not in (None, "linear", *ACTIVATIONS):
            raise ValueError(
                f"Unknown activation {self.activation!r}. "
                f"Use {', '.join(ACTIVATIONS)}, None or a Node class."
            )

    @property
    def W(self) -> Variable:
        return self.parameters["W"]

    @property
    def b(self) -> Variable:
        return self.parameters["b"]

    def _initialise(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> None:
        """Random weights that keep a signal the same size from layer to layer.

        That takes a variance of 1 / inputs, or twice that where a ReLU drops half the signal.
        """
        rectifies = "relu" in str(getattr(self.activation, "__name__", self.activation)).lower()
        spread = math.sqrt((2 if rectifies else 1) / math.prod(shape[:-1]))
        values = {"W": rng.normal(0, spread, shape), "b": np.zeros(shape[-1])}
        for key, value in values.items():
            self.parameters[key] = Variable(value.astype(dtype), name=f"{self.name}/{key}")

    def _activate(self, x: Node, nodes: NodeKinds) -> Node:
        if isinstance(self.activation, type):
            return self.activation(x)
        return nodes[ACTIVATIONS[self.activation]](x) if self.activation in ACTIVATIONS else x


@dataclass(eq=False)
class Dense(_Weighted):
    """Every input feeds every one of `units` outputs."""

    units: int
    activation: Activation = None

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        self.units = whole_number("units", self.units)
        if len(shape) != 1:
            raise ValueError("Dense needs flat rows. Put a Flatten() before it.")
        self._initialise((shape[0], self.units), rng, dtype)
        return (self.units,)

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        return self._activate(nodes["Linear"](x, self.W, self.b), nodes)


@dataclass(eq=False)
class Conv2D(_Weighted):
    """`filters` small windows of weights slide over an image. `size` is k, or (kh, kw)."""

    filters: int
    size: int | tuple[int, int]
    activation: Activation = None
    stride: int = 1
    padding: int = 0

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        self.filters = whole_number("filters", self.filters)
        kh, kw = (whole_number("size", k) for k in np.broadcast_to(self.size, 2).tolist())
        grid = _grid(shape, kh, kw, self.stride, whole_number("padding", self.padding, least=0))
        self._initialise((kh, kw, shape[2], self.filters), rng, dtype)
        return (*grid, self.filters)

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        node = nodes["Conv2D"](x, self.W, self.b, stride=self.stride, padding=self.padding)
        return self._activate(node, nodes)


@dataclass(eq=False)
class MaxPool(Layer):
    """Shrinks an image to the largest value in each window."""

    size: int = 2
    stride: int | None = None

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        size = whole_number("size", self.size)
        return (*_grid(shape, size, size, size if self.stride is None else self.stride), shape[2])

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        return nodes["MaxPool"](x, size=self.size, stride=self.stride)


def _grid(shape: Shape, kh: int, kw: int, stride: int, padding: int = 0) -> Shape:
    if len(shape) != 3:
        raise ValueError("It needs images of shape (height, width, channels).")
    stride = whole_number("stride", stride)
    return window_count(shape[0], kh, stride, padding), window_count(shape[1], kw, stride, padding)


@dataclass(eq=False)
class Flatten(Layer):
    """Lays each image out as one row."""

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        return (math.prod(shape),)

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        return nodes["Reshape"](x, (-1, *self.output_shape))


@dataclass(eq=False)
class Dropout(Layer):
    """Silences a random share of its inputs in each training step, and none in predictions."""

    rate: float

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.rate < 1:
            raise ValueError(f"The dropout rate has to be in [0, 1), not {self.rate}.")

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        self._rate = np.array(self.rate, dtype)  # A learner's pass would not convert it.
        return shape

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        return nodes["Dropout"](x, Mask(self), self._rate) if training else x


class Mask(Input):
    """The units that a Dropout layer keeps. A session draws it anew for each batch."""

    def __init__(self, layer: Dropout) -> None:
        super().__init__(f"{layer.name}/mask")
        self.layer = layer

    def draw(self, rows: int, rng: np.random.Generator) -> None:
        self.value = rng.random((rows, *self.layer.output_shape), np.float32) >= self.layer.rate
