"""Lets nodes and histories draw themselves, without loading matplotlib before they do."""

from typing import Any

from minigraph.graph import Node
from minigraph.training.history import History


def _graph_bundle(node: Node, **_: Any) -> dict[str, Any]:
    from minigraph.widgets import graph_bundle

    return graph_bundle(node)


def _plot_history(history: History) -> Any:
    from minigraph.widgets import plot_history

    return plot_history(history)


def install() -> None:
    """Attach the drawing methods, so that the graph and training code need not import widgets."""
    Node._repr_mimebundle_ = _graph_bundle  # type: ignore[attr-defined]
    History.plot = _plot_history
