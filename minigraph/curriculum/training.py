"""The training loop, and a training step that finds its own trainables."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from minigraph.checker.cases import Inputs
from minigraph.checker.exercise import FunctionExercise
from minigraph.checker.report import Mistake
from minigraph.checker.slips import Slip
from minigraph.graph import (
    Array,
    Input,
    Node,
    Variable,
    forward_and_backward,
    forward_pass,
    topological_sort,
)
from minigraph.nodes import MSE, Square
from minigraph.training.optimizers import sgd_update


def _network(w1: Array, w2: Array) -> tuple[Node, Input, Input, list[Variable]]:
    """Two layers, so that it matters when the second weight moves. The ½ is a constant."""
    X, y, weights = Input("X"), Input("y"), [Variable(w1, "w1"), Variable(w2, "w2")]
    Square(X)  # What a re-run cell leaves hanging on a graph.
    return MSE(y, X * weights[0] * weights[1]) * 0.5, X, y, weights


def _changes(weights: list[Variable], *before: Array) -> dict[str, Any]:
    return {
        f"the change in `{w.name}`": w.value - old for w, old in zip(weights, before, strict=True)
    }


def _after_training(
    train: Callable[..., Any], w1: Array, w2: Array, xs: Array, ys: Array, learning_rate: float
) -> dict[str, Any]:
    loss, X, y, weights = _network(w1, w2)
    order = topological_sort({X: xs[-1] + 1, y: ys[-1]}, loss)
    losses = train(order, X, y, weights, list(zip(xs, ys, strict=True)), learning_rate)
    return _changes(weights, w1, w2) | {"the list of losses": losses}


def _after_steps(
    step: Callable[..., Any], w1: Array, w2: Array, xs: Array, ys: Array, learning_rate: float
) -> dict[str, Any]:
    loss, X, y, weights = _network(w1, w2)
    half, seen = loss.inputs[1], {}
    for number, (x_rows, y_rows) in enumerate(zip(xs, ys, strict=True), start=1):
        seen[f"the loss returned by call {number}"] = step(
            loss, {X: x_rows, y: y_rows}, learning_rate
        )
        fed = [(X, x_rows), (y, y_rows), (half, 0.5)]
        if any(node.value is not None and np.any(node.value != value) for node, value in fed):
            raise Mistake(
                "mutation",
                "it moves the data or a constant, not just the weights.",
                "Every node has a gradient. Which class marks the ones to train?",
            )
    return _changes(weights, w1, w2) | seen


def _step(order: list[Node], trainables: list[Any], rate: float, slip: str = "") -> float:
    forward_and_backward(order)
    loss = float(order[-1].value)
    if slip == "early":  # The last weight moves, and the rest of the backward pass sees it moved.
        last = max(trainables, key=lambda node: node.name)
        old = last.value.copy()
        sgd_update([last], rate)
        trainables = [node for node in trainables if node is not last]
        for node in trainables:
            node.grad = node.grad * last.value / old
    sgd_update([] if slip == "still" else trainables, -rate if slip == "uphill" else rate)
    if slip == "after":
        forward_pass(order)
        return float(order[-1].value)
    return loss


def train(
    order: list[Node],
    X: Input,
    y: Input,
    trainables: list[Node],
    batches: list[tuple[Array, Array]],
    learning_rate: float,
    slip: str = "",
) -> list[float]:
    """One update a batch. Returns the loss from before each."""
    losses = []
    for number, batch in enumerate(batches, start=1):
        stuck = {"unfed": (X, y), "first": (X, y), "first X": (X,), "first y": (y,)}.get(slip, ())
        for node, rows in zip((X, y), batch, strict=True):
            if node not in stuck or (number == 1 and slip != "unfed"):
                node.value = rows
        waits = slip == "once" and number < len(batches)
        losses.append(_step(order, trainables, learning_rate, "still" if waits else slip))
    return losses


def train_step(loss: Node, feed: dict[Input, Any], learning_rate: float, slip: str = "") -> float:
    """One update of every Variable that the loss needs. Returns the loss from before it."""
    order = topological_sort(feed, loss)
    return _step(order, [n for n in order if isinstance(n, Variable)], learning_rate, slip)


_SLIPS = {
    "still": ("not-written", "the weights never move.", "Where is the update?"),
    "uphill": ("sign", "the weights move uphill.", "Which way does a gradient point?"),
    "early": (
        "order",
        "a weight moves before all gradients exist.",
        "The first layer's gradient is computed from the second layer's weight. Which value of it?",
    ),
    "after": (
        "order",
        "the loss is measured after the update, not before.",
        "The pass that gave the gradients also gave a loss. Isn't that the one to keep?",
    ),
    "unfed": (
        "stale-state",
        "every step runs on the data that the graph held at the start.",
        "How do the rows of a batch get into the inputs?",
    ),
    **{
        slip: ("stale-state", f"every step runs on the first {what}.", "Are both fed in the loop?")
        for slip, what in [("first", "batch"), ("first X", "batch's X"), ("first y", "batch's y")]
    },
    "once": (
        "order",
        "the weights move only once, after the last batch.",
        "Is the update inside the loop?",
    ),
}
_INPUTS = [
    Inputs(w1="", w2="", xs="2 1", ys="2 1", learning_rate=0.01),
    Inputs(w1="", w2="", xs="3 4", ys="3 4", learning_rate=0.005),
]


def _exercise(id: str, formula: Callable[..., Any], observe: Any, *slips: str) -> FunctionExercise:
    return FunctionExercise(
        id,
        formula.__name__,
        reference=formula,
        formula=formula,
        observe=observe,
        inputs=_INPUTS,
        slips=[Slip(*_SLIPS[slip], partial(formula, slip=slip)) for slip in slips],
        about="loss = ½ · MSE(y, X · w1 · w2), and each row of xs and ys is a batch",
    )


EXERCISES = [
    _exercise("training-loop", train, _after_training, *_SLIPS),
    _exercise("train-step", train_step, _after_steps, "still", "uphill", "early", "after"),
]
