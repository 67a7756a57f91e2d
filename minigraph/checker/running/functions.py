"""Calls a learner's function, once and then again."""

from collections.abc import Callable
from functools import partial
from typing import Any

from minigraph.checker.cases import Case
from minigraph.checker.comparison import Results
from minigraph.checker.running.result_checks import (
    numbers,
    require_repeated,
    require_unchanged,
    unpacked,
)

RESULT = "the result"
#: `caller(function, **arguments)` calls the function, and names each result.
Caller = Callable[..., dict[str, Any]]


def the_result(function: Callable[..., Any], /, **arguments: Any) -> dict[str, Any]:
    return {RESULT: function(*arguments.values())}


def several(*names: str) -> Caller:
    """The caller for a function that returns a tuple."""
    return partial(_several, names)


def _several(names: tuple[str, ...], function: Any, /, **arguments: Any) -> dict[str, Any]:
    return dict(zip(names, unpacked(function(*arguments.values()), names), strict=True))


def results_of(call: Caller, function: Callable[..., Any], arguments: dict[str, Any]) -> Results:
    return {what: numbers(value, what) for what, value in call(function, **arguments).items()}


def observe_function(call: Caller, answer: Any, case: Case) -> Results:
    arguments = case.copies()
    results = results_of(call, answer, arguments)
    require_unchanged(case.values, arguments)
    if case.repeats:
        require_repeated(results, results_of(call, answer, arguments), "on a second call")
    return results
