"""The pictures of a graph and of a training history.

The widgets are built on the library, and they load matplotlib, which is slow. So they are imported
here only when a picture is asked for. `.importlinter` lists this exception.
"""

from typing import Any


def draw_graph(node: Any) -> dict[str, Any]:
    """The graph that ends in this node, in the formats that Jupyter shows."""
    from minigraph import widgets

    return widgets.graph_bundle(node)


def draw_history(history: Any) -> Any:
    """The curves of a training run."""
    from minigraph import widgets

    return widgets.plot_history(history)
