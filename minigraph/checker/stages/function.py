"""A function, against the formula."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from minigraph.checker.attempt import numbers
from minigraph.checker.cases import Case
from minigraph.checker.stages.base import Stage
from minigraph.checker.trial import Results, Trial, require_repeatable, require_unchanged


@dataclass(kw_only=True)
class Call(Stage):
    formula: Callable[..., Any]
    observe: Callable[..., dict[str, Any]]
    slack: float

    def fill(self, trial: Trial) -> None:
        trial.want = self.predict(self.formula, trial)
        trial.slack = dict.fromkeys(trial.want, self.slack)
        trial.again = lambda **changes: self._guarded(Case(trial.case.values | changes))
        trial.got = self._guarded(trial.case)
        require_repeatable(trial, self._guarded(trial.case), "the second time")

    def _observed(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Results:
        seen = self.observe(function, **arguments)
        return {what: numbers(value, what) for what, value in seen.items()}

    def _guarded(self, case: Case) -> Results:
        arguments = case.copies()
        results: Results = self.attempt.call(self._observed, self.answer, arguments)
        require_unchanged(case.values, arguments)
        return results

    def predict(self, formula: Callable[..., Any], trial: Trial) -> Results:
        return self._observed(formula, trial.case.copies())
