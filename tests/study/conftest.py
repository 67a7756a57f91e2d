import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

from minigraph.checker import answer_store
from minigraph.study import commands
from tests.study.learner import Notebook


@pytest.fixture(autouse=True)
def own_jupyter(tmp_path_factory, monkeypatch):
    """The commands see only the servers that a test starts."""
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))


@pytest.fixture
def folder(tmp_path, monkeypatch, capsys):
    """A new learner's folder, with a space and an accent in its path."""
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.chdir(tmp_path)
    commands.start(tmp_path / "Zoë's course", launch=False)
    capsys.readouterr()
    return tmp_path / "Zoë's course"


@pytest.fixture
def notebook(folder, monkeypatch):
    """Opens a lesson's notebook, by default in the learner's folder, as if in a new kernel."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(answer_store, "current", answer_store.current)
    yield lambda lesson="03-forward", root=folder, **how: Notebook(root / lesson, **how)
    InteractiveShell.clear_instance()
