"""A convolutional model's first filters, and their responses to one image."""

import math

import numpy as np
from numpy.typing import ArrayLike

from minigraph.training.layers import Conv2D
from minigraph.training.layers.base import find
from minigraph.training.model import Model
from minigraph.widgets.shared.image_grid import (
    ImageGrid,
    as_images,
    scale_around_zero,
    scale_to_unit,
    sign_legend,
)
from minigraph.widgets.shared.learner_errors import finite, guarded
from minigraph.widgets.shared.picture_and_caption import GREY, Caption, Frame
from minigraph.widgets.shared.plot import Plot, styled
from minigraph.widgets.shared.small_network import node_that_uses

MAPS = 8


@styled()
def feature_maps(model: Model, image: ArrayLike) -> Plot | Frame:
    """The first filters of a convolutional model, each above what it makes of one image."""
    layer = next(iter(find(model.layers, Conv2D).values()), None)
    if layer is None:
        raise ValueError("feature_maps needs a model with a Conv2D layer.")
    if np.size(image) != math.prod(model.input_shape):
        raise ValueError(
            f"The model takes one image of {model.input_shape}, not {np.shape(image)}."
        )
    batch = np.reshape(image, (1, *model.input_shape))
    convolution = node_that_uses(layer.W, model)
    with guarded() as caught:
        model.predict(batch)
        maps = finite(convolution.value, layer.name)
    if caught.problem:
        return Frame(None, Caption(problem=caught.problem))
    filters = scale_around_zero(as_images(np.moveaxis(layer.W.value, -1, 0)[:MAPS]))
    maps = scale_around_zero(np.swapaxes(maps, 0, 3)[:MAPS])
    names = [f"filter {i}" for i in range(len(filters))]

    plot = Plot("An image, a model's first filters, and each filter's response.", height=310)
    shown = as_images(batch)
    original = plot.place(16, 34, 124, 124, "The image")
    original.imshow(scale_to_unit(shown)[0], cmap="gray", interpolation="nearest")
    original.set(xticks=[], yticks=[])
    original.spines[:].set(visible=True, color=GREY)
    plot.add_tile(0, 0, 160, 170, "The image")
    # In groups of four, which a narrow window puts one above the other.
    for first in range(0, len(filters), 4):
        group, left = slice(first, first + 4), 160 + 85 * first
        for top, title, images in (
            (34, "Filters", filters[group]),
            (172, "Responses, before the activation", maps[group]),
        ):
            axes = plot.place(left + 12, top, 324, 104, title)
            ImageGrid(axes, 1, 4, images.shape[1:3]).show(list(images), names[group])
        plot.add_tile(left, 0, 340, 280, f"{', '.join(names[group])}, and their responses")
    plot.add_legend(*sign_legend())
    return plot
