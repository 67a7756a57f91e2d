"""Randomness that is drawn anew for each batch."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from minigraph.graph import Array, Gradients, Node, Shape
from minigraph.setting_checks import non_negative
from minigraph.training.layers.base import Layer, NodeKinds, current_graph


class Noise(Node):
    """Random numbers from `draw(rng, x.shape)`, where rng is the model's.

    They stay the same until the next batch, so a forward pass can be repeated and checked.
    """

    def __init__(self, x: Node, draw: Callable[[np.random.Generator, Shape], ArrayLike]) -> None:
        super().__init__(x)
        self.draw = draw
        self.next_batch(np.random.default_rng(0))

    def next_batch(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.sample: Array | None = None

    def forward(self, x: Array) -> Array:
        if self.sample is None:
            self.sample = np.asarray(self.draw(self.rng, x.shape), np.result_type(x, np.float32))
        return self.sample

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (np.zeros_like(x),)


@dataclass(eq=False)
class Dropout(Layer):
    """Sets a random share of its inputs to 0 in each training step, and none in predictions."""

    rate: float

    def __post_init__(self) -> None:
        non_negative("The dropout rate", self.rate, below=1)

    def build(self, shape: Shape, rng: np.random.Generator, dtype: np.dtype) -> Shape:
        self.__post_init__()  # The rate may have been changed since.
        return shape

    def connect(self, x: Node, nodes: NodeKinds, training: bool) -> Node:
        if not training:
            return x
        rate = np.array(self.rate, current_graph().dtype)  # A learner's pass would not convert it.
        return nodes["Dropout"](x, Noise(x, self.draw_mask), rate)

    def draw_mask(self, rng: np.random.Generator, shape: Shape) -> Array:
        return rng.random(shape, np.float32) >= self.rate
