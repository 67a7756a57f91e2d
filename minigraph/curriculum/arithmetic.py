"""Add, Mul and their kin, and undoing a broadcast."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.checker.attempt import returned
from minigraph.checker.cases import Draw, Inputs
from minigraph.checker.exercise import FunctionExercise, NodeExercise
from minigraph.checker.report import Mistake
from minigraph.checker.signatures import Explanation, is_sum_of
from minigraph.checker.slips import Corner, OnlyWhen, Slip
from minigraph.checker.trial import Miss, near
from minigraph.curriculum.pairs import forward_and_backward
from minigraph.graph import Array, Input, Node, Shape, run
from minigraph.nodes import Add, Mul, unbroadcast

_PAIRS = [("", ""), ("n", "n"), ("n k", "k"), ("k", "n k"), ("n 1", "1 k"), ("", "n k")]
_ANY_NUMBER = [
    *(Inputs(x1=first, x2=second) for first, second in _PAIRS),
    Inputs(x1="", x2="", x3=""),
    Inputs(x1="3 1", x2="2 3 4", x3="4"),
    Inputs(x1="2", x2="2", x3="2", x4="2"),
]
_TWO_ONLY = OnlyWhen(
    "wrong-forward",
    "the value is right for two inputs, but not for more.",
    "What happens to the third input?",
    lambda case: len(case.values) > 2,
)
_THREE = np.array(3.0)
_REPEATED = Corner(
    "local-derivative",
    "{what} is wrong where two inputs are equal, or are the same array.",
    "A node can take one input twice, as in x · x. Do you tell inputs apart by their position?",
    [Inputs(x1=_THREE, x2=_THREE), Inputs(x1=[3, 2], x2=[3, 5], x3=[3, 2])],
)
_COLLAPSED = Explanation(
    "wrong-axis",
    "the value has been reduced over axes that should remain.",
    "The node combines its inputs entry by entry. What else does your code combine?",
    lambda miss: miss.got.size < miss.want.size and is_sum_of(miss.want, miss.got),
)


def _formula_of_graph(build: Callable[..., Any], **values: Array) -> dict[str, Any]:
    inputs = [Input(name) for name in values]
    result = returned(build(*inputs))
    if not isinstance(result, Node):
        raise Mistake(
            "structure",
            f"it returns a {type(result).__name__}, not a node.",
            "Nothing has a value yet. Which node will hold the result once the graph is run?",
        )
    return {"the graph's value": run(result, dict(zip(inputs, values.values(), strict=True)))}


def _target(axes: str) -> Callable[[Draw], Shape]:
    return lambda draw: draw.shape(axes)


def _is_summed_wrongly(miss: Miss) -> bool:
    """Whether it is a sum of `grad` from which no more summing leads to the right result."""
    on_the_way = near(miss.got.ravel(), miss.want.ravel()) or is_sum_of(miss.got, miss.want)
    return is_sum_of(miss.case.values["grad"], miss.got) and not on_the_way


_BROADCASTS = [
    ("n", "n"),
    ("n", ""),
    ("n", "1"),
    ("n k", "k"),
    ("n k", "n 1"),
    ("n k", "1 k"),
    ("n k", "n k"),
    ("n k", ""),
    ("n k", "1 1"),
    ("m n k", "k"),
    ("m n k", "n 1"),
    ("m n k", "1 n 1"),
    ("m n k", "m 1 k"),
]

EXERCISES = [
    *forward_and_backward(
        "add",
        Add,
        inputs=_ANY_NUMBER,
        forward_slips=[_TWO_ONLY, _COLLAPSED],
        corners=[_REPEATED],
        scale_hint="If an input is used several times, do its gradients add up, or average out?",
    ),
    *forward_and_backward(
        "mul",
        Mul,
        inputs=_ANY_NUMBER,
        forward_slips=[
            Slip("wrong-forward", "the value is the sum.", "Which operator?", lambda *xs: sum(xs)),
            Slip(
                "not-written",
                "the value is always 0.",
                "Is that a placeholder? If not: what does a running product have to start from?",
                lambda *xs: 0 * sum(xs),
            ),
            _TWO_ONLY,
        ],
        slips=[
            Slip(
                "local-derivative",
                "{what} is multiplied by that input itself.",
                "In 2 × 3, if the 2 grows by 1, by how much does the product grow?",
                lambda grad, *xs: [unbroadcast(grad * x, x.shape) for x in xs],
            ),
            OnlyWhen(
                "local-derivative",
                "{what} is right for two inputs, but not for more.",
                "In 2 × 3 × 4, if the 2 grows by 1, by how much does the product grow?",
                lambda case: len(case.values) > 2,
            ),
        ],
        corners=[
            Corner(
                "unstable",
                "{what} is wrong where an input is 0.",
                "Dividing by an input fails there. How else can you leave one factor out?",
                [Inputs(x1=[0], x2=[3]), Inputs(x1=[2, 0, 1], x2=[0, 0, 3], x3=[4, 5, 0])],
            ),
            _REPEATED,
        ],
    ),
    FunctionExercise(
        "first-graph",
        "build_graph",
        formula=lambda a, b, c: b * b + a * c + a * b + b * c,
        observe=_formula_of_graph,
        inputs=[Inputs(a="", b="", c=""), Inputs(a="n", b="n", c="n")],
        slips=[
            Slip(
                "structure",
                "the graph computes a·b + b·c.",
                "Which operation happens last? That is the node to return.",
                lambda a, b, c: a * b + b * c,
            ),
            Explanation(
                "structure",
                "the graph computes something other than (a + b) · (b + c).",
                "Draw the three nodes. Which inputs feed each, and which one do you return?",
                lambda miss: True,
                broad=True,
            ),
        ],
    ),
    NodeExercise(
        "average-forward",
        "Average",
        backward=False,
        formula=lambda *xs: np.stack(np.broadcast_arrays(*xs)).mean(axis=0),
        inputs=_ANY_NUMBER,
        forward_slips=[
            Slip(
                "wrong-forward",
                "the value is the sum of the inputs.",
                "What turns a sum into an average?",
                lambda *xs: sum(xs),
            ),
            _TWO_ONLY,
        ],
    ),
    FunctionExercise(
        "unbroadcast",
        "unbroadcast",
        reference=unbroadcast,
        formula=unbroadcast,
        inputs=[Inputs(grad=grad, shape=_target(shape)) for grad, shape in _BROADCASTS],
        scale_hint="If a value is used several times, do its gradients add up, or average out?",
        slips=[
            Explanation(
                "wrong-axis",
                "the result is summed over the wrong axes.",
                "Line the two shapes up from the right. Which axes were added, and which stretched?",
                _is_summed_wrongly,
            )
        ],
    ),
    NodeExercise(
        "maximum",
        "Maximum",
        formula=lambda a, b: (a + b + abs(a - b)) / 2,
        inputs=[
            *(Inputs(a=first, b=second) for first, second in _PAIRS),
            Inputs(a=[1, 5, -2, -3], b=[4, 2, -1, -6]),
        ],
        slips=[
            Slip(
                "local-derivative",
                "{what} flows where that input is the smaller one.",
                "If the smaller input grows a little, does the maximum change?",
                lambda g, a, b: (
                    unbroadcast(g * (a < b), a.shape),
                    unbroadcast(g * (a > b), b.shape),
                ),
            )
        ],
    ),
]
