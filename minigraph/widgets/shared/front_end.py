"""Whether someone is watching, and when the cell that they are watching is run again."""

import sys
from collections.abc import Callable
from typing import Any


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
