"""The checker's watchdog, for code whose imports and library calls should not count against it."""

from types import FrameType

from minigraph.checker.watchdog import Limits, Watchdog


class LineLimit(Watchdog):
    """Counts lines only in the modules whose names start with one of `counted`."""

    def __init__(self, limits: Limits, counted: tuple[str, ...]) -> None:
        super().__init__(limits, forbidden=())
        self.counted = counted

    def watches(self, frame: FrameType) -> bool:
        return str(frame.f_globals.get("__name__")).startswith(self.counted)
