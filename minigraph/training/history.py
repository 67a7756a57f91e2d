"""The record of a training run."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np


class History(dict[str, list[float]]):
    """One number an epoch under `loss`, `val_loss`, `accuracy` and `val_accuracy`, where known."""

    #: Draws the curves, and returns the figure. `minigraph.drawing` fills this in.
    plot: ClassVar[Callable[..., Any]]
    #: The epoch, counted from 1, whose weights early stopping kept.
    best_epoch: int | None = None

    def record(self, scores: dict[str, float]) -> None:
        for key, score in scores.items():
            self.setdefault(key, []).append(score)


def should_stop(losses: Sequence[float], patience: int) -> bool:
    """Whether the last `patience` losses have all failed to beat the best one before them."""
    return len(losses) > 0 and len(losses) - 1 - int(np.argmin(losses)) >= patience
