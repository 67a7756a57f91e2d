"""Small cases as text that a learner can redo by hand."""

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from minigraph.graph import Array

MOST_ENTRIES = 24
_brief = reprlib.Repr()
_brief.maxlist = _brief.maxdict = 12
_brief.maxother = 60


def number(value: float, digits: int = 4) -> str:
    return f"{value + 0.0:.{digits}g}"  # Adding 0.0 turns -0 into 0.


def text(value: Any) -> str:
    """Any value on one short line."""
    if isinstance(value, np.ndarray | np.number | float):
        array = np.asarray(value)
        if array.size > MOST_ENTRIES or array.dtype.kind not in "fiub":
            return f"an array of shape {array.shape}"
        return _nested([number(entry, 6) for entry in array.flat], array.shape)
    return _brief.repr(value)


def assignments(values: Mapping[str, Any]) -> str:
    """`name = value` for each, side by side as far as they fit."""
    lines = [""]
    for part in (f"{name} = {text(value)}" for name, value in values.items()):
        if len(lines[-1]) + len(part) > 84:
            lines.append("")
        lines[-1] += f"{part}   "
    return "\n".join(line.rstrip() for line in lines if line)


def comparison(got: Array, want: Array, differs: Array | None, source: str) -> str:
    """Two arrays, one above the other, with a mark under each entry that differs."""
    if differs is None:
        rows = [(text(array), array.shape) for array in (got, want)]
        width = max(len(row) for row, _ in rows)
        return _table(source, *(f"{row:<{width}}   shape {shape}" for row, shape in rows))
    if got.size > MOST_ENTRIES:
        first = tuple(np.argwhere(differs)[0].tolist())
        heading = f"{differs.sum()} of {got.size} entries differ. At {list(first)}:"
        return f"{heading}\n{comparison(got[first], want[first], differs[first], source)}"
    for digits in (4, 7, 10):  # Enough to tell the differing entries apart.
        yours, right = ([number(x, digits) for x in array.flat] for array in (got, want))
        if all(a != b for a, b, d in zip(yours, right, differs.flat, strict=True) if d):
            break
    widths = [max(len(a), len(b)) for a, b in zip(yours, right, strict=True)]
    carets = ["^" * width * bool(d) for width, d in zip(widths, differs.flat, strict=True)]
    yours_row, right_row, marks = (
        _nested([cell.rjust(width) for cell, width in zip(row, widths, strict=True)], got.shape)
        for row in (yours, right, carets)
    )
    return _table(source, yours_row, right_row, marks.translate(str.maketrans("[],", "   ")))


def _table(source: str, *rows: str) -> str:
    labels = ("yours", source, "")
    return "\n".join(f"{label:<10}{row}".rstrip() for label, row in zip(labels, rows, strict=False))


def _nested(cells: list[str], shape: tuple[int, ...]) -> str:
    if not shape:
        return cells[0]
    step = len(cells) // max(shape[0], 1)
    parts = (_nested(cells[i * step : (i + 1) * step], shape[1:]) for i in range(shape[0]))
    return f"[{', '.join(parts)}]"
