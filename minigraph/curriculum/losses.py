"""Losses and penalties."""

from collections.abc import Callable

import numpy as np

from minigraph.checker.cases import Between, Draw, Inputs
from minigraph.checker.exercise import NodeExercise
from minigraph.checker.slips import Corner, Slip
from minigraph.curriculum.activations import HUGE_LOGITS, SHIFT_QUESTION, softmax_over
from minigraph.curriculum.pairs import forward_and_backward
from minigraph.graph import Array
from minigraph.nodes import MSE, SoftmaxCrossEntropy

_PAIRS = [Inputs(y="n", a="n"), Inputs(y="n k", a="n k"), Inputs(y="2 3 2", a="2 3 2")]
_MEAN_HINT = "The mean is over every element. What does your code divide by?"


def _lowest(draw: Draw) -> Array:
    """The lowest class numbers, shuffled. With few rows, the highest class does not occur."""
    n, k = draw.shape("n k")
    return draw.rng.permutation(np.arange(n) % k)


def _highest(draw: Draw) -> Array:
    return draw.sizes["k"] - 1 - _lowest(draw)


def _alternating(rows: int) -> Callable[[Draw], Array]:
    return lambda draw: np.arange(1, rows + 1) % 2


def _huber(y: Array, a: Array) -> Array:
    near_part = np.clip(y - a, -1, 1)
    return np.mean(near_part * (y - a - near_part / 2))


def _cross_entropy(labels: Array, logits: Array) -> float:
    """The library's node also vets its labels, which is too slow for hundreds of nudges."""
    right = np.take_along_axis(logits, labels[:, None], axis=1)
    return float(np.logaddexp.reduce(logits - right, axis=1).mean())


EXERCISES = [
    *forward_and_backward(
        "mse",
        MSE,
        inputs=_PAIRS,
        forward_slips=[
            Slip(
                "wrong-forward",
                "the value is the square of the mean error.",
                "Errors of +1 and −1 should not cancel. Which comes first, squaring or averaging?",
                lambda y, a: np.mean(y - a) ** 2,
            ),
            Slip(
                "wrong-forward",
                "the errors are not squared.",
                "What does the S in MSE stand for?",
                lambda y, a: np.mean(abs(y - a)),
            ),
        ],
        forward_hint=_MEAN_HINT,
        scale_hint="`forward` squares, then averages over every element. Which factors do those "
        "two steps leave in `backward`?",
    ),
    NodeExercise(
        "huber-forward",
        "Huber",
        backward=False,
        formula=_huber,
        inputs=[
            *_PAIRS,
            Inputs(y=Between("n k", -0.4, 0.4), a=Between("n k", -0.4, 0.4)),
            *(Inputs(y=[0], a=[error]) for error in (0.5, 0.95, 1, 1.05, 3, -0.95, -1.05, -3)),
            Inputs(y=[0, 0], a=[0.5, 4]),
        ],
        forward_hint=_MEAN_HINT,
    ),
    NodeExercise(
        "l1-penalty",
        "L1Penalty",
        formula=lambda W: np.linalg.norm(W.ravel(), 1),
        inputs=[Inputs(W="n"), Inputs(W="n k"), Inputs(W=Between("6", -0.01, 0.01))],
        forward_hint="Is the penalty a sum, or a mean?",
        scale_hint="Is the penalty a sum, or a mean?",
        corners=[
            Corner(
                "unstable",
                "{what} is wrong where a weight is exactly 0.",
                "Any slope from −1 to 1 will do there. Does your code divide by the weight?",
                [Inputs(W=[0, 2, -1])],
            )
        ],
    ),
    *forward_and_backward(
        "cross-entropy",
        SoftmaxCrossEntropy,
        formula=_cross_entropy,
        inputs=[Inputs(labels=labels, logits="n k") for labels in (_lowest, _highest)],
        fixed=("labels",),
        axes={"k": "classes"},
        forward_hint="The loss is a mean over rows, in natural logarithms. What do you divide by?",
        scale_hint="`forward` averages over the rows. What does `backward` divide by?",
        slips=[
            Slip(
                "local-derivative",
                "{what} does not depend on the labels.",
                "The loss falls when the right class's logit grows. Where does that show?",
                lambda grad, y, z: (0 * y, grad * softmax_over(1)(z) / len(z)),
            )
        ],
        corners=[
            Corner(
                "unstable",
                "{what} is right for small logits, but not for large.",
                f"{SHIFT_QUESTION} Can you reach the logarithm without forming the probability?",
                [Inputs(labels=_alternating(len(z)), logits=z) for z in HUGE_LOGITS],
            )
        ],
    ),
]
