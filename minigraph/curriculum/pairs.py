"""The forward and backward exercises of a library node share all but their id."""

from typing import Any

from minigraph.checker.exercise import NodeExercise
from minigraph.graph import Node


def forward_and_backward(stem: str, kind: type[Node], **lore: Any) -> list[NodeExercise]:
    def formula(*values: Any, **settings: Any) -> Any:
        bare = kind.__new__(kind)  # Making real nodes would take longer than the arithmetic.
        vars(bare).update(settings)
        return bare.forward(*values)

    shared: dict[str, Any] = {"name": kind.__name__, "reference": kind, "formula": formula, **lore}
    return [
        NodeExercise(id=f"{stem}-forward", backward=False, **shared),
        NodeExercise(id=f"{stem}-backward", builds_on=f"{stem}-forward", **shared),
    ]
