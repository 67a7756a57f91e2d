"""From a CSV file to a grid of text: the separator, the header, and the cells under it."""

import csv
import difflib
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from minigraph.datasets.tables.messages import TableError, counted, listed, on_lines, quoted

SEPARATORS = ",;\t|"
#: The header has to be among this many rows that are not empty.
HEADER_SEARCH_ROWS = 200
#: Full-width letters and digits become ordinary ones, and invisible marks are deleted.
_PLAIN_CHARACTERS = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)} | {
    ord(mark): "" for mark in "\0\x1a\u200b\u200e\u200f\ufeff"
}


class Header(NamedTuple):
    names: list[str]
    separator: str
    lines_above: int


def read_cells(
    path: Path, target: str, encoding: str, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """The text under the header, indexed by line number, and the file's separator."""
    lines = io.StringIO(_read_text(path, encoding), newline=None).readlines()
    header = _find_header(lines, target)
    if any(line.strip(SEPARATORS + " \n") for line in lines[: header.lines_above]):
        notes.append(
            f"Took line {header.lines_above + 1} as the header, and skipped what is above."
        )
    width = len(header.names)
    rows, short = {}, []
    for line, row in islice(_numbered_rows(lines, header), 1, None):
        if len(row) > width and _span(row) > _span(header.names):
            raise TableError(
                f"Line {line} has {len(row)} cells, but the header has {width}: "
                f"{quoted(lines[line - 1].strip())}. If a value contains {header.separator!r}, "
                "put it in double quotes. Otherwise delete the extra cell, or name its column."
            )
        if 1 < len(row) < _span(header.names):
            short.append(line)
        rows[line] = row[:width] + [""] * (width - len(row))
    if short:
        notes.append(
            f"Found too few cells on {on_lines(short)}, and took the last ones to be empty. "
            "Check that no cell was left out further to the left."
        )
    cells = pd.DataFrame(list(rows.values()), list(rows), range(width), dtype=object)
    return _name_columns(cells, header.names, target, notes), header.separator


def find_column(name: str, names: Iterable[str]) -> str:
    """The column that the learner means by `name`, whatever its letter case and spacing."""
    names = list(names)
    matches = [each for each in names if _key(each) == _key(name)]
    if not matches:
        raise _no_such_column(name, names)
    return name if name in matches else matches[0]


def _read_text(path: Path, encoding: str) -> str:
    try:
        return path.read_text(encoding).removeprefix("\N{BYTE ORDER MARK}")
    except UnicodeDecodeError as error:
        lines = error.object[: error.end].splitlines()
        raise TableError(
            f"{path.name} is not {encoding} text: line {len(lines)} has {lines[-1][-30:]!r}. "
            'In your spreadsheet, save it as "CSV UTF-8". Or pass its encoding, such as '
            "encoding='cp1252' for Excel's plain CSV, or encoding='utf-16' for its Unicode text."
        ) from None


def _tidy(cell: str) -> str:
    """A cell without stray spaces or invisible marks, and with one spelling for each accent."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", cell.translate(_PLAIN_CHARACTERS))
    return " ".join(cell.split())


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", _tidy(name)).casefold()


def _span(row: Sequence[str]) -> int:
    """The number of cells up to the last one that is filled."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1]), 0)


def _find_header(lines: list[str], target: str) -> Header:
    """The widest of the first rows that name the target. A title that names it is narrower."""
    rows = [row for separator in SEPARATORS for row in _first_rows(lines, separator)]
    rows = rows or list(_first_rows(lines, " "))
    if not rows:
        raise TableError(
            "The file has no table in it. It needs a header and at least two columns, "
            "separated by commas, semicolons, tabs, bars or spaces."
        )
    headers = [row for row in rows if _key(target) in map(_key, row.names)]
    if not headers:
        widths = Counter((row.separator, len(row.names)) for row in rows)
        likeliest = max(
            rows, key=lambda row: widths[row.separator, len(row.names)] * len(row.names)
        )
        raise _no_such_column(target, likeliest.names)
    return max(headers, key=lambda row: _span(row.names))


def _first_rows(lines: list[str], separator: str) -> Iterator[Header]:
    """The rows that could be the header, if this is the separator."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    lines_above = seen = 0
    with suppress(csv.Error):  # With the wrong separator, a quote may never close.
        for row in reader:
            names = [_tidy(cell) for cell in row]
            if sum(map(bool, names)) > 1:
                yield Header(names, separator, lines_above)
            lines_above, seen = reader.line_num, seen + any(names)
            if seen == HEADER_SEARCH_ROWS:
                return


def _numbered_rows(lines: list[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    """The header and each row that is not empty, with the line on which it starts."""
    # A strict reader refuses a quote that swallows later rows, but also a space after a quote.
    space_after_quote = re.compile(rf'" +(?=[{SEPARATORS}]|$)')
    body = (space_after_quote.sub('"', line) for line in lines[header.lines_above :])
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.lines_above + 1
    try:
        for row in reader:
            if any(cells := [_tidy(cell) for cell in row]):
                yield line, cells
            line = header.lines_above + reader.line_num + 1
    except csv.Error as error:
        raise TableError(
            f"Line {line} can't be split into cells ({error}): {quoted(lines[line - 1].strip())}. "
            'Check that each opening " has a closing one at the end of its cell.'
        ) from None


def _name_columns(
    cells: pd.DataFrame, names: list[str], target: str, notes: list[str]
) -> pd.DataFrame:
    """Give each column a name of its own. Nameless columns and exact copies are left out."""
    target = find_column(target, names)
    columns: dict[str, pd.Series] = {}
    for position, name in enumerate(names):
        column, place = cells[position], f"column {position + 1}"
        if not name:
            if filled := int((column != "").sum()):
                notes.append(f"Left out {place}, which has {counted(filled, 'value')} but no name.")
        elif name not in columns:
            columns[name] = column
        elif column.equals(columns[name]):
            notes.append(f"Left out {place}, which is a copy of {quoted(name)}.")
        elif name == target:
            raise TableError(
                f"Columns {names.index(name) + 1} and {position + 1} are both called "
                f"{quoted(name)}, and they differ. Rename the one that is not the target."
            )
        else:
            columns[f"{name} ({place})"] = column
    return pd.DataFrame(columns)


def _no_such_column(name: str, names: list[str]) -> TableError:
    by_key = {_key(each): each for each in names if each}
    close = difflib.get_close_matches(_key(name), by_key, n=1)
    advice = f"Did you mean {quoted(by_key[close[0]])}?" if close else ""
    return TableError(
        f"No column is called {name!r}. The header seems to be: "
        f"{listed(map(quoted, by_key.values()), limit=30)}. "
        + (advice or "If those are values, add a first line that names the columns.")
    )
