"""The live loss curve of a network with one hidden layer, by default on house prices."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph import datasets
from minigraph.graph import Array, Node
from minigraph.metrics import r_squared
from minigraph.training.data import minibatches, standardise
from minigraph.training.history import History
from minigraph.training.layers import Dense
from minigraph.training.optimizers import sgd_update
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Control, Settings
from minigraph.widgets.shared.engine import Engine, losses, train_step
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.frame import GREY, INK, ORANGE, Caption
from minigraph.widgets.shared.plot import Plot, styled
from minigraph.widgets.shared.score_curves import LiveLossCurves

EPOCHS = 400
_RATES = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
_CONTROLS = {
    "rate": Control("Learning rate", _RATES, 0.03, restarts=False),
    "batch_size": Control("Batch size", [2**k for k in range(11)], 32, restarts=False),
    "hidden": Control("Hidden units", [1, 2, 3, 5, 10, 20, 50, 100], 10),
}
Update = Callable[[list[Node], float], Any]
Batches = Callable[[int, int, np.random.Generator], Iterable[Array]]


@styled()
def loss_curve(
    data: Sequence[ArrayLike] | None = None,
    update: Update = sgd_update,
    batches: Batches = minibatches,
    **engine: Any,
) -> Any:
    """Train a sigmoid network while you watch. `data` is (x_train, y_train, x_val, y_val).

    `update`, `batches`, and `nodes`, `sort`, `forward_pass` and `backward_pass` may be your own.
    """
    rows = _ames() if data is None else _checked(data)
    return show.train(
        _LossCurve(rows, update, batches, Engine(**engine)), _CONTROLS, plain_frames=25
    )


def _ames() -> list[Array]:
    houses = datasets.ames()
    x_train, x_val = standardise(houses.x_train, houses.x_test)
    y_train, y_val = standardise(houses.y_train, houses.y_test)
    return [x_train, y_train, x_val, y_val]


def _checked(data: Sequence[ArrayLike]) -> list[Array]:
    """Copies, with one row an example."""
    arrays = [np.array(part, dtype=float) for part in data]
    arrays = [array[:, None] if array.ndim == 1 else array for array in arrays]
    shapes = [array.shape for array in arrays]
    if len(shapes) == 4 and all(len(shape) == 2 and 0 not in shape for shape in shapes):
        (n, d), m = shapes[0], shapes[2][0]
        if shapes == [(n, d), (n, 1), (m, d), (m, 1)]:
            if not all(np.isfinite(array).all() for array in arrays):
                raise ValueError("The data holds NaN or infinity: remove or fill those rows.")
            return arrays
    raise ValueError(
        "data is (x_train, y_train, x_val, y_val), with shapes (n, d), (n, 1), (m, d) and (m, 1), "
        f"not {shapes}."
    )


class _LossCurve:
    def __init__(self, data: list[Array], update: Update, batches: Batches, engine: Engine) -> None:
        self.data, self.update, self.batches, self.engine = data, update, batches, engine
        x, y, x_val, y_val = data
        line = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), y)[0]
        self.line_loss = float(np.mean((x_val @ line[:-1] + line[-1] - y_val) ** 2))

        plot = self.plot = Plot("Loss by epoch, and predictions against the truth.")
        progress, scatter = plot.row(
            ("Loss", "epoch", "mean squared error"),
            ("Validation rows", "true value", "prediction"),
            shares=(2, 1),
        )
        self.curves = LiveLossCurves(plot, progress, first_span=25)
        bar = progress.axhline(self.line_loss, color=GREY, ls=":", lw=1.4)
        bar.set_label("best straight line, on validation")
        margin = 0.08 * np.ptp(y_val) or 1
        span = (y_val.min() - margin, y_val.max() + margin)
        scatter.set(xlim=span, ylim=span)
        (perfect,) = scatter.plot(span, span, color=INK, lw=0.8, label="perfect prediction")
        self.points = plot.line(scatter, ".", color=ORANGE, ms=4, alpha=0.5, mew=0)
        plot.add_legend(*self.curves.lines.values(), bar, perfect)

    def train(self, settings: Settings) -> Iterator[bool]:
        x, y, x_val, _ = self.data
        layers = [Dense(settings["hidden"], "sigmoid"), Dense(1)]
        session = self.engine.session(
            layers, x.shape[1], lambda trainables: self.update(trainables, settings["rate"])
        )
        self.history = History()
        for epoch in range(EPOCHS + 1):
            if epoch:
                for rows in self.batches(len(x), settings["batch_size"], session.model.rng):
                    train_step(session, x[rows], y[rows])
                    yield False
            self.predictions = session.model.predict(x_val, len(x_val))
            self.history.record(losses(session, self.data))
            yield True

    def draw(self) -> Caption:
        epochs, y_val = range(len(self.history["loss"])), self.data[3]
        self.curves.grow(epochs, self.history, self.line_loss)
        self.points.set_data(y_val, self.predictions)
        loss, val_loss = self.history["loss"][-1], self.history["val_loss"][-1]
        return Caption(
            f"Epoch {epochs[-1]}.",
            f"Training loss {number(loss)}, validation loss {number(val_loss)} "
            f"(R² {number(r_squared(y_val, self.predictions))}). "
            f"The best straight line has {number(self.line_loss)}.",
        )
