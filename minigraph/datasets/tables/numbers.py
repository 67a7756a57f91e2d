"""Numbers as people write them: 1,234.5 or 1.234,5, (12) for −12, $5, 3 kg, 40%."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from minigraph.datasets.tables.messages import TableError, quoted

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?|zł)"
_UNIT = r"(?!(?:st|nd|rd|th)$)(?:[^\W\d_]|[%°])(?:[^\W\d_]|[/.^])*(?:(?<=[mt^])[23])?"
NUMBER = re.compile(
    rf"""'?(?P<before>[-−–+(]?\ ?(?P<currency>{_CURRENCY})?\ ?[-−–+(]?)
    (?P<digits>[.,]?[0-9]+(?:[.,'’\ ][0-9]+)*\.?)(?P<exponent>[eE][-+]?[0-9]+)?
    \ ?(?P<unit>{_CURRENCY}|{_UNIT})?(?P<after>[-)]?)""",
    re.VERBOSE,
)
#: For each decimal mark, the digits that make sense with it. India groups in twos: 12,34,567.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}'’ ]\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
        rf"({point}\d*)?"
    )
    for mark, point, group in [(".", r"\.", ","), (",", ",", r"\.")]
}


class WrittenNumber(NamedTuple):
    #: The value under each decimal mark that fits: 1,234 has two readings, and 1,5 has one.
    readings: dict[str, float]
    unit: str


def parse_number(text: str) -> WrittenNumber | None:
    match = NUMBER.fullmatch(text)
    if not match or ("(" in match["before"]) != (match["after"] == ")"):
        return None
    negative = match["after"] or re.search("[-−–]", match["before"])
    readings = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(match["digits"]):
            digits = re.sub(f"[^0-9{mark}]", "", match["digits"]).replace(mark, ".")
            if math.isfinite(value := float(digits + (match["exponent"] or ""))):
                readings[mark] = -value if negative else value
    unit = " ".join(filter(None, [match["currency"], match["unit"]]))
    return WrittenNumber(readings, unit) if readings else None


def decimal_marks(numbers: Iterable[WrittenNumber]) -> set[str]:
    """The decimal marks that these numbers prove to be in use."""
    return {mark for number in numbers if len(number.readings) == 1 for mark in number.readings}


def read_values(
    texts: pd.Series, numbers: dict[str, WrittenNumber], file_marks: set[str], separator: str
) -> pd.Series:
    """A column's values. For 1,234, the rest of the column decides, then the rest of the file."""
    marks = decimal_marks(numbers.values()) or file_marks
    values = {}
    for text, number in numbers.items():
        choices = set(number.readings.values())
        if len(choices) == 1:
            values[text] = choices.pop()
        elif len(marks) == 1:
            values[text] = number.readings[min(marks)]
        elif not marks and (number.unit in ("$", "£") or (separator == "," and "." in text)):
            values[text] = number.readings["."]
        else:
            raise TableError(
                f"{locate(texts, text)}, which could mean {number.readings['.']:g} or "
                f"{number.readings[',']:g}. Pass decimal='.' for the first, or decimal=',' for "
                "the second."
            )
    return texts.map(values).astype(float)


def common_unit(texts: pd.Series, numbers: dict[str, WrittenNumber]) -> str:
    """The one unit of a column. Only a currency may be left off some cells: 5k is not 5."""
    examples: dict[str, str] = {}
    for text, number in numbers.items():
        examples.setdefault(re.sub(r"(?<=\w\w)s$", "", number.unit.casefold()), text)
    units = [numbers[text].unit for unit, text in examples.items() if unit]
    if units and re.fullmatch(_CURRENCY, units[0]):
        examples.pop("", None)
    if len(examples) > 1:
        first, second, *_ = examples.values()
        raise TableError(
            f"{locate(texts, second)}, but line {(texts == first).idxmax()} has {quoted(first)}. "
            "Write the whole column in one unit. If these are names rather than amounts, pass "
            f"categories=[{texts.name!r}]."
        )
    return units[0] if units else ""


def locate(texts: pd.Series, text: str) -> str:
    """The start of a message about the first cell that holds this text."""
    return f"Line {(texts == text).idxmax()} has {quoted(text)} in column {texts.name!r}"
