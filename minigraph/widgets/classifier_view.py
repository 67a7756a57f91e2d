"""What an image classifier gets wrong, and what its first layer looks for."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from minigraph.graph import Array
from minigraph.training.layers import Conv2D, Dense
from minigraph.training.model import Model
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Control
from minigraph.widgets.shared.frame import FAINT, INK, ORANGE, Caption, Frame
from minigraph.widgets.shared.image_grid import (
    SIGN_COLOURS,
    ImageGrid,
    as_images,
    scale_around_zero,
    scale_to_unit,
)
from minigraph.widgets.shared.plot import Plot, styled
from minigraph.widgets.shared.problems import finite, guarded

MISTAKES, WEIGHTS = 15, 12


def _first_weights(model: Model) -> tuple[str, Array]:
    """One image for each unit or filter of the first layer that has weights."""
    shape = model.input_shape
    for layer in model.layers:
        if isinstance(layer, Conv2D):
            return "filter", as_images(np.moveaxis(layer.W.value, -1, 0))
        if isinstance(layer, Dense):
            return "unit", as_images(layer.W.value.T.reshape(-1, *shape))
        shape = layer.output_shape if len(layer.output_shape) > 1 else shape
    raise ValueError("This model has no layer with weights.")


@styled()
def classifier_view(model: Model, x: ArrayLike, y: ArrayLike) -> Any:
    """The confusion matrix, the worst mistakes and the first layer's weights, for labels y."""
    x, classes = model.rows(x), model.output_shape[0]
    if len(model.output_shape) != 1 or classes < 2:
        raise ValueError(f"A classifier has one output a class, not {model.output_shape}.")
    y = np.argmax(y, axis=1) if np.shape(y) == (len(x), classes) else np.ravel(y)
    if not len(x) or len(y) != len(x) or not np.isin(y, range(classes)).all():
        raise ValueError(f"y needs a class from 0 to {classes - 1} for each of {len(x)} rows.")
    with guarded() as caught:
        scores = finite(model.predict(x), "The model")
    if caught.problem:
        return Frame(None, Caption(problem=caught.problem))
    y, guesses = y.astype(int), scores.argmax(axis=1)
    lead = scores.max(axis=1) - scores[np.arange(len(y)), y]
    worst = np.array([row for row in np.argsort(-lead) if guesses[row] != y[row]], dtype=int)
    images = as_images(x)
    pictures = 1 - scale_to_unit(images[worst]) if len(worst) else images[worst]

    plot = Plot("A confusion matrix, the worst mistakes and the first layer's weights.", height=516)
    matrix = plot.place(62, 34, 310, 310, "Confusion matrix")
    _draw_confusion(matrix, y, guesses, classes)
    frame = Rectangle((-0.5, 0), classes, 1, fill=False, color=ORANGE, lw=2, clip_on=False)
    plot.moving(matrix.add_patch(frame))
    gallery = plot.place(410, 34, 420, 330, "The surest mistakes: true → predicted")
    mistakes = ImageGrid(gallery, 3, MISTAKES // 3, images.shape[1:3])
    for artist in (mistakes.image, *mistakes.labels):
        plot.moving(artist)
    kind, weights = _first_weights(model)
    strip = plot.place(62, 424, 768, 84, f"First-layer weights: {SIGN_COLOURS}")
    shown = scale_around_zero(weights[:WEIGHTS])
    names = [f"{kind} {i}" for i in range(len(shown))]
    ImageGrid(strip, 1, WEIGHTS, shown.shape[1:3]).show(list(shown), names)

    def update(only: str) -> Caption:
        rows = np.full(len(y), True) if only == "all" else y == int(only)
        chosen = np.flatnonzero(rows[worst])[:MISTAKES]
        labels = [f"{y[row]} → {guesses[row]}" for row in worst[chosen]]
        mistakes.show(list(pictures[chosen]), labels)
        frame.set(visible=only != "all", y=0 if only == "all" else int(only) - 0.5)
        right, count = np.sum(guesses[rows] == y[rows]), rows.sum()
        if not count:
            return Caption(f"No row is of class {only}.")
        among = "" if only == "all" else f" of class {only}"
        return Caption(
            f"Accuracy {right / count:.1%}.", f"{right:,} of {count:,} rows{among} are right."
        )

    menu = Control("True class", ["all", *map(str, range(classes))], "all")
    return show.explore(plot, {"only": menu}, update)


def _draw_confusion(axes: Axes, y: Array, guesses: Array, classes: int) -> None:
    counts = np.zeros((classes, classes), int)
    np.add.at(counts, (y, guesses), 1)
    shade = np.log1p(counts) / np.log1p(counts.max())  # Else the diagonal drowns all the rest.
    axes.imshow(np.ma.masked_equal(shade, 0), cmap="Blues", vmin=0, vmax=1.1)
    axes.set(xlabel="predicted class", ylabel="true class")
    axes.spines[:].set(visible=True, color=FAINT)
    ticks = range(0, classes, math.ceil(classes / 12))
    axes.set(xticks=ticks, yticks=ticks)
    if classes <= 12:
        size = 7.5 if counts.max() < 1000 else 6
        for row, column in np.argwhere(counts):
            ink = "white" if shade[row, column] > 0.65 else INK
            axes.text(column, row, counts[row, column], ha="center", va="center", size=size, c=ink)
