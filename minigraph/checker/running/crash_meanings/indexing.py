"""Errors in indexing and unpacking."""

import ast
from typing import Any

import numpy as np

from minigraph.checker import case_text
from minigraph.checker.running.crash_meanings.values import (
    Meaning,
    about_a_float,
    broadcast,
    is_float,
    quoted,
    shape_of,
)
from minigraph.checker.running.crash_site import UNKNOWN, CrashSite, described


def bad_index(site: CrashSite) -> Meaning:
    if not isinstance(site.node, ast.Subscript):
        return None
    owner, index = site.value(site.node.value), site.value(site.node.slice)
    text = quoted(site.node.value)
    if isinstance(site.error, KeyError):
        key = case_text.text(site.error.args[0]) if index is UNKNOWN else described(index)
        return f"{text} has no entry for {key}.", "Which line should have put it there by now?"
    if callable(owner):
        return f"{text} is a function, and can't be indexed.", "Did you mean round brackets?"
    for part in site.indices():
        if is_float(value := site.value(part)) and np.ndim(value):
            asks = "Do you mean it to hold positions, or True and False for the entries to pick?"
            return f"{quoted(part)} holds floats, so it can't be an index.", asks
        if is_float(value):
            says = f"{quoted(part)} is a float, but an index has to be a whole number."
            return says, about_a_float(site, part)
    if isinstance(site.error, IndexError):
        return _out_of_range(site, text, owner)
    if isinstance(site.parent, ast.Assign) and isinstance(site.node.ctx, ast.Store):
        slot, new = shape_of(site.value(site.node)), shape_of(site.value(site.parent.value))
        if slot is not None and new is not None and broadcast(slot, new) != slot:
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
    shape = (len(owner),) if isinstance(owner, list | tuple) else shape_of(owner)
    if shape is None:
        return None
    if len(items) > len(shape):
        says = f"{text} has shape {shape}, so it can't take {len(items)} indices."
        return says, "Is that the array that you meant, and does it always have that many axes?"
    for axis, (item, length) in enumerate(zip(items, shape, strict=False)):
        value = site.value(item)
        if shape_of(value) is not None and np.size(value) and np.max(value) >= length:
            along = f" along axis {axis}" if len(shape) > 1 else ""
            says = (
                f"it asks {text} for position {np.max(value)}{along}, but its length is {length}."
            )
            return says, "Positions count from 0. How far should that index go?"
    return None


def bad_unpacking(site: CrashSite) -> Meaning:
    if not (isinstance(site.node, ast.Tuple | ast.List) and isinstance(site.node.ctx, ast.Store)):
        return None
    names = len(site.node.elts)
    if isinstance(site.parent, ast.Assign):
        value = site.value(site.parent.value)
        if shape_of(value) == ():
            says = f"{quoted(site.parent.value)} is one number, but the line needs {names}."
            return says, "Which value should each of those names get?"
        has = f"has {len(value)} item(s)" if isinstance(value, list | tuple) else "does not fit"
        says = f"{quoted(site.parent.value)} {has}, but the line unpacks it into {names} names."
        return says, "Does your code hold for every number of inputs, or of axes, that can occur?"
    says = f"the loop unpacks each item into {names} names, but the items don't have {names} parts."
    return says, "What is one item of that collection? A loop over a dict gives only its keys."
