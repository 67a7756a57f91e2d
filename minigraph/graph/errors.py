"""What can go wrong in a graph."""

from collections.abc import Sequence


class GraphError(ValueError):
    """A graph can't be computed as it stands."""


class CycleError(GraphError):
    """Some nodes wait for each other."""


class ShapeError(GraphError):
    """A value or a gradient has a shape that doesn't fit."""


class BackwardError(GraphError):
    """A `backward` did not return one gradient per input."""

    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(problem, advice)
        self.problem, self.advice = problem, advice

    def __str__(self) -> str:
        return f"{self.problem} {self.advice}"


def listing(nodes: Sequence[object], between: str = ", ", most: int = 8) -> str:
    """Name some nodes in a message, which has to stay short when the graph is huge."""
    names = between.join(str(getattr(node, "name", node)) for node in nodes[:most])
    return names if len(nodes) <= most else f"{names}{between}… ({len(nodes) - most} more)"
