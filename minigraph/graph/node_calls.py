"""Calling one node's `forward` or `backward`, with each value in the type that it needs."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from minigraph.graph.checks import describe_call, require_one_gradient_per_input
from minigraph.graph.dtypes import Array, as_integers
from minigraph.graph.errors import GraphError, ShapeError
from minigraph.graph.node import Input, Node


def compute(node: Node) -> Array:
    """Call a node's `forward` on the values of its inputs."""
    try:
        value = _call(node, node.forward)
    except (ValueError, IndexError) as error:
        if not node.inputs:
            raise
        raise ShapeError(f"{describe_call(node)} can't be computed: {error}") from error
    except TypeError as error:
        error.add_note(f"This happened in {describe_call(node)}.")
        raise
    if value is None:
        raise GraphError(f"The forward of {node.name} returned None: is a `return` missing?")
    return np.asarray(value)


def local_gradients(node: Node, grad: Array) -> Sequence[Any]:
    """Call a node's `backward`, which gives one gradient per input."""
    gradients = _call(node, node.backward, grad)
    if not isinstance(gradients, tuple) or len(gradients) != len(node.inputs):
        names = [source.name for source in node.inputs]
        require_one_gradient_per_input(gradients, names, f"The backward of {node.name}")
    return gradients


def input_values(node: Node, integer_inputs: Sequence[int]) -> list[Array]:
    """The values of a node's inputs: integers at the given positions, and floats elsewhere."""
    values = []
    for position, source in enumerate(node.inputs):
        value = source.value
        if position in integer_inputs:
            value = as_integers(value, source.fed_dtype())
        elif source.adapts_precision:
            value = value.astype(_precision(node, source), copy=False)
        values.append(value)
    return values


def _precision(node: Node, adapting: Node) -> np.dtype:
    """The float type for a value without one of its own: a constant must not widen float32."""
    beside = [source.value for source in node.inputs if not source.adapts_precision]
    floats = [other for other in beside if np.result_type(other).kind == "f"]
    alone = np.float32 if adapting.precision is None else adapting.precision
    return np.result_type(*floats or [alone], np.float32)


def _call(node: Node, method: Callable[..., Any], *first: Array) -> Any:
    """Call a method of the node on the values of its inputs.

    A node that indexes with an input, but has not declared it, fails on floats. It is tried again
    with integers where integers were fed, and what works becomes its declaration.
    """
    try:
        return method(*first, *input_values(node, node.integer_inputs))
    except (IndexError, TypeError) as error:
        failure: Exception = error
    for positions in _possible_integer_inputs(node):
        try:
            result = method(*first, *input_values(node, positions))
        except (IndexError, TypeError, ValueError) as error:
            failure = error
            continue
        node.integer_inputs = positions
        for position in positions:
            if isinstance(source := node.inputs[position], Input):
                source.keep_integers()
        return result
    raise failure


def _possible_integer_inputs(node: Node) -> Iterator[tuple[int, ...]]:
    """As few as possible come first, so that in `table[ids]` a table of integers stays floats."""
    fed = [source.fed_dtype() for source in node.inputs]
    fed_integers = [i for i, dtype in enumerate(fed) if dtype is not None and dtype.kind != "f"]
    candidates = [i for i in fed_integers if i not in node.integer_inputs]
    # Trying every subset of many inputs would take too long.
    counts = range(1, len(candidates) + 1) if len(candidates) <= 6 else (1, len(candidates))
    for count in counts:
        for more in combinations(candidates, count):
            yield (*node.integer_inputs, *more)
