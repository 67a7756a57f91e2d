"""Errors in arithmetic and in conditions."""

import ast
from typing import Any

import numpy as np

from minigraph.checker.running.crash_meanings.values import (
    Meaning,
    broadcast,
    is_array,
    is_float,
    quoted,
    shape_of,
)
from minigraph.checker.running.crash_site import CrashSite


def bad_operands(site: CrashSite) -> Meaning:
    if not isinstance(site.node, ast.BinOp | ast.AugAssign | ast.Compare | ast.UnaryOp):
        return None
    operands, operator = site.operands(), getattr(site.node, "op", None)
    values = [site.value(operand) for operand in operands]
    if isinstance(operator, ast.BitXor):
        return "`^` is not a power in Python.", "It works on bits. Which operator is the power?"
    if isinstance(site.error, ZeroDivisionError):
        return f"it divides by {quoted(operands[-1])}, which is 0.", "Should that ever be 0?"
    for operand, value in zip(operands, values, strict=True):
        if isinstance(site.error, TypeError) and callable(value):
            asks = "A function only runs when brackets follow it. Are they missing?"
            return f"{quoted(operand)} is a function, not a number.", asks
        if isinstance(site.error, TypeError) and isinstance(value, list | tuple | dict | set):
            asks = "Did you mean one of its items, its length, or an array?"
            return f"{quoted(operand)} is a {type(value).__name__}, not a number or an array.", asks
    shapes = [shape_of(value) for value in values]
    if None in shapes or len(shapes) != 2:
        return None
    if isinstance(operator, ast.MatMult):
        return matrix_product(*shapes)
    result = broadcast(*shapes)
    if result is None:
        asks = "Lined up from the right, two axes have to be equal, or one of them 1. "
        if isinstance(operator, ast.Mult) and len(shapes[0] or ()) == len(shapes[1] or ()) == 2:
            asks += "`*` multiplies entry by entry, and `@` is the matrix product. "
        says = f"shapes {shapes[0]} and {shapes[1]} can't be combined entry by entry."
        return says, asks + "Which shape did you expect each side to have?"
    if isinstance(site.node, ast.AugAssign) and is_array(values[0]):
        target = quoted(operands[0])
        if result != shapes[0]:
            says = f"it writes a result of shape {result} into {target}, of shape {shapes[0]}."
            return says, "An operator such as `+=` keeps its array. Which shape do you want here?"
        if not is_float(values[0]) and isinstance(site.error, TypeError):
            asks = "An operator such as `+=` keeps its array's type. Where was it made of integers?"
            return f"{target} holds integers, so it can't take floats in place.", asks
    return None


def matrix_product(left: Any, right: Any) -> Meaning:
    if not left or not right:
        return "a matrix product needs arrays, not a single number.", "Did you mean `*`?"
    inner = left[-1], right[-2:][0]
    if inner[0] == inner[1]:
        return None
    asks = "The last axis of the first factor has to match the rows of the second. "
    if min(len(left), len(right)) > 2:
        asks += "`@` sums over just that one axis. Over which axes does your product have to sum?"
    elif left == right:
        asks += "These have the same shape: do you need a matrix product, or one entry by entry?"
    else:
        asks += "Which order, and which transpose, gives the shape that you need?"
    return f"shapes {left} and {right} have no matrix product, as {inner[0]} ≠ {inner[1]}.", asks


def truth_of_array(site: CrashSite) -> Meaning:
    if not isinstance(site.error, ValueError):
        return None
    match site.node:
        case ast.Call(ast.Name("max" | "min" | "any" | "all" as name)):
            word = f"Python's own `{name}`"
        case ast.If() | ast.While() | ast.IfExp() | ast.BoolOp() | ast.Compare() | ast.UnaryOp():
            word = "a condition with `if`, `and`, `or` or `not`"
        case _:
            return None
    parts = (n for part in site.operands() for n in ast.walk(part) if isinstance(n, ast.expr))
    if not any(isinstance(x, np.ndarray) and x.size > 1 for x in map(site.value, parts)):
        return None
    asks = "Should that be one number? Or does each entry need its own choice, from NumPy?"
    compared = (n for n in ast.walk(site.node) if isinstance(n, ast.Compare))
    if any(isinstance(n.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn) for n in compared):
        asks = (
            "Arrays are compared entry by entry. Do you mean to compare their values, or to tell "
            "which array it is? Two inputs can hold equal values."
        )
    return f"{word} makes one choice, but it is given a whole array.", asks
