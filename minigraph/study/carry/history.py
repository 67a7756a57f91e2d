"""The statements that a notebook has run, oldest first, as plain Python."""

import ast
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from minigraph.study.carry.syntax import Definition, Import, bound, first_line, import_text, parse
from minigraph.study.catalogue import without_marks

#: The magics that run their code in the notebook's own namespace.
_TRANSPARENT_MAGICS = ("time", "capture", "prun")
#: What IPython has imported before the first cell.
_PRELUDE = "from IPython.display import display"


@dataclass(frozen=True)
class Statement:
    """A definition, an assignment or the import of one name, with the cell that it stood in."""

    cell: str
    block: str

    @property
    def node(self) -> ast.stmt:
        return parse(self.block)

    @property
    def binds(self) -> set[str]:
        return bound(self.node)

    @property
    def changes(self) -> set[str]:
        """The names whose objects it assigns into, as in `table["key"] = 1`."""
        names = set()
        for target in getattr(self.node, "targets", []):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                names.add(target.id)
        return names - self.binds


def statements(shell: Any) -> list[Statement]:
    """All that an IPython shell was asked to run. A cell that was run twice is here twice."""
    cells = [_PRELUDE, *shell.history_manager.input_hist_parsed]
    return [statement for cell in cells for statement in _in_cell(cell, shell)]


@lru_cache(maxsize=1024)
def _in_cell(cell: str, shell: Any) -> tuple[Statement, ...]:
    try:
        body = ast.parse(cell).body
    except SyntaxError:  # It never ran.
        return ()
    return tuple(_in_body(body, cell, shell))


def _in_body(body: Sequence[ast.AST], cell: str, shell: Any) -> Iterator[Statement]:
    for node in body:
        if isinstance(node, Import):
            yield from (Statement(cell, import_text(node, alias)) for alias in _aliases(node))
        elif pairs := _pairs(node):
            yield from (Statement(cell, pair) for pair in pairs)
        elif isinstance(node, Definition | ast.Assign | ast.AnnAssign | ast.AugAssign):
            yield Statement(cell, _text(node, body, cell))
        elif code := _inside_magic(node):
            yield from _in_cell(shell.transform_cell(code), shell)
        elif not isinstance(node, ast.expr):  # `if`, `try` and the like hold statements too.
            yield from _in_body(list(ast.iter_child_nodes(node)), cell, shell)


def _aliases(node: Import) -> list[ast.alias]:
    if not isinstance(node, ast.ImportFrom) or node.names[0].name != "*":
        return node.names
    module = sys.modules.get(node.module or "")
    public = [name for name in dir(module) if not name.startswith("_")]
    return [ast.alias(name) for name in getattr(module, "__all__", public)]


def _pairs(node: ast.AST) -> list[str]:
    """`a, b = f(), g()` as two statements, so that needing `a` does not bring `g` along."""
    match node:
        case ast.Assign([ast.Tuple(left)], ast.Tuple(right)):
            read = {part.id for part in ast.walk(node.value) if isinstance(part, ast.Name)}
            if not read & bound(node) and not any(isinstance(e, ast.Starred) for e in left + right):
                pairs = zip(left, right, strict=False)
                return [ast.unparse(target) + " = " + ast.unparse(value) for target, value in pairs]
    return []


def _text(node: ast.stmt, siblings: Sequence[ast.AST], cell: str) -> str:
    """A statement as it was typed, with the comments above it, if it has its lines to itself."""
    if node.col_offset or any(
        other is not node and getattr(other, "lineno", 0) == node.end_lineno for other in siblings
    ):
        return ast.unparse(node)
    lines = cell.split("\n")
    first = first_line(node) - 1
    while first and lines[first - 1].startswith("#"):
        first -= 1
    return without_marks("\n".join(lines[first : node.end_lineno]))


def _inside_magic(node: ast.AST) -> str | None:
    """IPython has turned `%%time` into a call, with the cell's code as its last argument."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                [ast.Constant(magic), *_, ast.Constant(str(code))],
            )
        ) if magic in _TRANSPARENT_MAGICS:
            return code
    return None
