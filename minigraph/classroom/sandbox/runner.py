"""Runs one job on this machine. Threads and Dask workers alike call `run`."""

import os
import socket
import subprocess
import sys
import threading
from multiprocessing import Pipe
from pathlib import Path

import minigraph
from minigraph.classroom.sandbox.job import Job, NotGraded, Outcome

INHERITED = ["HOME", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "PYTHONUSERBASE", "TMPDIR"]
ENVIRONMENT = {
    "NBGRADER_EXECUTION": "autograde",
    "PYTHONUTF8": "1",
    "PYTHONPATH": str(Path(minigraph.__file__).parents[1]),
    "PATH": os.defpath,
    # One thread each: the cores are shared out among submissions.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class _Nursery:
    """The way to this process's nursery, which starts on first use and ends when we do."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def hand_over(self, descriptor: int) -> None:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._start()
            socket.send_fds(self._requests, [b"."], [descriptor])

    def stop(self) -> None:
        with self._lock:
            if self._process is not None:
                self._requests.close()
                self._process.wait()
                self._process = None

    def _start(self) -> None:
        self._requests, far_end = socket.socketpair()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-Pc", f"from {__package__}.nursery import serve; serve()"],
                stdin=far_end.fileno(),
                stdout=subprocess.DEVNULL,
                cwd="/",
                env={key: os.environ[key] for key in INHERITED if key in os.environ} | ENVIRONMENT,
                start_new_session=True,
            )


nursery = _Nursery()


def run(job: Job) -> list[Outcome]:
    if not hasattr(os, "fork"):
        from minigraph.classroom.sandbox.kernel import run_in_kernel

        return run_in_kernel(job)
    line, far_end = Pipe()
    try:
        with line:
            with far_end:
                nursery.hand_over(far_end.fileno())
            line.send(job)
            result: list[Outcome] | NotGraded = line.recv()
    except (EOFError, OSError) as error:
        raise NotGraded("the process that ran it was ended; grade again") from error
    if isinstance(result, NotGraded):
        raise result
    return result
