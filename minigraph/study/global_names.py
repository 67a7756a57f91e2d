"""Which global names a piece of code defines and uses."""

import ast
import re
import symtable
import warnings
from functools import lru_cache
from typing import NamedTuple

#: Code that calls one of these can reach any name.
INDIRECT = {"eval", "exec", "get_ipython", "globals", "vars"}


class Names(NamedTuple):
    """`used_now` is looked up as the code runs, and `used_later` when its functions are called."""

    defined: set[str]
    used_now: set[str]
    used_later: set[str]

    @property
    def used(self) -> set[str]:
        return self.used_now | self.used_later


def plain_python(source: str) -> str:
    """The cell, with IPython's magics turned into calls."""
    if not re.search(r"^\s*[%!?>]|=\s*[%!]|\?\s*$|\A\s", source, re.MULTILINE):
        return source  # Most cells have none, and the transformer is slow.
    from IPython.core.inputtransformer2 import TransformerManager

    return str(TransformerManager().transform_cell(source))


@lru_cache(maxsize=256)
def names_in(source: str) -> Names:
    """The names that a cell may define or use. Where that can't be told, every word counts."""
    words = set(re.findall(r"\w+", source))
    try:
        names, set_by_functions = _analyse(plain_python(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names(words, words, words)
    if names.used & INDIRECT:
        return Names(words, words, words)
    return names._replace(defined=names.defined | set_by_functions)


@lru_cache(maxsize=4096)
def names_in_statement(code: str) -> Names:
    """The names that plain Python spells out. Defining a function runs none of its assignments."""
    return _analyse(code)[0]


def _analyse(code: str) -> tuple[Names, set[str]]:
    """The names in some code, and those that its functions assign after a `global` line."""
    with warnings.catch_warnings(action="ignore"):
        top = symtable.symtable(ast.unparse(_AsGenerators().visit(ast.parse(code))), "cell", "exec")
    names, set_by_functions = Names(set(), set(), set()), set[str]()
    tables = [(top, False)]
    while tables:
        table, later = tables.pop()
        tables += [(child, later or _runs_later(child)) for child in table.get_children()]
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                name, is_set = symbol.get_name(), symbol.is_assigned() or symbol.is_imported()
                if is_set:
                    (set_by_functions if later else names.defined).add(name)
                if symbol.is_referenced() or (is_set and later):
                    (names.used_later if later else names.used_now).add(name)
    # To the symbol table, `total += 1` only assigns.
    grown = re.findall(r"^\s*(\w+)\s*[-+*/@|&%^]+=", code, re.MULTILINE)
    names.used_now.update(names.defined.intersection(grown))
    return names, set_by_functions


class _AsGenerators(ast.NodeTransformer):
    """From Python 3.12 on, only a generator's loop variables get a symbol table of their own."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.ListComp(item, loops) | ast.SetComp(item, loops):
                return ast.GeneratorExp(item, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value], ast.Load()), loops)
        return node


def _runs_later(table: symtable.SymbolTable) -> bool:
    """Whether a scope is a function's. A generator looks like one whose argument is `.0`."""
    return isinstance(table, symtable.Function) and ".0" not in table.get_parameters()
