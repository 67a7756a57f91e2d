"""Updates with no memory: SGD, weight decay and clipping."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from minigraph.checker.attempt import numbers
from minigraph.checker.cases import Inputs
from minigraph.checker.exercise import FunctionExercise
from minigraph.checker.slips import Corner, OnlyWhen, Slip
from minigraph.checker.trial import require_unchanged
from minigraph.graph import Array, Node, Variable
from minigraph.training.optimizers import SGD, sgd_update


def trainables_in(arguments: dict[str, Any]) -> dict[str, Variable]:
    """Take the weights, and then leave only the settings: `w` goes with `w_grad`."""
    names = [name for name in arguments if f"{name}_grad" in arguments]
    return {name: Variable(arguments.pop(name), name) for name in names}


def moves_of(
    step: Callable[[list[Node]], Any], nodes: dict[str, Any], grads: Any, may_clear: bool = False
) -> dict[str, Any]:
    """How far one step moves each value."""
    before = {name: node.value.copy() for name, node in nodes.items()}
    handed = {name: np.array(grads[name]) for name in nodes}
    for name, node in nodes.items():
        node.grad = handed[name]
    step(list(nodes.values()))
    for name, node in nodes.items():
        after = handed[name] if may_clear else node.grad
        if not may_clear or after.any():
            require_unchanged({f"{name}.grad": np.array(grads[name])}, {f"{name}.grad": after})
    return {name: _change(node.value, before[name]) for name, node in nodes.items()}


def _change(new: Any, old: Array) -> Array:
    new = numbers(new, "the new value")
    return new - old if new.shape == old.shape else new


def _one_update(
    update: Callable[..., Any], may_clear: bool = False, **arguments: Any
) -> dict[str, Any]:
    nodes = trainables_in(arguments)
    grads = {name: arguments.pop(f"{name}_grad") for name in nodes}
    moves = moves_of(lambda these: update(these, *arguments.values()), nodes, grads, may_clear)
    return {f"the change in `{name}`": move for name, move in moves.items()}


def _clipped(clip: Callable[..., Any], max_norm: float, **grads: Array) -> dict[str, Any]:
    nodes = {name: Variable(np.ones_like(grad)) for name, grad in grads.items()}
    for name, node in nodes.items():
        node.grad = grads[name].copy()
    clip(list(nodes.values()), max_norm)
    for name, node in nodes.items():
        require_unchanged({"value": np.ones_like(grads[name])}, {"value": node.value})
    return {f"`{name}` afterwards": node.grad for name, node in nodes.items()}


def _updating(rule: Callable[..., Any], only: slice = slice(None)) -> Callable[..., None]:
    """An update that sets each value to `rule(value, grad, *settings)`."""

    def update(trainables: list[Node], *settings: float) -> None:
        for node in trainables[only]:
            node.value = rule(node.value, node.grad, *settings)

    return update


def _clipping(factor: Callable[[float, float, float], float]) -> Callable[..., None]:
    """A clip that multiplies each gradient by `factor(limit, joint norm, its own norm)`."""

    def clip(trainables: list[Node], limit: float) -> None:
        norms = [float(np.linalg.norm(node.grad.ravel())) for node in trainables]
        for node, norm in zip(trainables, norms, strict=True):
            node.grad = node.grad * factor(limit, float(np.hypot.reduce(norms)), norm)

    return clip


def _clip_entries(trainables: list[Node], limit: float) -> None:
    for node in trainables:
        node.grad = node.grad.clip(-limit, limit)


def _update_inputs(**settings: Any) -> list[Inputs]:
    return [
        Inputs(w="n", w_grad="n", learning_rate=0.1, **settings),
        Inputs(
            w="3 2", w_grad="3 2", b="2", b_grad="2", c="", c_grad="", learning_rate=0.3, **settings
        ),
    ]


def _decayed(w: Array, grad: Array, rate: float, decay: float) -> Array:
    return w * (1 - rate * decay) - rate * grad


_ASSIGNS = "The step is a change. What is it a change to?"
_FIRST_ONLY = OnlyWhen(
    "order",
    "it is right for one trainable, but not for several.",
    "Does the loop reach every trainable, and is the update inside it?",
    lambda case: "b" in case.values,
)

EXERCISES = [
    FunctionExercise(
        "sgd-update",
        "sgd_update",
        reference=sgd_update,
        also_borrowed=[SGD.step],
        formula=sgd_update,
        observe=partial(_one_update, may_clear=True),
        inputs=_update_inputs(),
        scale_hint="Where does the learning rate come in, and how often?",
        slips=[
            *(
                Slip(
                    "overwrite",
                    "the step replaces the value.",
                    _ASSIGNS,
                    _updating(lambda w, grad, rate, sign=sign: sign * rate * grad),
                )
                for sign in (1, -1)
            ),
            Slip(
                "formula",
                "the learning rate multiplies the value too, not just the gradient.",
                "With a gradient of 0, what should happen to the value?",
                _updating(lambda w, grad, rate: rate * (w - grad)),
            ),
            _FIRST_ONLY,
        ],
    ),
    FunctionExercise(
        "weight-decay",
        "decay_update",
        reference=_updating(_decayed),
        also_borrowed=[SGD.step],
        formula=_updating(_decayed),
        observe=_one_update,
        inputs=[*_update_inputs(decay=0.5), *_update_inputs(decay=0.2), *_update_inputs(decay=0.0)],
        slips=[
            *(
                Slip(kind, says, asks, _updating(rule))
                for kind, says, asks, rule in [
                    (
                        "sign",
                        "the decay pushes the weights away from 0.",
                        "With no gradient, which way should a positive weight move?",
                        lambda w, grad, rate, decay: _decayed(w, grad, rate, -decay),
                    ),
                    (
                        "formula",
                        "the decay is not multiplied by the learning rate.",
                        "The decay is part of the gradient. What multiplies the whole gradient?",
                        lambda w, grad, rate, decay: _decayed(w, grad, rate, decay / rate),
                    ),
                    (
                        "scale",
                        "the decay is twice as strong as it should be.",
                        "The penalty has a ½ in front. What is left once you differentiate?",
                        lambda w, grad, rate, decay: _decayed(w, grad, rate, 2 * decay),
                    ),
                    (
                        "formula",
                        "there is no decay: this is plain SGD.",
                        "With no gradient, what should happen to a weight?",
                        lambda w, grad, rate, decay: w - rate * grad,
                    ),
                    (
                        "formula",
                        "the decay acts on the weight after its step, not before.",
                        "Which value of w does the formula use?",
                        lambda w, grad, rate, decay: (w - rate * grad) * (1 - rate * decay),
                    ),
                ]
            ),
            _FIRST_ONLY,
        ],
    ),
    FunctionExercise(
        "clip-gradients",
        "clip_gradients",
        formula=_clipping(lambda limit, joint, own: limit / max(joint, limit)),
        observe=_clipped,
        inputs=[
            Inputs(w_grad=[3, -4], max_norm=2.0),
            Inputs(w_grad=[3], b_grad=[-4], max_norm=4.5),
            Inputs(w_grad=[3], b_grad=[-4], max_norm=5.5),
            Inputs(w_grad=[0.3], b_grad=[-0.4], max_norm=0.4),
            Inputs(w_grad="3 2", b_grad="2", c_grad="", max_norm=1.5),
            Inputs(w_grad="3 2", b_grad="2", max_norm=100.0),
        ],
        slips=[
            Slip(
                "formula",
                "each gradient is clipped by its own norm.",
                "That turns the step. Which one length decides the factor for all?",
                _clipping(lambda limit, joint, own: limit / max(own, limit)),
            ),
            Slip(
                "formula",
                "gradients that are short enough are stretched.",
                "What should happen when the norm is already below the limit?",
                _clipping(lambda limit, joint, own: limit / joint),
            ),
            Slip(
                "formula",
                "each entry is cut off by itself.",
                "That turns the step. Which one factor shortens all entries alike?",
                _clip_entries,
            ),
            Slip(
                "not-written",
                "the gradients are left as they were.",
                "Is the shorter gradient stored back on the node?",
                _clipping(lambda limit, joint, own: 1),
            ),
        ],
        corners=[
            Corner(
                "unstable",
                "{what} is wrong where all gradients are 0.",
                "Do you divide by the norm before you know that you have to?",
                [Inputs(w_grad=[0, 0], max_norm=1.0)],
            )
        ],
    ),
]
