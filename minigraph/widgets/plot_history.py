"""The scores of a finished training run, by epoch."""

import numpy as np

from minigraph.training.history import History
from minigraph.widgets.shared.picture_and_caption import GREEN
from minigraph.widgets.shared.plot import Plot, chart_grid, fit_log_range, logarithmic, styled
from minigraph.widgets.shared.score_curves import ScoreCurves


@styled()
def plot_history(history: History) -> Plot:
    """The loss and each metric, such as the accuracy, for training and validation."""
    if not history.get("loss"):
        raise ValueError("This history holds no epoch yet, so there is nothing to plot.")
    scores = ["loss", *(key for key in history if key != "loss" and not key.startswith("val_"))]
    description = f"The {' and the '.join(scores)} of a training run, by epoch."
    plot, panels = chart_grid(description, [(key.capitalize(), "epoch", key) for key in scores])
    epochs = range(1, max(map(len, history.values())) + 1)
    for score, axes in zip(scores, panels, strict=True):
        curves = ScoreCurves(plot, axes, score)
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
    plot.add_legend(*(line for line in panels[0].lines if np.size(line.get_xydata())))
    return plot
