"""Real training steps on a copy: as it stands, with other step sizes, or from new weights."""

import math
from dataclasses import dataclass, replace

import numpy as np

from minigraph.checker.model_diagnosis.measure.objective import Objective
from minigraph.checker.model_diagnosis.measure.session_probe import Probe
from minigraph.graph import Array
from minigraph.training.divergence import TrainingDiverged
from minigraph.training.optimizers import Optimizer

BATCH_SIZE = 32


@dataclass(frozen=True)
class Trial:
    """Losses are relative: 0 is perfect, 1 is no better than ignoring x, and ∞ is an overflow."""

    probe: Probe
    steps: int
    start: float
    end: float
    #: How far the weights moved, and their final length, as shares of their first length.
    moved: float
    length: float
    #: Whether the steps were still growing at the end, as they do in a warm-up.
    warming_up: bool

    @property
    def gain(self) -> float:
        """The share of the loss that went away in 100 steps."""
        return (1 - self.end / self.start) * 100 / self.steps if self.start else 0.0


def run_trial(
    probe: Probe,
    objective: Objective,
    data: tuple[Array, Array],
    scored_rows: int,
    rounds: list[int],
    factor: float = 1,
    good_enough: float = 0,
) -> Trial:
    """Train the probe for each round's number of steps, until its loss is good enough.

    Every step of the optimiser is multiplied by `factor`. That has the effect of another learning
    rate, even for an optimiser that keeps its rate to itself.
    """
    x, y = data
    rng = np.random.default_rng(0)

    def score() -> float:
        return objective.relative(probe.forward(x[:scored_rows], y[:scored_rows]))

    first, start = _flattened(probe), score()
    steps, end, strides = 0, start, [0.0, 0.0]
    for count in rounds:
        try:
            for half, half_count in enumerate([count // 2] * 2):
                before = _flattened(probe)
                for _ in range(half_count):
                    steps += 1
                    rows = rng.permutation(len(x))[:BATCH_SIZE]
                    _scaled_step(probe, x[rows], y[rows], factor)
                strides[half] = _length(_flattened(probe) - before)
            end = score()
        except TrainingDiverged:
            end = math.inf
        if not good_enough < end < math.inf:
            break
    last, size = _flattened(probe), _length(first) or 1.0
    moved, length = _length(last - first) / size, _length(last) / size
    return Trial(probe, steps, start, end, moved, length, strides[1] > 1.15 * strides[0])


def start_again(probe: Probe, x: Array, y: Array) -> Probe:
    """Give the probe ordinary first weights, so that damage from earlier training is gone."""
    rng = np.random.default_rng(0)
    for weight in probe.names:
        shape, dtype = weight.value.shape, weight.value.dtype
        spread = math.sqrt(1.5 / math.prod(shape[:-1]))
        value = rng.normal(0, spread, shape) if len(shape) > 1 else np.ones(shape)
        weight.value = value.astype(dtype)
    probe.forward(x[:8], y[:8])
    for node in probe.weighted:
        for weight in node.inputs:
            if weight in probe.names and weight.value.ndim < 2:
                # A bias starts at 0. A gain has to stay at 1, or nothing would get through.
                zeros = np.zeros_like(weight.value)
                if np.ptp(probe.what_if({weight: zeros}, node), axis=0).any():
                    weight.value = zeros
    optimizer = probe.session.optimizer
    if isinstance(optimizer, Optimizer):
        probe.session.optimizer = replace(optimizer)  # The same settings, and no memory.
    return probe


def _scaled_step(probe: Probe, x: Array, y: Array, factor: float) -> None:
    if factor == 1:
        probe.session.train_step(x, y)
        return
    before = {weight: weight.value.copy() for weight in probe.names}
    probe.session.train_step(x, y)
    for weight, value in before.items():
        weight.value = value + factor * (weight.value - value)


def _flattened(probe: Probe) -> Array:
    return np.concatenate([[], *(weight.value.ravel() for weight in probe.names)])


def _length(vector: Array) -> float:
    return float(np.linalg.norm(vector))
