"""Networks fitted to a noisy parabola: too stiff, just right, or too eager."""

import textwrap
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from minigraph import datasets
from minigraph.datasets import Split
from minigraph.graph import Array
from minigraph.training.history import History
from minigraph.training.layers import Dense, Dropout, Layer
from minigraph.training.optimizers import Adam
from minigraph.widgets import show
from minigraph.widgets.controls import Control, Settings, evenly
from minigraph.widgets.curves import LiveLoss
from minigraph.widgets.engine import Engine, losses, train_step
from minigraph.widgets.frame import BLUE, GREY, INK, ORANGE, WIDTH, Caption
from minigraph.widgets.guard import finite, guarded
from minigraph.widgets.plot import Plot, styled
from minigraph.widgets.text import number

EPOCHS, EPOCHS_A_FRAME = 4000, 20
_GRID = np.linspace(0, 4, 200)[:, None]
_CONTROLS = {
    "width": Control("Width", [2**k for k in range(9)], 32),
    "depth": Control("Depth", range(5), 2),
    "points": Control("Points", [4, 8, 12, 16, 24, 32, 64, 128, 256], 16),
    "noise": Control("Noise", evenly(0, 1, 0.1), 0.3),
    "decay": Control("Weight decay", [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1], 0),
    "dropout": Control("Dropout", evenly(0, 0.6, 0.05), 0),
    "activation": Control("Activation", ["relu", "tanh", "sigmoid", "linear"], "relu"),
}


class _Fit:
    """The points, the curve that they came from, and a model's guess at it."""

    def __init__(self, plot: Plot, axes: Axes) -> None:
        axes.set(xlim=(-0.1, 4.1), ylim=(-1.5, 5.5))
        (truth,) = axes.plot(_GRID, (_GRID - 2) ** 2, ":", color=GREY, label="(x − 2)²")
        self.held_out = plot.line(axes, "x", color=ORANGE, ms=3, mew=0.7, alpha=0.5)
        self.held_out.set_label("held-out points")
        self.curve = plot.line(axes, color=INK, label="fit")
        self.points = plot.line(axes, "o", color=BLUE, ms=5.5, mec="white", mew=0.6)
        self.points.set_label("training points")
        self.handles = self.points, self.held_out, truth, self.curve

    def show(self, data: Split, fitted: Array) -> None:
        self.points.set_data(data.x_train, data.y_train)
        self.held_out.set_data(data.x_test, data.y_test)
        self.curve.set_data(_GRID, fitted)


@styled()
def plot_fits(fits: Mapping[str, tuple[Callable[[Array], Any], Split]]) -> Plot:
    """One panel for each `title: (predict, data)`, with its training and held-out error."""
    if not fits:
        raise ValueError("plot_fits needs at least one `title: (predict, data)`.")
    columns = 3 if len(fits) % 3 == 0 else min(len(fits), 2)
    rows = -(-len(fits) // columns)
    plot = Plot(f"Fits of a noisy parabola: {', '.join(map(str, fits))}.", 36 + 300 * rows)
    panels = [a for k in range(rows) for a in plot.row(*[("", "x", "y")] * columns, top=300 * k)]
    for spare in panels[len(fits) :]:
        spare.remove()
    for (title, (predict, rows_of_data)), axes in zip(fits.items(), panels, strict=False):
        data, fit = Split(*rows_of_data), _Fit(plot, axes)
        room = (WIDTH / columns - 30) / 0.9  # A bold letter is at most 0.9 pixels a point wide.
        axes.set_title(title, y=1, size=min(10, room / max(len(str(title)), 1)))
        with guarded() as outcome:
            fit.show(data, finite(np.reshape(predict(_GRID.copy()), -1), "predict"))
            train, test = (
                np.mean((np.ravel(predict(np.array(x))) - np.ravel(y)) ** 2)
                for x, y in (data[:2], data[2:])
            )
            note = f"training MSE {number(train)}\nheld-out MSE {number(test)}"
        if outcome.problem:
            note = textwrap.fill(f"✗ {outcome.problem}", 84 // columns, max_lines=9)
        label = axes.text(0.5, 0.98, note, transform=axes.transAxes, ha="center", va="top")
        plot.moving(label).set_bbox({"color": "white", "alpha": 0.8, "pad": 1})
    plot.key(*fit.handles)
    return plot


@styled()
def fit_playground(**engine: Any) -> Any:
    """Choose a network and its data, and watch Adam fit it. Depth counts hidden layers.

    `nodes`, `sort`, `forward_pass` and `backward_pass` may be your own.
    """
    return show.train(_Playground(Engine(**engine)), _CONTROLS, plain_frames=20)


class _Playground:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        plot = self.plot = Plot("A network's fit of a parabola, and its loss by epoch.")
        left, right = plot.row(("The fit", "x", "y"), ("Loss", "epoch", "mean squared error"))
        self.fit, self.curves = _Fit(plot, left), LiveLoss(plot, right, first_span=500)
        plot.key(*self.fit.handles, *self.curves.lines.values())

    def train(self, settings: Settings) -> Iterator[bool]:
        self.data = data = datasets.parabola(settings["points"], settings["noise"])
        # A new network bends at 0, so it learns far sooner if that is the middle of the data.
        centred = Split(data.x_train - 2, data.y_train, data.x_test - 2, data.y_test)
        layers: list[Layer] = []
        for _ in range(settings["depth"]):
            layers.append(Dense(settings["width"], settings["activation"]))
            layers += [Dropout(settings["dropout"])] if settings["dropout"] else []
        rate = 0.01 * min(1, 32 / settings["width"])  # In a wide layer many small steps add up.
        optimizer = Adam(rate, weight_decay=settings["decay"])
        session = self.engine.session([*layers, Dense(1)], 1, optimizer)
        self.history = History()
        for epoch in range(EPOCHS + 1):
            if epoch:
                train_step(session, centred.x_train, centred.y_train)
            if is_news := epoch % EPOCHS_A_FRAME == 0:
                self.fitted = session.model.predict(_GRID - 2)
                self.history.record(losses(session, centred))
            yield is_news

    def draw(self) -> Caption:
        loss, val_loss = self.history["loss"], self.history["val_loss"]
        epochs, best = range(0, len(loss) * EPOCHS_A_FRAME, EPOCHS_A_FRAME), np.argmin(val_loss)
        self.fit.show(self.data, self.fitted)
        self.curves.grow(epochs, self.history)
        return Caption(
            f"Epoch {epochs[-1]}.",
            f"Training loss {number(loss[-1])}, validation loss {number(val_loss[-1])}. "
            f"Validation was best at epoch {epochs[best]}, with {number(val_loss[best])}.",
        )
