"""The steps of a diagnosis. None of them changes the verdict, which is in by now."""

from dataclasses import replace

from minigraph.checker.diagnosis.conditions import find_condition
from minigraph.checker.diagnosis.location import locate
from minigraph.checker.examination import Examination, Trial
from minigraph.checker.report import Mistake
from minigraph.checker.running.edited_answers import notebook_data_in


def best_finding(examination: Examination, trials: list[Trial]) -> Trial:
    """The failed trial to report: what is wrong, when it goes wrong, and where in the code."""
    exercise, last = examination.exercise, trials[-1]
    halted = last.mistake is not None and last.mistake.halts
    trial = last if halted else exercise.explain(examination, trials)
    mistake = trial.mistake
    assert mistake is not None
    if exercise.trains or (halted and not mistake.vague):
        return trial
    if mistake.vague and not halted and exercise.is_ordinary(trial.case):
        mistake = _with_condition(mistake, examination, trials, trial)
    return trial.blamed(_with_place(mistake, examination, trials))


def _with_condition(
    mistake: Mistake, examination: Examination, trials: list[Trial], shown: Trial
) -> Mistake:
    if (found := find_condition(examination, trials, shown)) is None:
        return mistake
    condition, contrast = found
    when = " ".join(filter(None, [condition.says.replace("{what}", "the result"), contrast]))
    if mistake.kind == "crash":  # What the error means says more than when it happens.
        says = f"{mistake.says.rstrip('. ')}. {when[0].upper()}{when[1:]}"
        return replace(mistake, says=says, asks=f"{condition.asks} {mistake.asks}".strip())
    return replace(
        mistake,
        kind=condition.kind if condition.kind and mistake.kind != "scale" else mistake.kind,
        says=when,
        asks=condition.asks or mistake.asks,
        shows=mistake.as_evidence(),
    )


def _with_place(mistake: Mistake, examination: Examination, trials: list[Trial]) -> Mistake:
    # A class is graded in bulk, so there the search is kept for findings that need it.
    if examination.answer.is_remote and not mistake.vague:
        return mistake
    line, variable = locate(examination, trials) or ("", "")
    if line and not variable:
        place = "that line." if line in mistake.shows else line
        return mistake.also(f"One small change makes every case pass. The fault is in {place}")
    if not line:
        try:
            variable, line = map(str, examination.answer.ask(notebook_data_in))
        except Exception:  # It reads none, or can't be searched.
            return mistake
    return replace(
        mistake,
        kind="notebook-variable",
        says=f"it reads `{variable}`, which is a variable of the notebook, not one of its own.",
        asks="That holds whatever some other cell left in it. Which argument did you mean?",
        shows=mistake.as_evidence(),
    ).also(line and f"It is read in {line}")
