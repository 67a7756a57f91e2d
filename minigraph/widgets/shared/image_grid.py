"""Grids of small images: examples, weights and feature maps."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from minigraph.graph import Array
from minigraph.widgets.shared.picture_and_caption import GREY


def sign_legend() -> list[Patch]:
    """Signed numbers run from black through grey to white, so the sign shows without colour."""
    shades = {"negative": "black", "zero": "0.5", "positive": "white"}
    return [Patch(facecolor=shade, edgecolor=GREY, label=label) for label, shade in shades.items()]


class ImageGrid:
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

    def show(self, images: Sequence[Array], labels: Sequence[str]) -> None:
        """Each image is (height, width, 1 or 3), from 0 for black to 1 for white."""
        self.sheet[...] = 1
        for index, image in enumerate(images):
            top, left = self._corner(index)
            large = image.repeat(self.zoom, axis=0).repeat(self.zoom, axis=1)
            self.sheet[top : top + len(large), left : left + large.shape[1]] = large.clip(0, 1)
        self.image.set_data(self.sheet)
        for index, label in enumerate(self.labels):
            label.set_text(labels[index] if index < len(labels) else "")


def as_images(rows: Array) -> Array:
    """(n, height, width, 1 or 3). Flat rows are folded into squares, or else left as strips."""
    if rows.ndim == 2:
        side = math.isqrt(rows.shape[1])
        rows = rows.reshape(len(rows), side if side**2 == rows.shape[1] else 1, -1)
    rows = rows.reshape(*rows.shape[:3], -1)
    return rows if rows.shape[3] == 3 else rows.mean(axis=3, keepdims=True)


def scale_to_unit(images: Array) -> Array:
    return (images - images.min()) / (float(images.max()) - float(images.min()) or 1)


def scale_around_zero(images: Array) -> Array:
    """0 becomes grey, and each image's largest entry black or white."""
    largest = np.abs(images).max(axis=(1, 2, 3), keepdims=True)
    return 0.5 + images / (2 * np.where(largest > 0, largest, 1))
