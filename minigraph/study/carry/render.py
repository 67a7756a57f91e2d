"""Lay the carried answers out as modules: one for each node, and one for each function."""

import ast
import sys
from collections import defaultdict
from collections.abc import Mapping

from minigraph.check import EXERCISES
from minigraph.study.carry.merge import merge
from minigraph.study.carry.syntax import (
    Blocks,
    Definition,
    Import,
    bound,
    calls,
    given_alias,
    givens,
    parse,
    reads,
    replace,
    unused_name,
)

#: The blocks of each carried answer, by exercise.
Answers = Mapping[str, Blocks]


def asks_for(blocks: Blocks) -> set[str]:
    """The exercises whose answers these blocks get from `given`."""
    return {id for block in blocks for id in givens(block).values()}


def _backward_of(id: str, answers: Answers) -> str | None:
    """The carried answer that adds a backward to this exercise's node, if there is one."""
    return next((e.id for e in EXERCISES.values() if e.builds_on == id and e.id in answers), None)


def module_of(id: str, answers: Answers) -> str:
    """`linear` for both halves of Linear, unless the backward brought a forward of its own."""
    backward = _backward_of(id, answers)
    if backward is None or id in asks_for(answers[backward]):
        id = id.removesuffix("-forward").removesuffix("-backward")
    return id.replace("-", "_")


def _merged(id: str, answers: Answers) -> Blocks:
    """An answer, with the learner's forward merged in if it builds on that."""
    exercise = EXERCISES[id]
    forward = exercise.builds_on
    if forward is not None and forward in answers and forward in asks_for(answers[id]):
        return merge(answers[forward], answers[id], exercise.name, forward)
    return answers[id]


def module_text(module: str, answers: Answers) -> str:
    """The source of one module."""
    ids = [id for id in EXERCISES if id in answers and module_of(id, answers) == module]
    last = max(ids, key=lambda id: EXERCISES[id].builds_on is not None)
    blocks = _linked(_merged(last, answers), answers)
    name = EXERCISES[last].name
    code = [block for block in blocks if not isinstance(parse(block), Import)]
    needed = {name, "annotations"}.union(*map(reads, code))
    imports = [b for b in blocks if b not in code and bound(parse(b)) & needed]
    text = f'"""{name}, as you wrote it for {" and ".join(ids)}."""\n'
    text += "".join(f"\n{group}\n" for group in _import_groups(imports))
    above_is_definition = False
    for i, block in enumerate(code):
        is_definition = isinstance(parse(block), Definition)
        blank_lines = 2 if is_definition or above_is_definition else 0 if i else 1
        text += "\n" * blank_lines + block + "\n"
        above_is_definition = is_definition
    return text


def export_line(id: str, answers: Answers) -> str:
    """The line of `__init__.py` that offers this exercise's answer."""
    return _import_of(_backward_of(id, answers) or id, answers, EXERCISES[id].name)


def _import_of(id: str, answers: Answers, alias: str) -> str:
    name = EXERCISES[id].name
    return f"from .{module_of(id, answers)} import {name}" + f" as {alias}" * (alias != name)


def _linked(blocks: Blocks, answers: Answers) -> Blocks:
    """`given` becomes an import where the package holds that answer, and stays where not."""
    linked, names = [], {}
    for block in blocks:
        alias, asked = given_alias(block) or ("", "")
        if asked in answers:
            linked.append(_import_of(asked, answers, alias))
            continue
        # Outside a lesson, `toolkit` has to be told whose pieces to use.
        toolkits = [call for call in calls(parse(block), "toolkit") if not call.args]
        edits = [(call, f"{ast.unparse(call.func)}(__file__)") for call in toolkits]
        for call, id in givens(block).items():
            if id in answers:
                if id not in names:
                    names[id] = unused_name(EXERCISES[id].name, blocks + linked)
                    linked.append(_import_of(id, answers, names[id]))
                edits.append((call, names[id]))
        linked.append(replace(block, edits))
    return linked


def _import_groups(imports: Blocks) -> list[str]:
    """In the usual order: future, standard library, other packages, minigraph, this package."""
    names = defaultdict(list)
    for block in sorted(set(imports)):
        opening, _, name = block.partition(" import ")
        names[opening].append(name)
    groups = defaultdict(list)
    for opening in sorted(names, key=lambda opening: opening.startswith("from")):
        top = opening.split()[1].partition(".")[0]
        rank = {"__future__": 0, "minigraph": 3, "": 4}.get(
            top, 2 - (top in sys.stdlib_module_names)
        )
        listed = ", ".join(names[opening])
        groups[rank].append(f"{opening} import {listed}" if listed else opening)
    return ["\n".join(lines) for _, lines in sorted(groups.items())]
