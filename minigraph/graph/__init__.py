"""The engine: nodes, the order in which to compute them, and the two passes."""

from minigraph.graph.errors import CycleError, GraphError, ShapeError
from minigraph.graph.node import Array, Constant, Gradients, Input, Node, Shape, Variable
from minigraph.graph.passes import backward_pass, forward_and_backward, forward_pass, run
from minigraph.graph.sort import edges_of, in_degrees, kahn_sort, needed_nodes, topological_sort

__all__ = [
    "Array",
    "Constant",
    "CycleError",
    "Gradients",
    "GraphError",
    "Input",
    "Node",
    "Shape",
    "ShapeError",
    "Variable",
    "backward_pass",
    "edges_of",
    "forward_and_backward",
    "forward_pass",
    "in_degrees",
    "kahn_sort",
    "needed_nodes",
    "run",
    "topological_sort",
]
