"""A learner at a notebook. IPython runs in this process, which is much quicker than a kernel."""

import io
import os
import subprocess
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from minigraph.checker import answer_store

SETUP = """
import numpy as np
from minigraph import Node, study
from minigraph.check import check, given

study.begin()
"""
SIGMOID_FORWARD = """
class Sigmoid(Node):
    def forward(self, x):
        return 0.5 + 0.5 * np.tanh(x / 2)
"""
SIGMOID_BACKWARD = """
class Sigmoid(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.value * (1 - self.value),)
"""
IN_DEGREES = """
def in_degrees(edges):
    return {node: sum(users.count(node) for users in edges.values()) for node in edges}
"""


class Notebook:
    def __init__(self, place, setup=SETUP):
        os.chdir(place)
        answer_store.use(answer_store.DefaultStore())
        InteractiveShell.clear_instance()
        self.shell = InteractiveShell.instance(
            config=Config({"HistoryManager": {"enabled": False}})
        )
        self.run(setup)

    def __getitem__(self, name):
        return self.shell.user_ns[name]

    def run(self, *cells, may_fail=False):
        """Run cells, and return what they printed. Nothing may reach stderr, which costs marks."""
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            for cell in cells:
                result = self.shell.run_cell(textwrap.dedent(cell).strip(), store_history=True)
                assert result.success or may_fail, out.getvalue()
        assert may_fail or not err.getvalue()
        return out.getvalue()

    def passes(self, id, name, *cells):
        """Run cells and then the check, and return what that printed."""
        self.run(*cells)
        return " ".join(self.run(f'check("{id}", {name})').split())

    def exports(self, id, name, *cells):
        printed = self.passes(id, name, *cells)
        assert "Kept in mylib/" in printed, printed
        return printed


def plain_python(folder, code):
    """What some code prints in a new Python that stands in `folder`."""
    command = [sys.executable, "-X", "utf8", "-c", textwrap.dedent(code)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def source(folder, module):
    return (folder / "mylib" / f"{module}.py").read_text(encoding="utf-8")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def snapshot(folder):
    """The content of every file but minigraph's own bookkeeping."""
    files = (p for p in folder.rglob("*") if p.is_file() and ".minigraph" not in p.parts)
    files = (path for path in files if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
