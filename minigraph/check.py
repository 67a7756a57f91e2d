"""Checks that name the mistake.

`check` and `examine` judge an answer, `given` hands over an earlier one, and `gradcheck` tests any
node or graph. The other names are for writing exercises.
"""

from minigraph.checker.answer_store import under_grading
from minigraph.checker.cases import Between, Inputs
from minigraph.checker.exercise import Exercise, FunctionExercise, NodeExercise
from minigraph.checker.model_diagnosis.diagnose import diagnose
from minigraph.checker.report import MISTAKES, CheckFailed, Mistake, Report
from minigraph.checker.slips import Corner, OnlyWhen, Slip
from minigraph.curriculum import EXERCISES
from minigraph.curriculum.gradients import gradcheck
from minigraph.curriculum.handover import given
from minigraph.curriculum.verdict import check, examine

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
