"""Runs a learner's code so that whatever goes wrong can be shown in the widget."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from minigraph.checker.learner_code import own_line, silenced


class Problem(Exception):
    """Something that a widget has put into words for the learner."""


@dataclass
class Caught:
    problem: str = ""


@contextmanager
def guarded() -> Iterator[Caught]:
    """Catch any error, and drop prints and warnings, which would land under some other cell."""
    caught = Caught()
    with silenced(), np.errstate(all="ignore"):
        try:
            yield caught
        except Problem as problem:
            caught.problem = str(problem)
        except (Exception, SystemExit) as error:
            line = own_line(error)
            caught.problem = f"{type(error).__name__}: {error!s:.600}"
            caught.problem += f"\n  at {line}" if line else ""


def finite(value: Any, source: str) -> Any:
    """Pass numbers on, unless they hold NaN or infinity, which a plot would silently leave out."""
    if value is None:
        raise Problem(f"{source} gave None: is a `return` missing?")
    if not np.isfinite(value).all():
        raise Problem(f"{source} gave {'NaN' if np.isnan(value).any() else 'infinity'}.")
    return value
