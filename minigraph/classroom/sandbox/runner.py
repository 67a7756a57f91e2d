"""Runs jobs on this machine. Local threads and Dask workers both call `run_all`."""

from functools import cache

from minigraph.classroom.sandbox import confinement
from minigraph.classroom.sandbox.channel import Channel
from minigraph.classroom.sandbox.job import Job, NotGraded, Step, StepResult
from minigraph.classroom.sandbox.processes import start_process

#: One result per step, or None where a step was skipped.
Results = list[StepResult | None]

TRIAL = """
import minigraph, numpy, os
for module in minigraph, numpy, os:
    open(module.__file__, "rb").close()
open("trial", "w").close()
"""


def run_all(jobs: list[Job]) -> list[Results | NotGraded]:
    """Each job's results, or the reason why it has none."""
    results: list[Results | NotGraded] = []
    for job in jobs:
        try:
            results.append(run(job))
        except NotGraded as error:
            results.append(error)
    return results


def run(job: Job) -> Results:
    if (obstacle := confinement_obstacle()) and not job.allow_unconfined:
        raise NotGraded(f"this machine can't confine it: {obstacle}")
    return _run(job, confined=not obstacle)


@cache
def confinement_obstacle() -> str | None:
    """Why code can't be confined here, or None if it can. Only a trial job can tell for sure."""
    if missing := confinement.missing_support():
        return missing
    try:
        (result,) = _run(Job([Step(TRIAL, seconds=60)]), confined=True)
        problem = result.error if result else ""
    except NotGraded as error:
        problem = str(error)
    if not problem:
        return None
    return (
        f"a trial job failed ({problem.splitlines()[-1]}). Confinement needs libseccomp 2.5.2 or "
        "later, and Python and minigraph on a Linux file system (under WSL, not in /mnt/c)"
    )


def _run(job: Job, confined: bool) -> Results:
    try:
        with start_process() as connection:
            supervisor = Channel(connection)
            supervisor.send_object((job, confined))
            results: Results | NotGraded = supervisor.receive_object()
    except OSError as error:
        raise NotGraded(f"the process that ran it was ended ({error}); grade again") from error
    if isinstance(results, NotGraded):
        raise results
    return results
