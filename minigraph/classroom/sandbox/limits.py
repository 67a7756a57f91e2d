"""Measures a worker from outside: its time, memory, threads and files."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from minigraph.classroom.sandbox.job import MB

THREADS = 64
SCRATCH_MB = 256
#: A process that gets less than this share of a core for a whole second is not trying to run.
IDLE_SHARE = 0.02


class WorkerLost(Exception):
    """The worker is of no more use. The message completes "It ..."."""


class Stopwatch:
    """Counts the time that a process computes or sleeps. Waiting for a core is not counted."""

    def __init__(self, process: psutil.Process) -> None:
        self.process = process
        self._cpu = self._cpu_seconds()
        self._recent_waited = self._recent_counted = 0.0

    def lap(self, waited: float) -> float:
        """The seconds to count since the last lap, during which we waited `waited` for it."""
        before, self._cpu = self._cpu, self._cpu_seconds()
        counted = self._cpu - before
        if self.process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
            counted = max(counted, waited)
        # macOS and Windows report a sleeping process as running. Its lack of progress shows it.
        self._recent_waited += waited
        self._recent_counted += counted
        if self._recent_waited >= 1:
            if self._recent_counted < IDLE_SHARE * self._recent_waited:
                counted += self._recent_waited
            self._recent_waited = self._recent_counted = 0.0
        return counted

    def _cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))


class Allowance:
    """What a worker may hold."""

    def __init__(self, process: psutil.Process, scratch: Path, memory_mb: int) -> None:
        self.process, self.scratch, self.memory_mb = process, scratch, memory_mb
        self._memory_at_start = self._memory()

    def enforce(self, memory_share: float) -> None:
        if self._memory() - self._memory_at_start > memory_share * self.memory_mb * MB:
            raise WorkerLost(f"ran out of memory (the limit is {self.memory_mb} MB)")
        if self.process.num_threads() > THREADS:
            raise WorkerLost(f"started more than {THREADS} threads")
        size = 0
        with suppress(FileNotFoundError):
            for path in self.scratch.rglob("*"):
                if path.is_dir() and not os.access(path, os.R_OK | os.X_OK):
                    raise WorkerLost("made a folder that can't be measured")
                size += max(path.lstat().st_size, 64 * 1024)  # empty files count too
                if size > SCRATCH_MB * MB or len(path.relative_to(self.scratch).parts) > 32:
                    raise WorkerLost(f"overfilled its folder (the limit is {SCRATCH_MB} MB)")

    def _memory(self) -> int:
        """What it uses, or on Linux what it has allocated, if that is more."""
        memory = self.process.memory_info()
        return int(max(memory.rss, getattr(memory, "data", 0)))
