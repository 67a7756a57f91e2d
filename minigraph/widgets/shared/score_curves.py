"""Training and validation scores, epoch by epoch."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from minigraph.training.history import History
from minigraph.widgets.shared.frame import BLUE, ORANGE
from minigraph.widgets.shared.plot import Plot, fit_log_range, logarithmic


class ScoreCurves:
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


class LiveLossCurves(ScoreCurves):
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
