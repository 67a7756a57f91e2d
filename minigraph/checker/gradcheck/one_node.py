"""Judges the backward of one node, on the values that it has in its graph."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from minigraph.checker.case_text import comparison, number
from minigraph.checker.cases import Case, Draw, Inputs
from minigraph.checker.comparison import Expected, Results
from minigraph.checker.examination import Examination, LocalAnswer, Trial
from minigraph.checker.gradcheck.slopes import Line, Slope, Verdict, directions, sizes_of
from minigraph.checker.node_exercise import NodeExercise
from minigraph.checker.report import Mistake
from minigraph.checker.running.nodes import VALUE, gradient_for, run_node
from minigraph.checker.watchdog import Limits
from minigraph.graph import Array, Node

#: Real graphs hold larger arrays than exercises do.
LIMITS = Limits(lines=20_000_000, cpu_seconds=10, seconds=30)
#: A mistake is named from the whole table of slopes, if that has no more entries than this.
LARGEST_TABLE = 100_000


class Undecided(Exception):
    """No fault was found, but the backward can't be vouched for. The message says why."""


class NodeCheck(NodeExercise):
    """The node's own forward is the formula."""

    observe = staticmethod(run_node)

    def __init__(self, copy_of_node: Callable[[], Node], values: dict[str, Array]) -> None:
        self._copy, node = copy_of_node, copy_of_node()
        names = list(values)
        declared = [names[i] for i in (*node.integer_inputs, *node.fixed_inputs) if i < len(names)]

        def formula(*arrays: Array) -> Any:
            return node.forward(*(np.array(array) for array in arrays))

        super().__init__(
            "gradcheck", type(node).__name__, formula=formula, inputs=[Inputs()], limits=LIMITS
        )
        self.values = values
        self.names = [n for n in names if n not in declared and values[n].dtype.kind == "f"]
        self.examination = Examination(self, LocalAnswer(self._new_node))
        #: The input whose gradient was found wrong, and whether any zeros were let through.
        self.blamed, self.left_out = "", False

    def _new_node(self, *inputs: Node) -> Node:
        node = self._copy()
        node.inputs, backward = list(inputs), node.backward

        def with_zeros(grad: Array, *values: Array) -> Any:
            """The engine accepts anything as the gradient of an integer input."""
            gradients = backward(grad, *values)
            if not isinstance(gradients, tuple | list) or len(gradients) != len(values):
                return gradients
            pairs = enumerate(zip(gradients, values, strict=True))
            return [0 * x if i in node.integer_inputs else gradient for i, (gradient, x) in pairs]

        vars(node)["backward"] = with_zeros
        return node

    def borrowed(self) -> list[Callable[..., Any]]:
        return []

    def expect(self, case: Case) -> Expected:
        """The slopes of just the input that has been found wrong."""
        jacobian, what = self.jacobian(case, self.blamed), gradient_for(self.blamed)
        grad = np.asarray(case.grad)
        return Expected(
            {what: jacobian.gradient(grad)}, {what: jacobian.slack(grad)}, {what: jacobian}
        )

    def failure(self, rng: np.random.Generator, may_be_zeros: list[str]) -> Trial | None:
        """The trial that shows the backward to be wrong, or None if it is right.

        An input in `may_be_zeros` is a constant, which zeros don't harm.
        """
        self._require_repeatable()
        for values in (self.values, self._moved(rng)):
            case = self._case(values, rng)
            try:
                (results,) = self.examination.observe([case])
            except Mistake as mistake:
                if values is self.values:
                    return Trial(case, mistake=mistake)
                break
            if values is not self.values and np.isnan(results[VALUE]).any():
                break  # The move has left the function's domain.
            names = [name for name in self.names if results[gradient_for(name)].any()]
            names += [n for n in self.names if n not in names and not (names and n in may_be_zeros)]
            self.left_out = len(names) < len(self.names)
            if misshapen := self._misshapen(case, results):
                return self._named(case, results, misshapen, [])
            verdicts = {name: list(self._verdicts(case, results, name, rng)) for name in names}
            for name, found in reversed(verdicts.items()):
                if any(verdict is Verdict.WRONG for verdict, _ in found):
                    return self._named(case, results, name, found)
            if all(v is Verdict.AGREES for found in verdicts.values() for v, _ in found):
                return None
        raise Undecided(
            "at these values, and at others close by, no step gives a reliable slope: the changes "
            "are lost in rounding, or cross a kink. Try it on values of ordinary size."
        )

    def _require_repeatable(self) -> None:
        first, *later = (self.evaluate(Case(self.values)) for _ in range(4))
        if not all(np.array_equal(first, other, equal_nan=True) for other in later):
            raise Undecided(
                "its forward gives a different value each time, so there is no slope to measure. "
                "If it draws random numbers, pass them in as an input, as Dropout does its mask."
            )

    def _moved(self, rng: np.random.Generator) -> dict[str, Array]:
        """Values close by, at which nothing ties or sits on a kink. Zeros only move upwards."""
        moved = dict(self.values)
        for name in self.names:
            x = self.values[name]
            noise = rng.uniform(0.2, 1, x.shape) * np.where(x == 0, 1, rng.choice([-1, 1], x.shape))
            moved[name] = np.asarray(x + 0.01 * sizes_of(x) * noise)
        return moved

    def _case(self, values: dict[str, Array], rng: np.random.Generator) -> Case:
        shape = max((value.shape for value in values.values()), key=len)
        sizes = dict(zip("nk", shape, strict=True)) if len(shape) == 2 else {}
        grad = Draw(rng, {}, sign=-1).upstream(self.evaluate(Case(self.values)).shape)
        return Case(values, sizes=sizes, grad=grad)

    def _misshapen(self, case: Case, results: Results) -> str:
        wrong = (n for n in self.names if results[gradient_for(n)].shape != case.values[n].shape)
        return next(wrong, "")

    def _verdicts(
        self, case: Case, results: Results, name: str, rng: np.random.Generator
    ) -> Iterator[tuple[Verdict, Slope | None]]:
        x, gradient = case.values[name], np.asarray(results[gradient_for(name)], float)
        value = np.asarray(results[VALUE], float)
        line = Line(lambda x: self.evaluate(case, **{name: x}), x, value, np.asarray(case.grad))
        return (line.judge(gradient, direction) for direction in directions(x, gradient, rng))

    def _named(self, case: Case, results: Results, name: str, verdicts: list[Any]) -> Trial:
        """The finding for an input whose gradient is known to be wrong."""
        self.blamed, what, x = name, gradient_for(name), case.values[name]
        if x.size * max(x.size, results[VALUE].size) <= LARGEST_TABLE:
            try:
                self.judge(case, results)
            except Mistake as mistake:
                return self.explain(self.examination, [Trial(case, results, mistake)])
        if results[what].shape != x.shape:
            says = f"{what} has shape {results[what].shape}, not {x.shape}."
            return Trial(case, mistake=Mistake("shape", says))
        slopes = [slope for verdict, slope in verdicts if verdict is Verdict.WRONG]
        return Trial(case, mistake=_from_slopes(what, slopes))


def _from_slopes(what: str, slopes: list[Slope]) -> Mistake:
    claimed, numeric = np.array([(slope.claimed, slope.numeric) for slope in slopes[:4]]).T
    factors = claimed / numeric
    kind, says = None, f"{what} is not right."
    if not np.isfinite(claimed).all():
        kind, says = "unstable", f"{what} holds nan or inf."
    elif not claimed.any():
        kind, says = "not-written", f"{what} is 0 where the value does depend on that input."
    elif len(slopes) > 1 and np.allclose(factors, factors[0], rtol=1e-3):
        kind = "sign" if factors[0] < 0 else "scale"
        says = f"{what} is {number(factors[0])} times what it should be."
    table = comparison(claimed, numeric, np.ones(len(claimed), bool), "numeric")
    return Mistake(kind, says, shows=f"Its slopes along some directions:\n{table}")
