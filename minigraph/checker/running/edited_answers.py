"""Runs copies of an answer, each with one small edit. The grader says which of them pass."""

import ast
import itertools
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from minigraph.checker.given import was_given
from minigraph.checker.running.common_confusions import QUESTIONS
from minigraph.checker.running.copy_answer import Copier, global_names
from minigraph.checker.running.memory import memory_capped
from minigraph.checker.running.observation import (
    Observation,
    Observer,
    fixed_randomness,
    observe_cases,
)
from minigraph.checker.running.small_edits import Edit, Editor
from minigraph.checker.running.source import Function, definition_of, quote
from minigraph.graph import Node

_NOTEBOOK_DATA = (np.ndarray, np.random.Generator, Node)
#: The kinds of edit that are also tried two at a time, once no single edit has helped.
_PAIRED = {"statement", "operator", "constant", "call", "confused_name", "order", "brackets"}


def _kept_as_it_is(value: Any) -> Any:
    """An earlier answer has passed its own check, so the fault is not in it."""
    return value if was_given(value) else None


def _own_functions(answer: Any) -> list[FunctionType]:
    copier = Copier(_kept_as_it_is)
    copier.copy(answer)
    return copier.functions


def _notebook_variables(function: FunctionType) -> list[str]:
    """The global variables that a function reads, other than functions, classes and modules."""
    kinds = (*_NOTEBOOK_DATA, int, float, list, dict, set, tuple)
    values = {name: function.__globals__.get(name) for name in global_names(function.__code__)}
    return [name for name, value in values.items() if isinstance(value, kinds)]


def notebook_data_in(answer: Any) -> list[str]:
    """The name of an array, node or generator that the answer takes from the notebook, and the
    line that reads it. An empty list if there is none."""
    for function in _own_functions(answer):
        for name in _notebook_variables(function):
            if isinstance(function.__globals__[name], _NOTEBOOK_DATA):
                definition = definition_of(function.__code__)
                nodes = ast.walk(definition) if definition else ()
                uses = [n for n in nodes if isinstance(n, ast.Name) and n.id == name]
                return [name, quote(function.__code__, uses[0]) if uses else ""]
    return []


def _pairs(edits: list[Edit]) -> Iterator[Edit]:
    """Two edits at once, the likeliest pairs first."""
    for i, second in enumerate(edits):
        fields = {(id(node), field) for node, field, _ in second.changes}
        for first in edits[:i]:
            if not any((id(node), field) in fields for node, field, _ in first.changes):
                yield Edit(first.place, first.changes + second.changes, parts=(first, second))


class _Edits:
    """The edits of an answer, numbered. They are worked out only as far as they are needed."""

    def __init__(self, functions: tuple[FunctionType, ...]) -> None:
        self._found: list[tuple[FunctionType, Editor, Edit]] = []
        self._rest = self._all(functions)

    @staticmethod
    def _all(functions: tuple[FunctionType, ...]) -> Iterator[tuple[FunctionType, Editor, Edit]]:
        editors = {
            function: Editor(definition, _notebook_variables(function))
            for function in functions
            if (definition := definition_of(function.__code__))
        }
        likely: dict[FunctionType, list[Edit]] = {function: [] for function in editors}
        for kinds in zip(*(editor.kinds() for editor in editors.values()), strict=True):
            for (function, editor), kind in zip(editors.items(), kinds, strict=True):
                name = kind.__name__
                for edit in (edit for node in editor.nodes for edit in kind(node)):
                    edit = replace(edit, asks=edit.asks or QUESTIONS[name], kind=name)
                    likely[function] += [edit] * (name in _PAIRED)
                    yield function, editor, edit
        for function, edits in likely.items():
            yield from ((function, editors[function], pair) for pair in _pairs(edits))

    def get(self, number: int) -> tuple[FunctionType, Editor, Edit] | None:
        self._found += itertools.islice(self._rest, max(number + 1 - len(self._found), 0))
        return self._found[number] if number < len(self._found) else None

    def applied(self, number: int, answer: Any) -> Any:
        """A copy of the answer with one edit, or None if the edit is not valid Python."""
        function, editor, edit = self._found[number]
        code = _compiled(editor.function, edit, function.__code__)
        return code and Copier(_kept_as_it_is, {function.__code__: code}).copy(answer)


_cached_edits: Callable[[tuple[FunctionType, ...]], _Edits] = lru_cache(maxsize=1)(_Edits)


def functions_at_fault(answer: Any, method: str) -> tuple[FunctionType, ...]:
    """A fault in one method of a node is seldom mended in the other."""
    other = {"forward": "backward", "backward": "forward"}.get(method)
    return tuple(function for function in _own_functions(answer) if function.__name__ != other)


def _edits_of(answer: Any, method: str) -> _Edits:
    return _cached_edits(functions_at_fault(answer, method))


def _compiled(definition: Function, edit: Edit, original: CodeType) -> CodeType | None:
    """The function's code with the edit. Its tree is changed only while it is compiled."""
    undo = [(node, field, getattr(node, field)) for node, field, _ in edit.changes]
    # An enclosing function provides the variables that the original takes from outside.
    module: Any = ast.parse(f"def outer({', '.join(original.co_freevars)}): pass")
    module.body[0].body = [
        ast.Expr(definition) if isinstance(definition, ast.Lambda) else definition
    ]
    try:
        for node, field, value in edit.changes:
            setattr(node, field, value)
        with warnings.catch_warnings(action="ignore"):
            code = compile(ast.fix_missing_locations(module), original.co_filename, "exec")
    except (SyntaxError, ValueError, TypeError):
        return None
    finally:
        for node, field, value in reversed(undo):
            setattr(node, field, value)
    for name in ("outer", original.co_name):
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
    return code


def try_edits(
    answer: Any, method: str, observer: Observer, case: Any, first: int, seconds: float
) -> dict[str, Any]:
    """Try edits on one case for a while. Gives what each observed, and the number to go on from."""
    edits, deadline, results = _edits_of(answer, method), time.monotonic() + seconds, []
    number = first
    with fixed_randomness(), memory_capped():
        while edits.get(number) and time.monotonic() < deadline:
            if edited := edits.applied(number, answer):
                observation = observer(edited, case)
                if not observation["mistake"]:
                    results.append([number, observation["observed"]])
            number += 1
    return {"results": results, "next": number if edits.get(number) else None}


def observe_edit(
    answer: Any, method: str, number: int, observer: Observer, cases: Sequence[Any]
) -> list[Observation]:
    with memory_capped():
        return observe_cases(_edits_of(answer, method).applied(number, answer), observer, cases)


def places_of_edit(answer: Any, method: str, number: int) -> list[list[str]]:
    """For each place of an edit: its line, question and kind, and the name that it replaces."""
    found = _edits_of(answer, method).get(number)
    assert found is not None
    function, editor, whole = found
    places = []
    for edit in whole.parts or [whole]:
        name, place = getattr(edit.place, "id", ""), edit.place
        # To mark a single name or number would all but show the edit.
        if isinstance(place, ast.Name | ast.Constant) and edit.kind != "notebook_variable":
            place = editor.parents[place]
        quoted = quote(function.__code__, place if hasattr(place, "lineno") else edit.place)
        places.append([quoted, edit.asks, edit.kind, name])
    return places
