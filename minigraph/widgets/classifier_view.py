"""What an image classifier gets wrong, and what its first layer looks for."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from minigraph.graph import Array
from minigraph.training.layers import Conv2D, Dense, Layer
from minigraph.training.layers.base import find
from minigraph.training.model import Model
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Menu
from minigraph.widgets.shared.image_grid import (
    ImageGrid,
    as_images,
    scale_around_zero,
    scale_to_unit,
    sign_legend,
)
from minigraph.widgets.shared.learner_errors import finite, guarded
from minigraph.widgets.shared.picture_and_caption import FAINT, INK, ORANGE, Caption, Frame
from minigraph.widgets.shared.plot import Plot, styled

MISTAKES, WEIGHTS = 15, 12


def _first_weights(model: Model) -> tuple[str, Array]:
    """One image for each unit or filter of the first Dense or Conv2D layer, at any depth."""
    shape = model.input_shape
    for layer in find(model.layers, Layer).values():
        if isinstance(layer, Conv2D):
            return "filter", as_images(np.moveaxis(layer.W.value, -1, 0))
        if isinstance(layer, Dense):
            units = layer.W.value.T
            is_image = units.shape[1] == math.prod(shape)
            return "unit", as_images(units.reshape(-1, *shape) if is_image else units)
        shape = layer.output_shape if len(layer.output_shape) > 1 else shape
    raise ValueError("classifier_view needs a model with a Dense or a Conv2D layer.")


@styled()
def classifier_view(model: Model, x: ArrayLike, y: ArrayLike) -> Any:
    """The confusion matrix, the worst mistakes and the first layer's weights, for labels y."""
    x, classes = model.rows(x), model.output_shape[0]
    if len(model.output_shape) != 1 or classes < 2:
        raise ValueError(f"A classifier has one output per class, not {model.output_shape}.")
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

    plot = Plot("A confusion matrix, the worst mistakes and the first layer's weights.", height=530)
    matrix = plot.place(62, 34, 310, 310, "Confusion matrix")
    _draw_confusion(matrix, y, guesses, classes)
    frame = Rectangle((-0.5, 0), classes, 1, fill=False, color=ORANGE, lw=2, clip_on=False)
    plot.moving(matrix.add_patch(frame))
    plot.add_tile(0, 0, 420, 394, "Confusion matrix: true class against predicted class")
    gallery = plot.place(436, 34, 396, 330, "Most confident mistakes: true → predicted")
    plot.add_tile(420, 0, 420, 394, "The mistakes that the model was most confident about")
    mistakes = ImageGrid(gallery, 3, MISTAKES // 3, images.shape[1:3])
    for artist in (mistakes.image, *mistakes.labels):
        plot.moving(artist)
    _draw_weights(plot, *_first_weights(model))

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

    menu = Menu("True class", ["all", *map(str, range(classes))], "all")
    return show.explore(plot, {"only": menu}, update)


def _draw_weights(plot: Plot, kind: str, weights: Array) -> None:
    """In groups of six, which a narrow window puts one above the other."""
    for first in range(0, min(len(weights), WEIGHTS), 6):
        group, left = scale_around_zero(weights[first : first + 6]), 70 * first
        names = [f"{kind} {first + i}" for i in range(len(group))]
        axes = plot.place(left + 16, 420, 400, 80, "" if first else "The first layer's weights")
        ImageGrid(axes, 1, 6, group.shape[1:3]).show(list(group), names)
        plot.add_tile(left, 394, 420, 108, f"The weights of {', '.join(names)}")
    plot.add_legend(*sign_legend())


def _draw_confusion(axes: Axes, y: Array, guesses: Array, classes: int) -> None:
    counts = np.zeros((classes, classes), int)
    np.add.at(counts, (y, guesses), 1)
    shade = np.log1p(counts) / np.log1p(counts.max())  # Or only the diagonal would show.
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
