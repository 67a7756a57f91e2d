"""What the notebook does: whether a person uses it, runs a cell again or presses stop."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

#: Work that has run for this long counts as stuck, and the stop button breaks into it.
STUCK_SECONDS = 1.0


def _shell() -> Any:
    # Whoever runs a notebook has loaded IPython. A script should not have to.
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _request() -> dict[str, Any]:
    """The message that asked for the current cell to be run, if a kernel is running it."""
    kernel = getattr(_shell(), "kernel", None)
    return kernel.get_parent() if kernel else {}


def is_live() -> bool:
    """A front end with a person at it offers to answer `input()`. nbgrader and nbconvert don't."""
    return bool(_request().get("content", {}).get("allow_stdin"))


def when_replaced(close: Callable[[], None], pause: Callable[[], None]) -> None:
    """Call `close` once the current cell is run again, or is reported deleted.

    Some front ends don't say which cell they run. There any cell might be this one: `pause`.
    """
    cell = _request().get("metadata", {}).get("cellId")

    def before_cell(_: Any) -> None:
        about = _request().get("metadata", {})
        if cell is None:
            pause()
        elif cell in (about.get("cellId"), *about.get("deletedCells", ())):
            close()
            _shell().events.unregister("pre_run_cell", before_cell)

    _shell().events.register("pre_run_cell", before_cell)


@contextmanager
def stop_button(on_press: Callable[[], None]) -> Iterator[None]:
    """Listen for the kernel's stop button, which a kernel ignores between cells.

    A press calls `on_press`, and lets the block finish, so that no weight or picture is left half
    updated. Only a block that is stuck gets a KeyboardInterrupt.
    """
    if threading.current_thread() is not threading.main_thread():  # A subshell's console.
        yield
        return
    stuck_from = time.monotonic() + STUCK_SECONDS

    def handler(*_: Any) -> None:
        on_press()
        if time.monotonic() > stuck_from:
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        # Between cells the handler stays, to catch a press between two slices of training.
        stuck_from = float("inf")
        if before is not signal.SIG_IGN:
            signal.signal(signal.SIGINT, before)
