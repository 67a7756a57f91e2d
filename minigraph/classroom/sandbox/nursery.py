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
from multiprocessing.connection import Connection

from minigraph.classroom.sandbox import confinement
from minigraph.classroom.sandbox.guard import Guard
from minigraph.classroom.sandbox.job import NotGraded, Step
from minigraph.classroom.sandbox.shell import Shell
from minigraph.classroom.sandbox.warden import supervise

PRELOADED = ["minigraph.check", "minigraph.study", "minigraph.widgets"]


def serve() -> None:
    """Standard input is a socket, over which each job's own connection arrives."""
    shell = _warm_shell()
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished wardens leave no zombies
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that wardens clean up
    while descriptors := socket.recv_fds(requests, 1, 1)[1]:
        with Connection(descriptors[0]) as line:
            if not os.fork():
                try:
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    _answer(shell, line)
                finally:
                    os._exit(0)
    # The grader has finished, or was killed. Either way no job outlives it.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    os.killpg(0, signal.SIGTERM)


def _answer(shell: Shell, line: Connection) -> None:
    try:
        line.send(supervise(shell, line.recv()))
    except NotGraded as error:
        line.send(error)
    except Exception as error:
        line.send(NotGraded(f"the sandbox failed: {error!r}"))


def _warm_shell() -> Shell:
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell.create(folder)
    for name in PRELOADED:
        importlib.import_module(name)
    # All of the checker is loaded now, so that the guard knows all of it.
    for module in pkgutil.walk_packages(sys.modules[PRELOADED[0]].__path__, f"{PRELOADED[0]}."):
        importlib.import_module(module.name)
    confinement.obstacle()
    confinement.installation()
    streams = sys.stdout, sys.stderr
    shell.run(Step("pass", seconds=1))  # IPython loads more on its first cell
    sys.stdout, sys.stderr = streams
    shell.guard = Guard(shell)  # whose state has to change from cell to cell
    shell.guard.watch_foundations()
    shell.guard.watch("minigraph")
    gc.freeze()  # a collection in a fork would copy every page
    return shell
