"""Rows that people add to a table and that are not examples: notes, units, totals."""

import re

import numpy as np
import pandas as pd

from minigraph.datasets.tables.messages import on_lines
from minigraph.datasets.tables.numbers import NUMBER

_TOTAL = re.compile(r"(.* )?(sub-?)?totals?( .*)?:?", re.IGNORECASE)
_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|average|avg|mean|median|min(imum)?|max(imum)?|count)( \(.*\))?"
    r"|.*:",
    re.IGNORECASE,
)


def without_extra_rows(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The rows that are examples."""
    for reason, find in [
        ("a comment, or only one filled cell", _comments),
        ("the header again", _repeated_headers),
        ("no number where the other rows have them", _units_and_footnotes),
        ("a total or another summary", _summaries),
    ]:
        if len(cells) and (lines := find(cells)):
            notes.append(f"Left out {on_lines(lines)}: {reason}.")
            cells = cells.drop(index=lines)
    return cells


def ends_with_sums(numbers: list[pd.Series]) -> bool:
    """Whether the last row adds up the rows above it, whatever its label says."""
    sums = [
        column.iloc[:-1].gt(0).sum() > 3
        and np.isclose(column.iloc[-1], column.iloc[:-1].sum(), rtol=1e-3, atol=0)
        for column in numbers
        if pd.notna(column.iloc[-1])
    ]
    return sum(sums) > len(sums) / 2


def _comments(cells: pd.DataFrame) -> list[int]:
    filled = (cells != "").sum(axis=1)
    commented = cells.iloc[:, 0].str.startswith("# ") & (cells.iloc[:, -1] == "")
    return list(cells.index[(filled <= 1) | commented])


def _repeated_headers(cells: pd.DataFrame) -> list[int]:
    first, second = cells.columns[:2]
    return list(cells.index[(cells[first] == first) & (cells[second] == second)])


def _summaries(cells: pd.DataFrame) -> list[int]:
    """Labelled rows at the end, and subtotals, which leave a cell empty that all others fill."""
    filled = cells.to_numpy() != ""
    labels = cells.to_numpy()[np.arange(len(cells)), filled.argmax(axis=1)]
    end = len(cells)
    while end and _SUMMARY.fullmatch(labels[end - 1]):
        end -= 1
    totals = np.array([bool(_TOTAL.fullmatch(label)) for label in labels])
    found = totals & ~filled[:, filled[~totals].all(axis=0)].all(axis=1)
    # "Average" is a category, not a summary, if the rows further up use it too.
    categories = {label.casefold() for label in labels[:end][~found[:end]]}
    found[end:] = [label.casefold() not in categories for label in labels[end:]]
    return list(cells.index[found])


def _units_and_footnotes(cells: pd.DataFrame) -> list[int]:
    """A first row of units, and last rows of remarks, around rows that have numbers."""

    def has_number(row: int) -> bool:
        return any(NUMBER.fullmatch(cell) for cell in cells.iloc[row])

    rows = range(len(cells))
    if not all(map(has_number, rows[len(rows) // 2 :][:2])):
        return []
    last = next(row for row in reversed(rows) if has_number(row))
    edges = cells.iloc[[*([] if has_number(0) else [0]), *rows[last + 1 :]]]
    if edges.empty:
        return []
    # A row whose numbers are merely missing still shares a category with the other rows.
    familiar = edges.isin(cells.iloc[1 : last + 1].to_dict("list")) & (edges != "")
    return list(edges.index[~familiar.any(axis=1)])
