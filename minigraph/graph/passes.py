"""The two passes: values flow forward along the order, and gradients flow back."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minigraph.graph.errors import GraphError, ShapeError, listing
from minigraph.graph.node import Array, Node, roles
from minigraph.graph.sort import Feed, topological_sort


def forward_pass(order: Sequence[Node]) -> None:
    """Compute the value of every node."""
    for node in order:
        if node.inputs:
            node.value = compute(node)
        elif node.value is None:
            node.value = node.forward()


def backward_pass(order: Sequence[Node], skip: Sequence[Node] = ()) -> None:
    """Leave on every node the gradient of the last node's value with respect to that node.

    Nobody will read the gradients of the inputs in `skip`, so nodes need not compute them.
    """
    loss = np.asarray(order[-1].value if order else None)
    if loss.size != 1 or loss.dtype == object:
        raise _no_single_loss(order)
    for node in order:
        node.grad = None
    order[-1].grad = np.array(1, loss.dtype, ndmin=loss.ndim)
    try:
        for node in skip:
            node.needs_grad = False
        for node in reversed(order):
            if node.inputs:
                if node.grad is None:  # Nothing later in the order uses it: a second end.
                    raise _no_single_loss(order)
                _pass_back(node)
            elif node.grad is None and node.needs_grad:
                node.grad = np.zeros_like(node.value)
    finally:
        for node in skip:
            node.needs_grad = True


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


def input_values(node: Node) -> list[Array]:
    """The values of a node's inputs. A constant must not turn float32 into float64."""
    values = []
    adapts = False
    for source in node.inputs:
        values.append(source.value)
        adapts = adapts or source.adapts
    if adapts and (fixed := [s.value for s in node.inputs if not s.adapts]):
        precision = np.result_type(*fixed, np.float32)
        for i, source in enumerate(node.inputs):
            if source.adapts and source.value.dtype.kind == "f":
                values[i] = source.value.astype(precision, copy=False)
    return values


def compute(node: Node) -> Array:
    """Call a node's `forward` on the values of its inputs."""
    try:
        value = node.forward(*input_values(node))
    except (ValueError, IndexError) as error:
        raise ShapeError(f"{_describe(node)} can't be computed: {error}") from error
    except TypeError as error:
        error.add_note(f"This happened in {_describe(node)}.")
        raise
    if value is None:
        raise GraphError(f"The forward of {node.name} returned None: is a `return` missing?")
    return np.asarray(value)


def local_gradients(node: Node, grad: Array) -> Sequence[Any]:
    """Call a node's `backward`, and insist on one gradient an input."""
    gradients = node.backward(grad, *input_values(node))
    if not isinstance(gradients, (tuple, list)):
        raise GraphError(
            f"The backward of {node.name} has to return a tuple, not {type(gradients).__name__}. "
            "For a single gradient, a comma is missing: write `return (gradient,)`."
        )
    if len(gradients) != len(node.inputs):
        raise GraphError(
            f"{node.name} has {len(node.inputs)} input(s), "
            f"but its backward returned {len(gradients)} gradient(s)."
        )
    return gradients


def _pass_back(node: Node) -> None:
    """The chain rule at a fork: an input's gradient is the sum of what its consumers send."""
    shares = local_gradients(node, node.grad)
    for position, source in enumerate(node.inputs):
        if not source.needs_grad:
            continue
        share = shares[position]
        if share is None:
            raise GraphError(f"The backward of {node.name} returned None for {source.name}.")
        share = np.asarray(share)
        if share.shape != source.value.shape:
            raise ShapeError(
                f"The backward of {node.name} returned a gradient of shape {share.shape} "
                f"for {source.name}, whose shape is {source.value.shape}."
            )
        # Not `+=`: a node may have handed this same array to another input.
        source.grad = share if source.grad is None else source.grad + share


def _describe(node: Node) -> str:
    inputs = zip(roles(type(node).forward, len(node.inputs)), node.inputs, strict=True)
    shapes = [f"{role}: {source.name} of shape {np.shape(source.value)}" for role, source in inputs]
    return f"{node.name} ({listing(shapes)})"


def _no_single_loss(order: Sequence[Node]) -> GraphError:
    used = {source for node in order for source in node.inputs}
    ends = [node for node in order if node.inputs and node not in used]
    if len(ends) > 1:
        return GraphError(
            f"A backward pass differentiates one loss, but this graph has {len(ends)} ends: "
            f"{listing(ends)}. A cell was probably re-run, which leaves the old nodes on the same "
            "inputs. Say which end you mean: topological_sort(feed, target=cost)."
        )
    if not order or (ends and ends[0] is not order[-1]):
        return GraphError("A backward pass needs a list of nodes that ends in the loss.")
    if order[-1].value is None:
        return GraphError(f"{order[-1].name} has no value yet: run the forward pass first.")
    return ShapeError(
        f"A backward pass differentiates one number, but {order[-1].name} has shape "
        f"{np.shape(order[-1].value)}. End the graph in a loss, a Sum or a Mean."
    )
