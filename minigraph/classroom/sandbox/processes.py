"""Starts a fresh process that has never seen a job, and returns a connection to it."""

import atexit
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import minigraph

START_SECONDS = 120
INHERITED = """
    HOME LD_LIBRARY_PATH MPLCONFIGDIR PYTHONUSERBASE TMPDIR
    APPDATA LOCALAPPDATA SYSTEMROOT TEMP TMP USERPROFILE
"""
ENVIRONMENT = {
    "NBGRADER_EXECUTION": "autograde",
    "PYTHONUTF8": "1",
    "PYTHONPATH": str(Path(minigraph.__file__).parents[1]),
    "PATH": os.environ["PATH"] if os.name == "nt" else os.defpath,  # Windows finds DLLs there
    # One thread each: the cores are shared among the submissions.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class ForkServerHandle:
    """This process's fork server. It starts on first use, and ends when this process does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> str:
        """Make sure that it runs, and return its address."""
        with self._lock:
            if self.process is None or self.process.poll() is not None:
                self._address = _private_address()
                with socket.socket(socket.AF_UNIX) as listener:
                    listener.bind(self._address)
                    listener.listen()
                    descriptor = listener.fileno()
                    self.process = _python(
                        f"serve_forks({descriptor})", pass_fds=[descriptor], start_new_session=True
                    )
            return self._address

    def stop(self) -> None:
        with self._lock:
            if self.process is not None:
                self.process.communicate()
                self.process = None


fork_server = ForkServerHandle()
atexit.register(fork_server.stop)


def can_fork() -> bool:
    return hasattr(os, "fork")


def start_process() -> socket.socket:
    return fork(fork_server.start()) if can_fork() else spawn()


def fork(address: str) -> socket.socket:
    """The fork server forks once for each connection."""
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    return connection


def spawn() -> socket.socket:
    """Start a new Python, which connects back and proves who it is. This takes seconds."""
    token = secrets.token_hex().encode()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(START_SECONDS)
        process = _python(f"serve_once({listener.getsockname()[1]})")
        threading.Thread(target=process.communicate, args=[token], daemon=True).start()
        connection, _ = listener.accept()
    connection.settimeout(START_SECONDS)
    if not secrets.compare_digest(connection.recv(len(token)), token):
        connection.close()
        raise ConnectionError("another program connected in the place of the new process")
    connection.settimeout(None)
    return connection


def _private_address() -> str:
    """A path in a folder that only this user can enter. The fork server removes the folder."""
    parent = tempfile.gettempdir()
    is_short = len(os.fsencode(parent)) < 70  # a socket's whole path has to fit in about 100 bytes
    return os.path.join(
        tempfile.mkdtemp("", "minigraph-", parent if is_short else "/tmp"), "socket"
    )


def _python(call: str, **options: Any) -> "subprocess.Popen[bytes]":
    inherited = {name: os.environ[name] for name in INHERITED.split() if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-Pc", f"from {__package__} import fork_server; fork_server.{call}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        cwd=os.path.abspath(os.sep),
        env=inherited | ENVIRONMENT,
        **options,
    )
