"""A sort's result, replayed one pick at a time."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from minigraph.graph import kahn_sort
from minigraph.graph.errors import listing
from minigraph.widgets.shared import show
from minigraph.widgets.shared.diagram import Diagram, is_drawable, summary
from minigraph.widgets.shared.formatting import names_of
from minigraph.widgets.shared.graph_scene import Box, Edge, Scene
from minigraph.widgets.shared.learner_errors import Problem, call_with_time_limit, guarded
from minigraph.widgets.shared.picture_and_caption import Caption

Edges = Mapping[Any, Sequence[Any]]


def sort_stepper(edges: Edges, sort: Callable[[Any], Iterable[Any]] = kahn_sort) -> Any:
    """Replay the order that `sort(edges)` returns. `edges` maps every node to its consumers."""
    if missing := [one for consumers in edges.values() for one in consumers if one not in edges]:
        raise ValueError(f"edges needs every node as a key, and lacks {listing(missing)}.")
    if not edges:
        raise ValueError("edges is empty, so there is nothing to sort.")
    if not is_drawable(edges):
        return summary(edges)
    steps = list(_Replay(edges).steps(sort))
    diagram = Diagram([scene for scene, _ in steps], "The graph that is being sorted.")
    return show.step_through(len(steps), lambda i: diagram.frame(i, steps[i][1]))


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
            order = call_with_time_limit(self.order_from, sort)
        yield self.step("Start.", "A node is ready once its in-degree is 0.")
        for node in order:
            yield self.pick(node)
        if caught.problem and self.has_cycle():
            while ready := self.ready():  # As far as any sort can get.
                yield self.pick(ready[0])
        left = [node for node in self.edges if node not in self.picked]
        if left and not self.ready():
            self.wrong += left
            silent = "The sort returned an order anyway. It should raise a ValueError."
            stuck = f"None of {self.listed(left)} can go: each waits for another of them."
            yield self.step("Stuck on a cycle.", stuck, caught.problem or silent)
        elif caught.problem:
            yield self.step("The sort failed.", problem=caught.problem)
        elif left and not self.fault:
            self.wrong += left
            yield self.step("Not done.", problem=f"The sort left out {self.listed(left)}.")
        else:
            yield self.step("Done.", "" if self.fault else "✓ Each node comes after its inputs.")

    def order_from(self, sort: Callable[[Any], Iterable[Any]]) -> list[Any]:
        result = sort({node: list(consumers) for node, consumers in self.edges.items()})
        if result is None:
            raise Problem("The sort returned None: is a `return` missing?")
        return list(islice(result, 2 * len(self.edges)))

    def pick(self, node: Any) -> tuple[Scene, Caption]:
        if not (isinstance(node, Hashable) and node in self.edges):
            self.fault = self.fault or f"The sort returned {node!r:.40}, which is not in the graph."
            return self.step("Not a node of this graph.")
        name, before = self.names[node], self.ready()
        if not self.fault and node not in before:
            self.wrong.append(node)
            early = (
                f"{name} came too early: it still waits for {self.listed(self.waits_for(node))}."
            )
            self.fault = f"{name} came twice." if node in self.picked else early
        self.picked.append(node)
        freed = [one for one in self.ready() if one not in before]
        detail = f"That leaves {self.listed(freed)} with nothing to wait for." if freed else ""
        return self.step(f"Pick {len(self.picked)}: {name}.", detail, current=node)

    def waits_for(self, node: Any) -> list[Any]:
        """One entry for each edge into the node from one that has not been picked."""
        left = [source for source in self.edges if source not in self.picked]
        return [source for source in left for one in self.edges[source] if one == node]

    def ready(self) -> list[Any]:
        return [node for node in self.edges if node not in self.picked and not self.waits_for(node)]

    def has_cycle(self) -> bool:
        with guarded() as caught:
            kahn_sort(self.edges)
        return bool(caught.problem)

    def listed(self, nodes: Iterable[Any]) -> str:
        return ", ".join(self.names[node] for node in dict.fromkeys(nodes))

    def step(
        self, headline: str, detail: str = "", problem: str = "", current: Any = None
    ) -> tuple[Scene, Caption]:
        boxes, edges = {}, []
        for node, name in self.names.items():
            if node in self.picked:
                note = f"pick {self.picked.index(node) + 1}"
                style, onward = ("forward", "forward") if node == current else ("plain", "waiting")
            else:
                count, onward = len(self.waits_for(node)), "plain"
                note, style = (f"in-degree {count}", "waiting") if count else ("ready", "ready")
            boxes[node] = Box(name, note, "wrong" if node in self.wrong else style)
            edges += [Edge(node, consumer, style=onward) for consumer in self.edges[node]]
        table = [
            ["Order so far:", ", ".join(self.names[node] for node in self.picked) or "none"],
            ["Ready:", self.listed(self.ready()) or "none"],
        ]
        return Scene(boxes, edges), Caption(headline, detail, table, self.fault or problem)
