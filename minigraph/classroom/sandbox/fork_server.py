"""The process that loads the imports once, and forks every supervisor and every worker.

It never reads from a connection: each fork reads its own. So its memory, which every worker
inherits, holds no test, no solution and nothing from an earlier submission.
"""

import gc
import importlib
import os
import pkgutil
import select
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial

from minigraph import checker, curriculum, study
from minigraph.classroom.sandbox import confinement, processes, supervisor, worker
from minigraph.classroom.sandbox.channel import Channel
from minigraph.classroom.sandbox.job import Terminated
from minigraph.classroom.sandbox.shell import Shell
from minigraph.classroom.sandbox.student_kernel import StudentKernel
from minigraph.classroom.sandbox.undo_patches import Guard


def serve_forks(descriptor: int) -> None:
    """Fork for each connection to this listening socket, until standard input is closed."""
    listener = socket.socket(fileno=descriptor)
    address = listener.getsockname()
    try:
        serve = _load(start_process=partial(processes.fork, address))
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished forks leave no zombies
        signal.signal(signal.SIGTERM, _terminate)
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            with listener.accept()[0] as connection:
                if not os.fork():
                    try:
                        listener.close()
                        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                        serve(connection)
                    finally:
                        os._exit(0)
    finally:
        shutil.rmtree(os.path.dirname(address), ignore_errors=True)
    # The grader has finished, or was killed. Either way, no job may outlive it.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    os.killpg(0, signal.SIGTERM)


def serve_once(port: int) -> None:
    """Where there is no fork, each supervisor and each worker is a new Python that starts here."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(sys.stdin.buffer.read())
        _load(start_process=processes.spawn)(connection)
    os._exit(0)


def _terminate(*_: object) -> None:
    raise Terminated


def _load(start_process: Callable[[], socket.socket]) -> Callable[[socket.socket], None]:
    """Do the slow work that all jobs share. Returns the function that serves one connection."""
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell.create(folder)
    for package in checker, curriculum, study:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    confinement.missing_support()
    confinement.installation()
    guard = Guard(ignored=shell)
    gc.freeze()  # a garbage collection in a fork would copy every page

    def serve(connection: socket.socket) -> None:
        channel = Channel(connection)
        request = channel.receive_object()
        if isinstance(request, worker.WorkerSettings):
            worker.serve(channel, request, shell, guard)
        else:
            job, confined = request
            supervisor.serve(channel, job, StudentKernel(job, confined, start_process), shell)

    return serve
