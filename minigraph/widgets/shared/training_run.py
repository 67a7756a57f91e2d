"""Training that can stop after any batch, so that a widget stays responsive."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from minigraph.widgets.shared.controls import Settings
from minigraph.widgets.shared.learner_errors import call_with_time_limit, guarded
from minigraph.widgets.shared.picture_and_caption import Caption, Frame

if TYPE_CHECKING:
    from minigraph.widgets.shared.plot import Plot


class Experiment(Protocol):
    plot: Plot

    def train(self, settings: Settings) -> Iterator[bool]:
        """Train a new model. Yield after each batch: True where there is a new frame to draw.

        The first frame is the untrained model. `settings` may change between batches.
        """

    def draw(self) -> Caption:
        """Bring the plot up to date."""


class TrainingRun:
    """One model's training, from its first weights to its last epoch or its first error."""

    def __init__(self, experiment: Experiment, settings: Settings) -> None:
        self._experiment, self._batches = experiment, experiment.train(settings)
        self.is_over, self.problem = False, ""
        self._has_begun = self.advance()

    def advance(self, seconds: float = float("inf")) -> bool:
        """Train until there is a new frame or the time is up, and return whether there is one."""
        deadline = time.perf_counter() + seconds
        self.is_over = True  # Also if the batch is interrupted.
        with guarded() as caught:
            while (has_frame := call_with_time_limit(next, self._batches, None)) is not None:
                if has_frame or time.perf_counter() > deadline:
                    self.is_over = False
                    return has_frame
        self.problem = self.problem or caught.problem
        return False

    def frame(self) -> Frame:
        plot = self._experiment.plot
        with guarded() as caught:
            if self._has_begun:
                caption = replace(self._experiment.draw(), problem=self.problem)
                if self.is_over and not self.problem:
                    caption = replace(caption, headline=f"{caption.headline} Finished.")
                return Frame(plot.picture(), caption)
        problem = self.problem or caught.problem
        return Frame(plot.picture(background_only=True), Caption(problem=problem))
