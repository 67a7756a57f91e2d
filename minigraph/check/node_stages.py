"""How to try a node's forward and backward methods on a case."""

import dataclasses
import itertools
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from minigraph.check import chain_rule, layout, signatures
from minigraph.check.attempt import numbers, returned
from minigraph.check.cases import Case
from minigraph.check.diagnosis import Stage
from minigraph.check.report import Mistake
from minigraph.check.signatures import Explanation
from minigraph.check.slopes import Slopes
from minigraph.check.trial import Miss, Results, Trial, near, require_repeatable, require_unchanged
from minigraph.graph import Array, Constant, Node

VALUE = "the value"
Formula = Callable[..., Any]


def _gradient_for(name: str) -> str:
    return f"the gradient for `{name}`"


@dataclass(kw_only=True)
class NodeStage(Stage):
    """`answer(*inputs, **settings)` makes the node, and `formula` is what it should compute."""

    formula: Formula

    def evaluate(self, formula: Formula, case: Case, **changes: Array) -> Array:
        return np.asarray(formula(*(case.values | changes).values(), **case.settings), dtype=float)

    def new_node(self, case: Case) -> Node:
        # An array that is given twice comes from one node, as it would in a graph.
        sources = {id(x): Constant(x, name, holds_labels=True) for name, x in case.values.items()}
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
        square = [name for name, x in miss.case.values.items() if _is_square(x)]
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


def _is_square(x: Array) -> bool:
    return x.ndim == 2 and x.shape[0] == x.shape[1] > 1


def _elsewhere(values: dict[str, Array]) -> dict[str, Array]:
    """Other arguments that are as valid: the same numbers in reverse."""
    return {name: np.flip(value).copy() if value.ndim else value for name, value in values.items()}


class Forward(NodeStage):
    def fill(self, trial: Trial) -> None:
        case = trial.case
        trial.want = {VALUE: self.evaluate(self.formula, case)}
        trial.again = lambda **changes: self._results(self.new_node(case), case.values | changes)
        trial.got = self._results(self.new_node(case), case.values)
        if not trial.misses:
            used = self.new_node(case)
            used.value = self._results(used, _elsewhere(case.values))[VALUE]
            require_repeatable(trial, self._results(used, case.values), "on a node that has run")

    def _results(self, node: Node, values: dict[str, Array]) -> Results:
        return {VALUE: self.forward(node, values)[0]}

    def predict(self, formula: Formula, trial: Trial) -> Results:
        return {VALUE: self.evaluate(formula, trial.case)}

    def kind_of(self, explanation: Explanation) -> str | None:
        value_only = explanation.kind in (None, "sign", "scale")
        return "wrong-forward" if value_only else explanation.kind

    def explanations(self, misses: list[Miss]) -> Iterator[Explanation]:
        yield from super().explanations(misses)
        yield self.transposition(self._is_transposed)
        for name in misses[0].case.values:
            yield self._unused(name)

    def _is_transposed(self, miss: Miss) -> bool:
        # Vectors are set to 0, since they broadcast differently over a transposed product.
        zeros = {name: 0 * x for name, x in miss.case.values.items() if x.ndim == 1}
        got = miss.trial.again(**zeros)[VALUE]
        right = self.evaluate(self.formula, miss.case, **zeros)
        others = (
            self.evaluate(self.formula, miss.case, **zeros, **t) for t in self.transposes(miss)
        )
        return not near(got, right) and any(near(got, x) or near(got, x.T) for x in others)

    def _unused(self, name: str) -> Explanation:
        def fits(miss: Miss) -> bool:
            change = {name: np.asarray(miss.case.values[name] * -1.5 + 0.3)}
            matters = not near(self.evaluate(self.formula, miss.case, **change), miss.want)
            unmoved = near(miss.trial.again(**change)[VALUE], miss.got)
            return miss.differs is not None and matters and unmoved

        return Explanation(
            "wrong-forward",
            f"the value does not depend on `{name}` at all.",
            f"Where should `{name}` come in? A line that starts with `+` stands alone.",
            fits,
            broad=True,
        )


@dataclass(kw_only=True)
class Backward(NodeStage):
    #: Inputs that are not differentiated. Their gradient is zeros.
    fixed: Collection[str] = ()
    #: Whether those zeros are demanded, or just an array of the right shape.
    zeros_for_fixed: bool = True

    def fill(self, trial: Trial) -> None:
        case = trial.case
        trial.grad = grad = case.grad = self._upstream(case)
        self.attempt.case["grad"] = grad
        trial.again = lambda grad: self._both(self.new_node(case), trial, grad)
        for name, value in case.values.items():
            what = _gradient_for(name)
            if name in self.fixed:
                trial.want[what] = np.zeros(value.shape)
                trial.slack[what] = 0 if self.zeros_for_fixed else np.inf
                continue
            slopes = trial.slopes[what] = self._slopes(case, name)
            trial.want[what], trial.slack[what] = slopes.gradient(grad), slopes.slack(grad)
        node = self.new_node(case)
        value, handed = self.forward(node, case.values)
        node.value = value.copy()
        trial.got = self._backward(node, trial, handed, grad)
        if not trial.misses:
            self._add_totals(trial)
            require_repeatable(trial, self._backward(node, trial, handed, grad), "the second time")
            self._require_no_residue(node, value, trial)

    def _upstream(self, case: Case) -> Array:
        if case.grad is not None:
            return case.grad
        return case.upstream(self.evaluate(self.formula, case).shape)

    def _slopes(self, case: Case, name: str, **changes: Array) -> Slopes:
        values = case.values | changes
        return Slopes.measure(
            lambda x: self.evaluate(self.formula, case, **(changes | {name: x})), values[name]
        )

    def _both(self, node: Node, trial: Trial, grad: Array) -> Results:
        node.value, handed = self.forward(node, trial.case.values)
        return self._backward(node, trial, handed, grad)

    def _backward(self, node: Node, trial: Trial, handed: dict[str, Array], grad: Array) -> Results:
        node.grad = grad.copy()
        arguments = {"grad": node.grad} | handed
        results = self.attempt.call(lambda: _named(node.backward(*arguments.values()), handed))
        require_unchanged({"grad": grad} | trial.case.values, arguments)
        for what, slopes in trial.slopes.items():
            if slopes.mixtures is not None:
                results[what] = _mixed(results[what], slopes, what)
        return results

    def _add_totals(self, trial: Trial) -> None:
        """At a kink each entry has some freedom, but their sum may have none."""
        for what, slopes in list(trial.slopes.items()):
            want, slack = slopes.total(trial.grad)
            got = trial.got[what]
            if (
                slopes.mixtures is None
                and abs(got.sum() - want) > slack + 1e-4 * abs(got).sum() + 1e-6
            ):
                raise Mistake(
                    "ties",
                    f"where values tie, {what} adds up to {layout.number(got.sum())}, "
                    f"not {layout.number(float(want))}.",
                    "If all the tied values grow by 1, how much does the output grow? They may "
                    "share that gradient in any way that keeps its total.",
                    f"yours     {layout.text(got)}",
                )

    def _require_no_residue(self, node: Node, value: Array, trial: Trial) -> None:
        """In training a node runs again and again, between other nodes of its kind."""
        if not near(node.value, value):
            raise Mistake(
                "stale-state",
                "it changes `self.value` in place, and later nodes still need that array.",
                "Which line writes into the stored output, perhaps under another name?",
            )
        values, other = trial.case.values, _elsewhere(trial.case.values)
        used = self.new_node(trial.case)
        self._both(used, Trial(dataclasses.replace(trial.case, values=other)), -2 * trial.grad)
        used.value, handed = self.forward(used, values)
        self.forward(self.new_node(trial.case), other)
        second = self._backward(used, trial, handed, trial.grad)
        require_repeatable(trial, second, "once this node, and another like it, have run")

    def predict(self, formula: Formula, trial: Trial) -> Results:
        case = trial.case
        gradients = formula(trial.grad, *case.copies().values(), **case.settings)
        return _named(gradients, case.values)

    def focus(self, misses: list[Miss]) -> list[Miss]:
        """Each gradient has its own line of code, and may have its own mistake."""
        what = misses[0].trial.misses[-1].what
        return [miss for miss in misses if miss.what == what]

    def explanations(self, misses: list[Miss]) -> Iterator[Explanation]:
        yield signatures.SIGN
        yield chain_rule.SWAPPED
        yield signatures.ALL_ZEROS
        yield signatures.NOT_FINITE
        yield chain_rule.UPSTREAM_IGNORED
        yield from self.known(broad=False)
        yield chain_rule.UPSTREAM_PARTLY_IGNORED
        yield signatures.TRANSPOSED
        yield self.transposition(self._is_transposed)
        yield signatures.RESHAPED
        yield chain_rule.UNSUMMED
        yield chain_rule.WRONG_AXIS
        if chain_rule.is_linear(misses[0]):
            yield from self.factors(misses)
        yield chain_rule.OVERWRITTEN
        yield from self.known(broad=True)
        yield chain_rule.PASSED_THROUGH
        yield Explanation(
            "local-derivative",
            "{what} uses the slope at the node's output, not at its input.",
            "Has the function been applied twice? What does `self.value` already hold?",
            self._is_at_output,
        )
        yield chain_rule.LOCAL_DERIVATIVE

    def _name(self, miss: Miss) -> str:
        return next(name for name in miss.case.values if _gradient_for(name) == miss.what)

    def _is_transposed(self, miss: Miss) -> bool:
        grad = miss.trial.grad
        for changes in self.transposes(miss) if _is_square(miss.got) else ():
            slopes = self._slopes(miss.case, self._name(miss), **changes)
            for gradient in (slopes.gradient(grad), slopes.gradient(grad.T)):
                if near(miss.got, gradient) or near(miss.got, gradient.T):
                    return True
        return False

    def _is_at_output(self, miss: Miss) -> bool:
        name, output = self._name(miss), self.evaluate(self.formula, miss.case)
        if len(miss.case.values) > 1 or output.shape != miss.want.shape:
            return False
        slopes = self._slopes(miss.case, name, **{name: output})
        return near(miss.got, slopes.gradient(miss.trial.grad))


def _named(gradients: Any, inputs: Collection[str]) -> Results:
    """What a backward returned, by input. It has to be what the engine accepts."""
    if not isinstance(returned(gradients), tuple | list):
        raise Mistake(
            "order",
            f"it returns a bare {type(gradients).__name__}, not a tuple of gradients.",
            "Is a comma missing? `(x)` is just x, and `(x,)` is a tuple."
            if len(inputs) == 1
            else f"Which gradient goes to each of {', '.join(inputs)}?",
        )
    if len(gradients) != len(inputs):
        raise Mistake(
            "order" if gradients else "not-written",
            f"it returns {len(gradients)} gradient(s) for {len(inputs)} input(s).",
            "Does every input get one, in the order in which `forward` takes them?",
        )
    names = map(_gradient_for, inputs)
    return {what: numbers(x, what) for what, x in zip(names, gradients, strict=True)}


def _mixed(gradient: Array, slopes: Slopes, what: str) -> Array:
    """A large gradient, reduced to the few directions in which it was measured."""
    if gradient.shape != slopes.shape:
        raise Mistake("shape", f"{what} has shape {gradient.shape}, not {slopes.shape}.")
    return np.asarray(slopes.mixtures) @ gradient.ravel()
