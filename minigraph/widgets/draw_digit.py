"""Draw a digit, and see a trained network read it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from minigraph.graph import Array, Constant, run
from minigraph.nodes import Softmax
from minigraph.training.model import Model
from minigraph.widgets.shared import notebook_events, show
from minigraph.widgets.shared.controls import DrawingPad
from minigraph.widgets.shared.learner_errors import call_with_time_limit, finite
from minigraph.widgets.shared.picture_and_caption import BLUE, FAINT, ORANGE, Caption
from minigraph.widgets.shared.plot import Plot, styled

Strokes = Sequence[Sequence[Sequence[float]]]
#: In MNIST, a digit fills a box of 20 pixels in an image of 28, and a line is about 2.4 wide.
IMAGE_SIDE, DIGIT_SIDE, PEN_WIDTH = 28, 20, 2.4
#: Lines are drawn this much larger and then shrunk, which gives them MNIST's grey edges.
ZOOM = 10
#: A drawing smaller than this share of the pad is a dot, and is not blown up to a full digit.
MIN_EXTENT = 0.08
_EXAMPLE = [[[0.2, 0.22], [0.45, 0.2], [0.7, 0.2], [0.55, 0.5], [0.42, 0.85]]]


@styled()
def draw_digit(model: Model) -> Any:
    """A pad to draw on, for a model that was trained on MNIST's digits, flat or as images."""
    if not isinstance(model, Model):
        raise TypeError(f"draw_digit needs a trained Model, not {model!r:.60}.")
    if math.prod(model.input_shape) != IMAGE_SIDE**2 or model.output_shape != (10,):
        raise ValueError(
            "draw_digit needs a model that takes 28 × 28 pixels and has 10 outputs. This one takes "
            f"{model.input_shape} and gives {model.output_shape}."
        )
    description = "A drawn digit as the network sees it, and each digit's probability."
    plot = Plot(description, height=254, width=612)
    seen = plot.place(16, 34, 196, 196, "What the network sees")
    seen.set_axis_off()
    pixels = plot.moving(seen.imshow([[0]], cmap="gray", vmin=0, vmax=1, interpolation="nearest"))
    plot.add_tile(0, 0, 228, 254, "The drawing, centred and scaled to 28 × 28 pixels")
    chart = plot.place(298, 34, 300, 174, "What it reads")
    chart.set(xlabel="digit", ylabel="probability", xticks=range(10), ylim=(0, 1))
    chart.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
    chart.grid(axis="y", color=FAINT)
    bars = [plot.moving(bar) for bar in chart.bar(range(10), np.zeros(10))]
    plot.add_tile(228, 0, 384, 254, "A bar chart of each digit's probability")

    def update(strokes: Strokes) -> Caption:
        image = as_mnist_image(strokes)
        probabilities = _probabilities(model, image) if strokes else np.zeros(10)
        best, second = np.argsort(-probabilities)[:2]
        pixels.set_data(image)
        for digit, bar in enumerate(bars):
            bar.set(height=probabilities[digit], facecolor=ORANGE if digit == best else BLUE)
        if not strokes:
            return Caption("Draw a digit in the square.", "Its size and place don't matter.")
        return Caption(
            f"The network reads {best}.",
            f"Its probability is {probabilities[best]:.1%}. "
            f"The second choice is {second}, with {probabilities[second]:.1%}.",
        )

    pad = DrawingPad("Draw a digit", (), start=[] if notebook_events.is_live() else _EXAMPLE)
    return show.explore(plot, {"strokes": pad}, update)


def _probabilities(model: Model, image: Array) -> Array:
    batch = image.reshape(1, *model.input_shape)
    outputs = finite(call_with_time_limit(model.predict, batch), "The model")
    return (outputs if model.output.gives_probabilities else run(Softmax(Constant(outputs))))[0]


def as_mnist_image(strokes: Strokes) -> Array:
    """Strokes as 28 × 28 pixels, prepared as MNIST's digits were.

    The drawing is scaled to fit 20 × 20 pixels, keeping its proportions. Then it is moved, so
    that its centre of mass is in the middle.
    """
    if not strokes:
        return np.zeros((IMAGE_SIDE, IMAGE_SIDE), np.float32)
    points = np.concatenate(strokes)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    scale = (DIGIT_SIDE - PEN_WIDTH) / max(*np.ptp(points, axis=0), MIN_EXTENT)
    lines = [(np.array(stroke) - middle) * scale + IMAGE_SIDE / 2 for stroke in strokes]
    ink, places = _paint(lines), np.arange(IMAGE_SIDE)
    centre_of_mass = np.array([ink.sum(axis=0) @ places, ink.sum(axis=1) @ places]) / ink.sum()
    return _paint([line + IMAGE_SIDE / 2 - centre_of_mass for line in lines])


def _paint(lines: Sequence[Array]) -> Array:
    """White lines with round ends on black. Their points are (x, y), in pixels."""
    image = Image.new("L", (IMAGE_SIDE * ZOOM, IMAGE_SIDE * ZOOM))
    pen, radius = ImageDraw.Draw(image), PEN_WIDTH * ZOOM / 2
    for line in lines:
        pen.line((line * ZOOM).ravel().tolist(), fill=255, width=round(2 * radius))
        for x, y in line * ZOOM:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)
    return np.asarray(image.reduce(ZOOM), np.float32) / 255
