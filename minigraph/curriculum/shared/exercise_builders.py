"""Short ways to write the exercises that ask for one of the library's nodes."""

from dataclasses import replace
from typing import Any

from minigraph.checker.exercise import Exercise, Piece
from minigraph.checker.node_exercise import NodeExercise
from minigraph.graph import Node


def in_lesson(lesson: str, *exercises: Exercise) -> list[Exercise]:
    for exercise in exercises:
        exercise.lesson = lesson
    return list(exercises)


def forward_of(stem: str, kind: type[Node], **facts: Any) -> NodeExercise:
    """The exercise `stem-forward`. Unless `formula` is given, it is the library's forward."""

    def formula(*values: Any, **settings: Any) -> Any:
        bare = kind.__new__(kind)  # Making real nodes would take longer than the arithmetic.
        vars(bare).update(settings)
        return bare.forward(*values)

    facts.setdefault("formula", formula)
    return NodeExercise(f"{stem}-forward", kind.__name__, reference=kind, backward=False, **facts)


def backward_of(forward: NodeExercise, at_training_size: Any, **facts: Any) -> NodeExercise:
    """The exercise that adds a backward to `forward`, on the same formula and cases."""
    own: dict[str, Any] = {
        "id": forward.id.removesuffix("forward") + "backward",
        "backward": True,
        "builds_on": forward.id,
        "piece": Piece(forward.name, at_training_size),
        "also_borrowed": (),
        "slips": (),
        "scale_hint": "",
    }
    return replace(forward, **own | facts)
