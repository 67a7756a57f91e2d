"""A sort's result, replayed one pick at a time."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from minigraph.graph import kahn_sort
from minigraph.graph.errors import listing
from minigraph.widgets.shared import show
from minigraph.widgets.shared.diagram import Box, Diagram, Edge, Scene, fits, summary
from minigraph.widgets.shared.formatting import names_of
from minigraph.widgets.shared.frame import Caption, Frame
from minigraph.widgets.shared.problems import Problem, guarded

Edges = Mapping[Any, Sequence[Any]]


def sort_stepper(edges: Edges, sort: Callable[[Any], Iterable[Any]] = kahn_sort) -> Any:
    """Replay the order that `sort(edges)` returns. `edges` maps every node to its consumers."""
    if strays := [one for consumers in edges.values() for one in consumers if one not in edges]:
        raise ValueError(f"edges needs every node as a key, and lacks {listing(strays)}.")
    if not edges:
        raise ValueError("edges is empty, so there is nothing to sort.")
    if not fits(edges):
        return summary(edges)
    steps = list(_Replay(edges).steps(sort))
    diagram = Diagram([scene for scene, _ in steps])

    def draw(index: int) -> Frame:
        scene, caption = steps[index]
        return Frame(diagram.picture(scene, caption.headline), caption)

    return show.step_through(len(steps), draw)


class _Replay:
    def __init__(self, edges: Edges) -> None:
        self.edges, self.names = edges, names_of(edges)
        self.picked: list[Any] = []
        #: The first pick that broke the rule, and how.
        self.wrong: list[Any] = []
        self.fault = ""

    def steps(self, sort: Callable[[Any], Iterable[Any]]) -> Iterator[tuple[Scene, Caption]]:
        order: list[Any] = []
        with guarded() as caught:
            result = sort({node: list(consumers) for node, consumers in self.edges.items()})
            if result is None:
                raise Problem("The sort returned None: is a `return` missing?")
            order = list(islice(result, 2 * len(self.edges)))
        yield self.step("Start.", "A node is ready once its in-degree is 0.")
        for node in order:
            yield self.pick(node)
        if caught.problem and self.has_cycle():
            while ready := self.ready():  # As far as any sort can get.
                yield self.pick(ready[0])
        left = [node for node in self.edges if node not in self.picked]
        if left and not self.ready():
            self.wrong += left
            silent = "The sort returned an order all the same. It should raise a ValueError."
            stuck = f"None of {self.listed(left)} can go: each waits for another of them."
            yield self.step("Stuck on a cycle.", stuck, caught.problem or silent)
        elif caught.problem:
            yield self.step("The sort failed.", problem=caught.problem)
        elif left and not self.fault:
            self.wrong += left
            yield self.step("Not done.", problem=f"The sort left out {self.listed(left)}.")
        else:
            yield self.step("Done.", "" if self.fault else "✓ Each node comes after its inputs.")

    def pick(self, node: Any) -> tuple[Scene, Caption]:
        if not (isinstance(node, Hashable) and node in self.edges):
            self.fault = self.fault or f"The sort returned {node!r:.40}, which is not in the graph."
            return self.step("Not a node of this graph.")
        name, before = self.names[node], self.ready()
        if not self.fault and node not in before:
            self.wrong.append(node)
            early = f"{name} came too early: it still waits for {self.listed(self.awaited(node))}."
            self.fault = f"{name} came twice." if node in self.picked else early
        self.picked.append(node)
        freed = [one for one in self.ready() if one not in before]
        detail = f"That leaves {self.listed(freed)} with nothing to wait for." if freed else ""
        return self.step(f"Pick {len(self.picked)}: {name}.", detail, current=node)

    def awaited(self, node: Any) -> list[Any]:
        """One entry for each edge into the node from one that has not been picked."""
        left = [source for source in self.edges if source not in self.picked]
        return [source for source in left for one in self.edges[source] if one == node]

    def ready(self) -> list[Any]:
        return [node for node in self.edges if node not in self.picked and not self.awaited(node)]

    def has_cycle(self) -> bool:
        with guarded() as caught:
            kahn_sort(self.edges)
        return bool(caught.problem)

    def listed(self, nodes: Iterable[Any]) -> str:
        return ", ".join(self.names[node] for node in dict.fromkeys(nodes))

    def step(
        self, headline: str, detail: str = "", problem: str = "", current: Any = None
    ) -> tuple[Scene, Caption]:
        boxes, wires = {}, []
        for node, name in self.names.items():
            if node in self.picked:
                note = f"pick {self.picked.index(node) + 1}"
                look, onward = ("forward", "forward") if node == current else ("plain", "waiting")
            else:
                count, onward = len(self.awaited(node)), "plain"
                note, look = (f"in-degree {count}", "waiting") if count else ("ready", "ready")
            boxes[node] = Box(name, note, "wrong" if node in self.wrong else look)
            wires += [Edge(node, consumer, look=onward) for consumer in self.edges[node]]
        table = [
            ["Order so far:", ", ".join(self.names[node] for node in self.picked) or "none"],
            ["Ready:", self.listed(self.ready()) or "none"],
        ]
        return Scene(boxes, wires), Caption(headline, detail, table, self.fault or problem)
