"""From the target's column to y, and the choice of the rows to test on."""

import numpy as np

from minigraph.datasets.tables.columns import DateColumn, NumberColumn, TypedColumn
from minigraph.datasets.tables.messages import TableError, listed, quoted
from minigraph.datasets.tables.numbers import locate, parse_number
from minigraph.graph import Array

MAX_CLASSES = 1000


def choose_task(column: TypedColumn, task: str | None, notes: list[str]) -> str:
    """Texts are classes. So are a few numbers that repeat: any two, or 0, 1, 2, … or 1, 2, 3, …"""
    values = column.values
    if not isinstance(column, NumberColumn):
        if task == "regression" or isinstance(column, DateColumn):
            word = next((text for text in values if not parse_number(text)), values.iloc[0])
            raise TableError(
                f"{locate(values, word)}. A target has to hold numbers, or for classification "
                "the names of classes."
            )
        return "classification"
    if task:
        return task
    distinct = np.sort(values.unique())
    steps = distinct - np.arange(len(distinct))
    numbered = len(distinct) == 2 or (steps == 0).all() or (steps == 1).all()
    if numbered and not column.unit and len(distinct) <= min(10, len(values) / 2):
        notes.append(
            f"{values.name}: took its {len(distinct)} different numbers to be classes. "
            "If they are amounts, pass task='regression'."
        )
        return "classification"
    return "regression"


def number_classes(column: TypedColumn, notes: list[str]) -> tuple[Array, list[str]]:
    """Each row's class number, and the names of the classes in that order."""
    values = column.values
    distinct = list(values.unique())
    if len(distinct) > MAX_CLASSES or len(distinct) > max(10, len(values) / 2):
        raise TableError(
            f"The target {values.name!r} has {len(distinct):,} different values in "
            f"{len(values):,} rows, such as {listed(map(quoted, map(str, distinct[:3])))}. "
            f"Classification needs at most {MAX_CLASSES:,} classes, with several rows for each. "
            "Is this the column that you want to predict?"
        )
    numeric = isinstance(column, NumberColumn)
    distinct.sort(key=None if numeric else str.casefold)
    labels = values.map({value: label for label, value in enumerate(distinct)}).to_numpy(int)
    names = [f"{value:.15g}" if numeric else value for value in distinct]
    sizes = np.bincount(labels)
    described = (f"{label} is {name} ({sizes[label]:,})" for label, name in enumerate(names))
    notes.append(f"{values.name}: the target. Class {listed(described, limit=10)}.")
    if single := [quoted(name) for name, size in zip(names, sizes, strict=True) if size == 1]:
        notes.append(f"{values.name}: only one row has {listed(single)}. Is that a typing slip?")
    return labels, names


def split_rows(groups: Array, test_fraction: float) -> tuple[Array, Array]:
    """Positions of the training and test rows. Each group keeps at least one training row."""
    # Unlike a Generator, RandomState promises the same shuffle in every version of NumPy.
    order = np.random.RandomState(0).permutation(len(groups))
    last_of_group = len(order) - 1 - np.unique(groups[order[::-1]], return_index=True)[1]
    test = np.delete(order, last_of_group)[: max(1, round(len(order) * test_fraction))]
    train = order[~np.isin(order, test)]
    if len(train) < 2 or not len(test):
        raise TableError(f"{len(order)} rows are too few to split into training and test rows.")
    return train, test
