"""Which global names a cell defines and uses. That tells which demonstrations have to run."""

import re
import symtable
import warnings
from functools import lru_cache
from typing import NamedTuple

from minigraph.classroom.sandbox.source import plain_python

INDIRECT = {"eval", "exec", "get_ipython", "globals", "vars"}


class Names(NamedTuple):
    defined: set[str]
    used: set[str]


@lru_cache(maxsize=256)
def names_in(source: str) -> Names:
    words = set(re.findall(r"\w+", source))
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable(plain_python(source), "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names(words, words)
    names, tables = Names(set(), set()), [top]
    while tables:
        table = tables.pop()
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    names.defined.add(symbol.get_name())
                if symbol.is_referenced():
                    names.used.add(symbol.get_name())
    if names.used & INDIRECT:
        return Names(words, words)
    names.used.update(re.findall(r"^\s*(\w+)\s*[-+*/@|&]+=", source, re.MULTILINE))
    return names


def needed_demos(demos: list[str], others: list[str]) -> set[str]:
    """The demonstrations that define, or may change, something that the other cells use."""
    wanted = {name for source in others for name in names_in(source).used}
    made_by_demos = {name for source in demos for name in names_in(source).defined}
    needed: set[str] = set()
    while more := [
        source
        for source in set(demos) - needed
        if wanted & made_by_demos & (names_in(source).defined | names_in(source).used)
    ]:
        needed.update(more)
        wanted.update(*(names_in(source).used for source in more))
    return needed | {source for source in demos if "import *" in source}
