"""`examine` and `check`: from an answer to a report."""

import secrets
import textwrap
from dataclasses import replace
from typing import Any

import numpy as np

from minigraph.checker import answer_store, layout
from minigraph.checker.attempt import MOST_PRINTED, Attempt, not_written
from minigraph.checker.exercise import Exercise, NodeExercise
from minigraph.checker.report import CheckFailed, Mistake, Report, wrap
from minigraph.curriculum import EXERCISES, find
from minigraph.curriculum.handover import as_graded


def check(exercise: str | Exercise, answer: Any, seed: int | None = None) -> None:
    """Show that an answer passes, or raise an AssertionError that explains why not."""
    __tracebackhide__ = True
    report = examine(exercise, answer, seed)
    if not report.passed:
        raise CheckFailed(report)
    print(report)
    if not answer_store.under_grading() and (
        note := answer_store.current.keep(report.exercise, answer)
    ):
        print(textwrap.indent(wrap(note), "  "))


def examine(exercise: str | Exercise, answer: Any, seed: int | None = None) -> Report:
    """Judge an answer on fresh random inputs, or on those of an earlier report's `seed`."""
    exercise = find(exercise)
    seed = fresh_seed() if seed is None else seed
    # A mark must not depend on how busy the grader is, and the grader stops code that only waits.
    limits = (
        replace(exercise.limits, seconds=np.inf)
        if answer_store.under_grading()
        else exercise.limits
    )
    attempt = Attempt(seed, exercise.borrowed(), limits)
    try:
        with np.errstate(all="ignore"):
            _judge(exercise, answer, attempt)
    except Mistake as mistake:
        title = ".".join(filter(None, [exercise.name, mistake.method]))
        named = f'"{exercise.id}"' if EXERCISES.get(exercise.id) is exercise else "…"
        repeat = f"check({named}, {exercise.name}, seed={seed})"
        return failure(exercise.id, title, mistake, attempt, seed, repeat, exercise.about)
    title = exercise.name
    if isinstance(exercise, NodeExercise):
        title += ".backward" if exercise.backward else ".forward"
    remark = attempt.remark
    if isinstance(exercise, NodeExercise) and exercise.backward:
        remark = "It agrees with the numeric gradients."
    headline = f"{title} passes. {remark}".strip()
    return Report(
        exercise.id, True, headline, details=[_printed(attempt), _tip(attempt)], seed=seed
    )


def fresh_seed() -> int:
    """A seed that no `np.random.seed` in a notebook can fix."""
    return secrets.randbelow(10**6)


def _judge(exercise: Exercise, answer: Any, attempt: Attempt) -> None:
    if answer is None or answer is Ellipsis:
        raise not_written()
    exercise.judge(answer, attempt)
    if isinstance(exercise, NodeExercise) and (graded := as_graded(answer)):
        try:
            exercise.judge(graded, attempt)
        except Mistake as mistake:
            mistake.says = f"it works on your own forward, but on the reference's {mistake.says}"
            mistake.asks = (
                "Grading puts the reference's forward under your backward, and that keeps only "
                "`self.value`. Can you work from that and the inputs? Or else give this class a "
                "`forward` of its own."
            )
            raise


def failure(
    exercise: str,
    title: str,
    mistake: Mistake,
    attempt: Attempt,
    seed: int,
    repeat: str,
    about: str = "",
) -> Report:
    """The report for a mistake: what is wrong, a case that shows it, and a question."""
    details = [wrap(mistake.asks)]
    if mistake.says != not_written().says and mistake.kind != "borrowed":
        case = "\n".join(filter(None, [about, layout.assignments(attempt.case), mistake.shows]))
        details = [case, *details, _printed(attempt), f"To repeat this run: {repeat}"]
    return Report(exercise, False, f"{title}: {mistake.says}", mistake.kind, details, seed)


def _printed(attempt: Attempt) -> str:
    printed = attempt.printed.getvalue()
    lines = printed.splitlines()
    cut = ["…"] if len(lines) > 8 or len(printed) >= MOST_PRINTED else []
    shown = textwrap.indent("\n".join(lines[:8] + cut), "    ")
    return printed and f"In its last case, your code printed:\n{shown}"


def _tip(attempt: Attempt) -> str:
    tip = f'Tip: your code gave the warning "{attempt.warning}". That costs nothing.'
    if "overflow" in attempt.warning:
        tip += ' Where an overflow does no harm, `with np.errstate(over="ignore"):` silences it.'
    return attempt.warning and wrap(tip)
