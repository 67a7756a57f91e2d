"""The picture that a node shows of its graph."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from minigraph.graph import Node, edges_of
from minigraph.graph.errors import listing
from minigraph.widgets.diagram import MOST_EDGES, MOST_NODES, Box, Diagram, Scene, Wire, fits
from minigraph.widgets.frame import Caption, Frame
from minigraph.widgets.text import names_of, short, written


def graph_bundle(node: Node) -> dict[str, str]:
    """A MIME bundle with a picture of all that the node needs: names, kinds and shapes."""
    edges = edges_of(node)
    if not fits(edges):
        return summary(edges)._repr_mimebundle_()
    names = names_of(edges)
    boxes = {
        one: Box(name, f"{kind_of(one)} {_contents(one)}".strip(), is_input=not one.inputs)
        for one, name in names.items()
    }
    scene = Scene(boxes, [Wire(source, one) for one in names for source in one.inputs])
    picture = Diagram([scene]).picture(scene, f"The graph of {listing([*names.values()])}.")
    return Frame(picture)._repr_mimebundle_() | {"text/plain": repr(node)}


def kind_of(node: Node) -> str:
    """What a node computes, unless its label says so already."""
    kind = type(node).__name__
    return short(kind) if node.inputs and node.label != kind else ""


def _contents(node: Node) -> str:
    if node.value is None:
        return str(getattr(node, "shape", None) or "") if not node.inputs else ""
    value = np.asarray(node.value)
    is_number = value.ndim == 0 and value.dtype.kind in "fiub"
    return f"= {written(value)}" if is_number else str(value.shape)


def summary(edges: Mapping[Any, Sequence[Any]]) -> Frame:
    """What there is to say about a graph that is too large to draw."""
    kinds = Counter(type(node).__name__ for node in edges if isinstance(node, Node))
    return Frame(
        None,
        Caption(
            f"A graph of {len(edges):,} nodes and {sum(map(len, edges.values())):,} edges.",
            f"Too large to draw: a picture holds {MOST_NODES} nodes and {MOST_EDGES} edges.",
            [(kind, f"{count:,}") for kind, count in kinds.most_common(8)],
        ),
    )
