"""Everything that the rules may ask about one session, each measured once and only if asked for."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from minigraph.checker.model_diagnosis.measure.activations import FlatShare, flat_shares
from minigraph.checker.model_diagnosis.measure.copy_session import Snapshot
from minigraph.checker.model_diagnosis.measure.layer_statistics import (
    LayerStatistics,
    layer_statistics,
)
from minigraph.checker.model_diagnosis.measure.objective import Objective
from minigraph.checker.model_diagnosis.measure.session_probe import Probe
from minigraph.checker.model_diagnosis.measure.trials import Trial, run_trial, start_again
from minigraph.graph import Array

MAX_ROWS = 1024
#: A relative loss below this shows that a model learns, however odd it looks.
LEARNS = 0.3


class Measurements:
    def __init__(self, snapshot: Snapshot, x: Array, y: Array) -> None:
        self._snapshot = snapshot
        self.all_x, self.all_y = x, y
        # Shuffled, because data is often sorted by class.
        rows = np.random.default_rng(0).permutation(len(x))[:MAX_ROWS]
        self.x, self.y = x[rows], y[rows]
        self._trials: dict[tuple[float, bool], Trial] = {}

    def new_probe(self) -> Probe:
        return Probe(self._snapshot.copy())

    @cached_property
    def small(self) -> Probe:
        """A copy that has run forward on a few rows, for questions about its structure."""
        probe = self.new_probe()
        probe.forward(self.x[:16], self.y[:16])
        return probe

    @cached_property
    def probe(self) -> Probe:
        """A copy that has run both passes on the rows that every loss here is measured on."""
        return self.run_both_passes(self.new_probe())

    def run_both_passes(self, probe: Probe) -> Probe:
        probe.forward(self.x[: self._scored_rows], self.y[: self._scored_rows])
        probe.backward()
        return probe

    @cached_property
    def objective(self) -> Objective:
        return Objective(self.probe)

    @cached_property
    def loss(self) -> float:
        """The relative loss as the model stands."""
        return self.objective.relative(self.probe.loss)

    @cached_property
    def targets(self) -> Array:
        """y as floats, with class numbers as one-hot rows."""
        classes = self.probe.output.value.shape[-1]
        if self.objective.targets[0].size == self.y[0].size:
            return self.y.reshape(len(self.y), -1).astype(float)
        return 1.0 * (self.y.reshape(len(self.y), -1, 1) == np.arange(classes))

    @cached_property
    def flat(self) -> list[FlatShare]:
        return flat_shares(self.probe)

    @cached_property
    def layers(self) -> list[LayerStatistics]:
        return layer_statistics(self.probe, self.flat)

    @cached_property
    def learns(self) -> bool:
        """Whether the model is good already or gets good soon, and training keeps it so."""
        return self.trial().end < (0.7 if self.loss < 0.7 else LEARNS)

    def trial(self, factor: float = 1, from_scratch: bool = False) -> Trial:
        """Training with every step multiplied by `factor`. The session's own gets the most time."""
        key = (factor, from_scratch)
        if key not in self._trials:
            probe = self.new_probe()
            if from_scratch:
                start_again(probe, self.x, self.y)
            self._trials[key] = self._train(probe, 3 if key == (1, False) else 1, factor)
        return self._trials[key]

    @cached_property
    def long_trial(self) -> Trial:
        """The session's own trial, continued. A model may sit on a plateau before it learns."""
        trial = self.trial()
        if trial.end == np.inf:
            return trial
        rounds = int(np.clip(0.8 / (self._work * self._steps), 1, 10))
        more = self._train(trial.probe, rounds, factor=1)
        return replace(more, start=trial.start, steps=trial.steps + more.steps)

    def _train(self, probe: Probe, rounds: int, factor: float) -> Trial:
        data, steps = (self.x, self.y), [self._steps] * rounds
        return run_trial(probe, self.objective, data, self._scored_rows, steps, factor, LEARNS)

    def after_steps(self, count: int) -> Probe:
        """A copy that has been trained a little."""
        return run_trial(self.new_probe(), self.objective, (self.x, self.y), 2, [count]).probe

    @cached_property
    def _work(self) -> float:
        """About the seconds per step. It is estimated, so that the clock never changes a result."""
        values = sum(node.value.size for node in self.small.sees_x) / len(self.x[:16])
        weights = sum(weight.value.size for weight in self.small.names)
        return 2e-5 * len(self.small.order) + 2e-7 * values + 1e-8 * weights

    @property
    def _steps(self) -> int:
        return 2 * int(np.clip(0.1 / self._work, 15, 100))

    @property
    def _scored_rows(self) -> int:
        return 256 if self._work < 5e-3 else 128
