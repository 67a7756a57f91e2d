"""Copies of a session that share no state with the learner's own."""

import io
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import cloudpickle
import numpy as np

from minigraph.graph import Node
from minigraph.training.session import Session


class Snapshot:
    """A session as it is now, from which any number of copies can be made.

    `copy.deepcopy` would share an optimiser that is a function, along with the state in its
    closure, so this uses cloudpickle. Classes and modules stay shared. Nodes are written one after
    another, because following their links would overflow the stack in a deep model.
    """

    def __init__(self, session: Session) -> None:
        self._referenced: list[Any] = []
        positions: dict[int, int] = {}

        def refer_to(thing: Any) -> int | None:
            if not isinstance(thing, Node | type | ModuleType):
                return None
            if id(thing) not in positions:
                positions[id(thing)] = len(self._referenced)
                self._referenced.append(thing)
            return positions[id(thing)]

        class Writer(cloudpickle.Pickler):
            persistent_id = staticmethod(refer_to)

        writer = Writer(file := io.BytesIO())
        try:
            writer.dump(session)
            for thing in self._referenced:  # The list grows as we go.
                if isinstance(thing, Node):
                    writer.dump(vars(thing))
        except (TypeError, pickle.PicklingError) as error:
            raise TypeError(
                f"diagnose works on a copy of the session, but a part can't be copied: {error}."
            ) from error
        self._bytes = file.getvalue()

    def copy(self) -> Session:
        things = [object.__new__(type(t)) if isinstance(t, Node) else t for t in self._referenced]

        class Reader(pickle.Unpickler):
            def persistent_load(self, position: int) -> Any:
                return things[position]

        reader = Reader(io.BytesIO(self._bytes))
        session = reader.load()
        for thing in things:
            if isinstance(thing, Node):
                vars(thing).update(reader.load())
        return session

    @contextmanager
    def keeping_global_random_state(self) -> Iterator[None]:
        """Put back the generators that the session's classes can reach as global variables."""
        modules = [sys.modules.get(t.__module__) for t in self._classes()]
        generators = [
            value.bit_generator
            for module in set(modules) - {None}
            for value in vars(module).values()
            if isinstance(value, np.random.Generator)
        ]
        states = [generator.state for generator in generators]
        numpy_state, python_state = np.random.get_state(), random.getstate()
        try:
            yield
        finally:
            np.random.set_state(numpy_state)
            random.setstate(python_state)
            for generator, state in zip(generators, states, strict=True):
                generator.state = state

    def _classes(self) -> set[type]:
        return {thing if isinstance(thing, type) else type(thing) for thing in self._referenced}
