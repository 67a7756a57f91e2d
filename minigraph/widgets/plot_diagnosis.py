"""The picture that `check.diagnose` shows: activations and gradients by layer."""

import numpy as np
from matplotlib.axes import Axes

from minigraph.checker.model_diagnosis.measure.layer_statistics import LayerStatistics
from minigraph.checker.model_diagnosis.report import ModelDiagnosis
from minigraph.widgets.shared.formatting import shorten
from minigraph.widgets.shared.picture_and_caption import BLUE, GREY, ORANGE, RED, Caption, Frame
from minigraph.widgets.shared.plot import Plot, fit_log_range, logarithmic, styled


def diagnosis_bundle(diagnosis: ModelDiagnosis) -> dict[str, str]:
    """A MIME bundle with the findings first, and then the picture and the table."""
    verdict = Caption(diagnosis.headline, diagnosis.summary).html()
    for finding in diagnosis.findings:
        verdict += Caption(problem=f"{finding.kind}: {finding.says}\n{finding.asks}").html()
    if not diagnosis.layers:
        return {"text/plain": repr(diagnosis), "text/html": verdict}
    frame = Frame(_plot_layers(diagnosis.layers).picture(), Caption(table=diagnosis.table()))
    html = frame._repr_mimebundle_()["text/html"]
    return {"text/plain": repr(diagnosis), "text/html": f"{verdict}<br>{html}"}


@styled()
def _plot_layers(layers: list[LayerStatistics]) -> Plot:
    plot = Plot("The size of the activations and of the gradient in each layer.", height=304)
    left, right = plot.row(
        ("Activations", "layer", "typical size"),
        ("Gradient that reaches the layer", "layer", "length"),
    )
    names = [layer.name for layer in layers]
    _draw_sizes(left, names, [layer.activation for layer in layers], BLUE)
    _draw_sizes(right, names, [layer.gradient for layer in layers], ORANGE)
    return plot


def _draw_sizes(axes: Axes, names: list[str], sizes: list[float], colour: str) -> None:
    values = np.array(sizes)
    drawable = np.isfinite(values) & (values > 0)
    axes.plot(np.where(drawable, values, np.nan), "o-", color=colour, clip_on=False)
    logarithmic(axes.yaxis)
    # At least a factor of 100, so that a harmless difference between layers looks small.
    middle = np.exp(np.log(values[drawable]).mean()) if drawable.any() else 1
    fit_log_range(axes, [*values, middle / 10, middle * 10])
    for position in np.flatnonzero(~drawable).tolist():  # A log axis has no place for these.
        is_zero = values[position] == 0
        label, height = (
            ("0", 0.02) if is_zero else ("NaN" if np.isnan(values[position]) else "∞", 0.9)
        )
        axes.text(
            position, height, label, transform=axes.get_xaxis_transform(), ha="center", color=RED
        )
    short = [shorten(name) for name in names]
    if len(names) * max(map(len, short)) > 48:
        short = [str(number) for number in range(1, len(names) + 1)]
        axes.set_xlabel("layer, counted down the table")
    every = -(-len(names) // 12)
    axes.set_xticks(range(len(names))[::every], short[::every], color=GREY)
    axes.set_xlim(-0.5, len(names) - 0.5)
