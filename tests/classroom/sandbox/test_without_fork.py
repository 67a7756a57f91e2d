"""Windows has no fork. There, the same supervisor and worker each start as a new Python."""

import pytest

from minigraph.classroom.sandbox import processes, runner
from minigraph.classroom.sandbox.job import Job, NotGraded, Step
from tests.classroom.in_memory import POINTS, points, private_lesson


@pytest.fixture(autouse=True)
def like_windows(monkeypatch):
    monkeypatch.setattr(processes, "can_fork", lambda: False)
    monkeypatch.setattr(runner, "confinement_obstacle", lambda: "confinement needs Linux")


def test_spawned_processes_judge_an_answer_and_survive_a_crash():
    lesson = private_lesson(
        "from minigraph.check import check\ncheck('add-forward', F)",
        "from minigraph.check import check\ncheck('mul-forward', F)",
        "assert f(1) == 2",
    )
    answer = (
        "class F(Node):\n    def forward(self, *values): return sum(values)\n"
        "import os\nos._exit(1)\nf = lambda x: 2 * x"
    )
    assert points(lesson, answer) == [POINTS, 0, POINTS]


def test_nothing_runs_unconfined_unless_the_instructor_chose_so():
    with pytest.raises(NotGraded, match="can't confine"):
        runner.run(Job([Step("pass", 60)]))
