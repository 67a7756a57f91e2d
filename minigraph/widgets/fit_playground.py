"""A network that fits a noisy parabola live, to show underfitting and overfitting."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from minigraph import datasets
from minigraph.datasets import Split
from minigraph.training.layers import Dense, Dropout, Layer
from minigraph.training.optimizers import Adam
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Menu, Settings, Slider, evenly
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.parabola_plot import GRID, FitPlot
from minigraph.widgets.shared.picture_and_caption import Caption
from minigraph.widgets.shared.plot import Plot, styled
from minigraph.widgets.shared.score_curves import LiveLossCurves
from minigraph.widgets.shared.small_network import Engine, Trainer

EPOCHS, EPOCHS_PER_FRAME = 4000, 20
_CONTROLS = {
    "width": Slider("Width", [2**k for k in range(9)], 32),
    "depth": Slider("Depth", range(5), 2),
    "points": Slider("Points", [4, 8, 12, 16, 24, 32, 64, 128, 256], 16),
    "noise": Slider("Noise", evenly(0, 1, 0.1), 0.3),
    "decay": Slider("Weight decay", [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1], 0),
    "dropout": Slider("Dropout", evenly(0, 0.6, 0.05), 0),
    "activation": Menu("Activation", ["relu", "tanh", "sigmoid", "linear"], "relu"),
}


@styled()
def fit_playground(**engine: Any) -> Any:
    """Choose a network and its data, and watch Adam fit it. Depth counts hidden layers.

    `nodes`, `sort`, `forward_pass` and `backward_pass` may be your own.
    """
    return show.train(_FitPlayground(Engine(**engine)), _CONTROLS, plain_frames=20)


class _FitPlayground:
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
        trainer = self.trainer = Trainer(self.engine, [*layers, Dense(1)], centred, optimizer)
        for epoch in range(EPOCHS + 1):
            if epoch:
                trainer.step(epoch - 1)
            if has_frame := epoch % EPOCHS_PER_FRAME == 0:
                trainer.evaluate(epoch)
                self.fitted = trainer.model.predict(GRID - 2)
            yield has_frame

    def draw(self) -> Caption:
        epochs, history = self.trainer.epochs, self.trainer.history
        loss, val_loss = history["loss"], history["val_loss"]
        best = np.argmin(val_loss)
        self.fit.show(self.data, self.fitted)
        self.curves.grow(self.trainer)
        return Caption(
            f"Epoch {epochs[-1]}.",
            f"Training loss {number(loss[-1])}, validation loss {number(val_loss[-1])}. "
            f"Validation was best at epoch {epochs[best]}, with {number(val_loss[best])}.",
        )
