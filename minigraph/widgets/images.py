"""What an image classifier gets wrong, and what its first layer looks for."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from minigraph.graph import Array, needed_nodes
from minigraph.training.layers import Conv2D, Dense
from minigraph.training.model import Model
from minigraph.widgets import show
from minigraph.widgets.controls import Control
from minigraph.widgets.frame import FAINT, GREY, INK, ORANGE, Caption, Frame
from minigraph.widgets.guard import finite, guarded
from minigraph.widgets.plot import Plot, styled

MISTAKES, WEIGHTS, MAPS = 15, 12, 8
#: Weights run from black through grey to white, so that their sign shows without colour.
_SIGNED = "white is positive, black negative"


class _Tiles:
    """A grid of small pictures, each with a label under it. As one image it is quick to draw."""

    def __init__(self, axes: Axes, rows: int, columns: int, shape: Sequence[int]) -> None:
        self.columns = columns
        self.zoom = max(1, 24 // max(shape))
        side = self.zoom * max(shape)
        across, below = self.zoom * shape[1] / 2, self.zoom * shape[0] + 0.07 * side
        self.pitch = round(1.42 * side), round(1.12 * side)
        self.sheet = np.ones((rows * self.pitch[0], columns * self.pitch[1], 3))
        self.image = axes.imshow(self.sheet, interpolation="nearest")
        axes.set_anchor("NW")
        axes.set_axis_off()
        self.labels = [
            axes.text(left + across, top + below, "", ha="center", va="top", size=8)
            for top, left in map(self._corner, range(rows * columns))
        ]

    def _corner(self, index: int) -> tuple[int, int]:
        row, column = divmod(index, self.columns)
        return row * self.pitch[0], column * self.pitch[1]

    def show(self, tiles: Sequence[Array], labels: Sequence[str]) -> None:
        """Each tile is (height, width, 1 or 3), from 0 for black to 1 for white."""
        self.sheet[...] = 1
        for index, tile in enumerate(tiles):
            top, left = self._corner(index)
            large = tile.repeat(self.zoom, axis=0).repeat(self.zoom, axis=1)
            self.sheet[top : top + len(large), left : left + large.shape[1]] = large.clip(0, 1)
        self.image.set_data(self.sheet)
        for index, label in enumerate(self.labels):
            label.set_text(labels[index] if index < len(labels) else "")


def _as_images(rows: Array) -> Array:
    """(n, height, width, 1 or 3). Flat rows are folded into squares, or else left as strips."""
    if rows.ndim == 2:
        side = math.isqrt(rows.shape[1])
        rows = rows.reshape(len(rows), side if side**2 == rows.shape[1] else 1, -1)
    rows = rows.reshape(*rows.shape[:3], -1)
    return rows if rows.shape[3] == 3 else rows.mean(axis=3, keepdims=True)


def _unsigned(images: Array) -> Array:
    return (images - images.min()) / (float(images.max()) - float(images.min()) or 1)


def _signed(images: Array) -> Array:
    """0 becomes grey, and each image's largest entry black or white."""
    largest = np.abs(images).max(axis=(1, 2, 3), keepdims=True)
    return 0.5 + images / (2 * np.where(largest > 0, largest, 1))


def _first_weights(model: Model) -> tuple[str, Array]:
    """One image for each unit or filter of the first layer that has weights."""
    shape = model.input_shape
    for layer in model.layers:
        if isinstance(layer, Conv2D):
            return "filter", _as_images(np.moveaxis(layer.W.value, -1, 0))
        if isinstance(layer, Dense):
            return "unit", _as_images(layer.W.value.T.reshape(-1, *shape))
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
    with guarded() as outcome:
        scores = finite(model.predict(x), "The model")
    if outcome.problem:
        return Frame(None, Caption(problem=outcome.problem))
    y, guesses = y.astype(int), scores.argmax(axis=1)
    lead = scores.max(axis=1) - scores[np.arange(len(y)), y]
    worst = np.array([row for row in np.argsort(-lead) if guesses[row] != y[row]], dtype=int)
    images = _as_images(x)
    pictures = 1 - _unsigned(images[worst]) if len(worst) else images[worst]

    plot = Plot("A confusion matrix, the worst mistakes and the first layer's weights.", height=516)
    matrix = plot.place(62, 34, 310, 310, "Confusion matrix")
    _draw_confusion(matrix, y, guesses, classes)
    frame = Rectangle((-0.5, 0), classes, 1, fill=False, color=ORANGE, lw=2, clip_on=False)
    plot.moving(matrix.add_patch(frame))
    gallery = plot.place(410, 34, 420, 330, "The surest mistakes: true → predicted")
    mistakes = _Tiles(gallery, 3, MISTAKES // 3, images.shape[1:3])
    for artist in (mistakes.image, *mistakes.labels):
        plot.moving(artist)
    kind, weights = _first_weights(model)
    strip = plot.place(62, 424, 768, 84, f"First-layer weights: {_SIGNED}")
    shown = _signed(weights[:WEIGHTS])
    names = [f"{kind} {i}" for i in range(len(shown))]
    _Tiles(strip, 1, WEIGHTS, shown.shape[1:3]).show(list(shown), names)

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


@styled()
def feature_maps(model: Model, image: ArrayLike) -> Plot | Frame:
    """The first filters of a convolutional model, each above what it makes of one image."""
    layer = next((layer for layer in model.layers if isinstance(layer, Conv2D)), None)
    if layer is None:
        raise ValueError("feature_maps needs a model with a Conv2D layer.")
    if np.size(image) != math.prod(model.input_shape):
        raise ValueError(
            f"The model takes one image of {model.input_shape}, not {np.shape(image)}."
        )
    batch = np.reshape(image, (1, *model.input_shape))
    convolution = next(node for node in needed_nodes(model.output) if layer.W in node.inputs)
    with guarded() as outcome:
        model.predict(batch)
        maps = finite(convolution.value, layer.name)
    if outcome.problem:
        return Frame(None, Caption(problem=outcome.problem))
    filters = _signed(_as_images(np.moveaxis(layer.W.value, -1, 0)[:MAPS]))
    maps = _signed(np.swapaxes(maps, 0, 3)[:MAPS])
    names = [f"filter {i}" for i in range(len(filters))]

    plot = Plot("An image, a model's first filters, and each filter's response.", height=300)
    shown = _as_images(batch)
    original = plot.place(20, 96, 130, 130, "The image")
    original.imshow(_unsigned(shown)[0], cmap="gray", interpolation="nearest")
    original.set(xticks=[], yticks=[])
    original.spines[:].set(visible=True, color=GREY)
    for top, title, tiles in (
        (34, f"The filters: {_SIGNED}", filters),
        (182, "What each makes of the image, before the activation", maps),
    ):
        axes = plot.place(180, top, 650, 106, title)
        _Tiles(axes, 1, MAPS, tiles.shape[1:3]).show(list(tiles), names)
    return plot
