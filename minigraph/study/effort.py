"""The checker's watchdog, for code whose imports and library calls should not count against it."""

from types import FrameType
from typing import Any

from minigraph.check.watchdog import Limits, Watchdog


class Meter(Watchdog):
    """Counts lines only in the modules whose names start with one of `counted`."""

    def __init__(self, limits: Limits, counted: tuple[str, ...]) -> None:
        super().__init__(limits, forbidden=())
        self.counted = counted

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        module = str(frame.f_globals.get("__name__"))
        if not module.startswith(self.counted):
            return None
        # `while True: pass` never starts a new line, so an import is watched at every instruction.
        frame.f_trace_opcodes = frame.f_code.co_name == "<module>"
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        return super()._on_line(frame, "line" if event == "opcode" else event, arg)
