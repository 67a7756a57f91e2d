import shutil
from pathlib import Path

import pytest

from minigraph.classroom.build import build_course
from minigraph.classroom.sandbox.processes import fork_server
from tests.classroom.courses import CLONE, Course


@pytest.fixture(scope="session")
def tiny_clone(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    build_course(Path(__file__).parent, clone)
    (clone / "course").mkdir()
    shutil.copy(CLONE / "course" / "nbgrader_config.py", clone / "course")
    return clone


@pytest.fixture(scope="session")
def new_course(tiny_clone, tmp_path_factory):
    """Makes courses by copying one, which also shows that a course folder can move."""
    first = tmp_path_factory.mktemp("first")
    Course(first).run("minigraph", "class", "init", ".", "--from", tiny_clone)
    return lambda: Course(shutil.copytree(first, tmp_path_factory.mktemp("c") / "my cöurse"))


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture(scope="session", autouse=True)
def _stop_the_fork_server():
    yield
    fork_server.stop()
