"""Pick, from all that a notebook has run, the statements that one answer needs.

The history says what was typed, and the live objects say which version of it holds now.
"""

import ast
import inspect
import linecache
import pkgutil
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from minigraph.graph import Node
from minigraph.study.carry.history import Statement, statements
from minigraph.study.carry.syntax import Blocks, Definition, Import, parse, reads, uses
from minigraph.training.history import History
from minigraph.training.model import Model
from minigraph.training.session import Session

_LARGEST_ARRAY = 256
_LONGEST_LITERAL = 6000
_RESULTS = (np.ndarray, Node, Model, Session, History)


class NotCarried(Exception):
    """An answer can't go into the learner's package. The message says why."""


def extract(
    answer: Any, name: str, shell: Any, carried: Mapping[Statement, str]
) -> tuple[Blocks, Statement]:
    """Blocks that define `answer` as `name`, and the statement that made it.

    `carried` holds the statements that made other answers. Those are asked for, not copied.
    """
    if shell is None:
        raise NotCarried("it was not written in a notebook")
    found = _Slice(statements(shell), shell.user_ns, carried)
    aliases = [n for n in found.binders if n in shell.user_ns and shell.user_ns[n] is answer]
    if not aliases:
        raise NotCarried(f"no cell of this notebook gives it a name, such as `{name}`")
    alias = name if name in aliases else aliases[0]
    root = found.root = found.current(alias)
    found.need(alias)
    blocks = found.blocks() + ([] if alias == name else [f"{name} = {alias}"])
    for block in blocks:
        _refuse_local_imports(block)
    return blocks, found.history[root]


class _Slice:
    """Follows names back through the history. A statement is known by its place in that."""

    def __init__(
        self, history: list[Statement], live: dict[str, Any], carried: Mapping[Statement, str]
    ) -> None:
        self.history, self.live, self.carried = history, live, carried
        self.root = -1
        self.binders: dict[str, list[int]] = defaultdict(list)
        for place, statement in enumerate(history):
            for name in statement.binds:
                self.binders[name].append(place)
        self._taken: dict[tuple[int, str], str] = {}
        self._imports = {s.block for s in history if s.block.startswith("from __future__")}

    def blocks(self) -> Blocks:
        return sorted(self._imports) + [block for _, block in sorted(self._taken.items())]

    def need(self, name: str, before: int | None = None) -> None:
        """Take what gives `name` its value: now, or when the statement at `before` ran."""
        earlier = [place for place in self.binders[name] if before is not None and place < before]
        place = self.current(name)
        if earlier and before is not None and (place >= before or name not in self.live):
            self._take(self._first_run(name, earlier[-1]), name)
        elif name in self.live and not name.startswith("__"):
            self._need_live(name, place)

    def current(self, name: str) -> int:
        """The statement that gave a name the value that it has, or -1."""
        newest_first = self.binders[name][::-1]
        value = self.live.get(name)
        # A cell may have stopped at an error, above a definition that then never ran.
        proven = next((p for p in newest_first if _made(self.history[p], value)), None)
        for place in newest_first:
            can_be_proven = isinstance(self.history[place].node, Definition | Import)
            if proven in (None, place) or not can_be_proven:
                return self._first_run(name, place)
        return -1

    def _first_run(self, name: str, place: int) -> int:
        """Running a cell again must not move a helper below the code that needs it."""
        block = self.history[place].block
        if not _needs_at_once(block):
            for earlier in reversed([p for p in self.binders[name] if p < place]):
                if self.history[earlier].block != block:
                    break
                place = earlier
        return place

    def _need_live(self, name: str, place: int) -> None:
        value = self.live[name]
        statement = self.history[place] if place >= 0 else None
        if statement and (_made(statement, value) or _spells_out(statement, value)):
            self._take(place, name)
        elif literal := _literal(value):
            # Its value, and not the code that computed it, which may be a training run.
            self._taken[place, name] = f"{name} = {literal}"
            if isinstance(value, np.ndarray | np.generic):
                self._imports.add("import numpy as np")
        elif statement is None:
            raise NotCarried(f"it uses `{name}`, which no line of plain Python defines")
        elif _is_result(value) and not self._is_formula(statement):
            raise NotCarried(f"it uses `{name}` from another cell, which is data rather than code")
        else:
            self._take(place, name)

    def _is_formula(self, statement: Statement) -> bool:
        """Whether it takes only NumPy and numbers, as `np.linspace(0, 1, n)` does."""
        parts = [self.live.get(name) for name in reads(statement.block)]
        return all(part is None or part is np or isinstance(part, int | float) for part in parts)

    def _take(self, place: int, name: str) -> None:
        statement = self.history[place]
        if (place, "") in self._taken:
            return
        if statement in self.carried and place != self.root:
            self._taken[place, ""] = f'{name} = given("{self.carried[statement]}")'
            self._imports.add("from minigraph.check import given")
            return
        self._taken[place, ""] = statement.block
        if isinstance(statement.node, Import):
            # `import os.path` and `import os` bind one name, and both may be needed.
            parts = (self.history[p].block for p in self.binders[name])
            self._imports.update(part for part in parts if part.startswith(f"import {name}."))
            return
        at_once = _needs_at_once(statement.block)
        for other in sorted(at_once):
            self.need(other, before=place)
        for other in sorted({use.node.id for use in uses(statement.block) if use.deferred}):
            self.need(other)
        for later in range(place + 1, len(self.history)):
            follower = self.history[later]
            if name in follower.binds and follower.block != statement.block:
                break
            if name in follower.changes:
                self._take(later, name)


def _needs_at_once(block: str) -> set[str]:
    """The names that a statement looks up as it runs: bases, decorators, defaults, operands."""
    grows = isinstance(parse(block), ast.AugAssign)
    found = (use.node for use in uses(block) if not use.deferred)
    return {node.id for node in found if grows or isinstance(node.ctx, ast.Load)}


def _made(statement: Statement, value: Any) -> bool:
    """Whether an object shows that it came from this import or definition."""
    node = statement.node
    if isinstance(node, Import):
        return _imported(node) is value
    if not isinstance(node, Definition):
        return False
    parts = vars(value).values() if isinstance(value, type) else [value]
    functions = filter(inspect.isfunction, (inspect.unwrap(p) for p in parts if callable(p)))
    cells = ("".join(linecache.getlines(f.__code__.co_filename)) for f in functions)
    return statement.cell.strip() in map(str.strip, cells)


def _imported(node: Import) -> Any:
    alias = node.names[0]
    if isinstance(node, ast.ImportFrom):
        path = f"{node.module}:{alias.name}"
    else:
        path = alias.name if alias.asname else alias.name.partition(".")[0]
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError):
        return NotImplemented


def _spells_out(statement: Statement, value: Any) -> bool:
    """Whether a statement is like `EPSILON = 1e-8`, and still true."""
    try:
        typed = ast.literal_eval(statement.node.value)  # type: ignore[attr-defined]
    except (AttributeError, ValueError):
        return False
    return type(typed) is type(value) and repr(typed) == repr(value)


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


def _refuse_local_imports(block: str) -> None:
    """A file beside the notebook can be imported from there, and from nowhere else."""
    for node in ast.walk(parse(block)):
        if isinstance(node, Import):
            for alias in node.names:
                top = (getattr(node, "module", None) or alias.name).partition(".")[0]
                if Path(f"{top}.py").exists() or Path(top, "__init__.py").exists():
                    raise NotCarried(f"it imports your file `{top}`: put that code in a cell")
