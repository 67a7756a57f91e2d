"""Training and validation scores, epoch by epoch."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.picture_and_caption import BLUE, ORANGE, RED
from minigraph.widgets.shared.plot import Plot, fit_log_range, logarithmic
from minigraph.widgets.shared.small_network import Trainer


class ScoreCurves:
    """The two curves of one score, such as `loss` and `val_loss`."""

    def __init__(self, plot: Plot, axes: Axes, score: str = "loss") -> None:
        self.axes = axes
        self.lines = {
            score: plot.line(axes, "-", color=BLUE, label="training"),
            f"val_{score}": plot.line(axes, "--", color=ORANGE, label="validation"),
        }
        axes.xaxis.set_major_locator(
            MaxNLocator(5, integer=True, steps=(1, 2, 5, 10), min_n_ticks=1)
        )

    def show(self, epochs: Sequence[int], scores: Mapping[str, Sequence[float]]) -> list[float]:
        """Draw the scores, and return all that are drawn."""
        drawn: list[float] = []
        for (key, line), marker in zip(self.lines.items(), "os", strict=True):
            values = scores.get(key, ())
            line.set_data(epochs[: len(values)], values)
            line.set(marker=marker, markersize=4, markevery=None if len(values) <= 20 else [-1])
            drawn += values
        return drawn


class LiveLossCurves(ScoreCurves):
    """Loss curves that grow, on axes that widen in a few jumps to keep ahead of them."""

    def __init__(self, plot: Plot, axes: Axes, first_span: int) -> None:
        super().__init__(plot, axes)
        logarithmic(axes.yaxis)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=(1, 2, 5, 10)))
        axes.xaxis.set_major_formatter(lambda epoch, _: number(epoch))
        self.first_span = first_span
        self.last_batches = plot.line(axes, ".-", color=RED, ms=4, lw=1.4)
        self.note = axes.text(0.04, 0.96, "✗ diverged\n(loss per batch)", color=RED)
        plot.moving(self.note).set(transform=axes.transAxes, va="top")

    def grow(self, trainer: Trainer, *also_in_view: float) -> None:
        """A run can diverge between two evaluations. Then only its batches show the rise."""
        batches = np.reshape(trainer.batch_losses if trainer.has_diverged else [], (-1, 2))
        self.last_batches.set_data(*batches.T)
        self.note.set_visible(trainer.has_diverged)
        drawn = self.show(trainer.epochs, trainer.history)
        fit_log_range(self.axes, [*drawn, *batches[:, 1], *also_in_view])
        span = self.first_span
        while span < trainer.epochs[-1]:
            span *= 2
        if len(batches) > 1:
            span = batches[-1, 0]
        self.axes.set_xlim(0, span * 1.02)
