"""The course's exercises, one file a topic."""

import difflib

from minigraph.checker.exercise import Exercise
from minigraph.curriculum import (
    activations,
    arithmetic,
    capstone,
    convolution,
    data,
    differences,
    linear,
    losses,
    networks,
    optimizers,
    passes,
    scores,
    sorting,
    training,
    updates,
)

_TOPICS = (
    *(arithmetic, sorting, passes, linear, activations, losses, differences),
    *(data, updates, optimizers, training, networks, scores, convolution, capstone),
)
EXERCISES: dict[str, Exercise] = {e.id: e for topic in _TOPICS for e in topic.EXERCISES}


def find(exercise: str | Exercise) -> Exercise:
    """The course's exercise with this id, or an instructor's own as it is."""
    if isinstance(exercise, Exercise):
        return exercise
    if not isinstance(exercise, str):
        raise TypeError('The exercise comes first, as in check("add-forward", Add).')
    if exercise not in EXERCISES:
        similar = difflib.get_close_matches(exercise, EXERCISES, n=1)
        suggestion = f" Did you mean {similar[0]!r}?" if similar else ""
        raise LookupError(f"There is no exercise {exercise!r}.{suggestion}")
    return EXERCISES[exercise]
