"""The layers with weights W, biases b and perhaps an activation."""

import math
from dataclasses import dataclass

import numpy as np

from minigraph.graph import Array, Gradients, Node, Shape, Variable
from minigraph.nodes import ReLU, Reshape, Sigmoid, Softmax, Tanh
from minigraph.setting_checks import whole_number
from minigraph.training.layers.base import Layer, NodeKinds, current_graph
from minigraph.training.layers.reshaping import window_grid

Activation = str | type[Node] | None
ACTIVATIONS = {"relu": ReLU, "sigmoid": Sigmoid, "tanh": Tanh, "softmax": Softmax}


class _Weighted(Layer):
    activation: Activation
    W: Variable
    b: Variable

    def __post_init__(self) -> None:
        self._activation_class()

    def _activation_class(self) -> type[Node] | None:
        activation = self.activation
        if isinstance(activation, type) and issubclass(activation, Node):
            return activation
        name = activation.lower() if isinstance(activation, str) else activation
        if name not in (None, "linear", *ACTIVATIONS):
            raise ValueError(
                f"Unknown activation {activation!r}. "
                f"Use {', '.join(ACTIVATIONS)}, None or a Node class."
            )
        return ACTIVATIONS.get(str(name))

    def _initialise(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> None:
        """Random weights that keep a signal the same size from layer to layer.

        That takes a variance of 1 / inputs, or twice that where a ReLU drops half the signal.
        Weights that the layer already has, from a file or from another layer, are kept.
        """
        activation = self._activation_class()
        variance = (2 if activation and activation.rectifies else 1) / math.prod(shape[:-1])
        if not hasattr(self, "W"):
            self.W = Variable(rng.normal(0, math.sqrt(variance), shape).astype(dtype))
        if not hasattr(self, "b"):
            self.b = Variable(np.zeros(shape[-1], dtype))
        for name, variable, needed in [("W", self.W, shape), ("b", self.b, shape[-1:])]:
            if variable.value.shape != needed:
                raise ValueError(f"Its {name} has shape {variable.value.shape}, not {needed}.")

    def _activate(self, x: Node, nodes: NodeKinds) -> Node:
        if (activation := self._activation_class()) is None:
            return x
        return nodes[activation.__name__](x) if isinstance(self.activation, str) else activation(x)


@dataclass(eq=False)
class Dense(_Weighted):
    """Every number along the last axis feeds every one of `units` outputs."""

    units: int
    activation: Activation = None

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        units = whole_number("units", self.units)
        if not shape:
            raise ValueError("Dense needs rows with at least one axis.")
        self._initialise((shape[-1], units), rng, dtype)
        return (*shape[:-1], units)

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        graph = current_graph()
        graph.build(self, x)
        shape = graph.shape_of(x)
        # The Linear and Softmax of the lessons take matrices, so each step becomes one more row.
        rows = Reshape(x, (-1, shape[-1])) if len(shape) > 1 else x
        output = self._activate(nodes["Linear"](rows, self.W, self.b), nodes)
        return output if rows is x else RestoreAxes(output, x)


class RestoreAxes(Node):
    """The rows of a matrix, arranged in all but the last axis of `like`."""

    def __init__(self, rows: Node, like: Node) -> None:
        super().__init__(rows, like)
        self.gives_probabilities = rows.gives_probabilities

    def forward(self, rows: Array, like: Array) -> Array:
        return rows.reshape(*like.shape[:-1], -1)

    def backward(self, grad: Array, rows: Array, like: Array) -> Gradients:
        return grad.reshape(rows.shape), np.zeros_like(like)


@dataclass(eq=False)
class Conv2D(_Weighted):
    """`filters` small windows of weights slide over an image. `size` is k, or (kh, kw)."""

    filters: int
    size: int | tuple[int, int]
    activation: Activation = None
    stride: int = 1
    padding: int = 0

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        filters = whole_number("filters", self.filters)
        kh, kw = (whole_number("size", k) for k in np.broadcast_to(self.size, 2).tolist())
        grid = window_grid(shape, kh, kw, self.stride, self.padding)
        self._initialise((kh, kw, shape[2], filters), rng, dtype)
        return (*grid, filters)

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        current_graph().build(self, x)
        node = nodes["Conv2D"](x, self.W, self.b, stride=self.stride, padding=self.padding)
        return self._activate(node, nodes)
