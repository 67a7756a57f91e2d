"""Explanations of wrong numbers that hold for any exercise. They never look at source code."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from minigraph.checker.layout import number
from minigraph.checker.trial import Miss, Trial, near
from minigraph.graph import Array

Words = str | Callable[[Miss], str]


@dataclass(frozen=True)
class Explanation:
    """A finding, which is made only if it `fits` every miss and `allows` every success.

    In `says`, {what} stands for the result that is wrong.
    """

    kind: str | None
    says: Words
    asks: Words
    fits: Callable[[Miss], Any]
    allows: Callable[[Trial], bool] = lambda trial: True
    #: A broad explanation fits many small cases by chance, so it is not a rival to others.
    broad: bool = False


def axis_sets(ndim: int) -> Iterator[tuple[int, ...]]:
    """Every choice of one or more axes."""
    for count in range(1, ndim + 1):
        yield from itertools.combinations(range(ndim), count)


def is_sum_of(parts: Array, got: Array) -> bool:
    """Whether `got` is `parts`, summed over some of its axes."""
    sums = (parts.sum(axis=axes) for axes in axis_sets(parts.ndim))
    return any(near(got.squeeze(), total.squeeze()) for total in sums)


def _shapes(miss: Miss) -> str:
    return f"shape {miss.got.shape}, not {miss.want.shape}"


ALL_ZEROS = Explanation(
    "not-written",
    "{what} is all zeros.",
    "Is a placeholder still there, or an array that was made but never filled?",
    lambda miss: not miss.got.any() and miss.want.any(),
    allows=lambda trial: not all(want.any() for want in trial.want.values()),
)
NOT_FINITE = Explanation(
    "unstable",
    "{what} holds nan or inf.",
    "Where could this case divide by 0, overflow, or take the root or log of a negative number?",
    lambda miss: not np.isfinite(miss.got).all(),
    broad=True,
)
SIGN = Explanation(
    "sign",
    "{what} has the right size but the wrong sign.",
    "Which way should it point in this case? Look at each minus, and the order of each difference.",
    lambda miss: near(-miss.got, miss.want),
)
TRANSPOSED = Explanation(
    "transposed",
    "{what} has the right numbers, transposed.",
    "Which axis should come first? Write the shape beside each factor.",
    lambda miss: (
        miss.want.ndim > 1
        and (
            near(miss.got.T, miss.want)
            or (miss.differs is not None and near(miss.got.ravel(), miss.want.T.ravel()))
        )
    ),
)
RESHAPED = Explanation(
    "shape",
    lambda miss: f"{{what}} has the right numbers, but {_shapes(miss)}.",
    "Where does an axis get lost, or added?",
    lambda miss: miss.differs is None and near(miss.got.ravel(), miss.want.ravel()),
)
SHAPE = Explanation(
    "shape",
    lambda miss: f"{{what}} has {_shapes(miss)}.",
    "Follow the shapes through your code for this case. Where do they part from the formula's?",
    lambda miss: miss.differs is None,
    broad=True,
)


def unexplained(kind: str | None) -> Explanation:
    return Explanation(
        kind,
        "{what} is not right for this case.",
        "Work the case by hand, one step at a time. Where does your code part from it?",
        lambda miss: True,
        broad=True,
    )


def _times(factor: float) -> str:
    size = abs(factor)
    amount = (
        f"{number(size)} times too large" if size > 1 else f"{number(1 / size)} times too small"
    )
    return f"exactly {amount}" + (", with the wrong sign" if factor < 0 else "")


def _factor(
    meaning: str, size: Callable[[Miss], float], ratio: Callable[[float], float], broad: bool
) -> Iterator[Explanation]:
    """The result is `ratio(size)` times the right one, or minus that."""

    def asks(miss: Miss) -> str:
        return (f"{number(size(miss))} is {meaning} here. " if meaning else "") + "{hint}"

    def fits(sign: int, miss: Miss) -> bool:
        return math.isclose(miss.factor, sign * ratio(size(miss)), rel_tol=1e-4)

    for kind, sign in (("scale", 1), ("sign", -1)):
        yield Explanation(kind, _is_multiple, asks, partial(fits, sign), broad=broad)


def _is_multiple(miss: Miss) -> str:
    return f"{{what}} is {_times(miss.factor)}."


def factors(misses: Sequence[Miss], axes: Mapping[str, str]) -> Iterator[Explanation]:
    """The result is a multiple of the right one: by a constant, or by one of the dimensions."""
    named = dict.fromkeys(axis for miss in misses for axis in miss.case.sizes)
    sizes: list[tuple[str, Callable[[Miss], float], bool]] = [
        ("", lambda miss: 2, False),
        *((f"the number of {axes.get(a, a)}", partial(_length, a), False) for a in named),
        ("the number of rows", lambda miss: len(_largest(miss)), True),
        ("the number of columns", lambda miss: _largest(miss)[0].size, True),
        ("the number of elements", lambda miss: _largest(miss).size, True),
    ]
    for meaning, size, broad in sizes:
        yield from _factor(meaning, size, lambda size: size, broad)
        yield from _factor(meaning, size, lambda size: 1 / size, broad)
    for meaning, size, _ in sizes[1:]:  # The same, with the 2 of a power rule lost as well.
        yield from _factor(meaning, size, lambda size: size / 2, broad=True)
    # Any one number is a multiple of any other, so a factor has to show on several.
    if len(misses) > 1 or misses[0].want.size > 1:
        yield from _factor("", lambda miss: abs(misses[0].factor), lambda size: size, broad=True)
    if any(np.ptp(miss.want) for miss in misses):
        asks = "The factor changes from case to case. {hint}"
        yield Explanation("scale", _is_multiple, asks, lambda miss: miss.factor > 0, broad=True)


def _length(axis: str, miss: Miss) -> float:
    return miss.case.sizes.get(axis, math.nan)


def _largest(miss: Miss) -> Array:
    return max(map(np.asarray, miss.case.values.values()), key=np.size)
