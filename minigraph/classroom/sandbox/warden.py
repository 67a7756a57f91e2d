"""Takes a job through its steps, from outside the process that runs them."""

import json
import os
import secrets
import signal
import tempfile
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from minigraph.classroom.sandbox.job import (
    CUT,
    TEXT_LIMIT,
    Job,
    NotGraded,
    Outcome,
    lay_out,
    stopped,
)
from minigraph.classroom.sandbox.prisoner import MB

TICK = 0.05
GRACE_SECONDS = 2  # from the interrupt to the kill
THREADS = 64
SCRATCH_MB = 256
REPLY_MB = 2
OUTPUT_MB = 10

Serve = Callable[[Job, Path, Connection], None]  # `prisoner.serve`, with its shell


class _Lost(Exception):
    """The process is of no more use. The message completes "The cell ..."."""


def supervise(serve: Serve, job: Job) -> list[Outcome]:
    """Run every step. After one that wrecks the process, start afresh without that one."""
    outcomes: dict[int, Outcome] = {}
    done: set[int] = set()  # steps that a fresh start leaves out
    seconds = job.total_seconds
    room = OUTPUT_MB * MB
    while len(outcomes) < len(job.steps):
        with tempfile.TemporaryDirectory(prefix="minigraph-", ignore_cleanup_errors=True) as folder:
            process = _Process(serve, job, Path(folder), seconds)
            try:
                process.wait_until_ready()
                for number, step in enumerate(job.steps):
                    if number in done:
                        continue
                    outcome = process.run(number, step.seconds)
                    room -= sum(len(data) for _, data in outcome.shown)
                    if room < 0 and outcome.shown:
                        outcome.shown = [["stdout", CUT]]
                    outcomes.setdefault(number, outcome)
                    if step.is_test:
                        done.add(number)
            except _Lost as lost:
                outcomes[number] = stopped(str(lost))
                done.add(number)
            finally:
                seconds = process.seconds_left
                process.end()
    return [outcomes[number] for number in range(len(job.steps))]


class _Process:
    def __init__(self, serve: Serve, job: Job, scratch: Path, seconds_left: float) -> None:
        self.job, self.scratch, self.seconds_left = job, scratch, seconds_left
        lay_out(job.files, scratch)
        self.line, far_end = Pipe()
        if not (pid := os.fork()):
            try:
                serve(job, scratch, far_end)
            finally:
                os._exit(0)
        far_end.close()
        self.process = psutil.Process(pid)
        self.cpu = 0.0
        self.own_memory = psutil.Process().memory_info().vms

    def wait_until_ready(self) -> None:
        try:
            outcome = self._reply("", 60)
        except _Lost as lost:
            outcome = stopped(str(lost))
        if not outcome.finished:
            raise NotGraded(f"the sandbox could not be set up: {outcome.error}")

    def run(self, number: int, seconds: float) -> Outcome:
        ticket = secrets.token_hex(8)  # so that no cell can answer for a later one
        try:
            self.line.send((ticket, number))
            outcome = self._reply(ticket, seconds)
            self._inspect()
            # Memory that a cell holds on to would starve every cell after it.
            memory = self.process.memory_info().vms - self.own_memory
            if memory > 0.75 * self.job.memory_mb * MB:
                raise _Lost(f"ran out of memory (the limit is {self.job.memory_mb} MB)")
        except (OSError, psutil.Error) as error:
            raise _Lost("ended Python, by a crash or an exit") from error
        return outcome

    def end(self) -> None:
        self.process.kill()
        os.waitpid(self.process.pid, 0)
        self.line.close()

    def _reply(self, ticket: str, seconds: float) -> Outcome:
        overtime = f"ran for more than {seconds:g} seconds"
        received, spent, interrupted = b"", 0.0, False
        while not received.endswith(b"\n"):
            if answered := self.line.poll(TICK):
                if not (chunk := os.read(self.line.fileno(), MB)):
                    raise _Lost("ended Python, by a crash or an exit")
                received += chunk
            else:
                self._inspect()
            spent += self._charge(waited=0 if answered else TICK)
            if len(received) > REPLY_MB * MB:
                raise _Lost("interfered with the grader")
            if spent > seconds + GRACE_SECONDS:
                raise _Lost(overtime)
            if spent > seconds and not interrupted:
                interrupted = True  # as Jupyter would: what the cell has defined so far stays
                self.process.send_signal(signal.SIGINT)
        outcome = _parse(received, ticket)
        return stopped(overtime) if interrupted else outcome

    def _charge(self, waited: float) -> float:
        """Seconds of computing or sleeping since last time. Waiting for a core costs nothing."""
        before, self.cpu = self.cpu, sum(self.process.cpu_times()[:2])
        busy = self.process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        seconds = self.cpu - before if busy else max(self.cpu - before, waited)
        self.seconds_left -= seconds
        if self.seconds_left < 0:
            raise NotGraded(f"it ran for more than {self.job.total_seconds:g} seconds in all")
        return seconds

    def _inspect(self) -> None:
        if self.process.num_threads() > THREADS:
            raise _Lost(f"started more than {THREADS} threads")
        size = 0
        with suppress(FileNotFoundError):
            for path in self.scratch.rglob("*"):
                if path.is_dir() and not os.access(path, os.R_OK | os.X_OK):
                    raise _Lost("made a folder that can't be measured")
                size += max(path.lstat().st_size, 64 * 1024)  # empty files count too
                if size > SCRATCH_MB * MB or len(path.relative_to(self.scratch).parts) > 32:
                    raise _Lost(f"overfilled its folder (the limit is {SCRATCH_MB} MB)")


def _parse(reply: bytes, ticket: str) -> Outcome:
    """The reply comes from a process that ran untrusted code, so it is checked like any input."""
    try:
        echoed, fields = json.loads(reply)
        outcome = Outcome(finished=fields["finished"] is True)
        for kind, data in fields["shown"]:
            outcome.show(str(kind), str(data))
        for name in "error", "value", "mistake", "note":
            setattr(outcome, name, str(fields[name])[: TEXT_LIMIT if name == "error" else 200])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise _Lost("interfered with the grader") from error
    if echoed != ticket:
        raise _Lost("interfered with the grader")
    return outcome
