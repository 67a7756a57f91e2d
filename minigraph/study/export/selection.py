"""Pick, from all that a notebook has run, the statements that one answer needs.

The history says what was typed, and the live objects say which version of it holds now.
"""

import ast
import inspect
import linecache
from collections.abc import Mapping, MutableMapping, MutableSequence, MutableSet
from pathlib import Path
from typing import Any

import numpy as np

from minigraph import History, Model, Node, Session
from minigraph.study.export.executed_statements import Definition, Import, Statement, statements

_LARGEST_ARRAY = 256
_LONGEST_LITERAL = 6000
_RESULTS = (np.ndarray, Node, Model, Session, History)
_CONTAINERS = (MutableSequence, MutableMapping, MutableSet)


class ExportError(Exception):
    """An answer can't go into the learner's library. The message says why."""


def select(answer: Any, name: str, shell: Any, exported: Mapping[str, str]) -> list[str]:
    """Statements that define `answer` as `name`.

    `exported` gives the exercise that a definition answers. Those are asked for, not copied.
    """
    if shell is None:
        raise ExportError("it was not written in a notebook")
    history, live = statements(shell), shell.user_ns
    aliases = [n for s in history for n in s.names.defined if live.get(n) is answer]
    if not aliases:
        raise ExportError(f"no cell of this notebook gives it a name, such as `{name}`")
    alias = name if name in aliases else aliases[0]
    selection = _Selection(history, live, exported)
    selection.need(alias)
    texts = [text for _, text in sorted(selection.taken)]
    return [*texts, *([] if alias == name else [f"{name} = {alias}"])]


class _Selection:
    """Follows names back through the history. A statement is known by its position there."""

    def __init__(
        self, history: list[Statement], live: dict[str, Any], exported: Mapping[str, str]
    ) -> None:
        self.history, self.live, self.exported = history, live, exported
        self.taken = {(-1, s.text) for s in history if s.text.startswith("from __future__")}
        self._visited: set[tuple[int, str]] = set()

    def need(self, name: str, before: int | None = None) -> None:
        """Take what gives `name` its value: now, or when the statement at `before` ran."""
        value = self.live.get(name)
        binders = [i for i, s in enumerate(self.history) if name in s.names.defined]
        # A cell may have stopped at an error, above a definition that then never ran.
        if any(_made(self.history[i], value) for i in binders):
            while isinstance((last := self.history[binders[-1]]).node, Definition):
                if _made(last, value):
                    break
                binders.pop()
        earlier = [i for i in binders if before is None or i < before]
        if earlier and earlier != binders:  # The name has been reused or deleted since.
            if not isinstance(self.history[earlier[-1]].node, ast.Delete):
                self._take(earlier[-1], name)
        elif name in self.live and not name.startswith("__"):
            self._need_value(name, binders[-1] if binders else -1)

    def _need_value(self, name: str, position: int) -> None:
        value, statement = self.live[name], self.history[position]
        literal = _literal(value)
        if literal and not (position >= 0 and _spells_out(statement, literal)):
            # Its value, and not the code that computed it, which may be a training run.
            self.taken |= {(-1, "import numpy as np"), (position, f"{name} = {literal}")}
        elif position < 0:
            raise ExportError(f"it uses `{name}`, which no line of plain Python defines")
        elif _is_result(value) and not all(map(self._is_number, statement.names.used - {"np"})):
            raise ExportError(f"it uses `{name}` from another cell, which is data rather than code")
        else:
            self._take(position, name)

    def _is_number(self, name: str) -> bool:
        return isinstance(self.live.get(name, 0), int | float)

    def _take(self, position: int, name: str) -> None:
        statement = self.history[position]
        if (position, name) in self._visited:
            return
        is_the_answer = not self._visited
        self._visited.add((position, name))
        if statement.text in self.exported and not is_the_answer:
            request = f'{name} = given("{self.exported[statement.text]}")'
            self.taken |= {(-1, "from minigraph.check import given"), (position, request)}
            return
        _refuse_local_imports(statement)
        # Running a cell again must not move a helper below the code that needs it.
        is_movable = isinstance(statement.node, Definition) and not statement.names.used_now
        self.taken.add((self.history.index(statement) if is_movable else position, statement.text))
        self._take_requirements(position)
        self._take_changes(position, name)

    def _take_requirements(self, position: int) -> None:
        statement = self.history[position]
        loops = [part for part in ast.walk(statement.node) if isinstance(part, ast.For)]
        counters = {_root(part) for loop in loops for part in ast.walk(loop.target)}
        for other in sorted(statement.names.used_now - (counters & statement.names.defined)):
            self.need(other, before=position)
        for other in sorted(statement.names.used_later):
            self.need(other)

    def _take_changes(self, position: int, name: str) -> None:
        """Take what was done to a value after the statement at `position` made it."""
        # `import os.path` and `import os` bind one name, and both may be needed.
        self.taken |= {(-1, s.text) for s in self.history if s.text.startswith(f"import {name}.")}
        for later, follower in enumerate(self.history[position + 1 :], position + 1):
            if name in follower.names.defined:
                break
            if not isinstance(follower.node, Definition) and self._changes(follower, name):
                self._take(later, name)

    def _changes(self, statement: Statement, name: str, follow_calls: bool = True) -> bool:
        """Whether a statement is like `table["a"] = 1`, `stack.append(x)` or `fill(stack)`."""
        value = self.live.get(name)
        is_mutable = isinstance(value, _CONTAINERS) or _is_own(type(value))
        touched = []
        for node in ast.walk(statement.node) if is_mutable or name in statement.names.used else ():
            match node:
                case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                    touched.append(_root(node))
                case ast.Expr(ast.Call(function, arguments)) if is_mutable:
                    touched.append(_root(function))
                    if inspect.isfunction(helper := self.live.get(_root(function))):
                        touched += map(_root, arguments if _is_own(helper) else [])
                        bodies = [s for s in self.history if _root(function) in s.names.defined]
                        if follow_calls and any(self._changes(s, name, False) for s in bodies):
                            return True
        return name in touched


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_own(code: Any) -> bool:
    return getattr(code, "__module__", None) == "__main__"


def _made(statement: Statement, value: Any) -> bool:
    """Whether a function or class shows that it came from this definition's cell."""
    parts = vars(value).values() if isinstance(value, type) else [value]
    functions = filter(inspect.isfunction, (inspect.unwrap(p) for p in parts if callable(p)))
    cells = ("".join(linecache.getlines(f.__code__.co_filename)).strip() for f in functions)
    return isinstance(statement.node, Definition) and statement.cell.strip() in cells


def _spells_out(statement: Statement, literal: str) -> bool:
    """Whether a statement is like `EPSILON = 1e-8`, and still true."""
    node = statement.node
    return isinstance(node, ast.Assign) and ast.unparse(node.value) == literal


def _literal(value: Any) -> str | None:
    """A short expression for a number, a string, a small array or a collection of numbers."""
    if isinstance(value, np.ndarray | np.generic):
        numbers = _literal(value.tolist()) if 0 < value.size <= _LARGEST_ARRAY else None
        if isinstance(value, np.generic):
            return numbers and f"np.{type(value).__name__}({numbers})"
        return numbers and f'np.array({numbers}, dtype="{value.dtype}")'
    if callable(value) or _is_result(value) or len(text := repr(value)) > _LONGEST_LITERAL:
        return None
    try:
        return text if type(ast.literal_eval(text)) is type(value) else None
    except (ValueError, SyntaxError):
        return None


def _is_result(value: Any) -> bool:
    """Whether a value is, or holds, what loading data or training leaves behind."""
    parts = value.values() if isinstance(value, dict) else value
    holds = isinstance(value, dict | list | tuple) and any(isinstance(p, _RESULTS) for p in parts)
    return holds or isinstance(value, _RESULTS)


def _refuse_local_imports(statement: Statement) -> None:
    """A file beside the notebook can be imported from there, and from nowhere else."""
    for node in ast.walk(statement.node):
        for alias in node.names if isinstance(node, Import) else ():
            top = (getattr(node, "module", None) or alias.name).partition(".")[0]
            if Path(f"{top}.py").exists() or Path(top, "__init__.py").exists():
                raise ExportError(f"it imports your file `{top}`: put that code in a cell")
