"""A function that has to behave as a formula does."""

from collections.abc import Callable
from functools import partial
from typing import Any

from minigraph.checker.cases import Case
from minigraph.checker.compared_exercise import ComparedExercise
from minigraph.checker.comparison import Expected, Results
from minigraph.checker.running.functions import Caller, observe_function, results_of, the_result


class FunctionExercise(ComparedExercise):
    """`observe(function, **arguments)` calls the answer or the formula, and names the results.

    `slack` is how far a right result may lie from the formula's, beyond rounding.
    """

    def __init__(
        self, *names: str, observe: Caller = the_result, slack: float = 0.0, **facts: Any
    ) -> None:
        super().__init__(*names, **facts)  # type: ignore[arg-type]
        self._call, self.slack = observe, slack
        self.observe = partial(observe_function, observe)  # type: ignore[method-assign]

    def predict(self, formula: Callable[..., Any], case: Case) -> Results:
        return results_of(self._call, formula, case.copies())

    def expect(self, case: Case) -> Expected:
        results = self.predict(self.formula, case)
        return Expected(results, dict.fromkeys(results, self.slack))
