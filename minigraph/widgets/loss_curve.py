"""The live loss curve of a network with one hidden layer, by default on house prices."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph import datasets
from minigraph.datasets import Split
from minigraph.graph import Array, Node
from minigraph.metrics import r_squared
from minigraph.training.data import minibatches, standardise
from minigraph.training.layers import Dense
from minigraph.training.optimizers import sgd_update
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Settings, Slider
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.learner_errors import Problem
from minigraph.widgets.shared.picture_and_caption import GREY, INK, ORANGE, Caption
from minigraph.widgets.shared.plot import Plot, styled
from minigraph.widgets.shared.score_curves import LiveLossCurves
from minigraph.widgets.shared.small_network import Engine, Trainer

EPOCHS = 400
_RATES = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
_CONTROLS = {
    "rate": Slider("Learning rate", _RATES, 0.03, restarts=False),
    "batch_size": Slider("Batch size", [2**k for k in range(11)], 32, restarts=False),
    "hidden": Slider("Hidden units", [1, 2, 3, 5, 10, 20, 50, 100], 10),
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


def _ames() -> Split:
    houses = datasets.ames()
    x_train, x_val = standardise(houses.x_train, houses.x_test)
    y_train, y_val = standardise(houses.y_train, houses.y_test)
    return Split(x_train, y_train, x_val, y_val)


def _checked(data: Sequence[ArrayLike]) -> Split:
    """Copies, with one row per example."""
    arrays = [np.array(part, dtype=float) for part in data]
    arrays = [array[:, None] if array.ndim == 1 else array for array in arrays]
    shapes = [array.shape for array in arrays]
    if len(shapes) == 4 and all(len(shape) == 2 and 0 not in shape for shape in shapes):
        (n, d), m = shapes[0], shapes[2][0]
        if shapes == [(n, d), (n, 1), (m, d), (m, 1)]:
            if not all(np.isfinite(array).all() for array in arrays):
                raise ValueError("The data holds NaN or infinity: remove or fill those rows.")
            return Split(*arrays)
    raise ValueError(
        "data is (x_train, y_train, x_val, y_val), with shapes (n, d), (n, 1), (m, d) and (m, 1), "
        f"not {shapes}."
    )


class _LossCurve:
    def __init__(self, data: Split, update: Update, batches: Batches, engine: Engine) -> None:
        self.data, self.update, self.batches, self.engine = data, update, batches, engine
        x, y, x_val, y_val = data
        line = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), y)[0]
        on_line = x_val @ line[:-1] + line[-1]
        self.line_loss = float(np.mean((on_line - y_val) ** 2))
        self.line_r_squared = r_squared(y_val, on_line)

        plot = self.plot = Plot("Loss by epoch, and predictions against the truth.")
        progress, scatter = plot.row(
            ("Loss", "epoch", "mean squared error"),
            ("Validation rows", "true value", "prediction"),
            shares=(1.15, 1),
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
        def update(trainables: list[Node]) -> None:
            self.update(trainables, settings["rate"])

        layers = [Dense(settings["hidden"], "sigmoid"), Dense(1)]
        trainer = self.trainer = Trainer(self.engine, layers, self.data, update)
        count = len(self.data.x_train)
        trainer.evaluate(0)
        yield True
        for epoch in range(EPOCHS):
            size = settings["batch_size"]
            batches = list(islice(self.batches(count, size, trainer.model.rng), count + 1))
            if len(batches) > count:
                raise Problem(f"There are more batches than the {count} rows. Do they ever end?")
            for done, rows in enumerate(batches):
                trainer.step(epoch + done / len(batches), rows)
                yield False
            trainer.evaluate(epoch + 1)
            yield True

    def draw(self) -> Caption:
        trainer, y_val = self.trainer, self.data.y_test
        self.curves.grow(trainer, self.line_loss)
        self.points.set_data(y_val, trainer.val_outputs)
        loss, val_loss = trainer.history["loss"][-1], trainer.history["val_loss"][-1]
        scores = {
            "the network": (val_loss, r_squared(y_val, trainer.val_outputs)),
            "the best straight line": (self.line_loss, self.line_r_squared),
        }
        return Caption(
            f"Epoch {trainer.epochs[-1]}.",
            f"The training loss is {number(loss)}. On the validation rows:",
            [[name, f"loss {number(a)}", f"R² {number(b)}"] for name, (a, b) in scores.items()],
        )
