"""The small edits that could mend a function: each undoes one kind of slip that people make."""

import ast
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from minigraph.checker.running.source import Function, parents_in

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.MatMult, ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
_CONFUSED = """
    sum mean prod max; max min maximum minimum; argmax argmin max argsort sort; std var mean
    zeros ones zeros_like ones_like; empty zeros; any all; exp log sqrt square abs sign
    log2 log10 log; round int; ceil floor; size ndim shape; value grad; inputs outputs
    append extend add; keys values items; dot multiply; shuffle permutation; set list sorted
    Add Mul; forward backward; Input Variable
"""
_FAMILIES = [family.split() for line in _CONFUSED.splitlines() for family in line.split(";")]
_KEYWORDS: list[dict[str, Any]] = [
    {"axis": 0},
    {"axis": 1},
    {"keepdims": True},
    {"axis": 1, "keepdims": True},
]
_REDUCING = {"sum", "mean", "max", "min", "std", "var", "argmax", "argsort", "any", "prod"}
_WRAPPERS = """
    -E; E.T; E.copy(); E.value; E.grad; 1 - E; E + 1; E - 1; 2 * E; E / 2; E ** 2; E[::-1]; E()
    np.abs(E); np.sqrt(E); np.sum(E); np.mean(E); len(E); E[0]; E[:, None]; not E; Variable(E)
"""
_WITH_NAME = "E * N; E / N; E + N; E - N; E / len(N); E / N.size"


@dataclass(frozen=True)
class Edit:
    """`changes` gives new values to fields of some nodes. `place` is what the edit is about."""

    place: ast.AST
    changes: tuple[tuple[ast.AST, str, Any], ...]


class Editor:
    """Lists the edits of one function. Each method is one kind of edit."""

    def __init__(self, function: Function, notebook_names: list[str]) -> None:
        self.parents, self.notebook_names = parents_in(function), notebook_names
        body = function.body if isinstance(function.body, list) else [function.body]
        self.nodes = [node for statement in body for node in ast.walk(statement)]
        # From the top, and on each line from the inside out, so that the place found is small.
        self.nodes.reverse()
        self.nodes.sort(key=lambda node: getattr(node, "lineno", 0))
        self.function = function
        stored = [n.id for n in self.nodes if isinstance(n, ast.Name) and not _is_read(n)]
        arguments = [n.arg for n in ast.walk(function.args) if isinstance(n, ast.arg)]
        own = [ast.unparse(n) for n in self.nodes if _is_own_attribute(n)]
        names = dict.fromkeys([*arguments, *stored, *own, *["self.value"] * ("self" in arguments)])
        self.variables = [name for name in names if name not in ("self", "_")]

    def kinds(self) -> list[Callable[[Any], Iterator[Edit]]]:
        """The likeliest kinds come first, and those that add code last."""
        return [
            *(self.notebook_variable, self.statement, self.operator, self.constant, self.call),
            *(self.confused_name, self.assignment, self.order, self.part, self.variable),
            *(self.slice_bound, self.wrapped, self.extra_term),
        ]

    def _put(self, old: ast.AST, new: Any) -> tuple[ast.AST, str, Any]:
        parent = self.parents[old]
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list) and old in value:
                return parent, field, [new if item is old else item for item in value]
            if value is old:
                return parent, field, new
        raise LookupError(old)

    def _replaced(self, old: ast.AST, new: ast.AST) -> Edit:
        return Edit(old, (self._put(old, new),))

    def _is_operand(self, node: ast.AST) -> bool:
        """Whether this expression stands for a value, and not for a function or a module."""
        parent = self.parents[node]
        is_called = isinstance(parent, ast.Call) and parent.func is node
        is_module = isinstance(node, ast.Name) and node.id not in self.variables
        is_value = isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred)
        return is_value and _is_read(node) and not is_called and not is_module

    def _variables_for(self, node: ast.AST) -> list[str]:
        """Never the container that the statement fills: a list inside itself can hang NumPy."""
        while not isinstance(node, ast.stmt | ast.Lambda):
            node = self.parents[node]
        match node:
            case ast.Expr(ast.Call(ast.Attribute(filled))) | ast.AugAssign(filled):
                name = ast.unparse(filled)
            case ast.Assign([ast.Subscript(filled)]):
                name = ast.unparse(filled)
            case _:
                name = ""
        return [variable for variable in self.variables if variable != name]

    def notebook_variable(self, node: Any) -> Iterator[Edit]:
        if isinstance(node, ast.Name) and node.id in self.notebook_names:
            uses = [n for n in self.nodes if isinstance(n, ast.Name) and n.id == node.id]
            for name in self.variables if uses[0] is node else ():
                yield Edit(node, tuple((use, "id", name) for use in uses))

    def statement(self, node: Any) -> Iterator[Edit]:
        """Drop it, return it, swap it with the next, or move it into or out of a block."""
        block = getattr(self.parents[node], "body", None) if isinstance(node, ast.stmt) else None
        if not isinstance(block, list) or node not in block:
            return
        parent, i = self.parents[node], block.index(node)
        before, after = block[:i], block[i + 1 :]
        if isinstance(node, ast.Expr | ast.Assign) and not after:
            yield Edit(node, ((parent, "body", [*before, ast.Return(node.value)]),))
        if isinstance(parent, ast.For | ast.While | ast.If) and not (before and after):
            owner, field, outer = self._put(parent, parent)
            j = outer.index(parent) + (not after)
            moved = (owner, field, [*outer[:j], node, *outer[j:]])
            yield Edit(node, (moved, (parent, "body", before + after or [ast.Pass()])))
        if before and isinstance(before[-1], ast.For | ast.While | ast.If):
            inward = (before[-1], "body", [*before[-1].body, node])
            yield Edit(node, (inward, (parent, "body", before + after)))
        if after and isinstance(after[0], ast.For | ast.While):
            inward = (after[0], "body", [node, *after[0].body])
            yield Edit(node, (inward, (parent, "body", before + after)))
        if after:
            yield Edit(node, ((parent, "body", [*before, after[0], node, *after[1:]]),))
        if isinstance(node, ast.If):
            yield Edit(node, ((parent, "body", [*before, *node.body, *after]),))
            yield self._replaced(node, ast.While(node.test, node.body, []))
        yield self._replaced(node, ast.Pass())

    def operator(self, node: Any) -> Iterator[Edit]:
        if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
            others = _OPERATORS.get(type(node.op), [])
            if isinstance(getattr(node, "right", None), ast.Constant):
                others = [*others, ast.Pow]
            yield from (Edit(node, ((node, "op", other()),)) for other in others)
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            for other in _OPERATORS.get(type(node.ops[0]), _COMPARISONS):
                yield Edit(node, ((node, "ops", [other()]),))

    def constant(self, node: Any) -> Iterator[Edit]:
        if isinstance(node, ast.Constant) and isinstance(value := node.value, int | float):
            others = [value + 1, value - 1, 0, 1, value / 2, value * 10, value / 10]
            for other in [not value] if isinstance(value, bool) else dict.fromkeys(others):
                yield Edit(node, ((node, "value", other),))

    def call(self, node: Any) -> Iterator[Edit]:
        if not isinstance(node, ast.Call):
            return
        for keyword in node.keywords:
            yield Edit(node, ((node, "keywords", [k for k in node.keywords if k is not keyword]),))
        if getattr(node.func, "attr", "") in _REDUCING:
            for added in _KEYWORDS:
                more = [ast.keyword(name, ast.Constant(value)) for name, value in added.items()]
                yield Edit(node, ((node, "keywords", node.keywords + more),))
        for argument in node.args:
            if isinstance(argument, ast.Starred):
                yield self._replaced(argument, argument.value)
            else:
                yield self._replaced(argument, ast.Starred(argument, ast.Load()))

    def confused_name(self, node: Any) -> Iterator[Edit]:
        field = {ast.Name: "id", ast.Attribute: "attr"}.get(type(node))
        if field is None or getattr(node, field) in self.variables:
            return
        name = getattr(node, field)
        others = [other for family in _FAMILIES if name in family for other in family]
        for other in dict.fromkeys(others):
            if other != name:
                yield Edit(node, ((node, field, other),))
            parent = self.parents[node]
            if isinstance(parent, ast.Call) and parent.func is node:
                yield self._replaced(node, _filled(other if field == "attr" else f"np.{other}"))
        if ast.unparse(node).startswith("math."):
            yield self._replaced(node, _filled(f"np.{name}"))

    def assignment(self, node: Any) -> Iterator[Edit]:
        if isinstance(node, ast.AugAssign):
            total = ast.BinOp(_filled(ast.unparse(node.target)), node.op, node.value)
            for value in (total, node.value):
                yield self._replaced(node, ast.Assign([node.target], value))
        if isinstance(node, ast.Assign) and len(node.targets) == 1:
            target = node.targets[0]
            if isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
                for operator in (ast.Add, ast.Sub, ast.Mult):
                    total = ast.BinOp(_filled(ast.unparse(target)), operator(), node.value)
                    yield Edit(node, ((node, "value", total),))

    def order(self, node: Any) -> Iterator[Edit]:
        """Swap two operands, arguments or items, or move a pair of brackets."""
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Pow):
            if not isinstance(node.op, ast.Add | ast.Mult):
                yield self._replaced(node, ast.BinOp(node.right, node.op, node.left))
            if isinstance(left := node.left, ast.BinOp):
                inner = ast.BinOp(left.right, node.op, node.right)
                yield self._replaced(node, ast.BinOp(left.left, left.op, inner))
        if isinstance(node, ast.BinOp) and isinstance(right := node.right, ast.BinOp):
            inner = ast.BinOp(node.left, node.op, right.left)
            yield self._replaced(node, ast.BinOp(inner, right.op, right.right))
        field = {ast.Call: "args", ast.Tuple: "elts", ast.List: "elts"}.get(type(node), "")
        items = getattr(node, field, [])
        for i, j in itertools.combinations(range(len(items)), 2):
            swapped = list(items)
            swapped[i], swapped[j] = items[j], items[i]
            yield Edit(node, ((node, field, swapped),))

    def part(self, node: Any) -> Iterator[Edit]:
        """Keep just one part of an expression."""
        match node:
            case ast.BinOp(left, _, right):
                parts = [left, right]
            case ast.UnaryOp(_, inner) | ast.Attribute(inner) | ast.Subscript(inner):
                parts = [inner]
            case ast.Call(ast.Attribute(owner), arguments):
                parts = [owner, *arguments[:1]]
            case ast.Call(_, arguments):
                parts = arguments[:1]
            case _:
                parts = []
        if self._is_operand(node) if parts else False:
            yield from (self._replaced(node, part) for part in parts if self._is_operand(part))

    def variable(self, node: Any) -> Iterator[Edit]:
        is_leaf = isinstance(node, ast.Name | ast.Constant) or _is_own_attribute(node)
        if is_leaf and (self._is_operand(node) or _is_own_attribute(node) and _is_read(node)):
            for name in self._variables_for(node):
                if name != ast.unparse(node):
                    yield self._replaced(node, _filled(name))

    def slice_bound(self, node: Any) -> Iterator[Edit]:
        if not isinstance(node, ast.Slice):
            return
        yield Edit(node, ((node, "lower", node.upper), (node, "upper", node.lower)))
        if node.lower and node.upper:
            yield Edit(node, ((node, "upper", ast.BinOp(node.lower, ast.Add(), node.upper)),))
        for name in self.variables if node.step is None else ():
            yield Edit(node, ((node, "step", _filled(name)),))

    def wrapped(self, node: Any) -> Iterator[Edit]:
        if self._is_operand(node) and not isinstance(node, ast.Constant | ast.Tuple):
            for template in _WRAPPERS.replace("\n", ";").split(";"):
                if template.strip():
                    yield self._replaced(node, _filled(template.strip(), node))

    def extra_term(self, node: Any) -> Iterator[Edit]:
        """Multiply, divide, add or subtract a variable, at the top of an expression."""
        if self._is_operand(node) and not isinstance(self.parents[node], ast.BinOp | ast.Attribute):
            for template, name in itertools.product(
                _WITH_NAME.split("; "), self._variables_for(node)
            ):
                yield self._replaced(node, _filled(template.replace("N", name, 1), node))


def _is_read(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _is_own_attribute(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def _filled(template: str, expression: ast.AST | None = None) -> Any:
    """An expression from a template, with `expression` in the place of the name E."""
    tree = ast.parse(template, mode="eval")
    for node in ast.walk(tree) if expression else ():
        for field, value in ast.iter_fields(node):
            if isinstance(value, list) and [getattr(item, "id", "") for item in value] == ["E"]:
                setattr(node, field, [expression])
                return tree.body
            if getattr(value, "id", "") == "E":
                setattr(node, field, expression)
                return tree.body
    return tree.body
