"""Read and edit the text of a statement, without losing its comments or its layout."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

Blocks = list[str]
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Use(NamedTuple):
    """A global name in a statement. A `deferred` one is looked up only when a function runs."""

    node: ast.Name
    deferred: bool


@lru_cache(maxsize=2048)
def parse(block: str) -> ast.stmt:
    """The one statement in a block."""
    return ast.parse(block).body[0]


def bound(node: ast.AST) -> set[str]:
    """The names that a statement gives a value to, in its own scope."""
    if isinstance(node, Definition):
        return {node.name}
    if isinstance(node, Import):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.Lambda | _Comprehension):
        return set()
    names = {node.name} if isinstance(node, ast.ExceptHandler) and node.name else set()
    return names.union(*map(bound, ast.iter_child_nodes(node)))


@lru_cache(maxsize=2048)
def uses(block: str) -> tuple[Use, ...]:
    """Every place where a block reads or assigns a global name."""
    return tuple(_uses(parse(block), local=set(), inherited=set(), deferred=False))


@lru_cache(maxsize=2048)
def reads(block: str) -> set[str]:
    """The global names that a block reads."""
    return {use.node.id for use in uses(block) if not isinstance(use.node.ctx, ast.Store)}


def _uses(node: ast.AST, local: set[str], inherited: set[str], deferred: bool) -> Iterator[Use]:
    """`inherited` is what a nested function sees of `local`: all but a class's own names."""
    if isinstance(node, ast.Name) and node.id not in local:
        yield Use(node, deferred)
    own = _locals(node) | inherited
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if not isinstance(child, ast.AST):
                continue
            if isinstance(node, _Function) and field == "body":
                yield from _uses(child, own, own, True)
            elif isinstance(node, _Comprehension):
                yield from _uses(child, own, own, deferred)
            elif isinstance(node, ast.ClassDef) and field == "body":
                # In `forward = forward`, the right side is still the global.
                stores = _uses(child, own, inherited, deferred)
                yield from (u for u in stores if u.deferred or isinstance(u.node.ctx, ast.Load))
                own |= bound(child)
            else:
                later = deferred or field in ("annotation", "returns")
                yield from _uses(child, local, inherited, later)


def _locals(node: ast.AST) -> set[str]:
    if isinstance(node, _Comprehension):
        return set().union(*(bound(loop.target) for loop in node.generators))
    if not isinstance(node, _Function):
        return set()
    names = {argument.arg for argument in ast.walk(node.args) if isinstance(argument, ast.arg)}
    names = names.union(*map(bound, node.body if isinstance(node.body, list) else []))
    declared = (part.names for part in ast.walk(node) if isinstance(part, ast.Global))
    return names.difference(*declared)


@lru_cache(maxsize=4096)
def calls(node: ast.AST, function: str) -> list[ast.Call]:
    """The calls of `function(...)`, or of `anything.function(...)`."""
    return [
        call
        for call in ast.walk(node)
        if isinstance(call, ast.Call)
        and function in (getattr(call.func, "id", None), getattr(call.func, "attr", None))
    ]


def givens(block: str) -> dict[ast.Call, str]:
    """Each call like `given("in-degrees")`, and the exercise that it asks for."""
    return {
        call: str(call.args[0].value)
        for call in calls(parse(block), "given")
        if call.args and isinstance(call.args[0], ast.Constant)
    }


def given_alias(block: str) -> tuple[str, str] | None:
    """The name and the exercise, if a block is just `name = given("exercise")`."""
    match parse(block):
        case ast.Assign([ast.Name(name)], ast.Call() as call) if call in givens(block):
            return name, givens(block)[call]
    return None


def replace(block: str, edits: Iterable[tuple[Any, str]]) -> str:
    """Put new text in the place of each of these nodes of `parse(block)`."""
    text = block.encode()  # The parser counts columns in bytes.
    starts = [0, *(newline.end() for newline in re.finditer(b"\n", text))]
    for node, new in sorted(edits, key=lambda e: (e[0].lineno, e[0].col_offset), reverse=True):
        first = starts[node.lineno - 1] + node.col_offset
        last = starts[node.end_lineno - 1] + node.end_col_offset
        text = text[:first] + new.encode() + text[last:]
    return text.decode()


def rename(block: str, names: Mapping[str, str]) -> str:
    """Give global names new ones. Locals, attributes and strings that look the same stay."""
    node = parse(block)
    if isinstance(node, Import):
        new = [names[old] for old in bound(node) if old in names]
        return import_text(node, ast.alias(node.names[0].name, new[0])) if new else block
    edits: list[tuple[ast.AST, str]]
    edits = [(use.node, names[use.node.id]) for use in uses(block) if use.node.id in names]
    for part in ast.walk(node):
        if isinstance(part, ast.Global):
            edits.append((part, "global " + ", ".join(names.get(n, n) for n in part.names)))
    block = replace(block, edits)
    if isinstance(node, Definition) and node.name in names:
        head = rf"^((?:async +)?def|class) +{node.name}\b"
        block = re.sub(head, rf"\1 {names[node.name]}", block, count=1, flags=re.MULTILINE)
    return block


def import_text(node: Import, alias: ast.alias) -> str:
    """An import like `node`, of this one name. A block never imports more."""
    if isinstance(node, ast.Import):
        return ast.unparse(ast.Import([alias]))
    return ast.unparse(ast.ImportFrom(node.module, [alias], node.level))


def first_line(node: ast.stmt) -> int:
    """Where a statement starts, counting its decorators."""
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def unused_name(wish: str, blocks: Iterable[str]) -> str:
    """`wish`, with as many underscores after it as make it new to these blocks."""
    words = set(re.findall(r'(?<!given\(")\b\w+', "\n".join(blocks)))
    while wish in words:
        wish += "_"
    return wish
