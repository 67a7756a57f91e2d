"""Functions that build layers and networks out of nodes."""

import copy
import itertools
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from minigraph.checker import layout
from minigraph.checker.attempt import Attempt, numbers
from minigraph.checker.cases import Draw
from minigraph.checker.exercise import Exercise, unpacked
from minigraph.checker.report import Mistake
from minigraph.checker.trial import differing, near
from minigraph.curriculum.data import require_seeded
from minigraph.graph import Array, Input, Node, Variable, needed_nodes, run
from minigraph.nodes import Linear, ReLU
from minigraph.training import layers

Built = tuple[Node, list[Variable]]


def dense(x: Node, n_in: int, n_out: int, rng: np.random.Generator) -> Built:
    """A Linear node on x with new weights, and the list of those."""
    layer = layers.Dense(n_out, activation="relu")
    layer.build((n_in,), rng, np.dtype(float))
    weights = [Variable(layer.W.value, "W"), Variable(layer.b.value, "b")]
    return Linear(x, *weights), weights


def build_model(x: Node, sizes: Sequence[int], rng: np.random.Generator) -> Built:
    """Dense layers with ReLUs between them, and all their weights."""
    weights: list[Variable] = []
    for shape in itertools.pairwise(sizes):
        x, more = dense(ReLU(x) if weights else x, *shape, rng)
        weights += more
    return x, weights


def _build(answer: Any, attempt: Attempt, sizes: list[int], rng: Any, *arguments: Any) -> Any:
    """Call a builder, and see that it returns a node and the right variables."""
    x = Input("x")
    names = ("the output node", "the list of trainables")
    output, weights = attempt.call(lambda: unpacked(answer(x, *arguments, rng), names))
    if not isinstance(output, Node) or not isinstance(weights, list | tuple):
        raise Mistake("order", "it has to return the output node, then the list of trainables.")
    if not all(isinstance(weight, Variable) for weight in weights):
        asks = "Is each a Variable, and is the list flat?"
        raise Mistake("structure", "the trainables are not all Variable nodes.", asks)
    shapes = [weight.value.shape for weight in weights]
    wanted = [shape for d, k in itertools.pairwise(sizes) for shape in ((d, k), (k,))]
    if shapes != wanted:
        kind = "shape" if len(shapes) == len(wanted) else "structure"
        kind = "order" if sorted(shapes) == sorted(wanted) else kind
        kind = "transposed" if [shape[::-1] for shape in shapes] == wanted else kind
        raise Mistake(
            kind,
            "the trainables don't have the shapes that they should.",
            "Each layer adds its W, (inputs, outputs), and then its b. Are they all in the list?",
            f"yours     {shapes}\nexpected  {wanted}",
        )
    if not {x, *weights} <= set(needed_nodes(output)):
        asks = "Does each node take the one before it, and the very Variables that you return?"
        raise Mistake("structure", "the output does not depend on x and every trainable.", asks)
    return x, output, weights


def _require_function(built: Any, attempt: Attempt) -> None:
    """With weights of the checker's own, the graph has to compute the network."""
    x, output, weights = built
    draw = Draw(attempt.rng, {})
    for weight in weights:
        weight.value = draw.numbers(" ".join(map(str, weight.value.shape)))
    rows = draw.numbers(f"40 {len(weights[0].value)}") * 5
    got = attempt.call(lambda: numbers(run(output, {x: rows})))
    plain = want = rows
    for depth, (W, b) in enumerate(zip(weights[::2], weights[1::2], strict=True)):
        want = (np.maximum(want, 0) if depth else want) @ W.value + b.value
        plain = plain @ W.value + b.value
    if near(got, want):
        return
    says, asks = "the graph computes something else.", "Draw it. What lies between x and the end?"
    if near(got, np.maximum(want, 0)):
        says, asks = "the output goes through a ReLU.", "How would it predict a negative number?"
    elif near(got, plain):
        says, asks = "there is no ReLU between the layers.", "What do two linear layers add up to?"
    marks = differing(got, want) if got.shape == want.shape else None
    raise Mistake("structure", says, asks, layout.comparison(got, want, marks, "expected"))


def _require_start(W: Array, b: Array) -> None:
    """With 60,000 weights, these bounds are more than ten standard errors wide."""
    spread, wanted = W.std(), np.sqrt(2 / len(W))
    if not np.ptp(W):
        asks = "Units that start alike get alike gradients. What would tell them apart?"
        raise Mistake("randomness", "all weights start with the same value.", asks)
    if abs(W.mean()) > 0.05 * spread:
        asks = "Which distribution has as many negative values as positive?"
        raise Mistake("formula", f"the weights have mean {W.mean():.2g}, not 0.", asks)
    if abs(spread / wanted - 1) > 0.04:
        raise Mistake(
            "scale",
            f"the weights have standard deviation {spread:.2g}, not {wanted:.2g}.",
            "Which of the two sizes counts the terms in a unit's sum? Is it a variance, or its root?",
        )
    if b.any():
        raise Mistake("formula", "the biases don't start at 0.", "What does the exercise ask for?")


def _test_builder(answer: Any, attempt: Attempt, cases: list[list[int]], as_list: bool) -> None:
    def build(sizes: list[int], rng: np.random.Generator) -> Any:
        shown = {"sizes": list(sizes)} if as_list else {"n_in": sizes[0], "n_out": sizes[1]}
        attempt.show(**shown)
        built = _build(
            answer, attempt, sizes, rng, *(handed := [copy.copy(x) for x in shown.values()])
        )
        if handed != list(shown.values()):
            raise Mistake("mutation", "it changes the list `sizes`.", "Can you walk it as it is?")
        return built

    for sizes in cases:
        _require_function(build(sizes, attempt.rng), attempt)
    for sizes in ([400, 150], [120, 500]):
        _require_start(*(weight.value for weight in build(sizes, attempt.rng)[2]))
    require_seeded(lambda rng: build(cases[0], rng)[2][0].value, attempt)


EXERCISES = [
    Exercise(
        "dense",
        "dense",
        partial(_test_builder, cases=[[2, 3], [4, 1], [3, 3]], as_list=False),
        dense,
        [layers.Dense.build],
    ),
    Exercise(
        "model",
        "build_model",
        partial(
            _test_builder, cases=[[2, 7, 3], [3, 2], [2, 9, 8, 4], [6, 6, 6, 6, 6]], as_list=True
        ),
        build_model,
    ),
]
