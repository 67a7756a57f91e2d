"""Runs many jobs at once: on this machine's cores, or on a Dask cluster."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import click

from minigraph.classroom.sandbox.processes import fork_server

RESUME = "The marks so far are saved. Run the command again to grade the rest."


@dataclass
class Pool:
    executor: Executor
    #: How many jobs it runs at once.
    width: int
    #: Raises an error if the pool can't run jobs any more.
    require_alive: Callable[[], None] = lambda: None

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            return self.executor.submit(function, *arguments)
        except Exception:
            self.require_alive()
            raise

    def finished(self, futures: Collection[Future[Any]]) -> set[Future[Any]]:
        """Wait until at least one of the futures has finished."""
        while True:
            done = wait(futures, timeout=1, return_when=FIRST_COMPLETED).done
            if any(future.cancelled() for future in done):
                raise click.ClickException(f"The Dask scheduler was lost. {RESUME}")
            # The pool's own failure must not be recorded as a submission's.
            if not done or any(future.exception() for future in done):
                self.require_alive()
            if done:
                return done


@contextmanager
def local_pool(workers: int) -> Iterator[Pool]:
    """Its threads only wait for processes."""
    executor = ThreadPoolExecutor(workers)
    try:
        yield Pool(executor, workers)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        fork_server.stop()


@contextmanager
def cluster_pool(address: str, patience_seconds: float) -> Iterator[Pool]:
    """Dask gives a lost worker's jobs to another, which is safe because a job writes nothing."""
    try:
        from distributed import Client
    except ImportError as error:
        raise click.ClickException("A cluster needs Dask: install minigraph[cluster].") from error
    # Dask logs a traceback for each failure that is put into words here.
    for name in "distributed", "distributed.client":
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"No Dask scheduler answers at {address}: {error}") from error

    def require_alive() -> None:
        deadline = time.monotonic() + patience_seconds
        while not _count_threads(client):
            if time.monotonic() > deadline:
                raise click.ClickException(f"The cluster at {address} has no workers. {RESUME}")
            time.sleep(0.2)

    with client:
        require_alive()
        ours = version("minigraph")
        for worker, theirs in client.run(version, "minigraph", on_error="return").items():
            if theirs != ours:
                raise click.ClickException(f"Worker {worker} needs minigraph {ours}: {theirs}.")
        yield Pool(client.get_executor(pure=False), _count_threads(client), require_alive)


def _count_threads(client: Any) -> int:
    lost = click.ClickException(f"The Dask scheduler was lost. {RESUME}")
    if client.status != "running":
        raise lost
    try:
        return sum(client.nthreads().values())
    except OSError as error:
        raise lost from error
