"""Several fits of a noisy parabola, side by side."""

import textwrap
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from minigraph.datasets import Split
from minigraph.graph import Array
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.learner_errors import finite, guarded
from minigraph.widgets.shared.parabola_plot import GRID, FitPlot
from minigraph.widgets.shared.plot import Plot, chart_grid, styled


@styled()
def plot_fits(fits: Mapping[str, tuple[Callable[[Array], Any], Split]]) -> Plot:
    """One panel for each `title: (predict, data)`, with its training and held-out error."""
    if not fits:
        raise ValueError("plot_fits needs at least one `title: (predict, data)`.")
    legend_rows = 1 if len(fits) > 1 else 2
    description = f"Fits of a noisy parabola: {', '.join(map(str, fits))}."
    plot, panels = chart_grid(description, [(str(title), "x", "y") for title in fits], legend_rows)
    for (title, (predict, rows_of_data)), axes in zip(fits.items(), panels, strict=True):
        data, fit = Split(*rows_of_data), FitPlot(plot, axes)
        width = axes.get_position().width * plot.width
        room = (width + 16) / 0.9  # A bold letter is at most 0.9 pixels wide per point of size.
        axes.set_title(title, y=1, size=min(10, room / max(len(str(title)), 1)))
        with guarded() as caught:
            fit.show(data, finite(np.reshape(predict(GRID.copy()), -1), "predict"))
            train, test = (
                np.mean((np.ravel(predict(np.array(x))) - np.ravel(y)) ** 2)
                for x, y in (data[:2], data[2:])
            )
            note = f"training MSE {number(train)}\nheld-out MSE {number(test)}"
        if caught.problem:
            note = textwrap.fill(f"✗ {caught.problem}", int(width / 8), max_lines=9)
        label = axes.text(0.5, 0.98, note, transform=axes.transAxes, ha="center", va="top")
        plot.moving(label).set_bbox({"color": "white", "alpha": 0.8, "pad": 1})
    plot.add_legend(*fit.handles, columns=len(fit.handles) // legend_rows)
    return plot
