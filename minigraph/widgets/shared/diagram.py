"""Boxes and arrows. Graphviz places them once; each step is then drawn on that layout as SVG.

Graphviz sees only sizes and never a name, so nothing that a name holds can upset it.
"""

import json
import unicodedata
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import pygraphviz

from minigraph.graph import Node
from minigraph.widgets.shared.frame import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    RED,
    WIDTH,
    Caption,
    Frame,
    Picture,
)

MAX_NODES, MAX_EDGES = 60, 120
#: In a fixed-width font, a text's size follows from its length, on any computer.
FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
TITLE, SMALL, LETTER, LINE, BORDER = 14, 12, 0.605, 15, 14
#: Fill, outline, its width and its dashes. Each state differs in more than colour.
STYLES = {
    "plain": ("#f1f5f9", GREY, 1.2, "none"),
    "waiting": ("white", "#98a2ad", 1.2, "4 3"),
    "ready": ("#e2f6ec", GREEN, 2, "none"),
    "forward": ("#dcecfd", BLUE, 3, "none"),
    "backward": ("#ffead6", ORANGE, 3, "none"),
    "wrong": ("#fdecee", RED, 3, "none"),
}


@dataclass(frozen=True)
class Box:
    title: str
    note: str = ""
    look: str = "plain"
    is_input: bool = False
    #: The gradients that add up here, if this is a fork.
    total: str = ""

    def lines(self) -> list[tuple[str, int, str]]:
        title = f"✗ {self.title}" if self.look == "wrong" else self.title
        lines = [(title, TITLE, INK), (self.note, SMALL, "#4b5763"), (self.total, SMALL, ORANGE)]
        return [line for line in lines if line[0]]


@dataclass(frozen=True)
class Edge:
    """An edge, with what has travelled along it. With no `head`, it leads out of the graph."""

    tail: Hashable
    head: Hashable | None
    value: str = ""
    grad: str = ""
    look: str = "plain"


class Scene(NamedTuple):
    boxes: Mapping[Any, Box]
    wires: Sequence[Edge]


def fits(edges: Mapping[Any, Sequence[Any]]) -> bool:
    """Whether a picture of this graph could be read."""
    return len(edges) <= MAX_NODES and sum(map(len, edges.values())) <= MAX_EDGES


def summary(edges: Mapping[Any, Sequence[Any]]) -> Frame:
    """What there is to say about a graph that is too large to draw."""
    kinds = Counter(type(node).__name__ for node in edges if isinstance(node, Node))
    return Frame(
        None,
        Caption(
            f"A graph of {len(edges):,} nodes and {sum(map(len, edges.values())):,} edges.",
            f"Too large to draw: a picture holds {MAX_NODES} nodes and {MAX_EDGES} edges.",
            [(kind, f"{count:,}") for kind, count in kinds.most_common(8)],
        ),
    )


class Diagram:
    """A layout with room for each of some scenes of one graph, so that nothing jumps about."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        self._lay_out(scenes, across=True)
        if (too_wide := self._width) > 1.35 * WIDTH:  # Shrunk to fit, it would be hard to read.
            self._lay_out(scenes, across=False)
            if self._width > too_wide:
                self._lay_out(scenes, across=True)

    def _lay_out(self, scenes: Sequence[Scene], across: bool) -> None:
        """What stands on a wire is a node to Graphviz, which therefore keeps its room clear."""
        self._across = across
        labelled = any(wire.value for scene in scenes for wire in scene.wires)
        graph = pygraphviz.AGraph(directed=True, strict=False, rankdir="LR" if across else "TB")
        graph.graph_attr.update(
            nodesep=0.16 if labelled else 0.3, ranksep=0.25 if labelled else 0.5
        )
        graph.node_attr.update(shape="box", fixedsize=True, label="")
        if len(scenes[0].wires) <= len(scenes[0].boxes) - (not labelled):
            graph.node_attr.update(ordering="in")  # Without a fork, this order costs no crossing.
        graph.edge_attr.update(arrowhead="none")
        ids = {key: f"box{i}" for i, key in enumerate(scenes[0].boxes)}
        for key, name in ids.items():
            lines = [scene.boxes[key].lines() for scene in scenes]
            width = max(_width(text, size) for some in lines for text, size, _ in some) + 20
            height = max(map(len, lines)) * (LINE + 1) + 16
            graph.add_node(name, width=max(width, 40) / 72, height=height / 72)
        enter, leave = "we" if across else "ns"
        for i, wire in enumerate(scenes[0].wires):
            if not labelled:
                graph.add_edge(ids[wire.tail], ids[wire.head], key=f"{i}", id=f"wire{i}")
                continue
            texts = [text for scene in scenes for text, _ in self._labels(scene.wires[i])]
            width = max((_width(text, SMALL) for text in texts), default=0) + 8
            height = max((text.count("\n") + 1 for text in texts), default=1) * LINE + 4
            width, height = (width, 2 * height) if across else (2 * width, height)
            graph.add_node(f"label{i}", width=width / 72, height=height / 72)
            graph.add_edge(ids[wire.tail], f"label{i}", id=f"wire{i}", headport=enter, weight=3)
            if wire.head is not None:
                graph.add_edge(f"label{i}", ids[wire.head], id=f"onward{i}", tailport=leave)
        layout = json.loads(graph.draw(format="json0", prog="dot"))
        self._width, self._height = (float(n) + 2 * BORDER for n in layout["bb"].split(",")[2:])
        self._places = {
            node["name"]: (
                *self._point(node["pos"]),
                72 * float(node["width"]),
                72 * float(node["height"]),
            )
            for node in layout["objects"]
        }
        self._curves = {
            edge["id"]: [self._point(point) for point in edge["pos"].split()]
            for edge in layout.get("edges", ())
        }

    def _point(self, text: str) -> tuple[float, float]:
        x, y = map(float, text.split(","))
        return x + BORDER, self._height - BORDER - y

    def _labels(self, wire: Edge) -> list[tuple[str, str]]:
        """The value and the gradient, each with an arrow that says which way it went."""
        onward, back = "→←" if self._across else "↓↑"
        value = wire.value.replace("\n", "  \n") if wire.value else ""
        labels = [
            (value and f"{value} {onward}", BLUE),
            (wire.grad and f"{back} " + wire.grad.replace("\n", "\n  "), ORANGE),
        ]
        return [label for label in labels if label[0]]

    def picture(self, scene: Scene, description: str) -> Picture:
        size = {"width": self._width, "height": self._height}
        svg = _add(None, "svg", xmlns="http://www.w3.org/2000/svg", font_family=FONT, **size)
        svg.set("viewBox", f"0 0 {self._width:g} {self._height:g}")
        _add(svg, "rect", fill="white", rx=6, **size)
        for look, (_, colour, _, _) in STYLES.items():
            tip = _add(svg, "marker", id=look, viewBox="0 0 10 8", refX=9, refY=4)
            tip.attrib.update(orient="auto", markerUnits="userSpaceOnUse")
            tip.attrib.update(markerWidth="11", markerHeight="9")
            _add(tip, "path", d="M0,0 L10,4 L0,8 z", fill=colour)
        for i, wire in enumerate(scene.wires):
            self._draw_wire(svg, i, wire)
        for i, box in enumerate(scene.boxes.values()):
            self._draw_box(svg, i, box)
        width = min(round(self._width * (1.25 if self._across else 1)), WIDTH)
        return Picture(tostring(svg, encoding="utf-8"), "svg+xml", width, description)

    def _draw_wire(self, svg: Element, i: int, wire: Edge) -> None:
        path = "M" + _spline(self._curves[f"wire{i}"])
        if f"label{i}" in self._places:
            x, y, width, height = self._places[f"label{i}"]
            end = (x + width / 2, y) if self._across else (x, y + height / 2)
            path += " L" + _spline(self._curves.get(f"onward{i}", [end]))
            for text, colour in self._labels(wire):
                lines, side = text.split("\n"), -1 if colour == BLUE else 1
                if self._across:
                    middle = x, y + side * (len(lines) * LINE / 2 + 3)
                else:
                    middle = x + side * (_width(text, SMALL) / 2 + 6), y
                _write(svg, *middle, [(line, SMALL, colour) for line in lines], LINE)
        _, colour, thickness, dashes = STYLES[wire.look]
        pen = {"stroke": colour, "stroke_width": min(thickness, 2.2), "stroke_dasharray": dashes}
        _add(svg, "path", d=path, fill="none", marker_end=f"url(#{wire.look})", **pen)

    def _draw_box(self, svg: Element, i: int, box: Box) -> None:
        x, y, width, height = self._places[f"box{i}"]
        fill, colour, thickness, dashes = STYLES[box.look]
        place = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
        pen = {"stroke": colour, "stroke_width": thickness, "stroke_dasharray": dashes}
        _add(svg, "rect", rx=15 if box.is_input else 4, fill=fill, **place, **pen)
        _write(svg, x, y, box.lines(), LINE + 1)


def _width(text: str, size: int) -> float:
    def letters(line: str) -> int:
        return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line)

    return max(map(letters, text.split("\n"))) * LETTER * size


def _spline(points: list[tuple[float, float]]) -> str:
    first, *rest = (f"{x:g},{y:g}" for x, y in points)
    return f"{first} C{' '.join(rest)}" if rest else first


def _write(
    svg: Element, x: float, y: float, lines: Sequence[tuple[str, int, str]], spacing: int
) -> None:
    """Lines of (text, size, colour), centred on a point."""
    for row, (text, size, colour) in enumerate(lines):
        baseline = y + (row - (len(lines) - 1) / 2) * spacing + 0.35 * size
        line = _add(svg, "text", x=x, y=baseline, font_size=size, fill=colour, text_anchor="middle")
        line.set("style", "white-space:pre" + (";font-weight:bold" if size == TITLE else ""))
        line.text = text


def _add(parent: Element | None, tag: str, **attributes: Any) -> Element:
    named = {
        name.replace("_", "-"): f"{value:g}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    return Element(tag, named) if parent is None else SubElement(parent, tag, named)
