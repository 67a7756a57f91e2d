"""A record of one forward and one backward pass, made on a copy of the graph."""

import copy
from typing import Any

import numpy as np

from minigraph.graph import (
    Array,
    Constant,
    Node,
    backward_pass,
    edges_of,
    forward_pass,
    kahn_sort,
    topological_sort,
)
from minigraph.graph.passes import compute, local_gradients
from minigraph.graph.sort import Feed
from minigraph.numeric import numeric_gradient
from minigraph.widgets.shared.formatting import is_small, names_of
from minigraph.widgets.shared.learner_errors import Problem, call_with_time_limit, finite, guarded


def copy_of(target: Node, feed: Feed | None = None) -> list[Node]:
    """The same graph of the same classes, sorted and fed, and named as a picture names it."""
    order = kahn_sort(edges_of(target))
    twins = {node: copy.copy(node) for node in order}
    for node, name in names_of(order).items():
        twin = twins[node]
        for key, kept in vars(node).items():
            if isinstance(kept, np.ndarray | list | dict):
                vars(twin)[key] = kept.copy()
        twin.name, twin.inputs, twin.outputs = name, [twins[one] for one in node.inputs], []
        for source in twin.inputs:
            source.outputs.append(twin)
    fed: Any = {twins[node]: value for node, value in (feed or {}).items() if node in twins}
    return topological_sort(fed, twins[target])


class Trace:
    """Each dict is in the order in which the passes filled it, and ends where they stopped."""

    def __init__(self, target: Node, feed: Feed | None) -> None:
        self._untouched = copy_of(target, feed)[-1]
        self.order = copy_of(self._untouched)
        end, taken = self.order[-1], {node.name for node in self.order}
        #: What equations call the loss. ∂L/∂x reads better than ∂Mul/∂x.
        self.loss = "L" if end.label == type(end).__name__ and "L" not in taken else end.name
        self.values = {node: np.array(node.value) for node in self.order if not node.inputs}
        self.grads: dict[Node, Array] = {}
        #: What each node's backward sent to each of its inputs.
        self.shares: dict[Node, list[Array]] = {}
        #: The node at which a pass stopped, and why.
        self.failed: Node | None = None
        self.failure = ""

    def forward(self) -> None:
        with guarded() as caught:
            for node in self.order:
                self.failed = node
                if node.inputs:
                    node.value = call_with_time_limit(compute, node)
                    if node.value.dtype.kind not in "fiub":
                        raise Problem(
                            f"{node.name} gave {node.value.tolist()!r:.60}, not a number."
                        )
                    self.values[node] = node.value.copy()
                finite(node.value, node.name)
            self.failed = None
        self.failure = caught.problem

    def backward(self) -> None:
        """Watch the library's backward pass, so that the sums and the errors are the real ones."""
        for node in self.order:
            self._watch(node)
        with guarded() as caught:
            call_with_time_limit(backward_pass, self.order)
            self.grads |= {node: np.array(node.grad) for node in self.order if not node.inputs}
            self.failed = None
        for node in self.order:
            del node.backward
        self.failure = caught.problem
        if self.failed:
            self.shares.pop(self.failed, None)

    def _watch(self, node: Any) -> None:
        backward = node.backward

        def watched(grad: Array, *values: Array) -> Any:
            self.failed, self.grads[node] = node, np.array(grad)
            shares = backward(grad, *values)
            if isinstance(shares, tuple | list):
                self.shares[node] = list(map(np.array, shares))
                for position, share in enumerate(shares[: len(node.inputs)]):
                    if not self.is_fixed(node, position):
                        finite(share, f"The backward of {node.name}")
            return shares

        node.backward = watched

    def is_fixed(self, node: Node, position: int) -> bool:
        """Whether nobody needs the gradient for this input: a constant, a label or a setting."""
        source = node.inputs[position]
        is_declared = position in (*node.integer_inputs, *node.fixed_inputs)
        is_integer = source in self.values and self.values[source].dtype.kind != "f"
        return is_declared or is_integer or isinstance(source, Constant)

    def gradient_count(self, source: Node) -> int:
        """How many gradients add up at a node: one per use that is not fixed."""
        return sum(
            one is source and not self.is_fixed(node, position)
            for node in set(source.outputs)
            for position, one in enumerate(node.inputs)
        )

    def numeric(self, source: Node) -> Array | None:
        """An input's numeric gradient, if it is small enough to write out and has one."""
        if not is_small(self.values[source]) or self.gradient_count(source) < len(source.outputs):
            return None
        fresh = self.fresh_copy()
        for twin in fresh.values():
            if not twin.inputs and twin.value.dtype.kind == "f":
                twin.value = twin.value.astype(np.float64)

        def loss(value: Array) -> Array:
            fresh[source].value = value
            forward_pass(list(fresh.values()))
            return fresh[self.order[-1]].value

        with guarded():
            gradient = call_with_time_limit(numeric_gradient, loss, self.values[source])
            return finite(gradient, source.name)
        return None

    def response(self, node: Node, grad: Array) -> list[Array] | None:
        """What a node's backward returns for another upstream gradient."""
        twin = self.fresh_copy()[node]
        with guarded():
            for source, original in zip(twin.inputs, node.inputs, strict=True):
                source.value = self.values[original].copy()
            twin.value = call_with_time_limit(compute, twin)
            shares = call_with_time_limit(local_gradients, twin, grad.copy())
            return [np.asarray(share) for share in shares]
        return None

    def fresh_copy(self) -> dict[Node, Node]:
        """A further copy with the inputs as they were fed, whatever a node has done to them."""
        return dict(zip(self.order, copy_of(self._untouched), strict=True))
