"""What the passes insist on, and how they word it when a graph or a node falls short."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from minigraph.graph.dtypes import Array
from minigraph.graph.errors import BackwardError, GraphError, ShapeError, listing
from minigraph.graph.node import Node


def require_one_gradient_per_input(
    gradients: Any, names: Sequence[str], subject: str = "backward"
) -> None:
    """Refuse what a `backward` returned, unless it is a tuple or list with one entry per input."""
    wanted = f"one gradient per input ({listing(names)})"
    if gradients is None:
        raise BackwardError(f"{subject} returned None.", "Is a `return` missing?")
    if isinstance(gradients, Iterator):
        raise BackwardError(
            f"{subject} has to return a tuple, not a generator.",
            "Round brackets around a `for` make a generator. A list will do instead.",
        )
    if not isinstance(gradients, tuple | list):
        raise BackwardError(
            f"{subject} has to return a tuple, not {type(gradients).__name__}.",
            "For a single gradient, a comma is missing: write `return (gradient,)`."
            if len(names) == 1
            else f"Return {wanted}, with a comma between them.",
        )
    if len(gradients) != len(names):
        raise BackwardError(
            f"{subject} returned {_counted(len(gradients), 'gradient')} "
            f"for {_counted(len(names), 'input')}.",
            f"Return {wanted}, in that order.",
        )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def checked_gradient(node: Node, position: int, gradient: Any) -> Array:
    """What a node's `backward` returned for one input, as an array in that input's shape."""
    source = node.inputs[position]
    if position in node.integer_inputs:
        return np.zeros_like(source.value)
    if gradient is None:
        raise GraphError(f"The backward of {node.name} returned None for {source.name}.")
    gradient = np.asarray(gradient)
    if gradient.shape != source.value.shape:
        raise ShapeError(
            f"The backward of {node.name} returned a gradient of shape {gradient.shape} "
            f"for {source.name}, whose shape is {source.value.shape}."
        )
    return gradient


def no_single_loss(order: Sequence[Node]) -> GraphError:
    """The reason why a backward pass can't start from the last node of this order."""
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


def input_names(forward: Callable[..., Any], count: int) -> tuple[str, ...]:
    """What a class's `forward` calls each of `count` inputs. This is for messages only."""
    parameters = list(inspect.signature(forward).parameters.values())[1:]
    names = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD][:count]
    return (*names, *(f"input {i + 1}" for i in range(len(names), count)))


def describe_call(node: Node) -> str:
    """A node with the name and shape of each of its inputs."""
    inputs = zip(input_names(type(node).forward, len(node.inputs)), node.inputs, strict=True)
    shapes = [f"{name}: {source.name} of shape {np.shape(source.value)}" for name, source in inputs]
    return f"{node.name} ({listing(shapes)})"
