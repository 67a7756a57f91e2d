import os

import pytest

from minigraph.classroom.sandbox import runner
from minigraph.classroom.sandbox.job import Job, NotGraded, Step


@pytest.fixture(autouse=True)
def no_fork(monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)


def test_without_fork_a_kernel_runs_the_job_and_survives_a_crash():
    steps = [
        Step("import helper, minigraph.check; minigraph.check.check = print", 60),
        Step("import os; os._exit(1)", 60),
        Step("print(helper.WORD)", 60, is_test=True),
        Step("from minigraph.check import check; check('add-forward', None)", 60, is_test=True),
    ]
    files = {"helper.py": b"WORD = 'mine'", "minigraph.py": b""}
    outcomes = runner.run(Job(steps, files, allow_unconfined=True))
    assert [outcome.finished for outcome in outcomes] == [True, False, True, False]
    assert outcomes[2].shown == [["stdout", "mine\n"]]


def test_without_fork_nothing_runs_unless_the_instructor_chose_so():
    with pytest.raises(NotGraded, match="can't confine"):
        runner.run(Job([Step("pass", 60)]))
