"""What each column holds: numbers, categories or dates, and which of its cells are missing."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from minigraph.datasets.tables.messages import TableError, listed, quoted
from minigraph.datasets.tables.numbers import (
    WrittenNumber,
    common_unit,
    decimal_marks,
    locate,
    parse_number,
    read_values,
)

_MISSING = re.compile(
    r"|n/?a|n\.a\.?|#n/?a|<na>|-?nan|null|\\n|[-–—?.]+|#(div/0!|value!|ref!|num!|null!|name\?)"
)
#: Among numbers these mean a missing value. Among texts they may be a real answer.
WORDS_FOR_NOTHING = {"none", "nil", "unknown", "missing", "n.d.", "tbd", "not available", "no data"}

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m|z|utc|[-+][\d:]+)?"
_DATE = re.compile(
    rf"([a-z]+, )?((\d{{4}}|\d\d?)[-/.]\d\d?[-/.](\d{{4}}|\d\d?)|(19|20)\d\d[-/](0\d|1[012])"
    rf"|\d\d?\.?[- ]{_MONTH}([- ]\d+)?|{_MONTH}[- ]\d+(,? \d+)?)(,?[ t]{_TIME})?|{_TIME}",
    re.IGNORECASE,
)
#: A column with more different words than this among its numbers holds codes, not typing slips.
_MAX_SLIPS = 20


@dataclass
class NumberColumn:
    values: pd.Series
    unit: str


@dataclass
class CategoryColumn:
    #: Texts that differ only in letter case or a final full stop have one spelling here.
    values: pd.Series


@dataclass
class DateColumn:
    values: pd.Series


TypedColumn = NumberColumn | CategoryColumn | DateColumn


def read_columns(
    cells: pd.DataFrame,
    separator: str,
    decimal: str | None,
    missing: Collection[str],
    categories: Collection[str],
    notes: list[str],
) -> dict[str, TypedColumn]:
    """Each column with its type. A missing value is NaN."""
    texts = {name: _mark_missing(cells[name], missing) for name in cells}
    numbers = {name: _numbers_in(texts[name]) for name in cells if name not in categories}
    file_marks = decimal_marks(number for found in numbers.values() for number in found.values())
    columns: dict[str, TypedColumn] = {}
    for name, column in texts.items():
        if found := numbers.get(name):
            unit = common_unit(column, found)
            values = read_values(column, found, {decimal} if decimal else file_marks, separator)
            columns[name] = NumberColumn(values, unit)
        elif name not in categories and _holds_dates(column):
            columns[name] = DateColumn(column)
        else:
            columns[name] = CategoryColumn(_merge_spellings(column, notes))
    return columns


def _mark_missing(texts: pd.Series, missing: Collection[str]) -> pd.Series:
    distinct = set(texts.unique())
    extra = {text.casefold() for text in missing}
    absent = {t for t in distinct if t.casefold() in extra or _MISSING.fullmatch(t.casefold())}
    if "+" in distinct:  # Then "-" is its opposite.
        absent.discard("-")
    return texts.mask(texts.isin(absent))


def _numbers_in(texts: pd.Series) -> dict[str, WrittenNumber]:
    """The number for each distinct text, or nothing if this is not a column of numbers."""
    counts = texts.value_counts(sort=False)
    numbers, words = {}, []
    for text in counts.index:
        if not _DATE.fullmatch(text) and (number := parse_number(text)):
            numbers[text] = number
        elif text.casefold() not in WORDS_FOR_NOTHING:
            words.append(text)
    if not words:
        return numbers
    mostly_numbers = len(numbers) > len(words) or counts[list(numbers)].sum() > counts[words].sum()
    if mostly_numbers and len(words) <= _MAX_SLIPS:
        raise TableError(
            f"{locate(texts, words[0])}, which otherwise holds numbers. Correct the cell, or pass "
            f"missing=[{words[0]!r}] if it means that there is no value. If the column holds "
            f"names rather than amounts, pass categories=[{texts.name!r}]."
        )
    return {}


def _holds_dates(texts: pd.Series) -> bool:
    distinct = texts.dropna().unique()
    return sum(bool(_DATE.fullmatch(text)) for text in distinct) > len(distinct) / 2


def _merge_spellings(texts: pd.Series, notes: list[str]) -> pd.Series:
    """Give "Male", "male" and "MALE." the spelling that is most common."""
    usual: dict[str, str] = {}
    spelling = {
        t: usual.setdefault(t.casefold().rstrip("."), t) for t in texts.value_counts().index
    }
    if rare := [text for text in spelling if spelling[text] != text]:
        merged = (f"{quoted(text)} as {quoted(spelling[text])}" for text in rare)
        notes.append(f"{texts.name}: counted {listed(merged, limit=3)}.")
    return texts.map(spelling)
