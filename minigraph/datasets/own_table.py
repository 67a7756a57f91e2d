"""A learner's own CSV file, as arrays that are ready to train on."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from minigraph.datasets.split import Split
from minigraph.datasets.tables.messages import TableError
from minigraph.graph import Array


class TableSplit(Split):
    """The four arrays of a table, with what you need to read them."""

    #: The name of each column of x.
    feature_names: list[str]
    #: The name of each class number. Empty for regression.
    class_names: list[str]
    #: What was done to the file, one sentence at a time.
    notes: list[str]
    #: For regression: the unit that the target's cells had, if any, and how y was scaled.
    target_unit: str = ""
    target_mean: float = 0.0
    target_std: float = 1.0

    def in_units(self, y: ArrayLike) -> Array:
        """Targets or predictions of a regression, back in the units of the file."""
        if self.class_names:
            raise ValueError("Classes have no units. class_names gives each number's name.")
        return np.asarray(y, float) * self.target_std + self.target_mean

    def __repr__(self) -> str:
        shapes = (f"{name}: {part.shape}" for name, part in zip(self._fields, self, strict=True))
        return f"TableSplit({', '.join(shapes)})"


def table(
    path: str | PathLike[str],
    target: str,
    *,
    task: Literal["regression", "classification"] | None = None,
    drop: Iterable[str] = (),
    categories: Iterable[str] = (),
    missing: Iterable[str | float] = (),
    decimal: Literal[".", ","] | None = None,
    encoding: str = "utf-8",
    test_fraction: float = 0.2,
    scale: bool = True,
    quiet: bool = False,
) -> TableSplit:
    """Read a CSV file, to predict the column called `target` from the others.

    Text columns are one-hot encoded, missing numbers are filled in, and numbers are standardised
    unless `scale` is false. All of that is fitted on the training rows alone, and is printed
    unless `quiet` is true. The same file always gives the same split.

    `drop` names columns to ignore, and `categories` columns whose numbers are only labels.
    `missing` lists more spellings of a missing value. `decimal` says how to read 1,234 and 1.234
    where the file doesn't show it.
    """
    # These import pandas, which would slow down `import minigraph`.
    from minigraph.datasets.tables.examples import read_examples
    from minigraph.datasets.tables.features import encode_feature
    from minigraph.datasets.tables.target import choose_task, number_classes, split_rows

    if not isinstance(target, str):
        raise TypeError(f"target is the name of one column, such as 'price', not {target!r}.")
    if task not in (None, "regression", "classification"):
        raise ValueError(f"task is 'regression' or 'classification', not {task!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is '.' or ',', not {decimal!r}.")
    if not 0 < test_fraction < 1:
        raise ValueError(f"test_fraction has to lie between 0 and 1, not {test_fraction}.")

    notes: list[str] = []
    columns, target_column = read_examples(
        Path(path).expanduser(),
        target,
        drop=_as_texts(drop),
        categories=_as_texts(categories),
        missing=_as_texts(missing),
        decimal=decimal,
        encoding=encoding,
        notes=notes,
    )
    class_names: list[str] = []
    if choose_task(target_column, task, notes) == "classification":
        y, class_names = number_classes(target_column, notes)
        train, test = split_rows(y, test_fraction)
        advice = f"Dense({len(class_names)}) as the last layer, and loss=SoftmaxCrossEntropy"
    else:
        y = target_column.values.to_numpy(float)[:, None]
        train, test = split_rows(np.zeros(len(y)), test_fraction)
        notes.append(
            f"{target_column.values.name}: the target, from {y.min():.10g} to {y.max():.10g}."
            + (" It is standardised: in_units(y) turns it back." if scale else "")
        )
        advice = "Dense(1) as the last layer, and loss=MSE"

    features: dict[str, Array] = {}
    for name, column in columns.items():
        features |= encode_feature(name, column, train, scale, notes)
    if not features:
        raise TableError("\n".join(["No column is left to learn from.", *notes]))
    x = np.stack(list(features.values()), axis=1, dtype=float)

    mean, std = 0.0, 1.0
    if scale:
        notes.append("Standardised the numbers in x with the training rows' mean and deviation.")
        if not class_names:
            mean, std = float(y[train].mean()), float(y[train].std()) or 1.0
            y = (y - mean) / std
    notes.append(f"Use input_shape={x.shape[1]}, {advice}.")

    data = TableSplit(x[train], y[train], x[test], y[test])
    data.feature_names, data.class_names, data.notes = list(features), class_names, notes
    data.target_unit = getattr(target_column, "unit", "")
    data.target_mean, data.target_std = mean, std
    if not quiet:
        sizes = f"{Path(path).name}: {len(train):,} rows to train on, and {len(test):,} to test on."
        print(sizes, *notes, sep="\n- ")
    return data


def _as_texts(option: Iterable[str | float]) -> list[str]:
    """An option's values as a list. One value alone counts as a list of one."""
    return [str(value) for value in ([option] if np.isscalar(option) else option)]
