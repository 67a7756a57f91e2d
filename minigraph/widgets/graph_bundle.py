"""The picture that a node shows of its graph."""

import numpy as np

from minigraph.graph import Node, edges_of
from minigraph.widgets.shared.diagram import Diagram, is_drawable, summary
from minigraph.widgets.shared.formatting import format_value, kind_of, names_of
from minigraph.widgets.shared.graph_scene import Box, Edge, Scene
from minigraph.widgets.shared.picture_and_caption import Caption


def graph_bundle(node: Node) -> dict[str, str]:
    """A MIME bundle with a picture of the node's graph: names, classes and shapes."""
    edges = edges_of(node)
    if not is_drawable(edges):
        return summary(edges)._repr_mimebundle_()
    names = names_of(edges)
    boxes = {
        one: Box(name, f"{kind_of(one)} {_contents(one)}".strip(), is_input=not one.inputs)
        for one, name in names.items()
    }
    scene = Scene(boxes, [Edge(source, one) for one in names for source in one.inputs])
    diagram = Diagram([scene], f"The graph of {names[node]}.")
    return diagram.frame(0, Caption())._repr_mimebundle_() | {"text/plain": repr(node)}


def _contents(node: Node) -> str:
    if node.value is None:
        return str(getattr(node, "shape", None) or "") if not node.inputs else ""
    value = np.asarray(node.value)
    is_number = value.ndim == 0 and value.dtype.kind in "fiub"
    return f"= {format_value(value)}" if is_number else str(value.shape)
