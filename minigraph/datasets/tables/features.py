"""From typed columns to the columns of x. Whatever is fitted sees only the training rows."""

import re

import numpy as np
import pandas as pd

from minigraph.datasets.tables.columns import (
    WORDS_FOR_NOTHING,
    DateColumn,
    NumberColumn,
    TypedColumn,
)
from minigraph.datasets.tables.messages import counted, listed, quoted
from minigraph.graph import Array

#: One text column becomes at most this many columns of x, and one more for missing values.
MAX_CATEGORIES = 100
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|index|#|(row|serial|s|sl|sr)?[\W_]*(no|nr|number)\.?"
    r"|row(id|names?)?|unnamed: \d+)|.*[a-z]I[dD]"
)


def encode_feature(
    name: str, column: TypedColumn, train: Array, scale: bool, notes: list[str]
) -> dict[str, Array]:
    """The columns of x that this column gives, by name. `train` holds row positions."""
    if reason := _why_unusable(name, column, train):
        notes.append(f"{name}: left out, because {reason}.")
        return {}
    if isinstance(column, NumberColumn):
        return {name: _encode_numbers(name, column, train, scale, notes)}
    return _one_hot(name, column.values, train, notes)


def _why_unusable(name: str, column: TypedColumn, train: Array) -> str | None:
    seen = column.values.iloc[train]
    counts = seen.value_counts()
    if isinstance(column, DateColumn):
        return "it holds dates or times. To use them, add a column of numbers, such as the year"
    if counts.empty:
        return "it is empty in the training rows"
    if seen.nunique(dropna=isinstance(column, NumberColumn)) == 1:
        return "it is the same in every training row"
    if isinstance(column, NumberColumn):
        is_id = _ID_NAME.fullmatch(name) and seen.is_unique and (seen % 1 == 0).all()
        return "it only numbers the rows" if is_id else None
    repeated = counts[counts > 1].iloc[:MAX_CATEGORIES]
    if repeated.sum() < counts.sum() / 2 and (len(counts) > 10 or len(counts) == len(seen)):
        return (
            f"its {column.values.nunique():,} different texts, such as {quoted(counts.index[0])}, "
            "are too many to learn from as categories"
        )
    return None


def _encode_numbers(
    name: str, column: NumberColumn, train: Array, scale: bool, notes: list[str]
) -> Array:
    median = column.values.iloc[train].median()
    values = column.values.fillna(median).to_numpy()
    unit = f" in {column.unit}" if column.unit else ""
    note = f"{name}: numbers from {values.min():.10g} to {values.max():.10g}{unit}"
    if gaps := column.values.isna().sum():
        note += f"; filled {counted(gaps, 'missing value')} with the median, {median:.10g}"
    notes.append(note + ".")
    return (values - values[train].mean()) / values[train].std() if scale else values


def _one_hot(name: str, texts: pd.Series, train: Array, notes: list[str]) -> dict[str, Array]:
    counts = texts.iloc[train].value_counts()
    common = sorted(counts.index, key=lambda text: (-counts[text], text.casefold()))
    kept = sorted(
        common[:MAX_CATEGORIES],
        key=lambda text: (text.casefold() in WORDS_FOR_NOTHING, text.casefold()),
    )
    codes = pd.Index(kept).get_indexer(texts)
    if texts.iloc[train].isna().any():
        codes = np.where(texts.isna(), len(kept), codes)
        kept.append("(missing)")
    note = f"{name}: one column of 0s and 1s for each of {listed(kept)}"
    if others := int((codes < 0).sum()):
        note += f"; all are 0 in {counted(others, 'row')} with a rarer value"
    notes.append(note + ".")
    return {f"{name}={category}": codes == code for code, category in enumerate(kept)}
