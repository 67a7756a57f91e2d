"""Runs many jobs at once: on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version

import click

from minigraph.classroom.sandbox.runner import nursery


@contextmanager
def local_pool(workers: int) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many jobs it runs at once. Its threads only wait for processes."""
    executor = ThreadPoolExecutor(workers)
    try:
        yield executor, workers
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        nursery.stop()


@contextmanager
def cluster_pool(address: str) -> Iterator[tuple[Executor, int]]:
    """Dask gives a lost worker's jobs to another, which is safe: a job writes nothing."""
    try:
        from distributed import Client
    except ImportError as error:
        raise click.ClickException("A cluster needs Dask: install minigraph[cluster].") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError as error:
            raise click.ClickException(f"The cluster at {address} has no workers.") from error
        ours = version("minigraph")
        for worker, theirs in client.run(version, "minigraph", on_error="return").items():
            if theirs != ours:
                raise click.ClickException(f"Worker {worker} needs minigraph {ours}: {theirs}.")
        yield client.get_executor(pure=False), sum(client.nthreads().values())
