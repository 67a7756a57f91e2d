"""What trying a forward and trying a backward have in common."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from minigraph.checker import signatures
from minigraph.checker.attempt import numbers
from minigraph.checker.cases import Case
from minigraph.checker.report import Mistake
from minigraph.checker.signatures import Explanation
from minigraph.checker.stages.base import Stage
from minigraph.checker.trial import Miss, require_unchanged
from minigraph.graph import Array, Constant, Node

VALUE = "the value"
Formula = Callable[..., Any]


@dataclass(kw_only=True)
class NodeStage(Stage):
    """`answer(*inputs, **settings)` makes the node, and `formula` is what it should compute."""

    formula: Formula

    def evaluate(self, formula: Formula, case: Case, **changes: Array) -> Array:
        return np.asarray(formula(*(case.values | changes).values(), **case.settings), dtype=float)

    def new_node(self, case: Case) -> Node:
        # An array that is given twice comes from one node, as it would in a graph.
        sources = {id(x): Constant(x, name, holds_integers=True) for name, x in case.values.items()}
        inputs = [sources[id(x)] for x in case.values.values()]
        node = self.attempt.call(self.answer, *inputs, **case.settings)
        if list(getattr(node, "inputs", ())) != inputs:
            raise Mistake(
                "crash",
                "the node does not know its inputs, so no graph could run it.",
                "Does your `__init__` pass them on, in order, to `super().__init__`?",
            )
        return node

    def forward(self, node: Node, values: dict[str, Array]) -> tuple[Array, dict[str, Array]]:
        """Do what the engine does. Returns the value, and the arrays that the node was handed."""
        for source, value in zip(node.inputs, values.values(), strict=True):
            source.value = value
        handed = {name: source.value for name, source in zip(values, node.inputs, strict=True)}
        value = self.attempt.call(lambda: numbers(node.forward(*handed.values()), VALUE))
        require_unchanged(values, handed)
        return value, handed

    def transposes(self, miss: Miss) -> Iterator[dict[str, Array]]:
        """Every way to transpose some of the square matrices in a case."""
        square = [name for name, x in miss.case.values.items() if is_square(x)]
        for count in range(len(square) + 1 if square else 0):
            for names in itertools.combinations(square, count):
                yield {name: miss.case.values[name].T for name in names}

    def transposition(self, fits: Callable[[Miss], bool]) -> Explanation:
        return Explanation(
            "transposed",
            "{what} is a product with a transpose missing, or in the wrong place or order.",
            "Write the shape beside each factor, with a different letter for each axis. Which "
            "arrangement gives the shape that you need?",
            lambda miss: signatures.TRANSPOSED.fits(miss) or fits(miss),
            broad=True,
        )


def is_square(x: Array) -> bool:
    return x.ndim == 2 and x.shape[0] == x.shape[1] > 1


def elsewhere(values: dict[str, Array]) -> dict[str, Array]:
    """Other arguments that are as valid: the same numbers in reverse."""
    return {name: np.flip(value).copy() if value.ndim else value for name, value in values.items()}
