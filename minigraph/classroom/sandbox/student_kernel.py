"""Stands in for the student's kernel. If its worker is lost, a new one catches up."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from minigraph.checker import remote
from minigraph.classroom.sandbox.job import Job, NotGraded, StepResult, stopped
from minigraph.classroom.sandbox.limits import WorkerLost
from minigraph.classroom.sandbox.worker_handle import TimedOut, WorkerHandle, parse_result
from minigraph.study.global_names import names_in

IMPORT_SECONDS = 60


class StudentKernel:
    def __init__(
        self, job: Job, confined: bool, start_process: Callable[[], socket.socket]
    ) -> None:
        self._job, self._confined, self._start_process = job, confined, start_process
        self._seconds_left = job.total_seconds
        self._worker: WorkerHandle | None = None
        self._checks = 0
        #: The requests that bring a new worker up to date, each with its time limit.
        self._history: list[tuple[float, tuple[Any, ...]]] = [
            (IMPORT_SECONDS, ("import_instructor_module", name)) for name in job.instructor_modules
        ]

    def run_statement(self, cell: str, index: int, seconds: float) -> StepResult:
        return self._run(seconds, ("run_statement", cell, index), replay=True)

    def run_plain_test(self, statement: str, points: float, seconds: float) -> StepResult:
        request = "run_plain_test", statement, points
        return self._run(seconds, request, replay=bool(names_in(statement).defined))

    @contextmanager
    def answer(
        self, expression: str, seconds: float, result: StepResult
    ) -> Iterator[remote.RemoteAnswer]:
        """An expression's value in the worker, for one check. Trouble is noted in `result`."""
        self._checks += 1
        worker, request = self._ready_worker(), ("run_answer", self._checks, expression)
        worker.start_timer(seconds)
        trouble = ""

        def send(message: bytes) -> bytes:
            nonlocal trouble
            if not trouble:
                try:
                    return worker.request(*request, message, limit=remote.MAX_REPLY_BYTES)
                except (TimedOut, WorkerLost) as reason:
                    trouble = result.note = self._give_up(reason)
            raise remote.AnswerLost(trouble)

        try:
            yield remote.RemoteAnswer(send)
        finally:
            if self._worker:
                try:
                    worker.check_what_it_holds()
                except WorkerLost as reason:
                    result.note = self._give_up(reason)

    def remember_pass(self, exercise_id: str, expression: str, seconds: float) -> None:
        """A new worker must also know the answers that passed, because `given` returns them."""
        request = "run_answer", self._checks, expression, remote.keep_request(exercise_id)
        self._history.append((seconds, request))

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _run(self, seconds: float, request: tuple[Any, ...], replay: bool) -> StepResult:
        worker = self._ready_worker()
        worker.start_timer(seconds)
        try:
            try:
                result = parse_result(worker.request(*request))
            except TimedOut as reason:
                result, replay = stopped(str(reason)), False
            worker.check_what_it_holds()
        except WorkerLost as reason:
            return stopped(self._give_up(reason))
        if replay:
            self._history.append((seconds, request))
        return result

    def _give_up(self, reason: Exception) -> str:
        if isinstance(reason, WorkerLost):
            self.close()
        return str(reason)

    def _ready_worker(self) -> WorkerHandle:
        while self._worker is None:
            self._worker = WorkerHandle(self._job, self._confined, self._start_process, self._spend)
            for place, (seconds, request) in enumerate(self._history):
                self._worker.start_timer(seconds)
                try:
                    with suppress(TimedOut):
                        self._worker.request(*request)
                except WorkerLost:
                    del self._history[place]
                    self.close()
                    break
        return self._worker

    def _spend(self, seconds: float) -> None:
        self._seconds_left -= seconds
        if self._seconds_left < 0:
            raise NotGraded(f"it ran for more than {self._job.total_seconds:g} seconds in all")
