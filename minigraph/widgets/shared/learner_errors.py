"""Runs a learner's code so that whatever goes wrong can be shown in the widget."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from minigraph.checker.learner_code import own_line, silenced
from minigraph.checker.watchdog import Limits, Stopped, Watchdog

#: For one call of a learner's code, such as a sort or one batch of training.
LIMITS = Limits(lines=5_000_000, cpu_seconds=3, seconds=8)


class Problem(Exception):
    """An error whose message is written for the learner, and is shown as it is."""


@dataclass
class Caught:
    """What went wrong in a `guarded` block, or nothing."""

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
        except Stopped as error:
            words = "The code was stopped because it kept running. Is there a loop that never ends?"
            caught.problem = words + _place_of(error)
        except (Exception, SystemExit) as error:
            caught.problem = f"{type(error).__name__}: {error!s:.600}{_place_of(error)}"


def _place_of(error: BaseException) -> str:
    return f"\n  at {line}" if (line := own_line(error)) else ""


def call_with_time_limit(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a learner's code inside `guarded`, and stop it if it never ends.

    Watching it slows Python code down, so keep all drawing outside the call.
    """
    return Watchdog(LIMITS, forbidden=()).call(function, *arguments)


def finite(value: Any, source: str) -> Any:
    """Pass numbers on, unless they hold NaN or infinity, which a plot would silently leave out."""
    if value is None:
        raise Problem(f"{source} gave None: is a `return` missing?")
    if not np.isfinite(value).all():
        raise Problem(f"{source} gave {'NaN' if np.isnan(value).any() else 'infinity'}.")
    return value
