"""Activation functions, and dropout."""

import numpy as np

from minigraph.graph import Array, Gradients, Node
from minigraph.nodes.arithmetic import unbroadcast


def sigmoid(x: Array) -> Array:
    with np.errstate(over="ignore"):  # Where e⁻ˣ overflows, 1 / ∞ is the right answer: 0.
        return 1 / (1 + np.exp(-x))


class Sigmoid(Node):
    """σ(x) = 1 / (1 + e⁻ˣ)"""

    gives_probabilities = True

    def forward(self, x: Array) -> Array:
        return sigmoid(x)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad * self.value * (1 - self.value),)


class Tanh(Node):
    """tanh x"""

    def forward(self, x: Array) -> Array:
        return np.tanh(x)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad * (1 - self.value**2),)


class ReLU(Node):
    """max(x, 0)"""

    rectifies = True

    def forward(self, x: Array) -> Array:
        return np.maximum(x, 0)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad * (x > 0),)


class Softmax(Node):
    """eˣ / Σ eˣ along the last axis, so that each row becomes probabilities."""

    gives_probabilities = True

    def forward(self, x: Array) -> Array:
        # Shifting a row changes nothing, and with its largest entry at 0 nothing overflows.
        powers = np.exp(x - x.max(axis=-1, keepdims=True))
        return powers / powers.sum(axis=-1, keepdims=True)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (self.value * (grad - (grad * self.value).sum(axis=-1, keepdims=True)),)


class Dropout(Node):
    """x · mask / (1 − rate). The mask holds 0 for a dropped unit, and 1 for a kept one."""

    fixed_inputs = (1, 2)

    def forward(self, x: Array, mask: Array, rate: Array) -> Array:
        if not 0 <= rate < 1:
            raise ValueError(f"the rate has to be at least 0 and below 1, not {rate}")
        return x * mask / (1 - rate)

    def backward(self, grad: Array, x: Array, mask: Array, rate: Array) -> Gradients:
        scaled = grad / (1 - rate)
        return (
            unbroadcast(scaled * mask, x.shape),
            unbroadcast(scaled * x, mask.shape) if self.wants(1) else None,
            unbroadcast(scaled * self.value, rate.shape) if self.wants(2) else None,
        )
