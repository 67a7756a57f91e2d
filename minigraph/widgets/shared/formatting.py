"""Numbers, arrays and names, short enough for a picture."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np

from minigraph.graph import Node

T = TypeVar("T", bound=Hashable)
LONGEST_NAME = 28
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: Any, digits: int = 3) -> str:
    """A few significant digits, with 1250 left as it is and 1e-05 as 1e-5."""
    value = float(value) + 0.0  # Turns −0 into 0.
    text = f"{value:.0f}" if 10**digits <= abs(value) < 1e6 else f"{value:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def is_small(array: Any) -> bool:
    """Whether there is room to write every entry out."""
    return np.ndim(array) <= 2 and all(0 < length <= 4 for length in np.shape(array))


def format_value(value: Any) -> str:
    """A number, a small array with one line per row, or else just a shape."""
    array = np.asarray(value)
    if array.ndim == 0:
        return number(array, 4)
    if not is_small(array):
        return "×".join(map(str, array.shape)) + (" array" if array.ndim > 1 else " numbers")
    rows = [[number(entry) for entry in row] for row in np.atleast_2d(array)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(f"[{' '.join(map(str.rjust, row, widths))}]" for row in rows)


def shorten(name: str) -> str:
    """One printable line."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def names_of(things: Iterable[T]) -> dict[T, str]:
    """What to call each node or key. Those that share a label are numbered: Mul₁, Mul₂."""
    names = {thing: shorten(str(getattr(thing, "label", thing))) for thing in things}
    totals = Counter(names.values())
    seen: Counter[str] = Counter()
    # A node's automatic name ends in a count, so this is the order in which they were made.
    given = {thing: str(getattr(thing, "name", "")) for thing in names}
    for thing in sorted(names, key=lambda thing: (len(given[thing]), given[thing])):
        if totals[name := names[thing]] > 1:
            seen[name] += 1
            names[thing] = name + str(seen[name]).translate(_SUBSCRIPTS)
    return names


def kind_of(node: Node) -> str:
    """What a node computes, unless its label says so already."""
    kind = type(node).__name__
    return shorten(kind) if node.inputs and node.label != kind else ""
