"""The top-level statements that a notebook has run, oldest first, as plain Python."""

import ast
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from minigraph.study.catalogue import without_markers
from minigraph.study.global_names import Names, names_in_statement, plain_python

Import = ast.Import | ast.ImportFrom
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
#: What IPython has imported before the first cell.
_PRELUDE = "from IPython.display import display"


@dataclass(frozen=True)
class Statement:
    """The text of one statement, and of the cell that it stood in."""

    text: str
    cell: str

    @property
    def node(self) -> ast.stmt:
        return parse(self.text)

    @property
    def names(self) -> Names:
        return names_in_statement(self.text)


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.stmt:
    with warnings.catch_warnings(action="ignore"):  # The learner saw them when the cell ran.
        return ast.parse(text).body[0]


def statements(shell: Any) -> list[Statement]:
    """All that an IPython shell was asked to run. A cell that was run twice is here twice."""
    cells = [_PRELUDE, *shell.history_manager.input_hist_parsed]
    return [statement for cell in cells for statement in _in_cell(cell)]


@lru_cache(maxsize=1024)
def _in_cell(cell: str) -> list[Statement]:
    try:
        names_in_statement(cell)
        return list(_split(cell))
    except (SyntaxError, ValueError):  # It never ran.
        return []


def _split(cell: str) -> Iterator[Statement]:
    """Imports and `a, b = f(), g()` are split by name, so that `a` does not bring `g` along."""
    body = ast.parse(cell).body
    for node in body:
        match node:
            case ast.ImportFrom(module, [ast.alias("*")]):
                found = sys.modules.get(module or "")
                public = getattr(found, "__all__", [n for n in dir(found) if n[0] != "_"])
                texts = [f"from {module} import {name}" for name in public]
            case ast.ImportFrom(module, aliases):
                texts = [f"from {module} import {ast.unparse(alias)}" for alias in aliases]
            case ast.Import(aliases):
                texts = [f"import {ast.unparse(alias)}" for alias in aliases]
            case ast.Assign([ast.Tuple(left)], ast.Tuple(right)) if _can_be_split(node):
                pairs = zip(left, right, strict=True)
                texts = [f"{ast.unparse(name)} = {ast.unparse(value)}" for name, value in pairs]
            case ast.Expr(  # IPython has turned `%%time` into a call, whose last argument it runs.
                ast.Call(
                    ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                    [ast.Constant("time" | "capture" | "prun"), *_, ast.Constant(str(code))],
                )
            ):
                yield from _in_cell(plain_python(code))
                continue
            case _:
                texts = [_as_typed(node, body, cell)]
        yield from (Statement(text, cell) for text in texts)


def _can_be_split(node: ast.Assign) -> bool:
    names = names_in_statement(ast.unparse(node))
    is_starred = any(isinstance(part, ast.Starred) for part in ast.walk(node))
    return not is_starred and not names.defined & names.used


def _as_typed(node: ast.stmt, body: list[ast.stmt], cell: str) -> str:
    """A statement with its comments, if it has its lines to itself."""
    if node.col_offset or any(s is not node and s.lineno == node.end_lineno for s in body):
        return ast.unparse(node)
    lines = cell.split("\n")
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
    while first and lines[first - 1].startswith("#"):
        first -= 1
    return without_markers("\n".join(lines[first : node.end_lineno]))
