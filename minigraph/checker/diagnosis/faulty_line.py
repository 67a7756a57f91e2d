"""Points at the faulty line: the one in which a small edit makes the cases pass."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from minigraph.checker.examination import Examination, Trial
from minigraph.checker.running.edited_answers import observe_edit, places_of_edit, try_edits

#: The search ends this long after the check began.
SECONDS = 1.0
#: One edit can make up for a slip in another line, so this share of the time goes to a second one.
_SHARE_FOR_SECOND_PLACE = 0.3
_BATCH_SECONDS = 0.015
#: An edit may bring in an endless loop, or a list that doubles. Both are stopped this soon.
_CASE_SECONDS = 0.04
#: This many edits that leave some case failing are tried on all the others.
_MOST_PARTIAL_EDITS = 16


class Place(NamedTuple):
    quoted: str
    #: A question about the kind of edit, which does not give the edit away.
    asks: str
    kind: str
    #: The name that the edit replaces, if any.
    name: str

    @property
    def line(self) -> str:
        return self.quoted.partition(":")[0] + ":"

    @property
    def number(self) -> int:
        return int(self.line.split()[1].rstrip(","))

    @property
    def adds_code(self) -> bool:
        return self.kind in ("wrapped", "extra_term")


class Location(NamedTuple):
    #: What makes every case pass: an edit at "one" place, at "either" of two, or at "both".
    #: Or "some", if an edit at one place makes only some more cases pass.
    needs: str
    places: list[Place]


def locate(examination: Examination, trials: list[Trial], shown: Trial) -> Location | None:
    search = _Search(examination, trials, shown)
    with suppress(Exception):  # Edited code can return anything, and a failed search costs nothing.
        search.run()
    return search.found or search.partial


class _Search:
    def __init__(self, examination: Examination, trials: list[Trial], shown: Trial) -> None:
        self.examination, self.answer, self.shown = examination, examination.answer, shown.case
        self.method = examination.exercise.method
        failed = sorted((trial for trial in trials if trial.mistake), key=lambda t: t.lines)
        self.failed = [trial.case for trial in failed]
        self.others = [c for c in examination.exercise.fixed_cases if not _is_among(c, self.failed)]
        #: The cases that are likeliest to reject an edit come first.
        self.cases = self.failed + self.others
        finished = [t.lines for t in trials if not (t.mistake and t.mistake.halts)]
        self.quick = examination.observer.hurried(
            2000 + 4 * min(finished, default=0), _CASE_SECONDS
        )
        self.patient = examination.observer.hurried(200_000, _CASE_SECONDS)
        self.deadline = max(examination.began + SECONDS, time.monotonic() + SECONDS / 4)
        self.found: Location | None = None
        self.partial: Location | None = None

    def run(self) -> None:
        most_mended, tries_left = 1, _MOST_PARTIAL_EDITS  # One case could pass by chance.
        for number in self._edits_that_mend(self.shown):
            if self._passes_all(number):
                if self._is_last(self._places(number)):
                    return
            elif tries_left and not self.found:
                tries_left -= 1
                places = self._places(number)
                # Doing less, or in another order, suits some cases whatever the slip.
                kinds = {place.kind for place in places}
                if len(kinds) > 1 or kinds & {"deletion", "part", "sequence"}:
                    continue
                mended = sum(self._passes(number, self.failed))
                if mended > most_mended and all(self._passes(number, self.others)):
                    most_mended, self.partial = mended, Location("some", places[:1])

    def _is_last(self, places: list[Place]) -> bool:
        """Note the places of an edit that mends every case. Says whether the search is over."""
        if self.found is None:
            self.found = Location("both" if len(places) > 1 else "one", places)
            self.deadline = min(self.deadline, time.monotonic() + _SHARE_FOR_SECOND_PLACE * SECONDS)
            return len(places) > 1 or places[0].kind == "notebook_variable"
        first = self.found.places[0]
        if len(places) > 1:  # Two edits can make up for almost any slip, so they are no rival.
            return True
        (place,) = places
        # Added code can make up for any slip above it, and two moved lines are often one move.
        is_weak = place.adds_code and not first.adds_code and place.number > first.number
        is_same = place.number == first.number or first.kind == place.kind == "statement"
        if not (is_weak or is_same):
            self.found = Location("either", sorted([first, place], key=lambda one: one.number))
        return self.found.needs == "either"

    def _edits_that_mend(self, case: Any) -> Iterator[int]:
        first: int | None = 0
        while first is not None and time.monotonic() < self.deadline:
            batch = self.answer.ask(try_edits, self.method, self.quick, case, first, _BATCH_SECONDS)
            for number, observed in batch["results"]:
                if time.monotonic() < self.deadline and self._is_right(case, observed):
                    yield number
            first = batch["next"]

    def _places(self, number: int) -> list[Place]:
        places = self.answer.ask(places_of_edit, self.method, number)[:2]
        return [Place(*(str(text)[:1000] for text in place)) for place in places]

    def _is_right(self, case: Any, observed: Any) -> bool:
        try:
            self.examination.exercise.judge(case, observed)
        except Exception:
            return False
        return True

    def _passes(self, number: int, cases: list[Any]) -> list[bool]:
        """For each case, whether the edited answer passes it."""
        observations = self.answer.ask(observe_edit, self.method, number, self.patient, cases)
        passes = [
            not seen["mistake"] and self._is_right(case, seen["observed"])
            for case, seen in zip(cases, observations, strict=False)
        ]
        return passes + [False] * (len(cases) - len(passes))

    def _passes_all(self, number: int) -> bool:
        for cases in (self.cases[:2], self.cases[2:6], self.cases[6:]):
            if not all(passes := self._passes(number, cases)):
                case = cases[passes.index(False)]
                self.cases = [case, *(other for other in self.cases if other is not case)]
                return False
        return True


def _is_among(case: Any, cases: list[Any]) -> bool:
    return any(case is other for other in cases)
