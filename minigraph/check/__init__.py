"""Checks that name the mistake.

`check` and `examine` judge an answer, `given` hands over an earlier one, and `gradcheck` tests any
node or graph. The other names are for writing exercises.
"""

from minigraph.check import shelf
from minigraph.check.cases import Between, Inputs
from minigraph.check.exercise import Exercise, FunctionExercise, NodeExercise
from minigraph.check.exercises import EXERCISES
from minigraph.check.gradients import gradcheck
from minigraph.check.handover import given
from minigraph.check.report import MISTAKES, CheckFailed, Mistake, Report
from minigraph.check.shelf import under_grading
from minigraph.check.slips import Corner, OnlyWhen, Slip
from minigraph.check.verdict import check, examine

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
    "examine",
    "given",
    "gradcheck",
    "shelf",
    "under_grading",
]
