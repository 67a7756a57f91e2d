"""Gradients from the backward pass, beside slopes that are measured with the forward pass alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from minigraph.checker.model_diagnosis.measure.session_probe import Probe
from minigraph.graph import Array, Node
from minigraph.graph.node_calls import local_gradients


@dataclass(frozen=True)
class WrongSlope:
    """The claimed and the measured slope along one random direction of `source`."""

    source: Node
    claimed: float
    measured: float


def wrong_weight_gradient(probe: Probe, x: Array, y: Array) -> WrongSlope | None:
    """The last weight whose gradient is surely wrong. This spoils the probe's weights."""
    rng = np.random.default_rng(0)
    for weight in probe.names:
        # Float64 makes a tiny step possible. The noise moves zero biases off a ReLU's corner.
        weight.value = weight.value + rng.normal(0, 1e-3, weight.value.shape)
    probe.forward(x, y, np.float64)
    probe.backward()
    probe.backward()  # A pass that forgets to reset the gradients is right only the first time.
    for weight in reversed(probe.order):
        if weight in probe.names:
            wrong = _compare(probe, weight, probe.cost, np.ones(()), probe.gradient(weight))
            if wrong:
                return wrong
    return None


def wrong_node(probe: Probe) -> Node | None:
    """The last node whose own `backward` disagrees with its `forward`."""
    rng = np.random.default_rng(0)
    for node in reversed(probe.order):
        if not node.inputs or node not in probe.sees_weights:
            continue
        grad = rng.normal(size=node.value.shape) if node is not probe.cost else np.ones(())
        probe.recompute([node])  # It may have kept something from the last values that it saw.
        claims = list(zip(node.inputs, local_gradients(node, grad), strict=True))
        for source in probe.sees_weights.intersection(node.inputs):
            claimed = sum(claim for other, claim in claims if other is source)
            if _compare(probe, source, node, grad, np.asarray(claimed), path=[node]):
                return node
    return None


def _compare(
    probe: Probe,
    source: Node,
    end: Node,
    grad: Array,
    claim: Array,
    path: list[Node] | None = None,
) -> WrongSlope | None:
    """Test the claim that `claim` is the gradient of sum(grad · end) with respect to `source`."""
    direction = np.random.default_rng(1).normal(size=source.value.shape)
    start = source.value

    def height(step: float) -> float:
        return float(np.sum(grad * probe.what_if({source: start + step * direction}, end, path)))

    claimed = float(np.sum(claim * direction))
    noise = 1e-7 * (1 + float(np.abs(grad * end.value).sum()))
    measured = _slope(height, 1e-6)
    if _agree(claimed, measured, 0.05, noise):
        return None
    # Rounding, a corner or randomness in a forward would make the slope depend on the step.
    if not _agree(measured, _slope(height, 1.3e-7), 0.005, noise):
        return None
    return WrongSlope(source, claimed, measured)


def _slope(height: Callable[[float], float], step: float) -> float:
    return (height(step) - height(-step)) / (2 * step)


def _agree(a: float, b: float, tolerance: float, noise: float) -> bool:
    return abs(a - b) <= tolerance * max(abs(a), abs(b)) + noise
