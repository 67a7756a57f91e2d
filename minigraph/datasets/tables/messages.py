"""The error for a table that can't be read, and phrases that errors and notes share."""

from collections.abc import Iterable


class TableError(ValueError):
    """A table is ambiguous or malformed. The message says where, and what to do about it."""


def listed(items: Iterable[object], limit: int = 6) -> str:
    """The first few items, and how many more there are."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def on_lines(numbers: Iterable[object]) -> str:
    lines = list(numbers)
    return f"line{'' if len(lines) == 1 else 's'} {listed(lines)}"


def quoted(text: str) -> str:
    """A cell's text in quotes, cut short if it is long."""
    return repr(text if len(text) <= 60 else text[:59] + "…")
