"""What the `test` of a plain `Exercise` gets, beside the answer."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from minigraph.checker import case_text
from minigraph.checker.report import Mistake
from minigraph.checker.running.crashes import crash


class Attempt:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self._case: dict[str, Any] = {}

    def show(self, **case: Any) -> None:
        """Name the values that the report shows, if the answer fails from here on."""
        self._case = case

    def call(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Call the learner's code. An error in it becomes a Mistake that explains the error."""
        try:
            return function(*args, **kwargs)
        except (Mistake, NotImplementedError):
            raise
        except Exception as error:
            raise crash(error) from None

    def run(self, test: Callable[[Any, "Attempt"], None], answer: Any) -> None:
        try:
            test(answer, self)
        except Mistake as mistake:
            shows = "\n".join(filter(None, [case_text.assignments(self._case), mistake.shows]))
            raise replace(mistake, shows=shows) from None
