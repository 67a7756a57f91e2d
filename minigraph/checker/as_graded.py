"""An answer as grading will see it.

Only one notebook is handed in. So grading has the student's own answers from that notebook, but
the reference's from earlier lessons, and no `mylib`. A check at home tries that too.
"""

from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from minigraph.checker import given
from minigraph.checker.exercise import Exercise
from minigraph.checker.running.copy_answer import Copier

OWN_PACKAGE = "mylib"


def _is_from_own_package(value: Any) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return str(module).partition(".")[0] == OWN_PACKAGE


@dataclass
class GradedView:
    exercise: Exercise
    #: A copy of the answer that stands on the reference's pieces, if that makes any difference.
    answer: Any = None
    #: The earlier exercises whose answers were replaced.
    replaced: list[Exercise] = field(default_factory=list)
    #: The names that it takes from the learner's own package.
    imported: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, exercise: Exercise, answer: Any) -> "GradedView":
        view = cls(exercise)
        if _is_from_own_package(answer):  # It is not in a notebook at all.
            return view
        copier = Copier(view._substitute)
        try:
            copy = copier.copy(answer)
        except Exception:  # It holds something that can't be copied, such as an open file.
            return view
        names = {name for function in copier.functions for name in function.__code__.co_names}
        view.imported += [name for name in names if name.partition(".")[0] == OWN_PACKAGE]
        if view.replaced or "given" in names:
            view.answer = copy
        return view

    def has_own(self, earlier: Exercise) -> bool:
        """Whether grading this exercise will have the student's own answer to an earlier one."""
        passed = given.passed_here.get(earlier.id)
        if earlier.reference is None or not self.exercise.lesson:
            return earlier.reference is None or bool(passed)
        return earlier.lesson == self.exercise.lesson and passed is not False

    def _substitute(self, value: Any) -> Any:
        if origin := given.origin_of(value):
            if not origin.is_own or self.has_own(origin.exercise):
                return value
            self.replaced.append(origin.exercise)
            return given.handed_over(origin.exercise, None)
        if _is_from_own_package(value):
            self.imported.append(getattr(value, "__name__", OWN_PACKAGE))
            return value
        return None
