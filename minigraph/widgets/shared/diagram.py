"""Pictures of a graph that suit the window, and words where no picture can be drawn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from minigraph.graph import Node
from minigraph.widgets.shared.graph_scene import Scene
from minigraph.widgets.shared.picture_and_caption import MIN_SCALE, WIDTH, Caption, Frame

if TYPE_CHECKING:
    from minigraph.widgets.shared.graphviz_layout import GraphvizLayout

MAX_NODES, MAX_EDGES = 60, 120
_NO_GRAPHVIZ = "The graph is listed, not drawn, because the package pygraphviz is not installed."


def is_drawable(edges: Mapping[Any, Sequence[Any]]) -> bool:
    """Whether a picture of this graph could be read."""
    return len(edges) <= MAX_NODES and sum(map(len, edges.values())) <= MAX_EDGES


def summary(edges: Mapping[Any, Sequence[Any]]) -> Frame:
    """Counts of the nodes in a graph that is too large to draw."""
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
    """The scenes of one graph, one for each step."""

    def __init__(self, scenes: Sequence[Scene], description: str) -> None:
        self._scenes, self._description = scenes, description
        self._layouts: list[GraphvizLayout] = []
        if find_spec("pygraphviz"):  # It can't be installed everywhere.
            self._layouts = _layouts(scenes)

    def frame(self, step: int, caption: Caption) -> Frame:
        scene = self._scenes[step]
        if not self._layouts:
            detail = f"{caption.detail} {_NO_GRAPHVIZ}".strip()
            table = [*caption.table, *scene.in_words()]
            return Frame(None, replace(caption, detail=detail, table=table))
        picture, *narrow = (layout.picture(scene, self._description) for layout in self._layouts)
        return Frame(replace(picture, narrow=narrow[0] if narrow else None), caption)


def _layouts(scenes: Sequence[Scene]) -> list[GraphvizLayout]:
    """The layout for a wide window, and perhaps another for a narrow one."""
    from minigraph.widgets.shared.graphviz_layout import GraphvizLayout

    across, downwards = GraphvizLayout(scenes, across=True), GraphvizLayout(scenes, across=False)
    if downwards.width >= across.width:
        return [across]
    return [downwards] if across.width * MIN_SCALE > WIDTH else [across, downwards]
