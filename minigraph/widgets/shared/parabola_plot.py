"""The plot of a model's fit to a noisy parabola."""

import numpy as np
from matplotlib.axes import Axes

from minigraph.datasets import Split
from minigraph.graph import Array
from minigraph.widgets.shared.picture_and_caption import BLUE, GREY, INK, ORANGE
from minigraph.widgets.shared.plot import Plot

GRID = np.linspace(0, 4, 200)[:, None]


class FitPlot:
    """The points, the curve that they came from, and a model's fit."""

    def __init__(self, plot: Plot, axes: Axes) -> None:
        axes.set(xlim=(-0.1, 4.1), ylim=(-1.5, 5.5))
        (truth,) = axes.plot(GRID, (GRID - 2) ** 2, ":", color=GREY, label="(x − 2)²")
        self.held_out = plot.line(axes, "x", color=ORANGE, ms=3, mew=0.7, alpha=0.5)
        self.held_out.set_label("held-out points")
        self.curve = plot.line(axes, color=INK, label="fit")
        self.points = plot.line(axes, "o", color=BLUE, ms=5.5, mec="white", mew=0.6)
        self.points.set_label("training points")
        self.handles = self.points, self.held_out, truth, self.curve

    def show(self, data: Split, fitted: Array) -> None:
        self.points.set_data(data.x_train, data.y_train)
        self.held_out.set_data(data.x_test, data.y_test)
        self.curve.set_data(GRID, fitted)
