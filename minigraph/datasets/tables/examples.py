"""From a file to the typed columns of its usable rows: the reading steps, in order."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from minigraph.datasets.tables.columns import NumberColumn, TypedColumn, read_columns
from minigraph.datasets.tables.csv_file import find_column, read_cells
from minigraph.datasets.tables.messages import TableError, counted, on_lines
from minigraph.datasets.tables.note_and_total_rows import ends_with_sums, without_extra_rows


def read_examples(
    path: Path,
    target: str,
    *,
    drop: Collection[str],
    categories: Collection[str],
    missing: Collection[str],
    decimal: str | None,
    encoding: str,
    notes: list[str],
) -> tuple[dict[str, TypedColumn], TypedColumn]:
    """The feature columns by name and the target's column, for the rows that have a target."""
    cells, separator = read_cells(path, target, encoding, notes)
    target = find_column(target, cells)
    categories = [find_column(name, cells) for name in categories]
    dropped = {find_column(name, cells) for name in drop} - {target}
    if len(cells.columns) - len(dropped) < 2:
        raise TableError(f"There is no column to learn from besides the target, {target!r}.")
    cells = without_extra_rows(cells, notes).drop(columns=list(dropped))
    if cells.empty:
        raise TableError(f"{path.name} has no rows of data under its header.")
    columns = read_columns(cells, separator, decimal, missing, categories, notes)

    keep = columns[target].values.notna()
    if not keep.all():
        notes.append(
            f"Left out {counted((~keep).sum(), 'row')} with no {target}: "
            f"{on_lines(keep.index[~keep])}."
        )
    if ends_with_sums([each.values for each in columns.values() if isinstance(each, NumberColumn)]):
        notes.append(f"Left out line {keep.index[-1]}: it is the sum of the rows above it.")
        keep.iloc[-1] = False
    columns = {name: replace(each, values=each.values[keep]) for name, each in columns.items()}
    if columns[target].values.nunique() < 2:
        raise TableError(
            f"The target {target!r} needs at least two different values, or there is nothing to "
            f"predict. It is filled in {counted(keep.sum(), 'row')}."
        )
    return columns, columns.pop(target)
