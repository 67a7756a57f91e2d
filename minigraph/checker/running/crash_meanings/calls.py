"""Errors in calling a function."""

import ast
import inspect
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.checker.given import was_given
from minigraph.checker.running.crash_meanings.operators import matrix_product
from minigraph.checker.running.crash_meanings.values import (
    Meaning,
    about_a_float,
    is_array,
    is_float,
    quoted,
    shape_of,
    similar_name,
)
from minigraph.checker.running.crash_site import UNKNOWN, CrashSite, described

_REDUCTIONS = (np.max, np.min, np.sum, np.prod, np.mean, np.amax, np.amin)


_STACKING = (*_REDUCTIONS, np.array, np.asarray, np.stack, np.average, np.size, np.shape)


def bad_call(site: CrashSite) -> Meaning:
    if not isinstance(site.node, ast.Call):
        return None
    function, name = site.value(site.node.func), quoted(site.node.func)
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
    if is_array(getattr(function, "__self__", None)):  # Its methods show no signature.
        function = getattr(np, function.__name__, function)
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:
        return None
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    for word in () if takes_any else keywords.keys() - parameters.keys():
        similar = similar_name(word, parameters)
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
        if inspect.ismethod(function) and not function.__module__.startswith("minigraph."):
            asks += " A method's first parameter is `self`, which the call leaves out."
        takes = f"({takes})" if takes else "no arguments"
        return f"here {name} takes {takes}, but is given {len(arguments)} argument(s).", asks
    return None


def _misused_function(site: CrashSite, function: Any, name: str, arguments: list[Any]) -> Meaning:
    first, second, *_ = [*arguments, UNKNOWN, UNKNOWN]
    owner: Any = getattr(function, "__self__", None)
    error = site.error
    if getattr(function, "__module__", "") == "math" and isinstance(first, np.ndarray):
        asks = "Which function does the same to every entry of an array?"
        return f"{name} takes one number, but it is given an array.", asks
    if function in _REDUCTIONS and (isinstance(second, np.ndarray) or is_float(second)):
        asks = f"{name} reduces one array. Which function combines two, entry by entry?"
        return f"the second argument of {name} is an axis, not another array.", asks
    is_ragged = isinstance(first, list | tuple) and len(set(map(shape_of, first))) > 1
    if function in _STACKING and is_ragged:
        asks = "That does not broadcast. How else can you combine them, one after another?"
        return f"{name} first makes one array of all the items, but their shapes differ.", asks
    if isinstance(error, np.exceptions.AxisError):
        says = f"{name} is asked for axis {error.axis}, but the array has {error.ndim} axes."
        return says, "Axes count from 0, and a sum removes one. How many are left at that point?"
    if function is np.dot or getattr(function, "__name__", "") in ("dot", "matmul"):
        left, right = (owner, first) if is_array(owner) else (first, second)
        return matrix_product(np.shape(left), np.shape(right))
    if isinstance(function, np.ufunc) and len(arguments) != function.nin:
        says = f"{name} takes {function.nin} array(s), but is given {len(arguments)}."
        return says, "NumPy writes its result into one further argument. Did you mean that?"
    if function in (np.zeros, np.ones, np.empty, np.ndindex) and not isinstance(error, MemoryError):
        has_float = isinstance(first, tuple | list) and any(map(is_float, first))
        asks = about_a_float(site) if has_float else "Is it given a shape?"
        return f"{name} takes one shape, a tuple of whole numbers.", asks
    if function is range and any(map(is_float, arguments)):
        return "`range` takes whole numbers, but is given a float.", about_a_float(site)
    if function is range and any(isinstance(x, list | tuple | np.ndarray) for x in arguments):
        asks = "Do you mean to loop over its items, or over their positions?"
        return f"`range` takes a count, but is given {described(arguments[-1])}.", asks
    if getattr(function, "__name__", "") == "reshape" and isinstance(error, ValueError):
        size = np.size(owner if is_array(owner) else first)
        says = f"`reshape` can't put {size} entries into that shape."
        return says, "Reshaping never adds or drops entries. Which of the two is not as you meant?"
    if function is len and isinstance(error, TypeError):
        asks = "A single number has no axes. What do you mean to count there?"
        return f"`len` is given {described(first)}, which has no length.", asks
    is_ordering = function in (sorted, max, min) or getattr(function, "__name__", "") == "sort"
    if is_ordering and isinstance(error, TypeError) and shape_of(first) is None:
        asks = "Only numbers have such an order. What are the items, and do you need to rank them?"
        return f"{name} compares things with `<` that can't be compared.", asks
    if function in (max, min) and isinstance(first, list | tuple) and not first:
        return f"{name} is given an empty list.", "What should happen while there is nothing in it?"
    if isinstance(owner, list | set | dict) and isinstance(error, LookupError | ValueError):
        says = f"{name} finds nothing to take: {described(owner)} does not hold it."
        return says, "Was it removed before, or never added?"
    return None


def inside_given_function(site: CrashSite) -> Meaning:
    """The error came from a function that is known to be right, so an argument is at fault."""
    function = site.value(site.node.func) if isinstance(site.node, ast.Call) else None
    if not inspect.isfunction(function):
        return None
    if not (was_given(function) or function.__module__.startswith("minigraph.")):
        return None
    pairs = zip(inspect.signature(function).parameters, site.node.args, strict=False)
    given_as = "; ".join(f"`{name}` is {described(site.value(node))}" for name, node in pairs)
    says = f"{quoted(site.node.func)} can't work with what it is given: {given_as}."
    return says, "Is each of those the kind of thing that its parameter's name asks for?"


def _is_bad_call(error: BaseException) -> bool:
    """Whether the checker's own call failed, and not something that the answer handed back."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    module = frame.f_globals["__name__"]
    return module.startswith(("minigraph.checker.", "minigraph.curriculum."))


def by_type_of_error(site: CrashSite) -> Meaning:
    if isinstance(site.error, RecursionError):
        return "a function calls itself without end.", "What should make the recursion stop?"
    if isinstance(site.error, TypeError) and site.line is None and _is_bad_call(site.error):
        return (
            "it can't be called with the arguments that the exercise names.",
            "Does the `def` line list them all, in order, with `self` first in a method?",
        )
    return None
