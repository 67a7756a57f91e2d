"""A node's backward, against the numeric slopes of the formula."""

import dataclasses
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from minigraph.checker import chain_rule, layout, signatures
from minigraph.checker.attempt import numbers, returned
from minigraph.checker.cases import Case
from minigraph.checker.report import Mistake
from minigraph.checker.signatures import Explanation
from minigraph.checker.slopes import Slopes
from minigraph.checker.stages.node import Formula, NodeStage, elsewhere, is_square
from minigraph.checker.trial import (
    Miss,
    Results,
    Trial,
    near,
    require_repeatable,
    require_unchanged,
)
from minigraph.graph import Array, Node


def _gradient_for(name: str) -> str:
    return f"the gradient for `{name}`"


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
            self._require_totals(trial)
        if case.repeats and not trial.misses:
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

    def _require_totals(self, trial: Trial) -> None:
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
        values, other = trial.case.values, elsewhere(trial.case.values)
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
        for changes in self.transposes(miss) if is_square(miss.got) else ():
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
