"""What a loss expects of the model's outputs, found by trying some, and how good a loss is."""

import math
from typing import Literal

import numpy as np

from minigraph.checker.model_diagnosis.measure.session_probe import Probe
from minigraph.graph import Array

Expectation = Literal["logits", "probabilities", "values", "unknown"]


def declared_or_found_targets(probe: Probe, x: Array) -> str | None:
    """What y holds for this loss. One that declares nothing is tried on made-up values."""
    if probe.cost.targets:
        return probe.cost.targets
    shape = (len(x), *probe.session.model.output_shape_for(x))
    try:
        probe.forward(x, np.random.default_rng(0).normal(size=shape))
        return "values" if Objective(probe).expects == "values" else None
    except Exception:  # A loss for classes may fail in any way on such values.
        return None


class Objective:
    """The loss on the rows that the probe has just run."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        shape = probe.output.value.shape
        #: The targets in the shape of the outputs. Class numbers become one-hot rows.
        self.targets: Array = np.asarray(probe.y, float)
        if self.targets.size == math.prod(shape):
            self.targets = self.targets.reshape(shape)
        else:
            self.targets = 1.0 * (self.targets.reshape(*shape[:-1], 1) == np.arange(shape[-1]))
        self.expects = self._find_expectation()
        #: The loss of the best prediction that ignores x.
        self.baseline = self.loss_of(np.broadcast_to(self._best_constant(), shape))

    def loss_of(self, outputs: Array) -> float:
        """The loss if the model gave these outputs, or NaN if the loss refuses them."""
        probe = self._probe
        try:
            return probe.what_if({probe.output: outputs}, probe.cost).item()
        except (ValueError, ArithmeticError, AssertionError):
            return math.nan

    def relative(self, loss: float) -> float:
        """0 for a perfect model, and 1 for one that does no better than ignoring x."""
        return loss / self.baseline if math.isfinite(loss) and self.baseline > 0 else math.inf

    def _find_expectation(self) -> Expectation:
        targets = self.targets
        unit = max(1, np.abs(targets).max() / 100)  # Far above float32's rounding.
        exact, above, below, far_below = (self.loss_of(targets + d * unit) for d in (0, 2, -2, -8))
        if abs(exact) < 1e-3 * min(above, below) and below < 0.9 * far_below:
            return "values"
        if targets.min() < 0 or targets.max() > 1:
            return "unknown"
        signs = np.where(targets > targets.mean(), 1.0, -1.0)
        sure, right, wrong, very_wrong = (self.loss_of(size * signs) for size in (5, 2, -2, -5))
        if 0 <= sure < right < wrong < very_wrong:
            return "logits"
        doubtful = self.loss_of((targets + targets.mean()) / 2)
        return "probabilities" if doubtful > 0 and not wrong < very_wrong else "unknown"

    def _best_constant(self) -> Array:
        mean = self.targets.reshape(-1, self.targets.shape[-1]).mean(axis=0)
        if self.expects != "logits":
            return mean
        shares = mean.clip(1e-6, 1 - 1e-6)
        options = [np.log(shares), np.log(shares / (1 - shares))]
        return min(options, key=lambda z: self.loss_of(np.broadcast_to(z, self.targets.shape)))
