"""Runs an answer once on arrays as large as those of real training, to see if it is quick."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.graph import Array, Node, Variable, forward_and_backward, topological_sort
from minigraph.nodes import Linear, Sum

BATCH = (64, 100)
LINEAR = (BATCH, (100, 64), (64,))


def values(*shape: int) -> Array:
    return np.random.default_rng(0).random(shape, np.float32)


def both_passes(node: Node) -> list[Node]:
    order = topological_sort(target=Sum(node))
    forward_and_backward(order)
    return order


def node_on(*shapes: tuple[int, ...]) -> Callable[[Any], object]:
    return lambda kind: both_passes(kind(*(Variable(values(*shape)) for shape in shapes)))


def small_graph() -> list[Node]:
    """A sorted graph that has its values and gradients."""
    return both_passes(Linear(*(Variable(values(*shape)) for shape in LINEAR)))


def trainables() -> list[Node]:
    return [node for node in small_graph() if isinstance(node, Variable)]
