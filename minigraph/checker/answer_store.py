"""Where answers that passed are kept, so that later exercises can build on them."""

import os
from typing import Any, Protocol


class AnswerStore(Protocol):
    def keep(self, exercise: str, answer: Any) -> str | None:
        """Store an answer that passed. May return a line to show under the pass."""

    def recall(self, exercise: str) -> Any:
        """The stored answer, or None."""


class Memory:
    """Keeps answers for as long as Python runs. A learner's folder has a store that lasts."""

    def __init__(self) -> None:
        self._answers: dict[str, Any] = {}

    def keep(self, exercise: str, answer: Any) -> None:
        self._answers[exercise] = answer

    def recall(self, exercise: str) -> Any:
        return self._answers.get(exercise)


current: AnswerStore = Memory()


def use(store: AnswerStore) -> None:
    """Keep answers in this store from now on."""
    global current
    current = store


def under_grading() -> bool:
    """Whether nbgrader is running this notebook, in which case no learner's folder is used."""
    return "NBGRADER_EXECUTION" in os.environ
