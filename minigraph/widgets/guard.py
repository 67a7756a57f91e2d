"""Runs a learner's code so that whatever goes wrong can be shown in the widget."""

import io
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

_NOT_THE_LEARNERS = {"minigraph", "numpy", "matplotlib", *sys.stdlib_module_names}


class Problem(Exception):
    """Something that a widget has put into words for the learner."""


@dataclass
class Outcome:
    problem: str = ""


@contextmanager
def guarded() -> Iterator[Outcome]:
    """Catch any error, and drop prints and warnings, which would land under some other cell."""
    outcome, nowhere = Outcome(), io.StringIO()
    with (
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        try:
            yield outcome
        except Problem as problem:
            outcome.problem = str(problem)
        except (Exception, SystemExit) as error:
            outcome.problem = f"{type(error).__name__}: {error!s:.600}{_own_line(error)}"


def finite(value: Any, source: str) -> Any:
    """Pass numbers on, unless they hold NaN or infinity, which a plot would silently leave out."""
    if value is None:
        raise Problem(f"{source} gave None: is a `return` missing?")
    if not np.isfinite(value).all():
        raise Problem(f"{source} gave {'NaN' if np.isnan(value).any() else 'infinity'}.")
    return value


def _own_line(error: BaseException) -> str:
    """The last line of the learner's own code that led to the error."""
    own = [
        (frame, line)
        for raised in (error, error.__cause__)
        if raised is not None
        for frame, line in traceback.walk_tb(raised.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_LEARNERS
    ]
    return "".join(
        f"\n  in {place.name}, line {place.lineno}:  {place.line}"
        for place in traceback.StackSummary.extract(iter(own[-1:]))
    )
