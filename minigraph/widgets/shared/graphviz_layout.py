"""Graphviz places boxes and arrows once. Each step is then drawn on that layout, as SVG.

Graphviz sees only sizes and never a name, so no character in a name can upset it.
"""

import json
import unicodedata
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import pygraphviz

from minigraph.widgets.shared.graph_scene import Box, Edge, Scene
from minigraph.widgets.shared.picture_and_caption import (
    BLUE,
    GREEN,
    GREY,
    INK,
    MIN_SCALE,
    ORANGE,
    RED,
    WIDTH,
    Picture,
    Tile,
)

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
_ERASER = {"stroke": "white", "stroke_width": 6}


class GraphvizLayout:
    """A layout with room for every scene of one graph, so that nothing moves from step to step."""

    def __init__(self, scenes: Sequence[Scene], across: bool) -> None:
        """Each edge's label is given to Graphviz as a node, so that it keeps the room clear."""
        self._across = across
        labelled = any(edge.value for scene in scenes for edge in scene.edges)
        graph = pygraphviz.AGraph(directed=True, strict=False, rankdir="LR" if across else "TB")
        graph.graph_attr.update(
            nodesep=0.16 if labelled else 0.3, ranksep=0.25 if labelled else 0.5
        )
        graph.node_attr.update(shape="box", fixedsize=True, label="")
        if len(scenes[0].edges) <= len(scenes[0].boxes) - (not labelled):
            graph.node_attr.update(ordering="in")  # In a tree, this order causes no crossing.
        graph.edge_attr.update(arrowhead="none")
        ids = {key: f"box{i}" for i, key in enumerate(scenes[0].boxes)}
        for key, name in ids.items():
            lines = [_lines(scene.boxes[key]) for scene in scenes]
            width = max(_width(text, size) for some in lines for text, size, _ in some) + 20
            height = max(map(len, lines)) * (LINE + 1) + 16
            graph.add_node(name, width=max(width, 40) / 72, height=height / 72)
        enter, leave = "we" if across else "ns"
        for i, edge in enumerate(scenes[0].edges):
            if not labelled:
                graph.add_edge(ids[edge.tail], ids[edge.head], key=f"{i}", id=f"edge{i}")
                continue
            texts = [text for scene in scenes for text, _ in self._labels(scene.edges[i])]
            width = max((_width(text, SMALL) for text in texts), default=0) + 8
            height = max((text.count("\n") + 1 for text in texts), default=1) * LINE + 4
            graph.add_node(f"label{i}", width=width / 72, height=2 * height / 72)
            graph.add_edge(ids[edge.tail], f"label{i}", id=f"edge{i}", headport=enter, weight=3)
            if edge.head is not None:
                graph.add_edge(f"label{i}", ids[edge.head], id=f"onward{i}", tailport=leave)
        layout = json.loads(graph.draw(format="json0", prog="dot"))
        self.width, self.height = (float(n) + 2 * BORDER for n in layout["bb"].split(",")[2:])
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
        return x + BORDER, self.height - BORDER - y

    def _labels(self, edge: Edge) -> list[tuple[str, str]]:
        """The value and the gradient, each with an arrow that says which way it went."""
        onward, back = "→←" if self._across else "↓↑"
        value = edge.value.replace("\n", "  \n") if edge.value else ""
        labels = [
            (value and f"{value} {onward}", BLUE),
            (edge.grad and f"{back} " + edge.grad.replace("\n", "\n  "), ORANGE),
        ]
        return [label for label in labels if label[0]]

    def picture(self, scene: Scene, description: str) -> Picture:
        size = {"width": self.width, "height": self.height}
        svg = _add(None, "svg", xmlns="http://www.w3.org/2000/svg", font_family=FONT, **size)
        svg.set("viewBox", f"0 0 {self.width:g} {self.height:g}")
        _add(svg, "rect", fill="white", rx=6, **size)
        for style, (_, colour, _, _) in STYLES.items():
            tip = _add(svg, "marker", id=style, viewBox="0 0 10 8", refX=9, refY=4)
            tip.attrib.update(orient="auto", markerUnits="userSpaceOnUse")
            tip.attrib.update(markerWidth="11", markerHeight="9")
            _add(tip, "path", d="M0,0 L10,4 L0,8 z", fill=colour)
        for i, edge in enumerate(scene.edges):
            self._draw_edge(svg, i, edge)
        for i, box in enumerate(scene.boxes.values()):
            self._draw_box(svg, i, box)
        data = tostring(svg, encoding="utf-8")
        min_width = round(self.width * MIN_SCALE)
        width = max(min(round(self.width * (1.25 if self._across else 1)), WIDTH), min_width)
        alt_text = "; ".join(" ".join(filter(None, row)) for row in scene.in_words())
        tile = Tile(data, width, round(width * self.height / self.width), alt_text, min_width)
        return Picture("svg+xml", description, min(width, WIDTH), lambda: data, [tile])

    def _draw_edge(self, svg: Element, i: int, edge: Edge) -> None:
        path = "M" + _spline(self._curves[f"edge{i}"])
        if f"label{i}" in self._places:
            x, y, width, height = self._places[f"label{i}"]
            end = (x + width / 2, y) if self._across else (x, y + height / 2 + BORDER - 2)
            path += " L" + _spline(self._curves.get(f"onward{i}", [end]))
        _, colour, thickness, dashes = STYLES[edge.style]
        pen = {"stroke": colour, "stroke_width": min(thickness, 2.2), "stroke_dasharray": dashes}
        _add(svg, "path", d=path, fill="none", marker_end=f"url(#{edge.style})", **pen)
        for text, colour in self._labels(edge):
            lines = text.split("\n")
            height = len(lines) * LINE
            middle = y + (height / 2 + 3) * (-1 if colour == BLUE else 1)
            if not self._across:  # The edge runs behind the text.
                _add(svg, "path", d=f"M{x:g},{middle - height / 2:g} v{height}", **_ERASER)
            _write(svg, x, middle, [(line, SMALL, colour) for line in lines], LINE)

    def _draw_box(self, svg: Element, i: int, box: Box) -> None:
        x, y, width, height = self._places[f"box{i}"]
        fill, colour, thickness, dashes = STYLES[box.style]
        place = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
        pen = {"stroke": colour, "stroke_width": thickness, "stroke_dasharray": dashes}
        _add(svg, "rect", rx=15 if box.is_input else 4, fill=fill, **place, **pen)
        _write(svg, x, y, _lines(box), LINE + 1)


def _lines(box: Box) -> list[tuple[str, int, str]]:
    lines = [(box.title, TITLE, INK), (box.note, SMALL, "#4b5763"), (box.total, SMALL, ORANGE)]
    return [line for line in lines if line[0]]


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
