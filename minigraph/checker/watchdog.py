"""Watches a learner's code line by line: stops an endless loop, and notices borrowed code."""

import dis
import inspect
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from minigraph.checker.learner_code import is_learners, package_of

#: Modules that sort a graph, or differentiate, for you.
READY_MADE = ("graphlib", "networkx", "torch.autograd", "autograd", "jax._src.interpreters.ad")
#: `while True: pass` jumps to itself, and never starts a new line. Such code is watched closer.
_SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])

#: A function's module, name and first line. Unlike the function, this can be sent anywhere.
FunctionId = tuple[str, str, int]


@dataclass(frozen=True)
class Limits:
    """For one call. Lines are the same on every machine; the clocks are only a backstop."""

    lines: int = 1_000_000
    cpu_seconds: float = 3
    seconds: float = 8


class Stopped(BaseException):
    """Raised inside code that has passed a limit."""


def function_id(function: Callable[..., Any]) -> FunctionId:
    function = inspect.unwrap(function)
    return _id_of(function.__code__, function.__globals__)


def _id_of(code: CodeType, namespace: dict[str, Any]) -> FunctionId:
    return str(namespace.get("__name__")), code.co_qualname, code.co_firstlineno


def is_debugging() -> bool:
    """Whether the debugger of JupyterLab or VS Code is switched on."""
    return "debugpy" in sys.modules and sys.modules["debugpy"].is_client_connected()


class Watchdog:
    """Calls one function under `sys.settrace`."""

    def __init__(self, limits: Limits, forbidden: Collection[FunctionId]) -> None:
        self.limits, self.forbidden = limits, forbidden
        self.lines = 0
        self.stopped = False
        self.borrowed = ""
        self._is_importing = False

    def call(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        self._started, self._cpu_started = time.monotonic(), time.thread_time()
        self._armed = True
        # A debugger needs the tracing hook for itself, and may pause for as long as it likes.
        debugging = is_debugging()
        install: Any = sys.setprofile if debugging else sys.settrace
        previous = sys.getprofile() if debugging else sys.gettrace()
        install(self._note_borrowing if debugging else self._on_call)
        try:
            return function(*args, **kwargs)
        finally:
            self._armed = False
            install(previous)

    def watches(self, frame: FrameType) -> bool:
        """Whether this frame's lines count."""
        return is_learners(frame)

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if not self._is_importing:
            if package_of(frame) == "importlib":
                return self._stop_clocks(frame)
            self._note_borrowing(frame)
        if not self.watches(frame):
            return None
        frame.f_trace_opcodes = _SPIN in frame.f_code.co_code
        return self._on_line

    def _note_borrowing(self, frame: FrameType, *event: Any) -> None:
        module, name, _ = place = _id_of(frame.f_code, frame.f_globals)
        if place in self.forbidden:
            self.borrowed = f"the library's {name}"
        elif module in READY_MADE or module.partition(".")[0] in READY_MADE:
            self.borrowed = module.partition(".")[0]

    def _stop_clocks(self, frame: FrameType) -> Any:
        """Importing a large package takes seconds, once. That is not the answer's slowness."""
        self._is_importing, frame.f_trace_lines = True, False
        began, cpu_began = time.monotonic(), time.thread_time()

        def on_event(frame: FrameType, event: str, arg: Any) -> Any:
            if event == "return":
                self._is_importing = False
                self._started += time.monotonic() - began
                self._cpu_started += time.thread_time() - cpu_began
            return on_event

        return on_event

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
