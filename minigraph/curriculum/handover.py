"""`given`: an earlier answer, to build on."""

from typing import Any

from minigraph.checker import answer_store
from minigraph.checker.exercise import Exercise, NodeExercise
from minigraph.curriculum import find
from minigraph.graph import Node


def given(exercise: str | Exercise) -> Any:
    """Your own answer to an earlier exercise if it passed, else the reference's.

    Under grading it is always the reference's, so that one mistake costs marks once. For a
    `-forward` exercise it is a base class that has forward alone.
    """
    exercise = find(exercise)
    own = None if answer_store.under_grading() else answer_store.current.recall(exercise.id)
    if own is None and exercise.reference is None:
        raise LookupError(f"The library has no answer to {exercise.id!r}: pass its check first.")
    if not isinstance(exercise, NodeExercise) or exercise.backward:
        return exercise.reference if own is None else own
    marks = {"given_for": exercise.id}
    if own is None:
        return type(exercise.name, (Node,), marks | _forward_alone(exercise.reference))
    return type(exercise.name, (own,), marks | {"backward": Node.backward})


def _forward_alone(kind: type[Node]) -> dict[str, Any]:
    return {"__doc__": kind.__doc__, "__init__": kind.__init__, "forward": kind.forward}


def as_graded(answer: type[Node]) -> type[Node] | None:
    """The class as grading will see it, if it stands on a forward of the learner's own."""
    base = next((kind for kind in answer.__mro__ if "given_for" in vars(kind)), None)
    if base is None or base is answer or base.__bases__ == (Node,):
        return None
    reference = find(vars(base)["given_for"]).reference
    if reference is None:
        return None
    hidden = {name: _Absent() for name in dir(base) if not hasattr(Node, name)}
    stand_in = type(base.__name__, (base,), hidden | _forward_alone(reference))
    return type(answer.__name__, (answer, stand_in), {})


class _Absent:
    """Hides an attribute of a base class."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, node: Any, owner: type) -> Any:
        raise AttributeError(f"{owner.__name__!r} object has no attribute {self.name!r}")
