"""The small edits that could mend a function: each undoes one kind of slip that people make."""

import ast
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from minigraph.checker.running.common_confusions import (
    COMPARISONS,
    FAMILIES,
    KEYWORDS,
    OPERATORS,
    QUESTIONS,
    REDUCING,
    WITH_NAME,
    WRAPPERS,
)
from minigraph.checker.running.source import Function, parents_in


@dataclass(frozen=True)
class Edit:
    """`changes` gives new values to fields of some nodes. `place` is what the edit is about."""

    place: ast.AST
    changes: tuple[tuple[ast.AST, str, Any], ...]
    #: A question that fits better than the one for its whole kind.
    asks: str = ""
    #: The method of `Editor` that made it.
    kind: str = ""
    #: For two edits at once, the two.
    parts: tuple["Edit", ...] = ()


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
        self.arguments = arguments
        own = [ast.unparse(n) for n in self.nodes if _is_own_attribute(n)]
        names = dict.fromkeys([*arguments, *stored, *own, *["self.value"] * ("self" in arguments)])
        self.variables = [name for name in names if name not in ("self", "_")]

    def kinds(self) -> list[Callable[[Any], Iterator[Edit]]]:
        """The likeliest kinds come first, and those that add code last."""
        return [
            *(self.notebook_variable, self.statement, self.operator, self.constant, self.call),
            *(self.confused_name, self.assignment, self.order, self.brackets),
            *(self.sequence, self.deletion),
            *(self.part, self.variable, self.slice_bound, self.wrapped, self.extra_term),
        ]

    def _put(self, old: ast.AST, new: Any) -> tuple[ast.AST, str, Any]:
        parent = self.parents[old]
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list) and old in value:
                return parent, field, [new if item is old else item for item in value]
            if value is old:
                return parent, field, new
        raise LookupError(old)

    def _replaced(self, old: ast.AST, new: ast.AST, asks: str = "") -> Edit:
        return Edit(old, (self._put(old, new),), asks)

    def _is_operand(self, node: ast.AST) -> bool:
        """Whether this expression stands for a value, and not for a function or a module."""
        parent = self.parents[node]
        is_called = isinstance(parent, ast.Call) and parent.func is node
        root = node.value if isinstance(node, ast.Attribute) else node
        is_module = isinstance(root, ast.Name) and root.id not in (*self.variables, "self")
        is_module = is_module or ast.unparse(node) == "self"
        is_value = isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred)
        return is_value and _is_read(node) and not is_called and not is_module

    def _is_sole_use(self, node: ast.AST) -> bool:
        """Whether this is the one use of an assigned variable. Its own line is the better place."""
        uses = [
            n for n in self.nodes if isinstance(n, ast.Name) and n.id == getattr(node, "id", "")
        ]
        assigned = [n for n in uses if isinstance(self.parents[n], ast.Assign) and not _is_read(n)]
        return len(uses) == 2 and len(assigned) == 1 and vars(node)["id"] not in self.arguments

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
            if uses[0] is node and "self.value" in self.variables:
                own = ast.Assign([ast.Name(node.id, ast.Store())], _filled(f"self.{node.id}"))
                yield Edit(node, ((self.function, "body", [own, *vars(self.function)["body"]]),))

    def statement(self, node: Any) -> Iterator[Edit]:
        """Keep its result, or move it into or out of a block."""
        block = getattr(self.parents[node], "body", None) if isinstance(node, ast.stmt) else None
        if not isinstance(block, list) or node not in block:
            return
        parent, i = self.parents[node], block.index(node)
        before, after = block[:i], block[i + 1 :]
        if isinstance(node, ast.Expr | ast.Assign) and not after:
            returning = (parent, "body", [*before, ast.Return(node.value)])
            yield Edit(node, (returning,), "What becomes of the result of that line?")
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call | ast.BinOp):
            used = {ast.unparse(part) for part in ast.walk(node.value)}
            for name in filter(used.__contains__, self.variables):
                kept = ast.Assign([_as_target(name)], node.value)
                yield self._replaced(node, kept, "What becomes of the result of that line?")
        if isinstance(node, ast.Assign) and isinstance(parent, ast.For | ast.While):
            yield from self._under_another_name(node, after)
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
        if isinstance(node, ast.If):
            asks = "When, and how many times, should that block run?"
            yield Edit(node, ((parent, "body", [*before, *node.body, *after]),), asks)
            yield self._replaced(node, ast.While(node.test, node.body, []), asks)

    def _under_another_name(self, assignment: Any, later: list[ast.stmt]) -> Iterator[Edit]:
        if isinstance(target := assignment.targets[0], ast.Name):
            uses = (n for line in later for n in ast.walk(line) if isinstance(n, ast.Name))
            renamed = [target, *(use for use in uses if use.id == target.id)]
            asks = (
                f"That line overwrites `{target.id}`. Does the next round still need the old one?"
            )
            yield Edit(assignment, tuple((use, "id", "_renamed") for use in renamed), asks)

    def sequence(self, node: Any) -> Iterator[Edit]:
        block = getattr(self.parents[node], "body", None)
        if isinstance(block, list) and node in block[:-1]:
            i = block.index(node)
            swapped = [*block[:i], block[i + 1], node, *block[i + 2 :]]
            yield Edit(node, ((self.parents[node], "body", swapped),))

    def deletion(self, node: Any) -> Iterator[Edit]:
        if isinstance(node, ast.stmt):
            yield self._replaced(node, ast.Pass())

    def operator(self, node: Any) -> Iterator[Edit]:
        if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
            others = OPERATORS.get(type(node.op), [])
            if isinstance(right := getattr(node, "right", None), ast.Constant):
                # `* 1` would only drop the constant, which is another kind of edit.
                others = [*others, ast.Pow] if right.value != 1 else others[:1]
            yield from (Edit(node, ((node, "op", other()),)) for other in others)
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            for other in OPERATORS.get(type(node.ops[0]), COMPARISONS):
                asks = "Is that the right comparison, also when the two sides are equal?"
                yield Edit(node, ((node, "ops", [other()]),), asks)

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
        if getattr(node.func, "attr", "") in REDUCING:
            for added in KEYWORDS:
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
        others = [other for family in FAMILIES if name in family for other in family]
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
        if isinstance(node, ast.Assign) and len(node.targets) > 1:
            each = ast.Tuple([node.value] * len(node.targets), ast.Load())
            apart = ast.Assign([ast.Tuple(node.targets, ast.Store())], each)
            yield self._replaced(node, apart, "How many objects does that line make?")
        if isinstance(node, ast.Assign) and len(node.targets) == 1:
            target = node.targets[0]
            if isinstance(target, ast.Name) and target.id in self.arguments:
                held = ast.Attribute(_filled(target.id), "value", ast.Store())
                asks = "Does that change the object that was passed in, or only your name for it?"
                yield Edit(node, ((node, "targets", [held]),), asks)
            yield self._replaced(node, ast.Expr(node.value), "What does that line assign?")
            if isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
                for operator in (ast.Add, ast.Sub, ast.Mult):
                    total = ast.BinOp(_filled(ast.unparse(target)), operator(), node.value)
                    yield Edit(node, ((node, "value", total),))

    def brackets(self, node: Any) -> Iterator[Edit]:
        """Group the same parts in another way."""
        groupings: list[ast.AST] = []
        match node:
            case ast.BinOp(ast.BinOp(a, first, b), second, c):
                groupings += [ast.BinOp(a, first, ast.BinOp(b, second, c))]
                if isinstance(c, ast.Constant):  # `a * b * 2` for `a * b ** 2`
                    power = ast.BinOp(a, first, ast.BinOp(b, ast.Pow(), c))
                    yield self._replaced(node, power, QUESTIONS["operator"])
            case ast.BinOp(ast.Call(function, [a, *more], keywords), operator, b):
                groupings += [ast.Call(function, [ast.BinOp(a, operator, b), *more], keywords)]
            case ast.Call(function, [ast.BinOp(a, operator, b), *more], keywords):
                groupings += [ast.BinOp(ast.Call(function, [a, *more], keywords), operator, b)]
            case ast.Call(outer, [ast.Call(inner, arguments, keywords)], []):
                groupings += [ast.Call(inner, [ast.Call(outer, arguments, [])], keywords)]
            case ast.Compare(ast.BinOp(a, operator, b), comparisons, others):
                groupings += [ast.BinOp(a, operator, ast.Compare(b, comparisons, others))]
        match node:
            case ast.BinOp(a, first, ast.BinOp(b, second, c)):
                groupings += [ast.BinOp(ast.BinOp(a, first, b), second, c)]
            case ast.Call(function, [*rest, a, b], keywords):
                paired = ast.Call(function, [*rest, ast.Tuple([a, b], ast.Load())], keywords)
                asks = "How many arguments should that call get? A shape is a single one."
                yield self._replaced(node, paired, asks)
        yield from (self._replaced(node, grouping) for grouping in groupings)

    def order(self, node: Any) -> Iterator[Edit]:
        """Swap two operands, arguments or items."""
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div | ast.MatMult):
            yield self._replaced(node, ast.BinOp(node.right, node.op, node.left))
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
        if isinstance(self.parents[node], ast.Subscript):
            columns = ast.Tuple([ast.Slice(), node], ast.Load())
            yield self._replaced(node, columns, "Along which axis does that slice cut?")
        if node.lower and node.upper:
            yield Edit(node, ((node, "upper", ast.BinOp(node.lower, ast.Add(), node.upper)),))
        if not (node.lower or node.upper or node.step):
            for name in self.variables:
                asks = "A `:` takes every row. Which entries do you mean to pick?"
                yield self._replaced(node, _filled(f"np.arange(len({name}))"), asks)
        for name in self.variables if node.step is None else ():
            yield Edit(node, ((node, "step", _filled(name)),))

    def wrapped(self, node: Any) -> Iterator[Edit]:
        is_plain = isinstance(node, ast.Constant | ast.Tuple) or self._is_sole_use(node)
        if self._is_operand(node) and not is_plain:
            is_new_array = ast.unparse(node).startswith(("np.zeros", "np.ones", "np.empty"))
            for asks, template in _templates(WRAPPERS):
                asks = "Is that the right array to start from?" if is_new_array else asks
                yield self._replaced(node, _filled(template, node), asks)

    def extra_term(self, node: Any) -> Iterator[Edit]:
        """Combine the whole of an expression with a variable."""
        is_inside = isinstance(self.parents[node], ast.BinOp | ast.Attribute)
        if self._is_operand(node) and not is_inside:
            for asks, template in _templates(WITH_NAME):
                if "[" in template or not self._is_sole_use(node):
                    for name in self._variables_for(node):
                        yield self._replaced(node, _filled(template.replace("N", name), node), asks)


def _templates(by_question: dict[str, str]) -> Iterator[tuple[str, str]]:
    return ((asks, one) for asks, several in by_question.items() for one in several.split("; "))


def _as_target(name: str) -> Any:
    target = _filled(name)
    target.ctx = ast.Store()
    return target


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
