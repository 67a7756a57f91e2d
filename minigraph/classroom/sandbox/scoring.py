"""What the value of a test's last expression is worth."""

from numbers import Number
from typing import Any

import numpy as np

from minigraph.check import Report


def points_for(value: Any, points: float) -> float:
    """A number is partial credit, a false value or NaN earns nothing, and all else full marks."""
    if isinstance(value, Report):
        return points if value.passed else points * value.credit
    if isinstance(value, list | tuple) and all(isinstance(v, bool | np.bool_) for v in value):
        value = np.array(value)
    if not isinstance(value, Number) and not hasattr(type(value), "__array__"):
        return points
    array = np.asarray(value)
    if array.dtype == bool:
        return points if array.all() else 0.0
    if array.size != 1 or not isinstance(number := array.item(), Number):
        return points
    credit = complex(number).real  # type: ignore[call-overload]
    return credit if credit > 0 else 0.0
