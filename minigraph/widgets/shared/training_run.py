"""Training that can stop after any batch, so that a widget stays responsive."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from minigraph.widgets.shared.controls import Settings
from minigraph.widgets.shared.frame import Caption, Frame
from minigraph.widgets.shared.problems import guarded

if TYPE_CHECKING:
    from minigraph.widgets.shared.plot import Plot


class Experiment(Protocol):
    plot: Plot

    def train(self, settings: Settings) -> Iterator[bool]:
        """Train a new model. Yield after each batch: True where there is news to draw.

        The first news is the untrained model. `settings` may change between batches.
        """

    def draw(self) -> Caption:
        """Bring the plot up to date."""


class Run:
    """One model's training, from its first weights to its last epoch or its first error."""

    def __init__(self, experiment: Experiment, settings: Settings) -> None:
        self._experiment, self._batches = experiment, experiment.train(settings)
        self.over, self.problem = False, ""
        self._has_begun = self.advance()

    def advance(self, seconds: float = float("inf")) -> bool:
        """Train until there is news or the time is up, and return whether there is news."""
        deadline = time.perf_counter() + seconds
        self.over = True  # Also if the batch is interrupted.
        with guarded() as caught:
            for news in self._batches:
                if news or time.perf_counter() > deadline:
                    self.over = False
                    return news
        self.problem = self.problem or caught.problem
        return False

    def frame(self) -> Frame:
        plot = self._experiment.plot
        with guarded() as caught:
            if self._has_begun:
                words = self._experiment.draw()
                detail = words.detail + (" Finished." if self.over and not self.problem else "")
                return Frame(plot.picture(), Caption(words.headline, detail, (), self.problem))
        return Frame(plot.picture(bare=True), Caption(problem=self.problem or caught.problem))
