"""Which global names a cell defines and uses."""

import re
import symtable
import warnings
from functools import lru_cache
from typing import NamedTuple

INDIRECT = {"eval", "exec", "get_ipython", "globals", "vars"}


class Names(NamedTuple):
    defined: set[str]
    used: set[str]


def plain_python(source: str) -> str:
    """The cell, with IPython's magics turned into calls."""
    if not re.search(r"^\s*[%!?>]|=\s*[%!]|\?\s*$|\A\s", source, re.MULTILINE):
        return source  # most cells have none, and the transformer is slow
    from IPython.core.inputtransformer2 import TransformerManager

    return str(TransformerManager().transform_cell(source))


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
