"""What a picture of a graph holds at one step: its boxes and edges, not yet placed."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Box:
    name: str
    note: str = ""
    #: One of the STYLES in graphviz_layout.py.
    style: str = "plain"
    is_input: bool = False
    #: The gradients that add up here, if this node has several consumers.
    total: str = ""

    @property
    def title(self) -> str:
        return f"✗ {self.name}" if self.style == "wrong" else self.name


@dataclass(frozen=True)
class Edge:
    """An edge, with what has travelled along it. With no `head`, it leads out of the graph."""

    tail: Hashable
    head: Hashable | None
    value: str = ""
    grad: str = ""
    style: str = "plain"


class Scene(NamedTuple):
    boxes: Mapping[Any, Box]
    edges: Sequence[Edge]

    def in_words(self) -> list[tuple[str, str, str]]:
        """One row per box: its title, its note, and the boxes that lead to it."""
        rows = []
        for key, box in self.boxes.items():
            sources = ", ".join(self.boxes[e.tail].name for e in self.edges if e.head == key)
            rows.append((box.title, box.note, sources and f"from {sources}"))
        return rows
