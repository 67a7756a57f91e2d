import subprocess
import time

import psutil
import pytest

from tests.classroom.courses import ALL, TINY

dask = pytest.importorskip("dask")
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
            # A fork server and its two forks: the Dask worker is in the middle of a job.
            while len(list(there.root.glob("records/*"))) < 2 or len(victim.children(True)) < 3:
                assert grading.poll() is None
                time.sleep(0.01)
            victim.kill()
    assert grading.returncode == 0
    assert there.marks() == here.marks()
    assert len({here.score(student) for student in here.marks()}) == 8


@pytest.mark.parametrize(("part", "message"), [("scheduler", "was lost"), ("worker", "no workers")])
def test_losing_the_cluster_stops_grading_and_keeps_the_marks(course, part, message):
    course.configure("c.Grading.cluster_wait_seconds = 1")
    for number in range(8):
        course.submit(f"s{number}", course.solved().add("import time; time.sleep(0.5)"))
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),  # to shut down quickly
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
    ):
        words = "minigraph", "class", "grade", TINY, "--scheduler", cluster.scheduler_address
        with subprocess.Popen(**course.command(*words), stderr=subprocess.PIPE) as grading:
            while not list(course.root.glob("records/*/*/record.json")):
                assert grading.poll() is None
                time.sleep(0.01)
            if part == "worker":
                cluster.scale(0)
            else:
                cluster.sync(cluster.scheduler.close)
            log = grading.communicate(timeout=90)[1].decode()
    assert (grading.returncode, message in log, "Traceback" in log) == (1, True, False), log
    assert 0 < len(course.marks()) < 8
    assert {course.score(student) for student in course.marks()} == {ALL}
