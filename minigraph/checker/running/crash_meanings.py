"""What an error means at the place where it happened.

Each rule looks at the type of the error, the failed expression and its values, and never at the
error's text. It returns what happened and a question, or None if it does not apply.
"""

import ast
import builtins
import difflib
import inspect
import traceback
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from minigraph.checker import layout
from minigraph.checker.running.crash_site import UNKNOWN, CrashSite, described
from minigraph.graph import GraphError, Node

Meaning = tuple[str, str] | None
_REDUCTIONS = (np.max, np.min, np.sum, np.prod, np.mean, np.amax, np.amin)
_STACKING = (*_REDUCTIONS, np.array, np.asarray, np.stack, np.average, np.size, np.shape)

_NOT_YET = {
    "value": "A node gets its value when it is fed or computed. Has that happened by this line? "
    "To build a graph, use the node itself.",
    "grad": "A node gets its gradient in a backward pass. Has it been given one by this line?",
}


def meaning_of(site: CrashSite) -> Meaning:
    return next(filter(None, (rule(site) for rule in _RULES)), None)


def _code(node: ast.AST) -> str:
    return f"`{ast.unparse(node)[:60]}`"


def _similar(name: str, names: Iterable[str]) -> str:
    by_lower = {other.lower(): other for other in names if other != name}
    found = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0.75)
    return by_lower[found[0]] if found else ""


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic)


def _is_float(value: Any) -> bool:
    return isinstance(value, float) or (_is_array(value) and value.dtype.kind == "f")


def _shape(value: Any) -> tuple[int, ...] | None:
    return np.shape(value) if _is_array(value) or isinstance(value, int | float) else None


def _broadcast(*shapes: Any) -> tuple[int, ...] | None:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        return None


def _unknown_name(site: CrashSite) -> Meaning:
    if not isinstance(site.error, NameError):
        return None
    name = site.error.name or getattr(site.node, "id", "that variable")
    if isinstance(site.error, UnboundLocalError):
        asks = "A name that a function assigns to is its own. Where does it get its first value?"
        return f"`{name}` is used before it has a value.", asks
    says = f"there is no name `{name}` here."
    if hasattr(site.locals.get("self"), name):
        return says, f"The object has an attribute of that name. Did you mean `self.{name}`?"
    if similar := _similar(name, [*site.names, *dir(builtins)]):
        return says, f"Did you mean `{similar}`?"
    if hasattr(np, name):
        return says, f"NumPy has a function of that name. Did you mean `np.{name}`?"
    known = ", ".join(f"`{other}`" for other in site.locals if other.isidentifier()) or "nothing"
    return says, f"At that point the function knows {known}. Where should `{name}` come from?"


def _none(site: CrashSite) -> Meaning:
    if not isinstance(site.error, TypeError | AttributeError | ValueError):
        return None
    for operand in site.operands():
        value = site.value(operand)
        if isinstance(value, list | tuple) and any(item is None for item in value):
            return f"{_code(operand)} holds a None.", "Should that have had a value by now?"
        if value is not None or isinstance(operand, ast.Constant):
            continue
        says = f"{_code(operand)} is None"
        if isinstance(operand, ast.Attribute) and isinstance(site.value(operand.value), Node):
            asks = _NOT_YET.get(operand.attr, "Which line should have set it by now?")
            return f"{says}: that node has none yet.", asks
        origin = operand if isinstance(operand, ast.Call) else site.assigned_to(operand)
        if isinstance(origin, ast.Call):
            called, function = _code(origin.func), site.value(origin.func)
            if inspect.isfunction(getattr(function, "__func__", function)):
                return f"{called} returns None.", f"Is a `return` missing in {called}?"
            if getattr(origin.func, "attr", "") != "get":
                asks = "That call changes something in place. Do you need its result at all?"
                return f"{says}, because {called} returns nothing.", asks
        return f"{says}.", "Which line should have given it a value by now?"
    return None


def _missing_attribute(site: CrashSite) -> Meaning:
    error = site.error
    if not isinstance(error, AttributeError) or not (name := error.name):
        return None
    owner = error.obj
    text = _code(site.node.value) if isinstance(site.node, ast.Attribute) else "that object"
    if owner is None:
        return f"{text} is None, so it has no `{name}`.", "What should have given it a value?"
    if _is_array(owner) and name in ("value", "grad", "inputs"):
        return f"{text} is already an array, not a node.", f"Do you need `.{name}` there?"
    if isinstance(owner, Node) and hasattr(np.ndarray, name) and text != "`self`":
        return f"{text} is a node, and only arrays have `{name}`.", "Did you mean its value?"
    if isinstance(owner, list | tuple | int | float) and hasattr(np.ndarray, name):
        says = f"{text} is a plain Python {type(owner).__name__}, and only arrays have `{name}`."
        return says, "Which of your values is the array that you meant?"
    what = text if inspect.ismodule(owner) or text == "`self`" else f"{text}, {described(owner)},"
    says = f"{what} has no `{name}`."
    if similar := _similar(name, dir(owner)):
        return says, f"Did you mean `{similar}`?"
    if text == "`self`":
        if name in site.locals:
            return says, f"There is an argument or a variable called `{name}`. Did you mean that?"
        return says, f"Which line stores `self.{name}`, and does it run before this one?"
    if hasattr(np, name) and _is_array(owner):
        return says, f"NumPy has that as a function. Did you mean `np.{name}(...)`?"
    return says, "Is that the right name, and the kind of object that you expected there?"


def _node_for_value(site: CrashSite) -> Meaning:
    if not isinstance(site.error, TypeError | GraphError):
        return None
    if isinstance(site.node, ast.Call):
        module = getattr(site.value(site.node.func), "__module__", None) or "numpy"
        if module.partition(".")[0] not in ("numpy", "builtins", "math"):
            return None
    for operand in site.operands():
        if isinstance(site.value(operand), Node) and _code(operand) != "`self`":
            asks = "Do you need the node itself there, or something that it holds?"
            return f"{_code(operand)} is a node, not an array or a list.", asks
    return None


def _operator(site: CrashSite) -> Meaning:
    if not isinstance(site.node, ast.BinOp | ast.AugAssign | ast.Compare | ast.UnaryOp):
        return None
    operands, operator = site.operands(), getattr(site.node, "op", None)
    values = [site.value(operand) for operand in operands]
    if isinstance(operator, ast.BitXor):
        return "`^` is not a power in Python.", "It works on bits. Which operator is the power?"
    if isinstance(site.error, ZeroDivisionError):
        return f"it divides by {_code(operands[-1])}, which is 0.", "Should that ever be 0?"
    for operand, value in zip(operands, values, strict=True):
        if isinstance(site.error, TypeError) and callable(value):
            asks = "A function only runs when brackets follow it. Are they missing?"
            return f"{_code(operand)} is a function, not a number.", asks
        if isinstance(site.error, TypeError) and isinstance(value, list | tuple | dict | set):
            asks = "Did you mean one of its items, its length, or an array?"
            return f"{_code(operand)} is a {type(value).__name__}, not a number or an array.", asks
    shapes = [_shape(value) for value in values]
    if None in shapes or len(shapes) != 2:
        return None
    if isinstance(operator, ast.MatMult):
        return _matrix_product(*shapes)
    result = _broadcast(*shapes)
    if result is None:
        asks = "Lined up from the right, two axes have to be equal, or one of them 1. "
        if isinstance(operator, ast.Mult) and len(shapes[0] or ()) == len(shapes[1] or ()) == 2:
            asks += "`*` multiplies entry by entry, and `@` is the matrix product. "
        says = f"shapes {shapes[0]} and {shapes[1]} can't be combined entry by entry."
        return says, asks + "Which shape did you expect each side to have?"
    if isinstance(site.node, ast.AugAssign) and _is_array(values[0]):
        target = _code(operands[0])
        if result != shapes[0]:
            says = f"it writes a result of shape {result} into {target}, of shape {shapes[0]}."
            return says, "An operator such as `+=` keeps its array. Which shape do you want here?"
        if not _is_float(values[0]) and isinstance(site.error, TypeError):
            asks = "An operator such as `+=` keeps its array's type. Where was it made of integers?"
            return f"{target} holds integers, so it can't take floats in place.", asks
    return None


def _matrix_product(left: Any, right: Any) -> Meaning:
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


def _truth_of_array(site: CrashSite) -> Meaning:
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


def _indexing(site: CrashSite) -> Meaning:
    if not isinstance(site.node, ast.Subscript):
        return None
    owner, index = site.value(site.node.value), site.value(site.node.slice)
    text = _code(site.node.value)
    if isinstance(site.error, KeyError):
        key = layout.text(site.error.args[0]) if index is UNKNOWN else described(index)
        return f"{text} has no entry for {key}.", "Which line should have put it there by now?"
    if callable(owner):
        return f"{text} is a function, and can't be indexed.", "Did you mean round brackets?"
    for part in site.indices():
        if _is_float(value := site.value(part)) and np.ndim(value):
            asks = "Do you mean it to hold positions, or True and False for the entries to pick?"
            return f"{_code(part)} holds floats, so it can't be an index.", asks
        if _is_float(value):
            asks = "`/` always gives a float. Where does this one come from?"
            return f"{_code(part)} is a float, but an index has to be a whole number.", asks
    if isinstance(site.error, IndexError):
        return _out_of_range(site, text, owner)
    if isinstance(site.parent, ast.Assign) and isinstance(site.node.ctx, ast.Store):
        slot, new = _shape(site.value(site.node)), _shape(site.value(site.parent.value))
        if slot is not None and new is not None and _broadcast(slot, new) != slot:
            says = f"it stores an array of shape {new} in a place of shape {slot}."
            return (
                says,
                "Assigning to `x[...]` keeps x's shape. Which of the two is not as it should be?",
            )
    if isinstance(owner, list | tuple) and isinstance(site.error, TypeError):
        asks = "Did you mean an array, a dict, or one of its items?"
        return (
            f"{text} is a {type(owner).__name__}, which takes one whole number as an index.",
            asks,
        )
    return None


def _out_of_range(site: CrashSite, text: str, owner: Any) -> Meaning:
    index = site.node.slice
    items = index.elts if isinstance(index, ast.Tuple) else [index]
    items = [item for item in items if site.value(item) is not None]
    shape = (len(owner),) if isinstance(owner, list | tuple) else _shape(owner)
    if shape is None:
        return None
    if len(items) > len(shape):
        says = f"{text} has shape {shape}, so it can't take {len(items)} indices."
        return says, "Does your code hold for every number of axes that the exercise allows?"
    for axis, (item, length) in enumerate(zip(items, shape, strict=False)):
        value = site.value(item)
        if _shape(value) is not None and np.size(value) and np.max(value) >= length:
            along = f" along axis {axis}" if len(shape) > 1 else ""
            says = (
                f"it asks {text} for position {np.max(value)}{along}, but its length is {length}."
            )
            return says, "Positions count from 0. How far should that index go?"
    return None


def _unpacking(site: CrashSite) -> Meaning:
    if not (isinstance(site.node, ast.Tuple | ast.List) and isinstance(site.node.ctx, ast.Store)):
        return None
    names = len(site.node.elts)
    if isinstance(site.parent, ast.Assign):
        value = site.value(site.parent.value)
        if _shape(value) == ():
            says = f"{_code(site.parent.value)} is one number, but the line needs {names}."
            return says, "Which value should each of those names get?"
        has = f"has {len(value)} item(s)" if isinstance(value, list | tuple) else "does not fit"
        says = f"{_code(site.parent.value)} {has}, but the line unpacks it into {names} names."
        return says, "Does your code hold for every number of inputs, or of axes, that can occur?"
    says = f"the loop unpacks each item into {names} names, but the items don't have {names} parts."
    return says, "What is one item of that collection? A loop over a dict gives only its keys."


def _call(site: CrashSite) -> Meaning:
    if not isinstance(site.node, ast.Call):
        return None
    function, name = site.value(site.node.func), _code(site.node.func)
    if function is UNKNOWN:
        return None
    if not callable(function):
        asks = "Round brackets after something call it. Is an operator missing, or are they extra?"
        return f"{name} is {described(function)}, not a function.", asks
    arguments = [
        item
        for node in site.node.args
        for item in (
            site.value(node.value) if isinstance(node, ast.Starred) else [site.value(node)]
        )
    ]
    keywords = {keyword.arg or "": site.value(keyword.value) for keyword in site.node.keywords}
    if unknown := _unknown_keyword(site, function, name, keywords):
        return unknown
    return _wrong_arguments(site, function, name, arguments, keywords) or _misused_function(
        site, function, name, arguments
    )


def _unknown_keyword(site: CrashSite, function: Any, name: str, keywords: Any) -> Meaning:
    if not isinstance(site.error, TypeError):
        return None
    if _is_array(getattr(function, "__self__", None)):  # Its methods show no signature.
        function = getattr(np, function.__name__, function)
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:
        return None
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    for word in () if takes_any else keywords.keys() - parameters.keys():
        similar = _similar(word, parameters)
        asks = f"Did you mean `{similar}`?" if similar else "How else can you get that effect?"
        return f"{name} has no argument called `{word}`.", asks
    return None


def _wrong_arguments(
    site: CrashSite, function: Callable[..., Any], name: str, arguments: Any, keywords: Any
) -> Meaning:
    is_python = inspect.isfunction(getattr(function, "__func__", function))
    if not (isinstance(site.error, TypeError) and is_python):
        return None
    signature = inspect.signature(function)
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        takes = ", ".join(signature.parameters)
        asks = "Do the call and the `def` line agree?"
        if any(isinstance(argument, list) for argument in arguments):
            asks += " `f(*items)` passes the items of a list one by one."
        if inspect.ismethod(function):
            asks += " A method's first parameter is `self`, which the call leaves out."
        takes = f"({takes})" if takes else "no arguments"
        return f"{name} takes {takes}, but is given {len(arguments)} argument(s).", asks
    return None


def _misused_function(site: CrashSite, function: Any, name: str, arguments: list[Any]) -> Meaning:
    first, second, *_ = [*arguments, UNKNOWN, UNKNOWN]
    owner: Any = getattr(function, "__self__", None)
    error = site.error
    if getattr(function, "__module__", "") == "math" and isinstance(first, np.ndarray):
        asks = "Which function does the same to every entry of an array?"
        return f"{name} takes one number, but it is given an array.", asks
    if function in _REDUCTIONS and (isinstance(second, np.ndarray) or _is_float(second)):
        asks = f"{name} reduces one array. Which function combines two, entry by entry?"
        return f"the second argument of {name} is an axis, not another array.", asks
    is_ragged = isinstance(first, list | tuple) and len(set(map(_shape, first))) > 1
    if function in _STACKING and is_ragged:
        asks = "That does not broadcast. How else can you combine them, one after another?"
        return f"{name} first makes one array of all the items, but their shapes differ.", asks
    if isinstance(error, np.exceptions.AxisError):
        says = f"{name} is asked for axis {error.axis}, but the array has {error.ndim} axes."
        return says, "Axes count from 0, and a sum removes one. How many are left at that point?"
    if function is np.dot or getattr(function, "__name__", "") in ("dot", "matmul"):
        left, right = (owner, first) if _is_array(owner) else (first, second)
        return _matrix_product(np.shape(left), np.shape(right))
    if isinstance(function, np.ufunc) and len(arguments) != function.nin:
        says = f"{name} takes {function.nin} array(s), but is given {len(arguments)}."
        return says, "NumPy writes its result into one further argument. Did you mean that?"
    if function in (np.zeros, np.ones, np.empty, np.ndindex) and not isinstance(error, MemoryError):
        return f"{name} takes one shape, a tuple of whole numbers.", "Is it given a shape?"
    if function is range and any(map(_is_float, arguments)):
        return "`range` takes whole numbers, but is given a float.", "`/` always gives a float."
    if function is range and any(isinstance(x, list | tuple | np.ndarray) for x in arguments):
        asks = "Do you mean to loop over its items, or over their positions?"
        return f"`range` takes a count, but is given {described(arguments[-1])}.", asks
    if getattr(function, "__name__", "") == "reshape" and isinstance(error, ValueError):
        size = np.size(owner if _is_array(owner) else first)
        says = f"`reshape` can't put {size} entries into that shape."
        return says, "Reshaping never adds or drops entries. Which of the two is not as you meant?"
    if function is len and isinstance(error, TypeError):
        asks = "A single number has no axes. What do you mean to count there?"
        return f"`len` is given {described(first)}, which has no length.", asks
    is_ordering = function in (sorted, max, min) or getattr(function, "__name__", "") == "sort"
    if is_ordering and isinstance(error, TypeError) and _shape(first) is None:
        asks = "Only numbers have such an order. What are the items, and do you need to rank them?"
        return f"{name} compares things with `<` that can't be compared.", asks
    if function in (max, min) and isinstance(first, list | tuple) and not first:
        return f"{name} is given an empty list.", "What should happen while there is nothing in it?"
    if isinstance(owner, list | set | dict) and isinstance(error, LookupError | ValueError):
        says = f"{name} finds nothing to take: {described(owner)} does not hold it."
        return says, "Was it removed before, or never added?"
    return None


def _is_bad_call(error: BaseException) -> bool:
    """Whether the checker's own call failed, and not something that the answer handed back."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    module = frame.f_globals["__name__"]
    return module.startswith(("minigraph.checker.", "minigraph.curriculum."))


def _by_type(site: CrashSite) -> Meaning:
    if isinstance(site.error, RecursionError):
        return "a function calls itself without end.", "What should make the recursion stop?"
    if isinstance(site.error, TypeError) and site.line is None and _is_bad_call(site.error):
        return (
            "it can't be called with the arguments that the exercise names.",
            "Does the `def` line list them all, in order, with `self` first in a method?",
        )
    return None


_RULES = (
    *(_unknown_name, _none, _missing_attribute, _truth_of_array, _node_for_value),
    *(_operator, _indexing, _unpacking, _call, _by_type),
)
