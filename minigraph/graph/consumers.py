"""How a node remembers the nodes that use it, without keeping every old graph in memory.

A weight outlives the graphs that are built on it, so its `outputs` holds weak references: a graph
is freed once nobody holds its last node.

That alone would lose a loss that was built but never given a name, which `topological_sort(feed)`
is expected to find. So a node also holds on to its newest consumers, until they are sorted as part
of a named target. From then on, whoever named the target decides how long they live.
"""

from collections.abc import Collection, Iterable, Iterator, MutableSequence
from typing import Any, TypeVar
from weakref import ref

T = TypeVar("T")
MAX_NEW_CONSUMERS = 32


def add_consumer(source: Any, consumer: Any) -> None:
    """Record that one node uses another."""
    source.outputs.append(consumer)
    source.new_consumers = [*source.new_consumers, consumer][-MAX_NEW_CONSUMERS:]


def release_consumers(graph: Collection[Any]) -> None:
    """Stop the nodes of a graph from keeping their consumers in that graph alive."""
    for node in graph:
        node.new_consumers = [consumer for consumer in node.new_consumers if consumer not in graph]


class WeakList(MutableSequence[T]):
    """A list from which an item disappears when nothing else holds it."""

    def __init__(self) -> None:
        self._references: list[ref[T]] = []
        self._tidy_at = 0

    def append(self, item: T) -> None:
        if len(self._references) > self._tidy_at:
            self._replace(self)
        self._references.append(ref(item))

    def _replace(self, items: Iterable[T]) -> None:
        self._references = [ref(item) for item in items]
        # Dead references are dropped whenever the list has doubled, so appending stays cheap.
        self._tidy_at = 2 * len(self._references)

    def __iter__(self) -> Iterator[T]:
        return iter([item for weak in self._references if (item := weak()) is not None])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, index: Any) -> Any:
        return [*self][index]

    def __setitem__(self, index: Any, item: Any) -> None:
        items = [*self]
        items[index] = item
        self._replace(items)

    def __delitem__(self, index: Any) -> None:
        items = [*self]
        del items[index]
        self._replace(items)

    def insert(self, index: int, item: T) -> None:
        self[index:index] = [item]

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self, *other]

    def __radd__(self, other: Iterable[T]) -> list[T]:
        return [*other, *self]

    def __eq__(self, other: object) -> bool:
        return [*self] == other

    def __repr__(self) -> str:
        return repr([*self])

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets `copy.deepcopy` and `pickle` follow the references."""
        return WeakList, (), None, iter(self)
