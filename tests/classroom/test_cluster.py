import subprocess
import time

import psutil
import pytest

from tests.classroom.school import TINY

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_gives_the_marks_of_one_machine(new_course):
    here, there = new_course(), new_course()
    for course in here, there:
        for number in range(12):
            notebook = course.solved().add("import time; time.sleep(0.3)")
            answers = ["add-forward", "sigmoid-backward", "double"]
            notebook.delete(*(name for bit, name in enumerate(answers) if number >> bit & 1))
            course.submit(f"s{number:02}", notebook)
    here.grade()

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)
        words = "minigraph", "class", "grade", TINY, "--scheduler", cluster.scheduler_address
        with subprocess.Popen(**there.command(*words)) as grading:
            # A nursery, a warden and a submission: the worker is in the middle of a job.
            while len(list(there.root.glob("records/*"))) < 2 or len(victim.children(True)) < 3:
                assert grading.poll() is None
                time.sleep(0.01)
            victim.kill()
    assert grading.returncode == 0
    assert there.marks() == here.marks()
    assert len({here.score(student) for student in here.marks()}) == 8
