"""The process that pays for the imports once, and forks a warden for each job.

It is started afresh, and never reads a job itself. So its memory, which each submission
inherits, holds no secret, no solution and nothing of an earlier submission.
"""

import gc
import importlib
import os
import pkgutil
import signal
import socket
import sys
import tempfile
from functools import partial
from multiprocessing.connection import Connection

from minigraph import checker, curriculum, study
from minigraph.classroom.sandbox import confinement, prisoner
from minigraph.classroom.sandbox.guard import Guard
from minigraph.classroom.sandbox.job import NotGraded
from minigraph.classroom.sandbox.shell import Shell
from minigraph.classroom.sandbox.warden import Serve, supervise


def serve() -> None:
    """Standard input is a socket, over which each job's own connection arrives."""
    serve_job = _warm_up()
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished wardens leave no zombies
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that wardens clean up
    while descriptors := socket.recv_fds(requests, 1, 1)[1]:
        with Connection(descriptors[0]) as line:
            if not os.fork():
                try:
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    _answer(serve_job, line)
                finally:
                    os._exit(0)
    # The grader has finished, or was killed. Either way no job outlives it.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    os.killpg(0, signal.SIGTERM)


def _answer(serve_job: Serve, line: Connection) -> None:
    try:
        line.send(supervise(serve_job, line.recv()))
    except NotGraded as error:
        line.send(error)
    except Exception as error:
        line.send(NotGraded(f"the sandbox failed: {error!r}"))


def _warm_up() -> Serve:
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell.create(folder)
    # Every module is loaded now, so that no job loads it again and the guard knows them all.
    for package in checker, curriculum, study:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    confinement.obstacle()
    confinement.installation()
    shell.run_cell("pass")  # IPython loads more on its first cell
    guard = Guard(shell)  # whose state has to change from cell to cell
    guard.watch_foundations()
    guard.watch("minigraph")
    gc.freeze()  # a collection in a fork would copy every page
    return partial(prisoner.serve, shell, guard)
