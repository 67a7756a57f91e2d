"""An answer takes with it just what it needs, however the notebook came to be as it is."""

import numpy as np
import pytest

from minigraph.study.importing import import_afresh
from tests.study.learner import IN_DEGREES, SETUP, plain_python, source

USES_SQUASH = """
class Sigmoid(Node):
    def forward(self, x):
        return squash(x)
"""
SQUASH = "def squash(x):\n    return 0.5 + 0.5 * np.tanh(x / 2)"
WRONG = "def squash(x):\n    return x"
HALVED = "def squash(x):\n    return {0} + {0} * np.tanh(x / 2)"
IN_TURN = "def squash(x):\n    for step in steps:\n        x = step(x)\n    return x"

WAYS = {
    "a helper": [SQUASH],
    "a lambda": ["squash = lambda x: 0.5 + 0.5 * np.tanh(x / 2)"],
    "an alias": [SQUASH.replace("squash", "logistic"), "squash = logistic"],
    "a helper that was mended": [WRONG, SQUASH],
    "a cell that stopped above a new helper": [SQUASH, f"1 / 0\n{WRONG}"],
    "a cell with a syntax error": [SQUASH, "def squash(x:"],
    "magics and shell commands": [f"%precision 3\n!echo hi\n%time 1 + 1\n{SQUASH}"],
    "a timed cell": [WRONG, f"%%time\n{SQUASH}"],
    "a timed line": ["%time squash = lambda x: 0.5 + 0.5 * np.tanh(x / 2)"],
    "a star import": ["from numpy import *", SQUASH.replace("np.", "")],
    "a renamed import": ["from numpy import tanh as th, cos", SQUASH.replace("np.tanh", "th")],
    "an import with a fallback": [
        "try:\n    from nowhere import tanh\nexcept ImportError:\n    from numpy import tanh",
        SQUASH.replace("np.", ""),
    ],
    "a helper under an if": ["if True:\n    squash = lambda x: 0.5 + 0.5 * np.tanh(x / 2)"],
    "a constant": ["a = 1; HALF = 0.5; b = 2", HALVED.format("HALF")],
    "two names at once": ["squash, thing = lambda x: 0.5 + 0.5 * np.tanh(x / 2), unrelated"],
    "a constant that changed": ["HALF = 2", HALVED.format("HALF"), "HALF /= 4"],
    "a NumPy number": ["HALF = np.mean([0, 1])", HALVED.format("HALF")],
    "a small array": ["T = np.zeros(2)", "T += 0.5", HALVED.format("T[1]")],
    "a big table": ["n = 1001", "T = np.linspace(0, 1, n)", HALVED.format("T[500]")],
    "a loop's variable": ["for HALF in (2, 0.5):\n    pass", HALVED.format("HALF")],
    "a default whose name was reused": [
        "h = 0.5",
        "def squash(x, h=h):\n    return h + h * np.tanh(x / 2)",
        "h = 'something else'",
    ],
    "a table of functions": [
        "OPS = {}",
        "OPS['bend'] = np.tanh",
        SQUASH.replace("np.tanh", "OPS['bend']"),
    ],
    "a list filled at the top level": [
        "steps = [lambda x: x / 2]",
        "steps.append(np.tanh)\nprint(steps, unrelated)",
        "step = len(unrelated), np.zeros(1000)",
        "for step in (lambda x: x / 2, lambda x: x + 0.5):\n    steps += [step]",
        IN_TURN,
    ],
    "a list filled by helpers": [
        "steps = []\ndef begin():\n    steps.extend([lambda x: x / 2, np.tanh])",
        "def end(some):\n    some.append(lambda x: x / 2 + 0.5)",
        "begin()\nend(steps)",
        IN_TURN,
        "squash(len(unrelated))",
    ],
    "a built-in that was hidden for a while": ["abs = 3", "del abs", HALVED.format("abs(0.5)")],
    "a helper that was deleted after use": [SQUASH.replace("squash", "f"), "squash = f", "del f"],
    "a submodule": ["import os.path\nimport os", HALVED.format("(len(os.path.sep) / 2)")],
    "a library's decorator": [
        "import functools\n@functools.cache\ndef half():\n    return 0.5",
        HALVED.format("half()"),
    ],
    "a decorator of their own, and cells run again": [
        "def shifted(f):\n    return lambda x: 0.5 + f(x)",
        "@shifted\ndef squash(x):\n    return 0.5 * np.tanh(x / 2)",
        "def shifted(f):\n    return lambda x: 0.5 + f(x)",
        SETUP,
    ],
    "a function wrapped under its own name": [SQUASH, "squash = np.vectorize(squash)"],
    "a closure": [
        "def make(h):\n    def f(x):\n        return h + h * np.tanh(x / 2)\n    return f",
        "squash = make(0.5)",
    ],
    "a dataclass": [
        "from dataclasses import dataclass\n@dataclass\nclass Options:\n    half: float = 0.5",
        "options = Options()",
        HALVED.format("options.half"),
    ],
    "a counter": [
        "calls = 0",
        "def squash(x):\n    global calls\n    calls += 1\n    return 0.5 + 0.5 * np.tanh(x / 2)",
    ],
    "accents": ["é = 0.5  # une moitié", HALVED.format("é").replace("return", "σ = 'σ'; return")],
}


@pytest.mark.parametrize("cells", WAYS.values(), ids=WAYS)
def test_an_answer_works_away_from_its_notebook(notebook, folder, cells):
    lesson = notebook()
    lesson.run("unrelated = 'a demonstration'", *cells, may_fail=True)
    lesson.exports("sigmoid-forward", "Sigmoid", USES_SQUASH)
    exported = import_afresh(folder / "mylib", "sigmoid_forward", "Sigmoid")
    assert exported(0.0).forward(np.log([1, 3])) == pytest.approx([0.5, 0.75])
    assert "unrelated" not in source(folder, "sigmoid_forward")


def test_the_module_reads_as_it_was_typed(notebook, folder):
    notebook().exports(
        "sigmoid-forward",
        "Sigmoid",
        "import math\nHALF = 5e-1  # Exactly.\nx = np.ones(3)",
        "print('Hello')\n# No overflow this way.\n" + HALVED.format("HALF"),
        USES_SQUASH.replace("return", "# YOUR CODE HERE\n        return"),
    )
    assert source(folder, "sigmoid_forward") == (
        '"""Sigmoid, as you wrote it for sigmoid-forward."""\n\n'
        "import numpy as np\n\n"
        "from minigraph import Node\n\n"
        "HALF = 5e-1  # Exactly.\n\n\n"
        f"# No overflow this way.\n{HALVED.format('HALF')}\n\n{USES_SQUASH}\n\n"
        "# What the library has to know about this kind of node.\n"
        "Sigmoid.gives_probabilities = True\n"
    )
    code = "from mylib import Sigmoid; from minigraph import run; print(run(Sigmoid(0.0)))"
    assert plain_python(folder, code) == "0.5"


def test_what_passed_is_kept_and_not_what_was_typed_since(notebook, folder):
    lesson = notebook()
    lesson.run(SQUASH, USES_SQUASH, "First = Sigmoid", USES_SQUASH.replace("squash(x)", "x"))
    lesson.exports("sigmoid-forward", "First")
    assert (
        import_afresh(folder / "mylib", "sigmoid_forward", "Sigmoid")(0.0).forward(np.zeros(1))
        == 0.5
    )


def test_an_answer_from_the_same_notebook_is_imported_and_not_copied(notebook, folder):
    lesson = notebook("02-sorting")
    lesson.exports("in-degrees", "in_degrees", IN_DEGREES.replace("return", "# Mine.\n    return"))
    lesson.exports(
        "sigmoid-forward",
        "Sigmoid",
        SQUASH.replace("x / 2", "x / 2 + len(in_degrees({}))"),
        USES_SQUASH,
    )
    assert "from .in_degrees import in_degrees\n" in source(folder, "sigmoid_forward")
    assert "# Mine." not in source(folder, "sigmoid_forward")


def test_the_result_of_a_computation_is_kept_without_the_computation(notebook, folder):
    search = "def search():\n    return min(abs(i - 50.5) for i in range(100))\nHALF = search()"
    notebook().exports("sigmoid-forward", "Sigmoid", search, HALVED.format("HALF"), USES_SQUASH)
    assert "HALF = 0.5\n" in source(folder, "sigmoid_forward")
    assert "search" not in source(folder, "sigmoid_forward")


NOT_EXPORTED = {
    "data": ("from minigraph import datasets\nthing = datasets.ames().x_train", "data rather"),
    "model": ("from minigraph import Model\nthing = Model(input_shape=2)", "data rather"),
    "training": (
        "def train():\n    return [i for i in range(50_000)]\nthing = train()",
        "long computation",
    ),
    "table": ("import pandas\nthing = pandas.read_csv('beside.py', names=['a'])", "FileNotFound"),
    "exec": ("exec('thing = lambda: 0')", "no line of plain Python defines"),
    "file": (
        "import sys; sys.path.append('.'); import beside as thing; sys.path.pop()",
        "`beside`",
    ),
}


@pytest.mark.parametrize(("cell", "why"), NOT_EXPORTED.values(), ids=NOT_EXPORTED)
def test_what_cannot_be_exported_keeps_its_pass_and_the_earlier_answer(notebook, folder, cell, why):
    (folder / "03-forward" / "beside.py").touch()
    lesson = notebook()
    lesson.exports("sigmoid-forward", "Sigmoid", SQUASH, USES_SQUASH)
    earlier = source(folder, "sigmoid_forward")
    note = lesson.passes(
        "sigmoid-forward", "Sigmoid", cell, SQUASH.replace("return", "thing; return")
    )
    assert "Your pass stands" in note and why in note and "your earlier answer" in note
    assert source(folder, "sigmoid_forward") == earlier
