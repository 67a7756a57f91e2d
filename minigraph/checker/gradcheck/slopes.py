"""Tests a gradient along one direction, and knows when the numbers can't tell.

No single step suits every function. One that is too short is lost in rounding, and one that is too
long meets the curve's bend, or a kink. So many steps are tried. Agreement at any of them is no
accident. Disagreement counts only where the measurement is far more exact than the difference.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache

import numpy as np

from minigraph.graph import Array

#: Step number k is STEP · RATIO**k times the direction. The ratio is not round, to vary rounding.
STEP, RATIO = 1e-6, 7.3
SHORTEST, LONGEST = -5, 18
TOLERANCE = 1e-4
#: An input with more entries than this is nudged along a few random directions.
MOST_ENTRIES = 48


class Verdict(Enum):
    AGREES = "agrees"
    WRONG = "wrong"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Slope:
    """How fast `sum(grad * value)` changes along a direction, by one step to each side."""

    numeric: float
    claimed: float
    #: How far the slopes on the two sides differ. At a kink, any slope between them is right.
    kink: float
    rounding: float

    @property
    def difference(self) -> float:
        return abs(self.numeric - self.claimed)


def typical_size(x: Array) -> float:
    sizes = np.abs(x[np.isfinite(x) & (x != 0)])
    return float(np.median(sizes)) if sizes.size else 1.0


def sizes_of(x: Array) -> Array:
    """The scale on which each entry can be moved: its own size, unless that is 0 or infinite."""
    return np.where(np.isfinite(x), np.where(x == 0, typical_size(x), np.abs(x)), 0)


def directions(x: Array, gradient: Array, rng: np.random.Generator) -> Iterator[Array]:
    """Each entry or a few mixtures, and then all together, which is smooth even where they tie."""
    sizes, evenly = sizes_of(x), typical_size(x) * np.isfinite(x)
    is_small = x.size <= MOST_ENTRIES
    for place in range(x.size) if is_small else np.flatnonzero(~np.isfinite(gradient))[:1]:
        yield np.where(np.arange(x.size).reshape(x.shape) == place, sizes, 0)
    for scale in () if is_small else (sizes, sizes, evenly):
        yield scale * rng.normal(size=x.shape)
    if x.size > 1:
        yield evenly


class Line:
    """The values of `function` on a straight line through x."""

    def __init__(
        self, function: Callable[[Array], Array], x: Array, value: Array, grad: Array
    ) -> None:
        self.function, self.x, self.value, self.grad = function, x, value, grad

    def judge(self, gradient: Array, direction: Array) -> tuple[Verdict, Slope | None]:
        slope = cache(lambda k: self._slope(gradient, direction, STEP * RATIO**k))
        finite = np.abs(gradient[np.isfinite(gradient)])
        # Beside the other entries of the gradient, a difference this small is nothing.
        negligible = 1e-6 * finite.max(initial=0) * float(np.linalg.norm(direction.ravel()))

        def agrees(one: Slope | None) -> bool:
            if one is None or not one.difference <= TOLERANCE * abs(one.numeric) + negligible:
                return False
            # Where nothing seems to move, the change may have been lost in rounding.
            return one.numeric != 0 or one.rounding <= 100 * negligible

        if any(agrees(slope(k)) for k in (0, -1, -2)):
            return Verdict.AGREES, slope(0)
        if all((one := slope(k)) and one.kink > one.difference for k in (0, -2)):
            return Verdict.UNKNOWN, slope(0)
        steps = range(SHORTEST, LONGEST + 1)
        # A long step on a bounded function sees no slope at all, which proves nothing.
        if any((one := slope(k)) and abs(one.numeric) > negligible and agrees(one) for k in steps):
            return Verdict.AGREES, slope(0)
        measured = [one for k in steps if (one := slope(k))]
        return _disagreement(measured, negligible)

    def _slope(self, gradient: Array, direction: Array, step: float) -> Slope | None:
        above, below = (np.asarray(self.x + side * step * direction) for side in (1, -1))
        try:
            up, down = self.function(above), self.function(below)
        except Exception:  # The step left the function's domain.
            return None
        counted = np.isfinite(self.value)
        if up.shape != down.shape or not np.isfinite([up[counted], down[counted]]).all():
            return None
        up, down, value, grad = (array[counted] for array in (up, down, self.value, self.grad))
        is_float32 = all((array.astype(np.float32) == array).all() for array in (up, down, value))
        precision = np.finfo(np.float32 if is_float32 and (up != down).any() else float).eps
        moved = direction != 0
        return Slope(
            numeric=float(grad @ (up - down)) / (2 * step),
            claimed=float(gradient[moved] @ (above - below)[moved]) / (2 * step),
            kink=float(abs(grad) @ abs(up - 2 * value + down)) / step,
            rounding=float(precision * abs(grad) @ abs(value)) / step,
        )


def _disagreement(slopes: list[Slope], negligible: float) -> tuple[Verdict, Slope | None]:
    """The verdict of the shortest step that measures the slope well. No step agreed."""
    for one, longer in zip(slopes, slopes[1:], strict=False):
        noise = one.rounding + abs(one.numeric - longer.numeric)
        if not np.isfinite(one.claimed):
            if noise <= TOLERANCE * abs(one.numeric) or one.numeric == longer.numeric == 0:
                return Verdict.WRONG, one
        elif one.difference > negligible and noise < 0.02 * one.difference:
            # A formula can lose a short step inside, and a longer one then comes close.
            was_lost = one.numeric == 0 and any(
                other.difference < 0.1 * abs(other.claimed) for other in slopes
            )
            if one.kink < one.difference and not was_lost:
                return Verdict.WRONG, one
            is_flat = one.claimed == 0 and slopes[0].numeric == 0
            return Verdict.AGREES if is_flat else Verdict.UNKNOWN, one
    is_flat = any(one.claimed == one.numeric == one.kink == 0 for one in slopes)
    return Verdict.AGREES if is_flat else Verdict.UNKNOWN, None
