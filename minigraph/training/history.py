"""The record of a training run."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minigraph.drawing import draw_history


class History(dict[str, list[float]]):
    """One number per epoch for the loss and each metric. Validation scores start with `val_`."""

    #: The epoch, counted from 1, whose weights early stopping kept.
    best_epoch: int | None = None

    def record(self, scores: dict[str, float]) -> None:
        for key, score in scores.items():
            self.setdefault(key, []).append(score)

    def plot(self) -> Any:
        """Draw the curves, and return the figure."""
        return draw_history(self)


def should_stop(losses: Sequence[float], patience: int) -> bool:
    """Whether the last `patience` losses have all failed to beat the best one before them."""
    return len(losses) > 0 and len(losses) - 1 - int(np.argmin(losses)) >= patience
