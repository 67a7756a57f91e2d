"""Watches a learner's code line by line: stops a runaway, and notices borrowed code."""

import dis
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

#: Packages that sort a graph for you.
READY_MADE = ("graphlib", "networkx")
#: `while True: pass` jumps to itself, and never starts a new line. Such code is watched closer.
_SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])


@dataclass(frozen=True)
class Limits:
    """For one call. Lines are the same on every machine; the clocks are only a backstop."""

    lines: int = 1_000_000
    cpu_seconds: float = 3
    seconds: float = 8


class Stopped(BaseException):
    """Raised inside code that has passed a limit."""


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


class Watchdog:
    """Calls one function under `sys.settrace`."""

    def __init__(self, limits: Limits, forbidden: Collection[CodeType]) -> None:
        self.limits, self.forbidden = limits, forbidden
        self.lines = 0
        self.stopped = False
        self.borrowed = ""

    def call(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        self._started, self._cpu_started = time.monotonic(), time.thread_time()
        self._armed = True
        previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return function(*args, **kwargs)
        finally:
            self._armed = False
            sys.settrace(previous)

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        package = package_of(frame)
        if package in READY_MADE:
            self.borrowed = package
        elif package == "minigraph" and frame.f_code in self.forbidden:
            self.borrowed = f"the library's {frame.f_code.co_qualname}"
        if not self.watches(frame):
            return None
        frame.f_trace_opcodes = _SPIN in frame.f_code.co_code
        return self._on_line

    def watches(self, frame: FrameType) -> bool:
        """Whether this frame's lines count."""
        return package_of(frame) not in ("minigraph", "numpy")

    def _on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.lines += 1
        if event in ("line", "opcode") and (self.lines > self.limits.lines or self._out_of_time()):
            self.stopped = True
            frame.f_trace = _Rearm(self, frame)
            raise Stopped
        return self._on_line

    def _out_of_time(self) -> bool:
        elapsed, limits = time.monotonic() - self._started, self.limits
        return elapsed > limits.cpu_seconds and (
            elapsed > limits.seconds or time.thread_time() - self._cpu_started > limits.cpu_seconds
        )

    def rearm(self, frame: FrameType) -> None:
        if self._armed:
            sys.settrace(self._on_call)
            frame.f_trace = self._on_line


@dataclass
class _Rearm:
    """Python stops tracing once a tracer raises, so a loop under a bare `except` would go on.

    It also drops the frame's tracer at that moment. This object stands in for that tracer, and
    switches tracing back on as it is dropped, so that the `except` block is stopped in turn.
    """

    watchdog: Watchdog
    frame: FrameType

    def __call__(self, *event: Any) -> None:
        return None

    def __del__(self) -> None:
        self.watchdog.rearm(self.frame)
