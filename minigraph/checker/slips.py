"""What an exercise knows about the ways in which it goes wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from minigraph.checker.cases import Inputs


@dataclass(frozen=True)
class Slip:
    """A known wrong answer. `formula` takes what the right one takes, and makes the same slip."""

    kind: str
    says: str
    asks: str
    formula: Callable[..., Any]


@dataclass(frozen=True)
class OnlyWhen:
    """The finding for an answer that fails only on cases for which `test` is true."""

    kind: str | None
    says: str
    asks: str
    test: Callable[[Any], Any]
    #: The words after "only when", if `says` has the usual wording.
    condition: str = ""


def only_when(
    condition: str, test: Callable[[Any], Any], asks: str = "", kind: str | None = None
) -> OnlyWhen:
    """The usual wording of an `OnlyWhen`."""
    return OnlyWhen(kind, f"it fails only when {condition}.", asks, test, condition)


@dataclass(frozen=True)
class Corner:
    """Special cases, and the finding for an answer that fails on these and no ordinary ones."""

    kind: str
    says: str
    asks: str
    inputs: Sequence[Inputs]
