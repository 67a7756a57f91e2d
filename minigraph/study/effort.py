"""Measure work in lines of Python run, which unlike time is the same on every machine."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


class TooMuchWork(BaseException):
    """Not an Exception, so that the measured code can't catch it by accident."""


@contextmanager
def line_limit(most: int, counts: Callable[[str], bool]) -> Iterator[None]:
    """Stop the block once it has run `most` lines in the modules whose names `counts` accepts."""
    lines = 0

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        lines += event == "line"
        if lines > most:
            raise TooMuchWork
        return on_line

    def on_call(frame: FrameType, *_: Any) -> Any:
        return on_line if counts(frame.f_globals.get("__name__", "")) else None

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)
