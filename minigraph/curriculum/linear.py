"""The linear layer."""

from minigraph.checker.cases import Inputs
from minigraph.checker.slips import Slip
from minigraph.curriculum.pairs import forward_and_backward
from minigraph.nodes import Linear

EXERCISES = forward_and_backward(
    "linear",
    Linear,
    inputs=[Inputs(X="n d", W="d k", b="k")],
    axes={"d": "features", "k": "outputs"},
    forward_slips=[
        Slip(
            "wrong-forward",
            "the bias is subtracted.",
            "What does the formula do with `b`?",
            lambda X, W, b: X @ W - b,
        )
    ],
    scale_hint="`forward` takes no average. If the loss does, isn't that already in `grad`?",
)
