"""A stage tries an answer on a case, and knows which explanations to consider."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from minigraph.checker import signatures
from minigraph.checker.attempt import Attempt, Halt
from minigraph.checker.cases import Case, Inputs
from minigraph.checker.report import Mistake
from minigraph.checker.signatures import Explanation
from minigraph.checker.slips import Corner, OnlyWhen, Slip
from minigraph.checker.trial import Miss, Results, Trial, near

_AXES = {"n": "rows", "k": "columns"}


@dataclass
class Stage:
    """One thing to judge, such as a forward method. Subclasses know how to try it."""

    answer: Any
    attempt: Attempt
    inputs: Sequence[Inputs]
    slips: Sequence[Slip | OnlyWhen | Explanation] = ()
    corners: Sequence[Corner] = ()
    #: What the axes count, and the question to ask about a wrong factor.
    axes: Mapping[str, str] = field(default_factory=dict)
    scale_hint: str = ""

    def fill(self, trial: Trial) -> None:
        """Run the answer on the trial's case, and fill in the results."""
        raise NotImplementedError

    def predict(self, formula: Callable[..., Any], trial: Trial) -> Results:
        """The results that a slip would give."""
        raise NotImplementedError

    def explanations(self, misses: list[Miss]) -> Iterator[Explanation]:
        """Every explanation worth trying, the most specific first."""
        yield signatures.SIGN
        yield from self.known(broad=False)
        yield signatures.ALL_ZEROS
        yield signatures.TRANSPOSED
        yield signatures.RESHAPED
        yield from self.factors(misses)
        yield from self.known(broad=True)
        yield signatures.NOT_FINITE

    def factors(self, misses: list[Miss]) -> Iterator[Explanation]:
        return signatures.factors(misses, _AXES | dict(self.axes))

    def known(self, broad: bool) -> list[Explanation]:
        """The exercise's own explanations: the exact ones, or the broad ones."""
        return [e for e in map(self._explanation, self.slips) if e.broad == broad]

    def focus(self, misses: list[Miss]) -> list[Miss]:
        """The misses that one finding has to account for."""
        return misses

    def kind_of(self, explanation: Explanation) -> str | None:
        return explanation.kind

    def _explanation(self, slip: Slip | OnlyWhen | Explanation) -> Explanation:
        if isinstance(slip, Explanation):
            return slip
        words = slip.kind, slip.says, slip.asks
        if isinstance(slip, OnlyWhen):
            test = slip.test
            return Explanation(*words, lambda m: test(m.case), lambda t: not test(t.case), True)
        formula = slip.formula

        def matches(trial: Trial, results: Iterable[str]) -> bool:
            predicted = self.predict(formula, trial)
            pairs = ((trial.got[what], predicted[what]) for what in results)
            return all(near(np.nan_to_num(a), np.nan_to_num(b)) for a, b in pairs)

        return Explanation(
            *words, lambda m: matches(m.trial, [m.what]), lambda t: matches(t, t.got)
        )

    def run(self, case: Case) -> Trial:
        trial = Trial(case)
        self.attempt.show(**case.values, **case.settings)
        try:
            self.fill(trial)
        except Halt:
            raise
        except Mistake as fault:
            trial.fault = fault
        return trial
