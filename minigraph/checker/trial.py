"""What an answer did on one case, beside what it should have done."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from minigraph.checker import layout
from minigraph.checker.cases import Case
from minigraph.checker.report import Mistake
from minigraph.checker.slopes import Slopes
from minigraph.graph import Array

#: Results by the words that a report uses for them, such as "the gradient for `W`".
Results = dict[str, Array]


def differing(got: Array, want: Array, slack: Any = 0.0, tolerance: float = 1e-5) -> Array:
    """Which entries differ by more than rounding, float32's included, could explain."""
    size = np.abs(want)
    allowed = tolerance * (size + 0.1 * size.max(initial=0)) + 1e-9 + slack
    return np.asarray(~(np.abs(got - want) <= allowed))


def near(got: Any, want: Any, tolerance: float = 1e-4) -> bool:
    """Whether two arrays agree well enough for one to explain the other."""
    got, want = np.asarray(got), np.asarray(want)
    return got.shape == want.shape and not differing(got, want, 0, tolerance).any()


@dataclass(eq=False)
class Trial:
    case: Case
    got: Results = field(default_factory=dict)
    want: Results = field(default_factory=dict)
    slack: dict[str, Any] = field(default_factory=dict)
    #: What went wrong before there were numbers to compare.
    fault: Mistake | None = None
    #: Runs the answer again, with some arguments changed.
    again: Callable[..., Results] = dict
    #: For a backward trial: the upstream gradient, and the slopes behind each result.
    grad: Any = None
    slopes: dict[str, Slopes] = field(default_factory=dict)

    @cached_property
    def misses(self) -> list["Miss"]:
        results = [Miss(self, what) for what in self.got]
        return [miss for miss in results if miss.differs is None or miss.differs.any()]

    @property
    def failed(self) -> bool:
        return self.fault is not None or bool(self.misses)


class Miss:
    """One result of a trial that is not what it should be."""

    def __init__(self, trial: Trial, what: str) -> None:
        self.trial, self.what, self.case = trial, what, trial.case
        self.got, self.want = trial.got[what], trial.want[what]
        #: None if even the shapes differ.
        self.differs: Array | None = None
        if self.got.shape == self.want.shape:
            self.differs = differing(self.got, self.want, trial.slack.get(what, 0))

    @cached_property
    def factor(self) -> float:
        """The number by which the result is too large, or NaN if it is no multiple at all."""
        if self.differs is None or not self.want.any():
            return np.nan
        factor = float(np.vdot(self.got, self.want) / np.vdot(self.want, self.want))
        return factor if factor and near(self.got / factor, self.want) else np.nan

    def comparison(self) -> str:
        if self.what in self.trial.slopes:  # Rounded, to hide the noise of the differences.
            return layout.comparison(self.got, self.want.round(8), self.differs, "numeric")
        return layout.comparison(self.got, self.want, self.differs, "expected")


def require_unchanged(before: dict[str, Any], after: dict[str, Any]) -> None:
    """Raise if a call changed an array among its arguments."""
    for name, old in before.items():
        new = after[name]
        if not isinstance(old, np.ndarray) or np.array_equal(old, new):
            continue
        # Nudging an entry and nudging it back leaves a rounding error, which does no harm.
        if not (isinstance(new, np.ndarray) and near(new, old, tolerance=0)):
            raise Mistake(
                "mutation",
                f"it changes `{name}` in place, and others still need that array.",
                "`+=`, `*=` and `x[...] =` write into the caller's array, also under another name. "
                "Which line could make a new array instead?",
                f"`{name}` afterwards: {layout.text(new)}",
            )


def require_repeatable(trial: Trial, second: Results, when: str) -> None:
    """Raise if a call that was right the first time is wrong the second."""
    if trial.misses:
        return
    for miss in Trial(trial.case, second, trial.want, trial.slack).misses:
        raise Mistake(
            "stale-state",
            f"{miss.what} is right the first time, but wrong {when}.",
            "What does one call leave behind, or change, that the next one reads?",
            miss.comparison(),
        )
