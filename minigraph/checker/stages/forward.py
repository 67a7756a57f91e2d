"""A node's forward, against the formula."""

from collections.abc import Iterator

import numpy as np

from minigraph.checker.signatures import Explanation
from minigraph.checker.stages.node import VALUE, Formula, NodeStage, elsewhere
from minigraph.checker.trial import Miss, Results, Trial, near, require_repeatable
from minigraph.graph import Array, Node


class Forward(NodeStage):
    def fill(self, trial: Trial) -> None:
        case = trial.case
        trial.want = {VALUE: self.evaluate(self.formula, case)}
        trial.again = lambda **changes: self._results(self.new_node(case), case.values | changes)
        trial.got = self._results(self.new_node(case), case.values)
        if case.repeats and not trial.misses:
            used = self.new_node(case)
            used.value = self._results(used, elsewhere(case.values))[VALUE]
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
