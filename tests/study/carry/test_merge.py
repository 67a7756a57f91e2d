"""A forward from one lesson and a backward from another make one class."""

import ast

import pytest

from minigraph.check import examine
from minigraph.study.carry.loading import load
from tests.study.learner import SIGMOID_BACKWARD, SIGMOID_FORWARD, plain_python, source

SAVING_FORWARD = SIGMOID_FORWARD.replace("return", "self.s =") + "        return self.s\n"
SAVED_BACKWARD = SIGMOID_BACKWARD.replace("self.value", "self.s")


def both(notebook, forward, backward):
    notebook("03-forward").carries("sigmoid-forward", "Sigmoid", *forward)
    notebook("06-backward").carries("sigmoid-backward", "Sigmoid", *backward)


def classes(folder):
    tree = ast.parse(source(folder, "sigmoid"))
    return [node.name for node in tree.body if isinstance(node, ast.ClassDef)]


def works(folder):
    return examine("sigmoid-backward", load(folder / "mylib", "sigmoid", "Sigmoid")).passed


def test_two_lessons_make_one_class(notebook, folder):
    both(notebook, [SIGMOID_FORWARD], [SIGMOID_BACKWARD])
    assert source(folder, "sigmoid") == (
        '"""Sigmoid, as you wrote it for sigmoid-forward and sigmoid-backward."""\n\n'
        "import numpy as np\n\n"
        f"from minigraph import Node\n\n{SIGMOID_FORWARD}\n" + SIGMOID_BACKWARD.split("):\n", 1)[1]
    )
    code = """
        from minigraph import Variable, forward_and_backward, topological_sort
        from mylib import Sigmoid
        x = Variable(0.0)
        forward_and_backward(topological_sort(target=Sigmoid(x)))
        print(x.grad)
    """
    assert plain_python(folder, code) == "0.25"


def test_helpers_and_constants_of_one_name_do_not_clash(notebook, folder):
    scaled = "def scaled(x):\n    return K * x"
    both(
        notebook,
        [
            "K = 0.5",
            scaled,
            "from numpy import tanh as f",
            "def helper(x, K=1):\n    return K * scaled(1 + f(scaled(x)))",
            "class Sigmoid(Node):\n    def forward(self, x):\n        return abs(helper(x, K=1))",
        ],
        [
            "K = -1",
            scaled,
            "from numpy import multiply as f",
            "def abs(s):\n    return 1 + scaled(s)",
            "def helper(s):\n    return f(s, abs(s))",
            SIGMOID_BACKWARD.replace("self.value * (1 - self.value)", "helper(self.value)"),
        ],
    )
    assert classes(folder) == ["Sigmoid"] and works(folder)
    assert "def helper_forward(x, K=1):" in source(folder, "sigmoid")


def test_a_helper_that_both_lessons_share_stands_once(notebook, folder):
    helper = "def squash(x):\n    return 0.5 + 0.5 * np.tanh(x / 2)"
    forward = SIGMOID_FORWARD.replace("0.5 + 0.5 * np.tanh(x / 2)", "squash(x)")
    both(notebook, [helper, forward], [helper, SIGMOID_BACKWARD.replace("self.value", "squash(x)")])
    assert source(folder, "sigmoid").count("def squash") == 1 and works(folder)


BACKWARDS = {
    "another indent": SIGMOID_BACKWARD.replace("    ", "\t"),
    "a named base": 'Base = given("sigmoid-forward")\n'
    + SIGMOID_BACKWARD.replace('given("sigmoid-forward")', "Base"),
    "a base of its own name": 'Sigmoid = given("sigmoid-forward")\n'
    + SIGMOID_BACKWARD.replace('given("sigmoid-forward")', "Sigmoid"),
    "a docstring and a comment": SIGMOID_BACKWARD.replace(
        "    def", '    """σ"""\n\n    # The slope.\n    def'
    ),
    "a forward of its own": SIGMOID_BACKWARD + SIGMOID_FORWARD.split("):\n", 1)[1],
}


@pytest.mark.parametrize("backward", BACKWARDS.values(), ids=BACKWARDS)
def test_a_backward_is_merged_however_it_is_laid_out(notebook, folder, backward):
    both(notebook, [SIGMOID_FORWARD], [backward])
    assert classes(folder) == ["Sigmoid"] and works(folder)
    assert source(folder, "sigmoid").count("def forward") == 1


def test_a_class_that_extends_itself_in_one_notebook_is_merged(notebook, folder):
    lesson = notebook()
    lesson.carries("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    extended = SIGMOID_BACKWARD.replace('given("sigmoid-forward")', "Sigmoid")
    lesson.carries("sigmoid-backward", "Sigmoid", extended)
    assert classes(folder) == ["Sigmoid"] and works(folder)


def test_a_backward_that_calls_the_inherited_forward_still_inherits_it(notebook, folder):
    saving = "    def forward(self, x):\n        self.s = super().forward(x)\n        return self.s"
    both(notebook, [SIGMOID_FORWARD], [SAVED_BACKWARD + saving])
    assert classes(folder) == ["SigmoidForward", "Sigmoid"] and works(folder)


def test_a_new_forward_joins_the_old_backward(notebook, folder):
    both(notebook, [SIGMOID_FORWARD], [SIGMOID_BACKWARD])
    notebook().carries("sigmoid-forward", "Sigmoid", SAVING_FORWARD)
    assert "self.s =" in source(folder, "sigmoid") and works(folder)


def test_a_new_forward_that_would_break_the_backward_is_not_carried(notebook, folder):
    backward = SIGMOID_BACKWARD + "    half = None\n"
    both(notebook, [SIGMOID_FORWARD], [backward])
    forward = SIGMOID_FORWARD.replace("0.5", "self.half") + "    half = 0.5\n"
    assert "Your pass stands" in notebook().passes("sigmoid-forward", "Sigmoid", forward)
    assert "self.half" not in source(folder, "sigmoid") and works(folder)


def test_a_backward_that_brings_its_own_forward_keeps_it_until_it_is_rewritten(notebook, folder):
    both(notebook, [SIGMOID_FORWARD], [SAVING_FORWARD + SAVED_BACKWARD.split("):\n", 1)[1]])
    notebook().carries("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD.replace("x / 2", "0.5 * x"))
    assert "self.s =" in source(folder, "sigmoid") and works(folder)
    assert "0.5 * x" in source(folder, "sigmoid_forward")

    notebook("06-backward").carries("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD)
    assert "0.5 * x" in source(folder, "sigmoid") and works(folder)
    assert sorted(p.name for p in (folder / "mylib").iterdir()) == ["__init__.py", "sigmoid.py"]


def test_a_backward_may_pass_before_its_forward(notebook, folder):
    notebook("06-backward").carries("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD)
    code = "from mylib import Sigmoid; from minigraph import run; print(run(Sigmoid(0.0)))"
    assert plain_python(folder, code) == "0.5"

    notebook().carries("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    assert "given" not in source(folder, "sigmoid") and classes(folder) == ["Sigmoid"]
    assert works(folder)
