"""Keeps an edited copy of an answer from taking all the memory of a learner's computer."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import psutil

HEADROOM = 256 * 2**20


@contextmanager
def memory_capped() -> Iterator[None]:
    """Within the block, a huge allocation raises MemoryError. Only Linux can enforce that."""
    with ExitStack() as undo:
        if sys.platform == "linux":
            import resource

            # A sandbox refuses this, and has a limit of its own.
            with suppress(OSError, ValueError, psutil.Error):
                before = resource.getrlimit(resource.RLIMIT_AS)
                most = psutil.Process().memory_info().vms + HEADROOM
                resource.setrlimit(resource.RLIMIT_AS, (most, before[1]))
                undo.callback(resource.setrlimit, resource.RLIMIT_AS, before)
        yield
