"""Checks that name the mistake.

`check` and `examine` judge an answer, and `given` hands over an earlier one. `gradcheck` tests any
node or graph, and `diagnose` says why a model does not train. The rest are for writing exercises.
"""

from typing import Any

from minigraph.checker import given as _given
from minigraph.checker import run_check
from minigraph.checker.answer_store import under_grading
from minigraph.checker.cases import Between, Inputs
from minigraph.checker.exercise import Exercise
from minigraph.checker.function_exercise import FunctionExercise
from minigraph.checker.gradcheck.graphs import gradcheck
from minigraph.checker.model_diagnosis.diagnose import diagnose
from minigraph.checker.node_exercise import NodeExercise
from minigraph.checker.report import MISTAKES, CheckFailed, Mistake, Report
from minigraph.checker.slips import Corner, OnlyWhen, Slip
from minigraph.curriculum import EXERCISES, find

__all__ = [
    "EXERCISES",
    "MISTAKES",
    "Between",
    "CheckFailed",
    "Corner",
    "Exercise",
    "FunctionExercise",
    "Inputs",
    "Mistake",
    "NodeExercise",
    "OnlyWhen",
    "Report",
    "Slip",
    "check",
    "diagnose",
    "examine",
    "given",
    "gradcheck",
    "under_grading",
]


def check(exercise: str | Exercise, answer: Any, seed: int | None = None) -> None:
    """Show that an answer passes, and keep it. Or raise an AssertionError that explains why not."""
    __tracebackhide__ = True
    run_check.check(find(exercise), answer, seed)


def examine(exercise: str | Exercise, answer: Any, seed: int | None = None) -> Report:
    """The report on an answer. `seed` repeats the fresh cases of an earlier report."""
    return run_check.examine(find(exercise), answer, seed)


def given(exercise: str | Exercise) -> Any:
    """Your own answer to an earlier exercise if it passed, or else the reference's.

    Grading has only the notebook that it grades, so there an answer from an earlier lesson is the
    reference's. For a `-forward` exercise this is a base class that has forward alone.
    """
    return _given.given(find(exercise))
