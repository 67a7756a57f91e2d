"""The process that a submission runs in. It shuts itself in, and then does as it is told."""

import json
import os
import resource
import sys
import tempfile
from dataclasses import asdict
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import psutil

from minigraph.classroom.sandbox import confinement
from minigraph.classroom.sandbox.guard import Guard
from minigraph.classroom.sandbox.job import Job, Outcome
from minigraph.classroom.sandbox.shell import Shell
from minigraph.classroom.sandbox.steps import run_step

MB = 2**20
FILE_MB = 32
OPEN_FILES = 64


def serve(shell: Shell, guard: Guard, job: Job, scratch: Path, line: Connection) -> None:
    """Answer each (ticket, step number) with a line of JSON. The first says that all is ready."""

    def answer(ticket: str, outcome: Outcome) -> None:
        with open(line.fileno(), "w", encoding="utf-8", closefd=False) as stream:
            print(json.dumps([ticket, asdict(outcome)]), file=stream)

    try:
        _move_in(job, scratch, line.fileno())
        for name in job.trusted_modules:
            __import__(name)
            guard.watch(name)
    except Exception as error:
        answer("", Outcome(error=repr(error)))
        return
    answer("", Outcome(finished=True))
    while True:
        ticket, number = line.recv()
        answer(ticket, run_step(shell, guard, job.steps[number]))


def _move_in(job: Job, scratch: Path, keep: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nothing, stream)
    os.closerange(3, keep)
    os.closerange(keep + 1, 1024)
    os.chdir(scratch)
    sys.path.append(str(scratch))  # last, so that a submitted file shadows no real module
    np.random.seed()  # or every fork would draw the same numbers
    if sys.platform == "linux":
        for limit, most in (
            (resource.RLIMIT_AS, psutil.Process().memory_info().vms + job.memory_mb * MB),
            (resource.RLIMIT_CPU, int(job.total_seconds) + 60),  # in case the warden is killed
            (resource.RLIMIT_FSIZE, FILE_MB * MB),
            (resource.RLIMIT_NOFILE, OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(limit)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(limit, (most, most))
    if not (obstacle := confinement.obstacle()):
        confinement.confine(scratch, job.private_folders)
    elif not job.allow_unconfined:
        raise OSError(obstacle)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
