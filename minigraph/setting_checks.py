"""Checks of the settings that nodes, layers and optimisers are given."""

import math
from typing import Any

import numpy as np


def whole_number(name: str, value: Any, least: int = 1) -> int:
    """The value as an int. Anything but a whole number from `least` up is refused."""
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} has to be a whole number, at least {least}, not {value!r}.")
    return int(value)


def non_negative(name: str, value: Any, below: float = math.inf) -> float:
    """The value as a Python float, which never turns float32 arrays into float64."""
    if not 0 <= float(value) < below:
        limit = "finite" if below == math.inf else f"below {below}"
        raise ValueError(f"{name} has to be at least 0 and {limit}, not {value}.")
    return float(value)
