"""A model, a loss and an optimiser, working together."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph import graph
from minigraph.graph import Array, Input, Node, edges_of, run
from minigraph.metrics import accuracy
from minigraph.nodes import MSE
from minigraph.nodes.convolution import whole_number
from minigraph.training import optimizers
from minigraph.training.data import minibatches
from minigraph.training.history import History, should_stop
from minigraph.training.layers import Mask
from minigraph.training.model import Model, Pass, as_rows
from minigraph.training.saving import FileError, FilePath, describe, reading, revive, write

#: A quick fit shows no bar, and a slow one keeps to one line.
_BAR = {"delay": 0.5, "mininterval": 0.25, "bar_format": "{l_bar}{bar:10}| {elapsed}{postfix}"}


class TrainingDiverged(FloatingPointError):
    """The loss is no longer a finite number."""


class Session:
    """Trains a model.

    `loss` is a node class that takes (truth, prediction). `optimizer` is an object with
    `step(trainables)`, or a function of the trainables. Both, and `backward_pass`, may be yours.
    """

    def __init__(
        self,
        model: Model,
        loss: type[Node] = MSE,
        optimizer: Any = None,
        backward_pass: Pass = graph.backward_pass,
    ) -> None:
        if not callable(loss):
            raise TypeError(f"loss has to be a node class, such as MSE, not {loss!r}.")
        if isinstance(optimizer, type | str):
            raise TypeError(f"optimizer has to be an object, such as Adam(), not {optimizer!r}.")
        self.model, self.loss, self.backward_pass = model, loss, backward_pass
        self.optimizer: Any = optimizers.SGD() if optimizer is None else optimizer
        #: The record of the latest `fit`, even if that was interrupted.
        self.history = History()
        self._connect()

    def _connect(self) -> None:
        """Build and sort the training graph once. It shares the model's variables."""
        model = self.model
        self._depth = len(model)
        self._x, self._y = Input("x"), Input("y")
        self._output: Node = self._x
        for layer in model.layers:
            self._output = layer.connect(self._output, model.nodes, training=True)
        self._truth, self._predicted = Input("y"), Input("predictions")
        self._truth.holds_integers = True  # `_targets` has already made floats of all else.
        self._score = self.loss(self._truth, self._predicted)
        self.cost = self.loss(self._y, self._output)
        self._order = list(model.sort(edges_of(self.cost)))
        self._trainables = list(model.parameters.values())
        self._masks = [node for node in self._order if isinstance(node, Mask)]
        self._backward: Pass = self.backward_pass
        if self.backward_pass is graph.backward_pass:
            data = [n for n in self._order if not n.inputs and n not in self._trainables]
            self._backward = partial(graph.backward_pass, skip=data)

    def train_step(self, x: ArrayLike, y: ArrayLike) -> float:
        """One update on one batch. Returns the loss from before the update."""
        return self._step(*self._pair(x, y))

    def _step(self, x: Array, y: Array, weight: float = 1.0) -> float:
        self._x.lend(x.astype(self.model.dtype, copy=False))
        self._y.lend(y)
        for mask in self._masks:
            mask.draw(len(x), self.model.rng)
        self.model.forward_pass(self._order)
        loss = float(self.cost.value)
        if not math.isfinite(loss):
            raise _diverged(loss, x, y)
        self._backward(self._order)
        if weight != 1:
            for node in self._trainables:
                node.grad = node.grad * weight
        getattr(self.optimizer, "step", self.optimizer)(self._trainables)
        return loss

    def fit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        epochs: int = 1,
        batch_size: int = 32,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
        patience: int | None = None,
        progress: bool = True,
    ) -> History:
        """Train on all rows, shuffled anew, `epochs` times.

        With `patience`, stop once that many epochs have brought no better validation loss, and
        go back to the best weights.
        """
        from tqdm import tqdm  # Here, to keep `import minigraph` quick.

        x, y = self._pair(x, y)
        held_out = None if validation is None else self._pair(*validation)
        batch_size = min(whole_number("batch_size", batch_size), len(x))
        steps = whole_number("epochs", epochs, least=0) * math.ceil(len(x) / batch_size)
        if patience is not None and whole_number("patience", patience) and held_out is None:
            raise ValueError("Early stopping watches the validation loss: pass validation=(x, y).")
        history = self.history = History()
        best: dict[Node, Array] = {}
        bar = tqdm(total=steps, file=sys.stdout, disable=not progress, **_BAR)
        with bar, np.errstate(over="ignore", invalid="ignore"):  # TrainingDiverged says it better.
            for epoch in range(1, epochs + 1):
                scores = self._epoch(x, y, batch_size, bar.update)
                if held_out is not None:
                    scores |= {f"val_{k}": v for k, v in self.evaluate(*held_out).items()}
                    if not math.isfinite(scores["val_loss"]):
                        raise _diverged(scores["val_loss"], *held_out)
                history.record(scores)
                bar.set_postfix_str(_status(epoch, scores), refresh=False)
                if patience is not None:
                    if not should_stop(history["val_loss"], patience=1):
                        best = {node: node.value.copy() for node in self._trainables}
                        history.best_epoch = epoch
                    elif should_stop(history["val_loss"], patience):
                        break
        for node, value in best.items():
            node.value = value
        return history

    def _epoch(
        self, x: Array, y: Array, batch_size: int, tick: Callable[[], Any]
    ) -> dict[str, float]:
        loss = right = 0.0
        labels = self._labels(y)
        for rows in minibatches(len(x), batch_size, self.model.rng):
            # A short last batch counts for less. At full weight, one odd row can undo an epoch.
            weight = len(rows) / batch_size
            loss += len(rows) * self._step(x.take(rows, 0), y.take(rows, 0), weight)
            if labels is not None:
                right += len(rows) * accuracy(labels[rows], self._output.value)
            tick()
        return {"loss": loss / len(x)} | ({} if labels is None else {"accuracy": right / len(x)})

    def evaluate(self, x: ArrayLike, y: ArrayLike, batch_size: int = 256) -> dict[str, float]:
        """The `loss`, and for a classifier the `accuracy`, with dropout off."""
        x, y = self._pair(x, y)
        outputs = self.model.predict(x, batch_size)
        scores = {"loss": float(run(self._score, {self._truth: y, self._predicted: outputs}))}
        if (labels := self._labels(y)) is not None:
            scores["accuracy"] = accuracy(labels, outputs)
        return scores

    def _pair(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        if self._depth != len(self.model.layers):
            self._connect()
        x, y = self.model.rows(x), self._targets(np.asarray(y))
        if len(x) != len(y) or not len(x):
            raise ValueError(f"x has {len(x)} rows and y has {len(y)}: they need the same, over 0.")
        return x, y

    def _targets(self, y: Array) -> Array:
        """Class numbers as (n,) integers, or else floats in the shape of the model's output."""
        shape = self.model.output_shape
        if shape != (1,) and len(shape) == 1 and y.ndim and y.shape[1:] in ((), (1,)):
            labels = as_rows(y, (), "y")
            if labels.dtype.kind == "f" and not np.array_equal(labels, labels.round()):
                raise ValueError(f"y needs {shape[0]} numbers a row, or one whole class number.")
            return labels.astype(np.intp, copy=False)
        return as_rows(y, shape, "y").astype(self.model.dtype, copy=False)

    def _labels(self, y: Array) -> Array | None:
        """The class numbers, if y holds classes."""
        if y.ndim == 1:
            return y
        is_one_hot = y.ndim == 2 and y.shape[1] > 1 and (np.sum(y == 1, axis=1) == 1).all()
        return y.argmax(axis=1) if is_one_hot and np.count_nonzero(y) == len(y) else None

    def save(self, path: FilePath) -> None:
        """Write all that is needed to go on as if training had never stopped."""
        manifest, arrays = self.model.stored()
        manifest["session"] = {
            "loss": describe(self.loss, {}),
            "optimizer": describe(self.optimizer, vars(optimizers)),
            "steps": self.optimizer.steps,
            "history": self.history,
        }
        for name, node in self.model.parameters.items():
            if node in self.optimizer.memory:
                arrays[f"{name}/memory"] = self.optimizer.memory[node]
        write(path, manifest, arrays)

    @classmethod
    def load(cls, path: FilePath, backward_pass: Pass = graph.backward_pass, **own: Any) -> Session:
        """Read a saved session. `own` is as for `Model.load`."""
        with reading(path) as (manifest, arrays):
            if "session" not in manifest:
                raise FileError(f"{path} holds a model alone: open it with Model.load.")
            model, settings = Model.restored(manifest, arrays, **own), manifest["session"]
            optimizer = revive(settings["optimizer"], vars(optimizers), model.nodes)
            optimizer.steps = settings["steps"]
            for name, node in model.parameters.items():
                if f"{name}/memory" in arrays:
                    optimizer.memory[node] = arrays[f"{name}/memory"]
            loss = revive(settings["loss"], {}, model.nodes)
            session = cls(model, loss, optimizer, backward_pass)
            session.history.update(settings["history"])
            return session


def _status(epoch: int, scores: dict[str, float]) -> str:
    return ", ".join([f"epoch {epoch}", *(f"{key} {score:.3g}" for key, score in scores.items())])


def _diverged(loss: float, x: Array, y: Array) -> TrainingDiverged:
    if np.isfinite(x).all() and np.isfinite(y).all():
        advice = (
            "Make a new model, and try a learning rate ten times smaller, or scale the inputs "
            "and the targets to about ±1."
        )
    else:
        advice = "The data holds NaN or infinity: remove or fill those rows."
    return TrainingDiverged(f"The loss is {loss} (NaN or infinite), so training stopped. {advice}")
