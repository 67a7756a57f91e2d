"""Training and validation scores, epoch by epoch."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from minigraph.training.history import History
from minigraph.widgets.frame import BLUE, GREEN, ORANGE
from minigraph.widgets.plot import Plot, fit_log_range, logarithmic, styled


class Curves:
    """The two curves of one score, such as `loss` and `val_loss`."""

    def __init__(self, plot: Plot, axes: Axes, score: str = "loss") -> None:
        self.axes = axes
        self.lines = {
            score: plot.line(axes, "-", color=BLUE, label="training"),
            f"val_{score}": plot.line(axes, "--", color=ORANGE, label="validation"),
        }
        axes.xaxis.set_major_locator(
            MaxNLocator(6, integer=True, steps=(1, 2, 5, 10), min_n_ticks=1)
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


class LiveLoss(Curves):
    """Loss curves that grow, on axes that widen in a few jumps to keep ahead of them."""

    def __init__(self, plot: Plot, axes: Axes, first_span: int) -> None:
        super().__init__(plot, axes)
        logarithmic(axes.yaxis)
        self.first_span = first_span

    def grow(self, epochs: Sequence[int], history: History, *also: float) -> None:
        fit_log_range(self.axes, [*self.show(epochs, history), *also])
        span = self.first_span
        while span < epochs[-1]:
            span *= 2
        self.axes.set_xlim(0, span * 1.02)


@styled()
def plot_history(history: History) -> Plot:
    """The loss, and the accuracy if there is one, for training and validation."""
    if not history.get("loss"):
        raise ValueError("This history holds no epoch yet, so there is nothing to plot.")
    scores = [score for score in ("loss", "accuracy") if score in history]
    plot = Plot(f"The {' and the '.join(scores)} of a training run, by epoch.")
    epochs = range(1, max(map(len, history.values())) + 1)
    panels = plot.row(*((score.capitalize(), "epoch", score) for score in scores))
    for score, axes in zip(scores, panels, strict=True):
        curves = Curves(plot, axes, score)
        drawn = curves.show(epochs, history)
        if score == "loss" and np.nanmin(drawn) > 0:
            logarithmic(axes.yaxis)
            fit_log_range(axes, drawn)
        else:
            axes.grid(axis="y")
            axes.relim()
            axes.autoscale_view()
        if score == "accuracy":
            axes.set_ylim(top=min(axes.get_ylim()[1], 1.004))
            axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
        margin = max(0.5, len(epochs) / 50)
        axes.set_xlim(1 - margin, len(epochs) + margin)
        if best := history.best_epoch:
            axes.axvline(best, color=GREEN, ls=":", label=f"best epoch: {best}")
    plot.key(*(line for line in panels[0].lines if np.size(line.get_xydata())))
    return plot
