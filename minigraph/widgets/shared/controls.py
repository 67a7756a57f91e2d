"""What a learner can set. These only describe controls: a plain figure needs no real ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Settings = dict[str, Any]


@dataclass(frozen=True)
class Control:
    """A slider over numbers, or a menu of words."""

    label: str
    options: Sequence[Any]
    start: Any
    #: Whether a change throws away the training done so far.
    restarts: bool = True


Controls = Mapping[str, Control]


def evenly(low: float, high: float, step: float) -> list[float]:
    """From low to high inclusive, without the dust that adding up tenths leaves."""
    return np.arange(low, high + step / 2, step).round(6).tolist()


def starting(controls: Controls) -> Settings:
    return {name: control.start for name, control in controls.items()}
