"""The steps of a diagnosis. None of them changes the verdict, which is in by now."""

from contextlib import suppress
from dataclasses import replace

from minigraph.checker.diagnosis.explanations import UNEXPLAINED
from minigraph.checker.diagnosis.failing_conditions import find_condition
from minigraph.checker.diagnosis.faulty_line import Location, locate
from minigraph.checker.examination import Examination, Trial
from minigraph.checker.report import Mistake, wrap
from minigraph.checker.running.edited_answers import notebook_data_in
from minigraph.checker.running.tracing import MOST_STEPS, follow

_OPENINGS = {
    "one": ["One small change makes every case pass. The fault is in"],
    "either": [
        "A small change to either of two lines makes every case pass. One is",
        "The other is",
    ],
    "both": ["Two small changes together make every case pass. One is in", "The other is in"],
    "some": ["A small change makes this case and others pass, though not all. It is in"],
}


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
    return trial.blamed(_with_place(mistake, examination, trials, trial))


def _with_condition(
    mistake: Mistake, examination: Examination, trials: list[Trial], shown: Trial
) -> Mistake:
    if (found := find_condition(examination, trials, shown)) is None:
        return mistake
    condition, contrast, is_whole = found
    if mistake.explains_error and not condition.asks:
        return mistake  # A general condition adds nothing to what the error means.
    when = " ".join(filter(None, [condition.says.replace("{what}", "the result"), contrast]))
    if not is_whole:  # Other cases fail in another way, so the condition is about this symptom.
        when = when.replace("it fails only", "that happens only")
    if mistake.kind == "crash" or not is_whole:
        says = f"{mistake.says.rstrip('. ')}. {when[0].upper()}{when[1:]}"
        asks = f"{mistake.asks} {condition.asks}" if mistake.kind == "crash" else condition.asks
        return replace(mistake, says=says, asks=asks.strip())
    return replace(
        mistake,
        kind=condition.kind if condition.kind and mistake.kind != "scale" else mistake.kind,
        says=when,
        asks=condition.asks or mistake.asks,
        shows=mistake.as_evidence(),
    )


def _with_place(
    mistake: Mistake, examination: Examination, trials: list[Trial], shown: Trial
) -> Mistake:
    # A class is graded in bulk, so there the search is kept for findings that need it.
    if examination.answer.is_remote and not mistake.vague:
        return mistake
    location = locate(examination, trials, shown)
    if location and (place := location.places[0]).kind == "notebook_variable":
        return _reads_notebook(mistake, place.name, place.quoted)
    if location and location.needs != "some":
        return _pointing_at(mistake, location, examination.exercise.method == "forward")
    with suppress(Exception):  # The answer can't be copied or followed, so it says no more.
        if read := examination.answer.ask(notebook_data_in):
            return _reads_notebook(mistake, str(read[0]), str(read[1]))
        if mistake.kind != "crash" and not mistake.halts:
            return _followed(mistake, examination, shown, location)
    return mistake


def _pointing_at(mistake: Mistake, location: Location, is_forward: bool = False) -> Mistake:
    """Two questions can point two ways, so the finding's own gives way only to a better one."""
    needs, places = location
    if needs == "either" and (own := [place for place in places if place.line in mistake.shows]):
        needs, places = "one", own  # A crash shows its own line, which needs no rival.
    asks = mistake.asks if mistake.explains_error or not mistake.vague else ""
    asks = "" if needs == "both" else asks
    paragraphs = []
    for words, place in zip(_OPENINGS[needs], places, strict=True):
        if is_forward:  # Its backward has not been tried.
            words = words.replace("every case", "`forward`")
        quoted = "that line." if place.quoted in mistake.shows else place.quoted
        is_worth_asking = not asks or place.kind in ("statement", "sequence")
        paragraphs.append(f"{words} {quoted}" + f"\n{wrap(place.asks)}" * is_worth_asking)
    return replace(mistake, asks=asks).also(*paragraphs)


def _followed(
    mistake: Mistake, examination: Examination, shown: Trial, partly: Location | None
) -> Mistake:
    """No one edit mends the answer. Name a line that looks wrong, or show what each computes."""
    exercise = examination.exercise
    cases = [shown.case, *exercise.fixed_cases]
    steps, remark = examination.answer.ask(follow, exercise.method, examination.observer, cases)
    if remark:
        return mistake.also(str(remark)[:1000])
    if not mistake.vague or not (steps or partly):
        return mistake
    if partly:
        return _pointing_at(mistake, partly)
    lines = [f"    {str(step)[:120]}" for step in steps[:MOST_STEPS]]
    lines += ["    …"] * (len(steps) > MOST_STEPS)
    asks = "Work the case by hand. Which is the first of those values that differs from yours?"
    asks = asks if mistake.asks == UNEXPLAINED.asks else mistake.asks
    return replace(mistake, asks=asks).also("\n".join(["In this case your code computes:", *lines]))


def _reads_notebook(mistake: Mistake, variable: str, quoted: str) -> Mistake:
    return replace(
        mistake,
        kind="notebook-variable",
        says=f"it reads `{variable}`, which is a variable of the notebook, not one of its own.",
        asks="That holds whatever some other cell left in it. Which value did you mean?",
        shows=mistake.as_evidence(),
    ).also(quoted and f"It is read in {quoted}")
