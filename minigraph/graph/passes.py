"""The two passes: values flow forward along the order, and gradients flow back."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minigraph.graph.checks import checked_gradient, no_single_loss
from minigraph.graph.node import Node
from minigraph.graph.node_calls import compute, local_gradients
from minigraph.graph.sort import Feed, topological_sort


def forward_pass(order: Sequence[Node]) -> None:
    """Compute the value of every node."""
    for node in order:
        if node.inputs or node.value is None:  # An input that has been fed keeps its value.
            node.value = compute(node)


def backward_pass(order: Sequence[Node], skip: Sequence[Node] = ()) -> None:
    """Leave on every node the gradient of the last node's value with respect to that node.

    Nobody will read the gradients of the inputs in `skip`, so nodes need not compute them.
    """
    if not order or order[-1].value is None or np.size(order[-1].value) != 1:
        raise no_single_loss(order)
    for node in order:
        node.grad = None
    order[-1].grad = np.ones_like(order[-1].value)
    try:
        for node in skip:
            node.needs_grad = False
        for node in reversed(order):
            if node.inputs:
                if node.grad is None:  # The loss does not use this node.
                    raise no_single_loss(order)
                _pass_back(node)
            elif node.grad is None and node.needs_grad:
                node.grad = np.zeros_like(node.value)
    finally:
        for node in skip:
            node.needs_grad = True


def _pass_back(node: Node) -> None:
    """The chain rule at a fork: an input's gradient is the sum of what its consumers send."""
    gradients = local_gradients(node, node.grad)
    for position, source in enumerate(node.inputs):
        if source.needs_grad:
            gradient = checked_gradient(node, position, gradients[position])
            # Not `+=`: a node may have handed this same array to another input.
            source.grad = gradient if source.grad is None else source.grad + gradient


def forward_and_backward(order: Sequence[Node]) -> None:
    """Compute every value, then every gradient."""
    forward_pass(order)
    backward_pass(order)


def run(target: Node | Sequence[Node], feed: Feed | None = None) -> Any:
    """Compute just what `target` needs, and return its value. A list of nodes gives a list."""
    forward_pass(topological_sort(feed, target))
    if isinstance(target, Node):
        return target.value.copy()
    return [node.value.copy() for node in target]
