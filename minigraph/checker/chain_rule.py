"""Explanations of a wrong gradient, found by sending other upstream gradients through it."""

import numpy as np

from minigraph.checker.signatures import Explanation, axis_sets, is_sum_of
from minigraph.checker.trial import Miss, near
from minigraph.graph import Array
from minigraph.nodes import unbroadcast


def _under(miss: Miss, grad: Array) -> Array:
    """The learner's gradient under another upstream gradient."""
    return miss.trial.again(grad=np.asarray(grad))[miss.what]


def _other_upstream(miss: Miss) -> Array:
    grad = miss.trial.grad
    return np.asarray(-0.7 * grad * (1.5 + np.cos(np.arange(grad.size))).reshape(grad.shape))


def is_linear(miss: Miss) -> bool:
    """Whether the gradient is proportional to the upstream gradient, as the chain rule has it."""
    return near(_under(miss, -2 * miss.trial.grad), -2 * miss.got)


def _is_local(miss: Miss) -> bool:
    """Whether each entry is its own upstream entry times something that doesn't depend on it."""
    grad, other = miss.trial.grad, _other_upstream(miss)
    if miss.differs is None or not is_linear(miss):
        return False
    if grad.size > 1 and grad.shape != miss.got.shape:
        # A broadcast input gets sums, so it is enough that the right entries feed each sum.
        feeds = miss.trial.slopes[miss.what].table[:-1] != 0
        if (feeds.sum(axis=0) > 1).any():
            return False
        elsewhere = np.where(feeds[0].reshape(grad.shape), grad, other)
        return near(_under(miss, elsewhere).flat[0], miss.got.flat[0])
    return near(_under(miss, other) * grad, miss.got * other)


def _shares(miss: Miss) -> Array:
    return miss.trial.slopes[miss.what].shares(miss.trial.grad)


def _keeps_one_share(miss: Miss) -> bool:
    grad = miss.trial.grad
    for axes in axis_sets(grad.ndim):
        last = tuple(-1 if axis in axes else slice(None) for axis in range(grad.ndim))
        kept = np.zeros_like(grad)
        kept[last] = grad[last]
        if near(miss.got, miss.trial.slopes[miss.what].gradient(kept)):
            return True
    return False


def _is_summed_wrongly(miss: Miss) -> bool:
    if miss.got.size == 1 and miss.want.size == 1:
        return False
    for parts in (_shares(miss), miss.want):
        if is_sum_of(parts, miss.got):
            return True
        if (
            miss.differs is not None
            and np.ptp(miss.got) == 0
            and near(miss.got.flat[0], parts.sum())
        ):
            return True
    return False


def _is_swapped(miss: Miss) -> bool:
    got, want = miss.trial.got.values(), miss.trial.want.values()
    return all(any(near(x, y) for x in got) for y in want) and all(
        any(near(x, y) for y in want) for x in got
    )


def _is_unsummed(miss: Miss) -> bool:
    return miss.got.size > miss.want.size and near(miss.got, _shares(miss))


UPSTREAM_IGNORED = Explanation(
    "upstream-ignored",
    "{what} stays the same whatever `grad` is.",
    "The chain rule has two factors: this node's own slope, and what came from above. Where is "
    "the second?",
    lambda miss: miss.got.any() and near(_under(miss, _other_upstream(miss)), miss.got),
)
UPSTREAM_PARTLY_IGNORED = Explanation(
    "upstream-ignored",
    "part of {what} is not multiplied by `grad`: it stays even when `grad` is 0.",
    "If the loss doesn't depend on this node, can it depend on the node's inputs through it? Which "
    "term escapes the multiplication?",
    lambda miss: np.abs(_under(miss, 0 * miss.trial.grad)).max() > 1e-9,
    broad=True,
)
SWAPPED = Explanation(
    "order",
    "the gradients are in the wrong order: {what} belongs to another input.",
    "In which order does `forward` take its inputs?",
    _is_swapped,
)
UNSUMMED = Explanation(
    "shape",
    lambda miss: f"{{what}} has the output's shape, {miss.got.shape}, not {miss.want.shape}.",
    "Broadcasting used each entry of that input several times. What happens to the gradients of "
    "all those uses?",
    _is_unsummed,
)
WRONG_AXIS = Explanation(
    "wrong-axis",
    "{what} is summed over the wrong axes.",
    "Along which axes, if any, was that input used more than once? Which axes have to remain?",
    _is_summed_wrongly,
)
OVERWRITTEN = Explanation(
    "overwrite",
    "{what} holds only the last of several contributions.",
    "That input is used more than once. Does each use add to its gradient, or replace it?",
    _keeps_one_share,
)
PASSED_THROUGH = Explanation(
    "local-derivative",
    "{what} is just `grad`, as if the node's own slope were 1.",
    "If that input grows a little, by how much does the output grow?",
    lambda miss: near(miss.got, unbroadcast(miss.trial.grad, miss.want.shape)),
)
LOCAL_DERIVATIVE = Explanation(
    "local-derivative",
    "{what} follows `grad` as it should, but the node's own slope is wrong.",
    "Differentiate the formula of `forward` on paper. What slope do you get for this case?",
    _is_local,
    broad=True,
)
