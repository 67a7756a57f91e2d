"""Sigmoid, the rectifiers, softmax and dropout."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.checker.cases import Between, Draw, Inputs
from minigraph.checker.chain_rule import is_linear
from minigraph.checker.exercise import NodeExercise
from minigraph.checker.signatures import Explanation, axis_sets
from minigraph.checker.slips import Corner, Slip
from minigraph.checker.trial import Miss, near
from minigraph.curriculum.pairs import forward_and_backward
from minigraph.graph import Array
from minigraph.nodes import Dropout, ReLU, Sigmoid, Softmax

ELEMENTWISE = [
    Inputs(x="n"),
    Inputs(x="n k"),
    Inputs(x=""),
    Inputs(x="2 3 2 2"),
    Inputs(x=Between("6", -0.01, 0.01)),
    Inputs(x=Between("8", -20, 20)),
]
_AT_ZERO = Corner(
    "unstable",
    "{what} is wrong where x is exactly 0.",
    "Any slope between the two sides will do there. Does your code divide by x?",
    [Inputs(x=[0, 1, -1])],
)
#: One row overflows without a shift. The other vanishes under the shift that suits the first.
HUGE_LOGITS = [[[1000, 0]], [[1000, 999], [-1000, -999]], [[-1000, 1000, 0], [3, 1, 2]]]
SHIFT_QUESTION = (
    "e¹⁰⁰⁰ is too large for a float, and e⁻¹⁰⁰⁰ rounds to 0. What can you subtract from a row "
    "without changing its probabilities? Does each row get its own?"
)


def _logistic(x: Array) -> Array:
    return (1 + np.tanh(x / 2)) / 2


def softmax_over(axis: int | None) -> Callable[[Array], Array]:
    return lambda x: np.exp(x) / np.exp(x).sum(axis=axis, keepdims=True)


def _mask_on_grad(low: float) -> Slip:
    return Slip(
        "local-derivative",
        "{what} looks at the sign of `grad`, not at the sign of x.",
        "Which entries did `forward` let through?",
        lambda grad, x: [np.where(grad > 0, grad, low * grad)],
    )


def _sums_across_rows(miss: Miss) -> bool:
    grad, p = miss.trial.grad, softmax_over(1)(miss.case.values["x"])
    sums = [(grad * p).sum(axis=axes, keepdims=True) for axes in axis_sets(2)]
    return any(near(miss.got, p * (grad - total)) for total in sums) or near(
        miss.got, p * (grad - (grad * p).sum(axis=1))
    )


def _mask(draw: Draw) -> Array:
    shape = draw.shape("n k")
    return draw.rng.permutation(np.arange(np.prod(shape)) % 3 != 1).reshape(shape).astype(float)


def _dropout_inputs(rate: float) -> Inputs:
    return Inputs(x="n k", mask=_mask, rate=lambda draw: np.array(rate))


def _dropout_slips(result: Callable[..., Any], kind: str) -> list[Slip]:
    """The same slips happen on the way forward, to x, and on the way back, to grad."""
    return [
        Slip(
            kind,
            "{what} is not scaled up for the units that were dropped.",
            "Only a share 1 − rate of the units is kept. What makes up for the rest?",
            result(lambda x, mask, rate: x * mask),
        ),
        Slip(
            kind,
            "{what} is divided by the rate.",
            "Is `rate` the share that is dropped, or the share that is kept?",
            result(lambda x, mask, rate: x * mask / rate),
        ),
    ]


EXERCISES = [
    *forward_and_backward(
        "sigmoid",
        Sigmoid,
        inputs=ELEMENTWISE,
        forward_slips=[
            Slip(
                "wrong-forward",
                "the value falls as x grows: it is σ(−x).",
                "What should a large x give? Look at the sign in the exponent.",
                lambda x: _logistic(-x),
            ),
            Slip(
                "wrong-forward",
                "the value is 1 + e⁻ˣ.",
                "Division binds more tightly than addition. Where do the brackets go?",
                lambda x: 1 + np.exp(-x),
            ),
        ],
        slips=[
            Slip(
                "local-derivative",
                "{what} uses σ itself as the slope.",
                "For large x, σ is near 1 but the curve is flat. Which factor is missing?",
                lambda grad, x: [grad * _logistic(x)],
            ),
            Slip(
                "local-derivative",
                "{what} has x in the places where σ(x) belongs.",
                "Is the slope written in terms of the node's input, or of its output?",
                lambda grad, x: [grad * x * (1 - x)],
            ),
        ],
        corners=[
            Corner(
                "unstable",
                "{what} is right for small x, but not for large.",
                "eˣ is inf from x = 710 on, and inf / inf is nan. Can you arrange the formula so "
                "that an overflow does no harm, without clipping x so early that the result changes?",
                [Inputs(x=[x]) for x in (710, -710, 1000, -1000, 400, -400, 50, -50)],
            )
        ],
    ),
    *forward_and_backward(
        "relu",
        ReLU,
        inputs=[*ELEMENTWISE, Inputs(x=[-1000, 1000])],
        forward_slips=[
            Slip(
                "shape",
                "the value is the largest entry along axis 0.",
                "The second argument of `np.max` is an axis. Which function compares two things?",
                lambda x: np.max(x, 0),
            )
        ],
        slips=[
            Slip(
                "local-derivative",
                "{what} also flows where x is negative.",
                "The output there is 0 whatever x is. Does your mask tell those entries apart?",
                lambda grad, x: [grad],
            ),
            Slip(
                "local-derivative",
                "{what} is multiplied by the output, not by the slope.",
                "How steep is the line where x is positive?",
                lambda grad, x: [grad * np.maximum(x, 0)],
            ),
            _mask_on_grad(0),
        ],
        corners=[_AT_ZERO],
    ),
    NodeExercise(
        "leaky-relu",
        "LeakyReLU",
        formula=lambda x: 0.55 * x + 0.45 * abs(x),
        inputs=[*ELEMENTWISE, Inputs(x=[-1000, 1000])],
        slips=[
            Slip(
                "local-derivative",
                "{what} is 0 where x is negative, as for a plain ReLU.",
                "How steep is the line on the left of 0?",
                lambda grad, x: [grad * (x > 0)],
            ),
            _mask_on_grad(0.1),
        ],
        corners=[_AT_ZERO],
    ),
    NodeExercise("swish-repair", "Swish", formula=lambda x: x * _logistic(x), inputs=ELEMENTWISE),
    *forward_and_backward(
        "softmax",
        Softmax,
        inputs=[Inputs(x="n k")],
        axes={"k": "classes"},
        forward_slips=[
            Slip(
                "wrong-forward",
                "the whole batch sums to 1, but each row should.",
                "Each row is one example. Along which axis do its classes lie?",
                softmax_over(None),
            ),
            Slip(
                "wrong-forward",
                "each column sums to 1, but each row should.",
                "Each row is one example. Along which axis do its classes lie?",
                softmax_over(0),
            ),
        ],
        slips=[
            Slip(
                "local-derivative",
                "{what} counts only the effect of each logit on its own probability.",
                "A row sums to 1. When one logit grows, what happens to the other probabilities?",
                lambda grad, x: [grad * softmax_over(1)(x) * (1 - softmax_over(1)(x))],
            ),
            Explanation(
                "wrong-axis",
                "{what} mixes the rows of the batch.",
                "Rows don't affect each other. Along which axis is the sum, and does it keep its "
                "place?",
                _sums_across_rows,
            ),
            Explanation(
                "local-derivative",
                "{what} follows `grad` as it should, but the node's own slopes are wrong.",
                "Work the formula by hand for this case. Which term differs from yours?",
                lambda miss: miss.differs is not None and is_linear(miss),
                broad=True,
            ),
        ],
        corners=[
            Corner(
                "unstable",
                "{what} is right for small logits, but not for large.",
                SHIFT_QUESTION,
                [Inputs(x=logits) for logits in HUGE_LOGITS],
            )
        ],
    ),
    *forward_and_backward(
        "dropout",
        Dropout,
        inputs=[_dropout_inputs(rate) for rate in (0.75, 0.2, 0.0)],
        fixed=("mask", "rate"),
        forward_slips=_dropout_slips(lambda formula: formula, "wrong-forward"),
        slips=_dropout_slips(
            lambda formula: lambda g, x, mask, rate: (formula(g, mask, rate), 0 * mask, 0 * rate),
            "scale",
        ),
        forward_hint="By what do the kept units have to grow, for the average to stay the same?",
        scale_hint="By what does `forward` multiply a unit that is kept?",
    ),
]
