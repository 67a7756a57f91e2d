"""A network that fits a noisy parabola live, to show underfitting and overfitting."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from minigraph import datasets
from minigraph.datasets import Split
from minigraph.training.history import History
from minigraph.training.layers import Dense, Dropout, Layer
from minigraph.training.optimizers import Adam
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Control, Settings, evenly
from minigraph.widgets.shared.engine import Engine, losses, train_step
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.frame import Caption
from minigraph.widgets.shared.parabola_plot import GRID, FitPlot
from minigraph.widgets.shared.plot import Plot, styled
from minigraph.widgets.shared.score_curves import LiveLossCurves

EPOCHS, EPOCHS_PER_FRAME = 4000, 20
_CONTROLS = {
    "width": Control("Width", [2**k for k in range(9)], 32),
    "depth": Control("Depth", range(5), 2),
    "points": Control("Points", [4, 8, 12, 16, 24, 32, 64, 128, 256], 16),
    "noise": Control("Noise", evenly(0, 1, 0.1), 0.3),
    "decay": Control("Weight decay", [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1], 0),
    "dropout": Control("Dropout", evenly(0, 0.6, 0.05), 0),
    "activation": Control("Activation", ["relu", "tanh", "sigmoid", "linear"], "relu"),
}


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
        self.fit, self.curves = FitPlot(plot, left), LiveLossCurves(plot, right, first_span=500)
        plot.add_legend(*self.fit.handles, *self.curves.lines.values())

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
            if is_news := epoch % EPOCHS_PER_FRAME == 0:
                self.fitted = session.model.predict(GRID - 2)
                self.history.record(losses(session, centred))
            yield is_news

    def draw(self) -> Caption:
        loss, val_loss = self.history["loss"], self.history["val_loss"]
        epochs, best = range(0, len(loss) * EPOCHS_PER_FRAME, EPOCHS_PER_FRAME), np.argmin(val_loss)
        self.fit.show(self.data, self.fitted)
        self.curves.grow(epochs, self.history)
        return Caption(
            f"Epoch {epochs[-1]}.",
            f"Training loss {number(loss[-1])}, validation loss {number(val_loss[-1])}. "
            f"Validation was best at epoch {epochs[best]}, with {number(val_loss[best])}.",
        )
