"""What people confuse or forget, from which `small_edits.py` makes its edits."""

import ast
from typing import Any

OPERATORS: dict[type, list[type]] = {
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
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
_CONFUSED = """
    sum mean prod max; max min maximum minimum; argmax argmin max argsort sort; std var mean
    zeros ones zeros_like ones_like; empty zeros; any all; exp log sqrt square abs sign
    log2 log10 log; round int; ceil floor; size ndim shape; value grad; inputs outputs
    append extend add; keys values items; dot multiply; shuffle permutation; set list sorted
    Add Mul; forward backward; Input Variable
"""
FAMILIES = [family.split() for line in _CONFUSED.splitlines() for family in line.split(";")]
KEYWORDS: list[dict[str, Any]] = [
    {"axis": 0},
    {"axis": 1},
    {"axis": (1, 2)},
    {"axis": (0, 1, 2)},
    {"keepdims": True},
    {"axis": 1, "keepdims": True},
]
REDUCING = {"sum", "mean", "max", "min", "std", "var", "argmax", "argsort", "any", "prod"}
#: What can be put around an expression E, under the question that goes with it.
WRAPPERS = {
    "Does that have the right sign?": "-E; np.abs(E)",
    "Does that have the right shape, with its axes in the right order?": "E.T; E[0]; E[:, None]",
    "Is that an array of its own, or another name for one that is still needed?": "E.copy()",
    "Is that the right kind of thing: a node or its value, an array or its shape, one or a list?": (
        "E.value; E.grad; E.shape; len(E); Variable(E); E(); [E]; float(E); list(E); range(E)"
    ),
    "Work that out for a small case. Is it one too many, or one too few?": "E + 1; E - 1",
    "Does that run in the right direction?": "E[::-1]; not E",
    "Compare that with the exercise's formula. Is a step missing?": (
        "1 - E; 2 * E; E / 2; E ** 2; np.sqrt(E); np.sum(E); np.mean(E); np.exp(E); np.log(E); "
        "E - np.inf"
    ),
}
#: The same with a variable N.
WITH_NAME = {
    "Work that out by hand. Is it just the quantity that you need there?": (
        "E * N; E / N; E + N; E - N; E / len(N); E / N.size"
    ),
    "Do you mean all of that, or only one row or item of it?": "E[N]",
}

#: What to ask about the place of each kind of edit. No question gives its edit away.
QUESTIONS = {
    "notebook_variable": "Which of your own values did you mean there?",
    "statement": "Is that line in the right place? Its indentation decides how often it runs.",
    "sequence": "Do this line and the next run in the right order?",
    "deletion": "What does that line change, and should it?",
    "operator": "Is each operator there the one that you mean?",
    "constant": "Is each number there the right one?",
    "call": "Does that call get the right arguments, in the right way?",
    "confused_name": "Does that do what you need, or does something with a related name?",
    "assignment": "What should happen to the value that was there before?",
    "order": "Are its parts in the right order?",
    "brackets": "Which part of that is worked out first? Are the brackets where they belong?",
    "part": "Does every part of it belong there?",
    "variable": "Is each value there the one that you mean?",
    "slice_bound": "Where should that slice start and stop, and with what step?",
}
