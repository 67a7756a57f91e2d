"""Points at the faulty line: the one in which a small edit makes every case pass."""

import time
from collections.abc import Sequence
from typing import Any

from minigraph.checker.examination import Examination, Trial
from minigraph.checker.running.edited_answers import observe_edit, place_of_edit, try_edits

#: The search ends this long after the check began.
SECONDS = 1.0
_BATCH_SECONDS = 0.015
#: An edit may bring in an endless loop, or a list that doubles. Both are stopped this soon.
_CASE_SECONDS = 0.04


def locate(examination: Examination, trials: list[Trial]) -> tuple[str, str] | None:
    """The quoted line, and the name of the notebook's variable that the edit replaces, if any."""
    try:
        return _Search(examination, trials).run()
    except Exception:  # Edited code can return anything, and a failed search costs nothing.
        return None


class _Search:
    def __init__(self, examination: Examination, trials: list[Trial]) -> None:
        self.examination, self.answer = examination, examination.answer
        self.method = examination.exercise.title.partition(".")[2]
        failed = sorted((trial for trial in trials if trial.mistake), key=lambda t: t.lines)
        #: The cases that are likeliest to reject an edit come first.
        self.cases = [trial.case for trial in failed]
        self.cases += [c for c in examination.exercise.fixed_cases if not _is_among(c, self.cases)]
        finished = [t.lines for t in trials if not (t.mistake and t.mistake.halts)]
        self.quick = examination.observer.hurried(
            2000 + 4 * min(finished, default=0), _CASE_SECONDS
        )
        self.patient = examination.observer.hurried(200_000, _CASE_SECONDS)

    def run(self) -> tuple[str, str] | None:
        deadline = max(self.examination.began + SECONDS, time.monotonic() + SECONDS / 4)
        case = self.cases[0]
        first: int | None = 0
        while first is not None and time.monotonic() < deadline:
            batch = self.answer.ask(try_edits, self.method, self.quick, case, first, _BATCH_SECONDS)
            for number, observed in batch["results"]:
                if time.monotonic() > deadline:
                    return None
                if self._is_right(case, observed) and self._passes_all(number):
                    line, variable = self.answer.ask(place_of_edit, self.method, number)
                    return str(line)[:1000], str(variable)[:100]
            first = batch["next"]
        return None

    def _is_right(self, case: Any, observed: Any) -> bool:
        try:
            self.examination.exercise.judge(case, observed)
        except Exception:
            return False
        return True

    def _passes_all(self, number: int) -> bool:
        for cases in (self.cases[:2], self.cases[2:6], self.cases[6:]):
            observations = self.answer.ask(observe_edit, self.method, number, self.patient, cases)
            for i, case in enumerate(cases):
                seen = observations[i]
                if seen["mistake"] or not self._is_right(case, seen["observed"]):
                    self.cases = [case, *(other for other in self.cases if other is not case)]
                    return False
        return True


def _is_among(case: Any, cases: Sequence[Any]) -> bool:
    return any(case is other for other in cases)
