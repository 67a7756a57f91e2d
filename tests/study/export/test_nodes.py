"""A forward from one lesson and a backward from another make one node."""

import pytest

from minigraph.check import examine
from minigraph.study.importing import import_afresh
from tests.study.learner import SIGMOID_BACKWARD, SIGMOID_FORWARD, edit, plain_python, source

SAVING_FORWARD = SIGMOID_FORWARD.replace("return", "self.s =") + "        return self.s\n"
SAVED_BACKWARD = SIGMOID_BACKWARD.replace("self.value", "self.s")
BASE = 'given("sigmoid-forward")'


def both(notebook, forward, backward):
    notebook("03-forward").exports("sigmoid-forward", "Sigmoid", *forward)
    notebook("06-backward").exports("sigmoid-backward", "Sigmoid", *backward)


def node(folder):
    """The exported node, which has to pass."""
    kind = import_afresh(folder / "mylib", "sigmoid", "Sigmoid")
    assert examine("sigmoid-backward", kind).passed
    return kind


def test_the_backward_imports_its_forward(notebook, folder):
    both(notebook, [SIGMOID_FORWARD], [SIGMOID_BACKWARD])
    assert source(folder, "sigmoid") == (
        '"""Sigmoid, as you wrote it for sigmoid-backward."""\n\n'
        "from .sigmoid_forward import Sigmoid as SigmoidForward\n\n"
        + SIGMOID_BACKWARD.replace(BASE, "SigmoidForward")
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
        ["K = 0.5", scaled, SIGMOID_FORWARD.replace("x / 2", "scaled(x)")],
        ["K = -1", scaled, SIGMOID_BACKWARD.replace("- self.value", "+ scaled(self.value)")],
    )
    assert node(folder).forward.__globals__["K"] == 0.5


BACKWARDS = {
    "another indent": SIGMOID_BACKWARD.replace("    ", "\t"),
    "single quotes": SIGMOID_BACKWARD.replace('"', "'"),
    "a named base": f"Base = {BASE}\n" + SIGMOID_BACKWARD.replace(BASE, "Base"),
    "a base of its own name": f"Sigmoid = {BASE}\n" + SIGMOID_BACKWARD.replace(BASE, "Sigmoid"),
    "a comment that asks for itself": SIGMOID_BACKWARD + '    # Not given("sigmoid-backward").',
}


@pytest.mark.parametrize("backward", BACKWARDS.values(), ids=BACKWARDS)
def test_a_backward_finds_the_learners_forward_however_it_is_written(notebook, folder, backward):
    both(notebook, [SIGMOID_FORWARD], [backward])
    assert node(folder).forward.__module__ == "mylib.sigmoid_forward"


def test_a_class_may_extend_its_own_forward_in_one_notebook(notebook, folder):
    lesson = notebook()
    lesson.exports("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    lesson.exports("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD.replace(BASE, "Sigmoid"))
    assert node(folder).forward.__module__ == "mylib.sigmoid_forward"


def test_a_forward_that_extends_the_earlier_forward_does_not_replace_it(notebook, folder):
    both(notebook, [SIGMOID_FORWARD], [SIGMOID_BACKWARD])
    note = notebook().passes("sigmoid-forward", "Sigmoid", SAVING_FORWARD.replace("Node", BASE))
    assert "which stays in mylib/sigmoid_forward.py" in note
    assert SIGMOID_FORWARD in source(folder, "sigmoid_forward")


def test_a_backward_may_bring_a_forward_of_its_own(notebook, folder):
    saving = "    def forward(self, x):\n        self.s = super().forward(x)\n        return self.s"
    both(notebook, [SIGMOID_FORWARD], [SAVED_BACKWARD + saving])
    assert node(folder).forward.__module__ == "mylib.sigmoid"


def test_a_new_forward_is_used_by_the_old_backward_whose_edits_stay(notebook, folder):
    both(notebook, [SIGMOID_FORWARD], [SIGMOID_BACKWARD])
    edit(folder / "mylib" / "sigmoid.py", "        return", '        """Edited."""\n        return')
    notebook().exports("sigmoid-forward", "Sigmoid", SAVING_FORWARD)
    assert "s" in node(folder).forward.__code__.co_names
    assert node(folder).backward.__doc__ == "Edited."


def test_a_new_forward_that_would_break_the_backward_is_not_exported(notebook, folder):
    both(notebook, [SIGMOID_FORWARD], [SIGMOID_BACKWARD + "    half = None\n"])
    forward = SIGMOID_FORWARD.replace("0.5", "self.half") + "    half = 0.5\n"
    assert "Your pass stands" in notebook().passes("sigmoid-forward", "Sigmoid", forward)
    assert "half" not in node(folder).forward.__code__.co_names


def test_a_backward_may_pass_before_its_forward(notebook, folder):
    notebook("06-backward").exports("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD)
    code = "from mylib import Sigmoid; from minigraph import run; print(run(Sigmoid(0.0)))"
    assert plain_python(folder, code) == "0.5"

    notebook().exports("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    assert node(folder).forward.__module__ == "mylib.sigmoid_forward"
    assert plain_python(folder, "import mylib; print(mylib.Sigmoid.__module__)") == "mylib.sigmoid"
