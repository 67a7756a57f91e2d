"""For an exercise whose answer trains a whole model."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from minigraph.checker.model_diagnosis.diagnose import diagnose
from minigraph.graph import Array
from minigraph.training.session import Session


@contextmanager
def repeatable_training() -> Iterator[list[Session]]:
    """Give a seed to every generator that has none, and collect the sessions that are made.

    The seeds make sure that the same answer always gets the same mark.
    """
    from unittest import mock  # Here, to keep the checker's import quick.

    seeds, sessions = itertools.count(), []
    default_rng, initialise = np.random.default_rng, Session.__init__

    def seeded(seed: Any = None) -> np.random.Generator:
        return default_rng(next(seeds) if seed is None else seed)

    def collected(session: Session, *arguments: Any, **settings: Any) -> None:
        initialise(session, *arguments, **settings)
        sessions.append(session)

    with (
        mock.patch.object(np.random, "default_rng", seeded),
        mock.patch.object(Session, "__init__", collected),
    ):
        yield sessions


def why_it_fails(sessions: list[Session], x: Array, y: Array) -> tuple[str, str] | None:
    """What `diagnose` finds first about the first session: what it saw, and a question.

    A later session often has a tiny rate on purpose, to let the weights settle.
    """
    try:
        findings = diagnose(sessions[0], x, y).findings if sessions else []
    except (TypeError, ValueError):  # The session can't be copied, or takes other data.
        return None
    return (findings[0].says, findings[0].asks) if findings else None
