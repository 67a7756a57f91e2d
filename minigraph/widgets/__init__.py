"""All that draws. Call a widget as the last expression of a cell.

In JupyterLab it has controls. Where nobody can move them, as under nbgrader, it is a plain figure.
"""

from importlib import import_module
from typing import Any

# Every lesson imports this package, so matplotlib and Graphviz wait until a widget is asked for.
_HOMES = {
    "classifier_view": "images",
    "feature_maps": "images",
    "fit_playground": "fits",
    "graph_bundle": "graph_picture",
    "loss_curve": "houses",
    "loss_surface": "descent",
    "neuron": "one_neuron",
    "plot_fits": "fits",
    "plot_history": "curves",
    "race": "descent",
    "sort_stepper": "sort_steps",
    "step_size": "secants",
    "stepper": "pass_steps",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"There is no widget {name!r}. There are {', '.join(__all__)}.")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
