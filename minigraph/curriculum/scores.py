"""Accuracy, and when to stop."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.checker.cases import Draw, Inputs
from minigraph.checker.exercise import FunctionExercise
from minigraph.checker.signatures import Explanation
from minigraph.checker.slips import Slip
from minigraph.checker.trial import require_unchanged
from minigraph.graph import Array
from minigraph.metrics import accuracy
from minigraph.training.history import should_stop


def _ranked(ranks: list[int], classes: int, **more: Any) -> Inputs:
    """Rows whose right class comes in the given places, counted from 0."""
    chosen = (2 * np.arange(len(ranks)) + 1) % classes

    def logits(draw: Draw) -> Array:
        table = -np.sort(-draw.numbers(f"{len(ranks)} {classes}"), axis=1)
        rolled = zip(table, chosen - ranks, strict=True)
        return np.array([np.roll(row, shift) for row, shift in rolled])

    return Inputs(labels=lambda draw: chosen.copy(), logits=logits, **more)


def _top_k(labels: Array, logits: Array, k: int) -> float:
    ahead = logits > np.take_along_axis(logits, labels[:, None], axis=1)
    return np.count_nonzero(ahead.sum(axis=1) < k) / len(labels)


def _counting(formula: Callable[..., float]) -> Slip:
    return Slip(
        "scale",
        "the result is a count of rows, not a share.",
        "What turns 2 right out of 3 into a number from 0 to 1?",
        lambda labels, *more: formula(labels, *more) * len(labels),
    )


def _smallest_first(formula: Callable[..., float]) -> Slip:
    return Slip(
        "formula",
        "the result takes the smallest logits for the best guesses.",
        "At which end does NumPy's ordering put the largest?",
        lambda labels, logits, *more: formula(labels, -logits, *more),
    )


def _losses(*shape: int) -> Callable[[Draw], list[float]]:
    """A list of losses that rise and fall in a given way."""

    def make(draw: Draw) -> list[float]:
        base = abs(float(draw.numbers(""))) + 1
        return [round(base + level, 2) for level in shape]

    return make


def _decision(function: Callable[..., Any], losses: list[float], patience: int) -> dict[str, Any]:
    before = list(losses)
    result = function(losses, patience)
    require_unchanged({"losses": np.array(before)}, {"losses": np.array(losses)})
    return {"the decision (1 is stop, 0 is go on)": result}


_HISTORIES = [
    (3,),
    (3, 2),
    (2, 3),
    (2, 2),
    (3, 2, 1),
    (1, 2, 3),
    (1, 3, 2),
    (3, 1, 2),
    (2, 2, 2),
    (2, 3, 1),
    (3, 1, 2, 1),
    (1, 4, 3, 2),
    (2, 3, 4, 1),
    (4, 1, 3, 2, 2),
    (3, 4, 5, 1, 2),
    (1, 5, 4, 3, 2, 2),
]
_RANKS = [([0], 2), ([1, 0, 0], 3), ([0, 2, 0, 1, 0], 4), ([0, 3, 1, 4, 2, 1, 0], 5), ([1, 2], 5)]
_SHARE_HINT = "The result is a share of the rows, from 0 to 1. What do you divide by?"

EXERCISES = [
    FunctionExercise(
        "accuracy",
        "accuracy",
        reference=accuracy,
        formula=accuracy,
        inputs=[_ranked(*case) for case in _RANKS],
        scale_hint=_SHARE_HINT,
        slips=[
            _counting(accuracy),
            _smallest_first(accuracy),
            Slip(
                "not-written",
                "the result is always 0.",
                "Do you compare each label with the largest logit, or with its position?",
                lambda labels, logits: 0,
            ),
            Slip(
                "wrong-axis",
                "the result looks for one largest logit in the whole batch.",
                "Each row makes a guess of its own. Along which axis do its classes lie?",
                lambda labels, logits: np.mean(logits.argmax() == labels),
            ),
            Slip(
                "formula",
                "the result is the share of rows that are wrong.",
                "Which rows do you count?",
                lambda labels, logits: 1 - accuracy(labels, logits),
            ),
        ],
    ),
    FunctionExercise(
        "top-k-accuracy",
        "top_k_accuracy",
        formula=_top_k,
        inputs=[_ranked(*case, k=k) for case in _RANKS for k in (1, 2, 3) if k <= case[1]],
        scale_hint=_SHARE_HINT,
        slips=[
            _counting(_top_k),
            _smallest_first(_top_k),
            Slip(
                "scale",
                "the result is an average over all the guesses, not over the rows.",
                "At most one of a row's guesses can be right. When does the row count as a hit?",
                lambda labels, logits, k: _top_k(labels, logits, k) / k,
            ),
            *(
                Slip(
                    "formula",
                    f"the result allows {words} than k.",
                    "With k = 1, how many guesses does your code look at?",
                    lambda labels, logits, k, off=off: _top_k(labels, logits, k + off),
                )
                for off, words in ((1, "one guess more"), (-1, "one guess fewer"))
            ),
        ],
    ),
    FunctionExercise(
        "early-stopping",
        "should_stop",
        reference=should_stop,
        formula=should_stop,
        observe=_decision,
        inputs=[Inputs(losses=_losses(*h), patience=p) for h in _HISTORIES for p in (1, 2, 3)],
        slips=[
            *(
                Slip(
                    "formula",
                    f"it stops one epoch too {words}.",
                    "With a patience of 1, how many epochs without a new best are enough?",
                    lambda losses, patience, off=off: should_stop(losses, patience + off),
                )
                for off, words in ((1, "late"), (-1, "early"))
            ),
            Explanation(
                "formula",
                "{what} is wrong for these losses.",
                "Which epoch set the best loss, and how many have come since? A tie is no new best.",
                lambda miss: miss.differs is not None,
            ),
        ],
    ),
]
