"""One run of a check. Whatever the learner's code does, it comes back as a value or a Mistake."""

import builtins
import inspect
import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from minigraph.checker import layout
from minigraph.checker.report import Mistake
from minigraph.checker.watchdog import Limits, Watchdog, package_of
from minigraph.graph import Array, Node

MOST_PRINTED = 600

#: For words in an error's message, the question that usually leads to its cause.
_QUESTIONS = {
    "non-broadcastable output": "`+=` and `*=` can't make an array grow. What could, instead?",
    "positional argument": "Do the call and the `def` line agree? `f(*items)` unpacks a list.",
    "only integer scalar arrays": "A whole number is needed there, such as an axis. Is that the "
    "function you meant? `np.max` and `np.maximum` differ.",
    "does not support ufuncs": "That is a node. Did you mean its value?",
    "object has no attribute": "Where should that have been set? Is it spelled the same there?",
    "is not defined": "Is it spelled right, and has the cell that defines it been run?",
    "truth value of an array": "`if`, `max` and `and` take one number. What works on each entry?",
    "mismatch in its core dimension": "Write the shape beside each factor. Do the inner ones meet?",
    "not aligned": "Write the shape beside each factor. Do the inner ones meet?",
    "could not be broadcast": "Write the shape beside each array on that line. Which is off?",
    "'NoneType'": "Something is None there. What should have given it a value?",
}


class Crash(Mistake):
    """The learner's code raised `error`."""

    def __init__(self, error: BaseException) -> None:
        summary = traceback.format_exception_only(error)[0].strip().splitlines()[0][:300]
        asks = next((asks for words, asks in _QUESTIONS.items() if words in summary), "")
        super().__init__("crash", f"it raised {summary}", asks, _own_line(error))
        self.error = error


class Halt(Mistake):
    """A mistake after which there is no point in trying more cases."""


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        if text.startswith("\r"):  # A progress bar, which overwrites its line.
            self.truncate(self.seek(self.getvalue().rfind("\n") + 1))
        super().write(text.lstrip("\r")[: max(MOST_PRINTED - self.tell(), 0)])
        return len(text)


class Attempt:
    """Holds a check's random numbers, and makes its calls into the learner's code."""

    def __init__(
        self, seed: int, borrowed: Iterable[Callable[..., Any]] = (), limits: Limits | None = None
    ) -> None:
        self.rng = np.random.default_rng(seed)
        self._forbidden = {inspect.unwrap(function).__code__ for function in borrowed}
        self._limits = limits or Limits()
        #: The first warning, which earns a tip and costs nothing.
        self.warning = ""
        #: What a pass may add to its tick.
        self.remark = ""
        self.show()

    def show(self, **case: Any) -> None:
        """Begin a case. If it fails, the report shows these values, and what was printed."""
        self.case = case
        self.printed = _Printed()

    @contextmanager
    def quiet(self) -> Iterator[None]:
        """Collect prints and warnings, which would cost marks on stderr, and refuse input()."""
        ask, builtins.input = builtins.input, _no_input
        try:
            with (
                warnings.catch_warnings(action="always"),
                redirect_stdout(self.printed),
                redirect_stderr(self.printed),
            ):
                warnings.showwarning = self._note_warning
                yield
        finally:
            builtins.input = ask

    def call(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        watchdog = Watchdog(self._limits, self._forbidden)
        result, error = None, None
        with self.quiet(), np.errstate(all="warn", under="ignore"):
            try:
                result = watchdog.call(function, *args, **kwargs)
            except BaseException as raised:  # Even `sys.exit()` gets a report.
                error = raised
        if watchdog.borrowed:
            raise Halt(
                "borrowed",
                f"this runs {watchdog.borrowed}, which is a ready-made answer to this exercise.",
                "The other parts of the library are yours to use. Can you write this one yourself?",
            )
        if watchdog.stopped or isinstance(error, KeyboardInterrupt):
            raise Halt(
                "too-slow" if watchdog.stopped else "crash",
                "it was still running long after it should have finished, and was stopped."
                if watchdog.stopped
                else "it was interrupted.",
                "What has to change for that loop to end? Is the same work done again and again?",
                _own_line(error) if error else "",
            )
        if isinstance(error, NotImplementedError):
            raise not_written()
        if error is not None:
            raise error if isinstance(error, Mistake) else Crash(error)
        return result

    def _note_warning(self, message: Warning | str, *where: Any, **more: Any) -> None:
        self.warning = self.warning or str(message)[:200]


def not_written() -> Halt:
    return Halt(
        "not-written",
        "not written yet.",
        "Put your code in place of `raise NotImplementedError()`, run that cell, then this one.",
    )


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() waits for typing, and nobody types during a check")


def _own_line(error: BaseException) -> str:
    """The last line of the learner's own that ran."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if package_of(frame) not in ("minigraph", "numpy", *sys.stdlib_module_names):
            line = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            return f"line {number}, in {frame.f_code.co_name}:\n    {line[:200]}".rstrip(" :\n")
    return ""


def returned(value: Any, what: str = "the result") -> Any:
    """The value, unless it is the None of a function that returns nothing."""
    if value is None or value is Ellipsis or value is NotImplemented:
        raise Mistake("not-written", f"{what} is {value}.", "Is a `return` missing, or a value?")
    return value


def numbers(value: Any, what: str = "the result") -> Array:
    """A float64 copy of something that the learner's code returned."""
    if isinstance(returned(value, what), Node):
        raise Mistake(
            "crash",
            f"{what} is a node, not numbers.",
            "Arithmetic on a node builds another node. Did you mean its value?",
        )
    if isinstance(value, np.ndarray) and value.size > 10**7:
        raise Mistake("shape", f"{what} has the enormous shape {value.shape}.")
    try:
        array = np.array(value)
    except ValueError:
        raise Mistake("shape", f"{what} holds arrays of different shapes.") from None
    if array.dtype.kind == "O" and all(isinstance(x, int | float) for x in array.flat):
        array = array.astype(float)
    if array.dtype.kind not in "fiub":
        raise Mistake("crash", f"{what} is {layout.text(value)}, not real numbers.")
    return array.astype(np.float64)
