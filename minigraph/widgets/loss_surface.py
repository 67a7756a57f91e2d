"""Gradient descent on the loss of a straight-line fit."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.graph import Node
from minigraph.training.optimizers import sgd_update
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Slider, evenly
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.picture_and_caption import GREY, INK, ORANGE, RED, Caption
from minigraph.widgets.shared.plot import Plot, logarithmic, styled
from minigraph.widgets.shared.quadratic_loss import QuadraticLoss, diverges

STEPS = 40
_CONTROLS = {
    "rate": Slider("Learning rate", evenly(0.01, 0.6, 0.01), 0.1),
    "w": Slider("Start w", evenly(-2, 5, 0.1), -1.5),
    "b": Slider("Start b", evenly(-3, 4, 0.1), -2.0),
}


@styled()
def loss_surface(update: Callable[[list[Node], float], Any] = sgd_update) -> Any:
    """Fit a line y = wx + b by descent. Pass your own `update(trainables, learning_rate)`."""
    x = np.linspace(-0.4, 2.4, 30)
    y = 1.5 * x + 0.5 + np.random.default_rng(1).normal(0, 0.5, x.shape)
    columns = np.column_stack([x, np.ones_like(x)])
    best, squares, *_ = np.linalg.lstsq(columns, y)
    error = QuadraticLoss(2 * columns.T @ columns / len(x), best, squares[0] / len(x))

    plot = Plot("A path down the loss of a line fit, the line, and the loss by step.")
    surface, fit, progress = plot.row(
        ("The loss, from above", "slope w", "intercept b"),
        ("The line", "x", "y"),
        ("The loss, by step", "step", "mean squared error"),
        shares=(1.3, 1, 1),
    )
    surface.set(xlim=(-2.5, 5.5), ylim=(-3.5, 4.5))
    star = error.draw(plot, surface, "least squares")
    ends = np.array([-0.6, 2.6])
    fit.plot(x, y, ".", color=GREY)
    (ideal,) = fit.plot(ends, best[0] * ends + best[1], "--", color=INK, lw=1.2)
    ideal.set_label("least squares: line and loss")
    fit.set(xlim=ends, ylim=(-2, 6))
    logarithmic(progress.yaxis)
    progress.axhline(error.least, color=INK, ls="--", lw=1.2)
    progress.set(xlim=(0, STEPS), ylim=(0.1, 1000))
    trail = plot.line(surface, "o-", color=ORANGE, ms=3, lw=1.2, label="descent")
    origin = plot.line(surface, "s", color=ORANGE, mfc="white", ms=7, mew=1.6, label="start")
    line, curve = plot.line(fit, color=ORANGE), plot.line(progress, color=ORANGE)
    banner = surface.text(0.5, 0.92, "✗ diverging", transform=surface.transAxes, ha="center")
    banner.set(color="white", weight="bold", bbox={"color": RED, "boxstyle": "round"})
    plot.moving(banner)
    plot.add_legend(origin, trail, star, ideal)

    def redraw(rate: float, w: float, b: float) -> Caption:
        path, problem = error.descend((w, b), lambda: lambda nodes: update(nodes, rate), STEPS)
        losses = error.loss(path)
        trail.set_data(*path.T)
        origin.set_data([w], [b])
        line.set_data(ends, path[-1, 0] * ends + path[-1, 1])
        curve.set_data(range(len(path)), losses)
        banner.set_visible(diverges(losses))
        went = f"The loss went from {number(losses[0])} to {number(losses[-1])}"
        headline, detail = f"{went} in {len(path) - 1} steps.", ""
        if diverges(losses):
            too_long = rate * np.linalg.eigvalsh(error.curvature)[-1] > 2
            why = (
                "Each step overshoots by more than the last."
                if too_long
                else "Do the steps go uphill?"
            )
            headline, detail = "Diverging.", f"{headline} {why}"
        table = [["", "w", "b", "loss"]]
        for name, end in (("descent", path[-1]), ("least squares", best)):
            table.append([name, *map(number, end), number(error.loss(end))])
        return Caption(headline, detail, table, problem)

    return show.explore(plot, _CONTROLS, redraw)
