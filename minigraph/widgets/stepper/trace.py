"""A record of one forward and one backward pass, made on a copy of the graph."""

import copy
from typing import Any

import numpy as np

from minigraph.check import gradcheck
from minigraph.graph import (
    Array,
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
from minigraph.widgets.shared.problems import Problem, finite, guarded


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
        #: The node at which a pass broke off, and why.
        self.failed: Node | None = None
        self.failure = ""
        #: The first node, going backward, that disagrees with numeric gradients, and how.
        self.suspect: Node | None = None
        self.suspicion = ""

    def forward(self) -> None:
        with guarded() as caught:
            for node in self.order:
                self.failed = node
                if node.inputs:
                    node.value = compute(node)
                    if node.value.dtype.kind not in "fiub":
                        raise Problem(f"{node.name} gave {node.value.tolist()!r:.60}, no number.")
                    self.values[node] = node.value.copy()
                finite(node.value, node.name)
            self.failed = None
        self.failure = caught.problem

    def backward(self) -> None:
        """Watch the library's backward pass, so that the sums and the errors are the real ones."""
        for node in self.order:
            self._watch(node)
        with guarded() as caught:
            backward_pass(self.order)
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
                source = f"The backward of {node.name}"
                self.shares[node] = [np.array(finite(share, source)) for share in shares]
            return shares

        node.backward = watched

    def compare(self) -> None:
        """Ask the checker for the first node whose backward is wrong."""
        if not self.shares:
            return
        fresh = self._fresh()
        with guarded() as caught:
            report = gradcheck(fresh[self.order[-1]])
            if not report.passed:
                self.suspect = next((n for n in fresh if fresh[n] is report.node), None)
                self.suspicion = report.headline.removeprefix("✗ ")
        self.suspicion = self.suspicion or caught.problem

    def numeric(self, source: Node) -> Array | None:
        """An input's gradient found by nudging it, if it is small and can be nudged."""
        if not is_small(self.values[source]) or self.values[source].dtype.kind != "f":
            return None
        fresh = self._fresh()
        for twin in fresh.values():
            if not twin.inputs and twin.value.dtype.kind == "f":
                twin.value = twin.value.astype(np.float64)

        def loss(value: Array) -> Array:
            fresh[source].value = value
            forward_pass(list(fresh.values()))
            return fresh[self.order[-1]].value

        with guarded():
            return numeric_gradient(loss, self.values[source])
        return None

    def response(self, node: Node, grad: Array) -> list[Array] | None:
        """What a node's backward makes of some other gradient."""
        twin = self._fresh()[node]
        with guarded():
            for source, original in zip(twin.inputs, node.inputs, strict=True):
                source.value = self.values[original].copy()
            twin.value = compute(twin)
            return [np.asarray(share) for share in local_gradients(twin, grad.copy())]
        return None

    def _fresh(self) -> dict[Node, Node]:
        """A further copy with the inputs as they were fed, whatever a node has done to them."""
        return dict(zip(self.order, copy_of(self._untouched), strict=True))
