"""Ways to turn gradients into steps. An optimiser is any object with `step(trainables)`."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from minigraph.graph import Array, GraphError, Node

#: A number, or a function from the count of steps taken so far to a number.
LearningRate = float | Callable[[int], float]


def sgd_update(trainables: Iterable[Node], learning_rate: float = 0.01) -> None:
    """Move each value a small step against its gradient."""
    for node in trainables:
        node.value -= learning_rate * _gradient(node)


def _gradient(node: Node) -> Array:
    if node.grad is None:
        raise GraphError(f"{node.name} has no gradient: run a backward pass that includes it.")
    return node.grad


@dataclass
class CosineDecay:
    """A learning rate that glides from `start` to `end` over `steps` steps, and stays there."""

    start: float
    steps: int
    end: float = 0.0

    def __post_init__(self) -> None:
        if self.steps < 1 or not (self.start >= 0 and self.end >= 0):
            raise ValueError(f"{self} needs at least one step, and no rate below 0.")

    def __call__(self, step: int) -> float:
        share = (1 + math.cos(math.pi * min(step / self.steps, 1))) / 2
        return self.end + (self.start - self.end) * share


@dataclass(eq=False)
class Optimizer:
    """What SGD and Adam share: a count of steps, and a memory for each trainable."""

    learning_rate: LearningRate

    def __post_init__(self) -> None:
        if not callable(self.learning_rate):
            self._require(0, math.inf, "learning_rate")
        self.steps = 0
        self.memory: dict[Node, Array] = {}

    def _require(self, low: float, high: float, *settings: str) -> None:
        for setting in settings:
            value = float(getattr(self, setting))
            if not low <= value < high:
                raise ValueError(f"{setting} has to be in [{low}, {high}), not {value}.")
            setattr(self, setting, value)  # A NumPy float64 would promote float32 weights.

    def _next_rate(self) -> float:
        rate = self.learning_rate
        self.steps += 1
        return float(rate(self.steps - 1)) if callable(rate) else rate

    def _remembered(self, node: Node, count: int) -> Array:
        """`count` arrays of the node's shape, which start as zeros."""
        if node not in self.memory:
            self.memory[node] = np.zeros((count, *node.value.shape), node.value.dtype)
        memory = self.memory[node]
        if self.steps % 128 == 0:
            # A fading mean gets stuck among the smallest floats, on which processors are slow.
            memory[abs(memory) < np.finfo(memory.dtype).tiny] = 0
        return memory


@dataclass(eq=False)
class SGD(Optimizer):
    """velocity = momentum · velocity + grad + weight_decay · value;  value −= rate · velocity"""

    learning_rate: LearningRate = 0.01
    momentum: float = 0.0
    weight_decay: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(0, 1, "momentum")
        self._require(0, math.inf, "weight_decay")

    def step(self, trainables: Iterable[Node]) -> None:
        rate = self._next_rate()
        for node in trainables:
            direction = _gradient(node)
            if self.weight_decay:
                direction = direction + self.weight_decay * node.value
            if self.momentum:
                velocity = self._remembered(node, 1)[0, ...]
                velocity *= self.momentum
                velocity += direction
                direction = velocity
            node.value -= rate * direction


@dataclass(eq=False)
class Adam(Optimizer):
    """value −= rate · m̂ / (√v̂ + ε)

    m and v are running means of the gradient and of its square. They start at 0, and the hats
    correct for that. Weight decay is added to the gradient, as in SGD.
    """

    learning_rate: LearningRate = 0.001
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    weight_decay: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(0, 1, "beta1", "beta2")
        self._require(0, math.inf, "epsilon", "weight_decay")

    def step(self, trainables: Iterable[Node]) -> None:
        rate = self._next_rate()
        # The corrections go on the rate and on ε, which are numbers, to save passes over arrays.
        root = math.sqrt(1 - self.beta2**self.steps)
        rate *= root / (1 - self.beta1**self.steps)
        for node in trainables:
            grad = _gradient(node)
            if self.weight_decay:
                grad = grad + self.weight_decay * node.value
            memory = self._remembered(node, 2)
            m, v = memory[0, ...], memory[1, ...]
            m *= self.beta1
            m += (1 - self.beta1) * grad
            v *= self.beta2
            v += (1 - self.beta2) * grad * grad
            node.value -= m / (np.sqrt(v) + self.epsilon * root) * rate
