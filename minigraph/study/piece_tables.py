"""The pieces that training uses, each with a trial at the sizes that training uses."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.graph import Array, Node, Variable, edges_of, forward_and_backward, topological_sort
from minigraph.nodes import Linear, Sum

PIECES = {
    "Add": "add-backward",
    "Mul": "mul-backward",
    "Linear": "linear-backward",
    "Sigmoid": "sigmoid-backward",
    "MSE": "mse-backward",
    "ReLU": "relu-backward",
    "Dropout": "dropout-backward",
    "Softmax": "softmax-backward",
    "SoftmaxCrossEntropy": "cross-entropy-backward",
    "Conv2D": "conv2d-backward",
    "MaxPool": "maxpool-backward",
    "sort": "sort",
    "forward_pass": "forward-pass",
    "backward_pass": "backward-pass",
    "sgd_update": "sgd-update",
    "Adam": "adam",
}


def _values(*shape: int) -> Array:
    return np.random.default_rng(0).random(shape, np.float32)


def _node(*shapes: tuple[int, ...]) -> Callable[[Any], object]:
    return lambda kind: _both_ways(kind(*(Variable(_values(*shape)) for shape in shapes)))


def _both_ways(node: Node) -> list[Node]:
    order = topological_sort(target=Sum(node))
    forward_and_backward(order)
    return order


def _layer() -> list[Node]:
    """A small graph that has its values and gradients."""
    return _both_ways(Linear(*(Variable(_values(*shape)) for shape in _LINEAR)))


def _trainables() -> list[Node]:
    return [node for node in _layer() if isinstance(node, Variable)]


_BATCH = (64, 100)
_LINEAR = (_BATCH, (100, 64), (64,))
TRIALS: dict[str, Callable[[Any], object]] = {
    "Add": _node(_BATCH, (100,)),
    "Mul": _node(_BATCH, (100,)),
    "Linear": _node(*_LINEAR),
    "Sigmoid": _node(_BATCH),
    "MSE": _node(_BATCH, _BATCH),
    "ReLU": _node(_BATCH),
    "Dropout": lambda kind: _both_ways(kind(_values(*_BATCH), _values(*_BATCH) > 0.5, 0.5)),
    "Softmax": _node(_BATCH),
    "SoftmaxCrossEntropy": lambda kind: _both_ways(kind(np.arange(64), _values(*_BATCH))),
    "Conv2D": _node((16, 28, 28, 8), (3, 3, 8, 16), (16,)),
    "MaxPool": _node((16, 52, 52, 4)),
    "sort": lambda sort: sort(edges_of(_layer()[-1])),
    "forward_pass": lambda forward_pass: forward_pass(_layer()),
    "backward_pass": lambda backward_pass: backward_pass(_layer()),
    "sgd_update": lambda update: update(_trainables(), 0.01),
    "Adam": lambda kind: kind(0.001).step(_trainables()),
}
