"""A widget's matplotlib figure, of which only the moving parts are drawn again."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator
from PIL import Image

from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.picture_and_caption import (
    FAINT,
    GREY,
    INK,
    MIN_SCALE,
    WIDTH,
    Frame,
    Picture,
    Tile,
)

A = TypeVar("A", bound=Artist)
Bounds = tuple[float, float, float, float]
#: Pixels drawn for each pixel shown, so that a dense screen stays sharp.
SHARPNESS = 1.5
#: The height of a row of charts, with their titles and labels.
ROW_HEIGHT = 304
_STYLE = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.5,
    "lines.linewidth": 1.8,
}


@contextmanager
def styled() -> Iterator[None]:
    """The course's look, whatever the notebook has set. Also a decorator."""
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class Plot(Figure):
    """A figure that is not managed by pyplot. Lengths are in pixels on the screen.

    Margins are fixed, because working them out takes longer than drawing. The figure is cut into
    tiles and legend entries, which the browser arranges to fit its window.
    """

    def __init__(self, description: str, height: int = 340, width: int = WIDTH) -> None:
        super().__init__(figsize=(width / 100, height / 100), dpi=100 * SHARPNESS)
        self.description, self.height, self.width = description, height, width
        self._agg = FigureCanvasAgg(self)
        self._moving: list[Artist] = []
        self._background: Any = None
        self._background_limits: list[Any] = []
        #: The left, top, right and bottom of each tile, and its alt text.
        self._tiles: list[tuple[Bounds, str]] = []
        self._legend_tiles: list[Tile] = []

    def place(self, left: float, top: float, width: float, height: float, title: str = "") -> Axes:
        """Axes at a given distance from the top left corner."""
        bottom = 1 - (top + height) / self.height
        axes = self.add_axes((left / self.width, bottom, width / self.width, height / self.height))
        axes.set_title(title, y=1)  # With y given, matplotlib skips a slow search for room.
        return axes

    def add_tile(self, left: float, top: float, width: float, height: float, alt_text: str) -> None:
        """Mark a part of the figure that stays in one piece. Keep it to about 450 pixels wide."""
        self._tiles.append(((left, top, left + width, top + height), alt_text))

    def row(
        self, *labels: tuple[str, str, str], shares: Sequence[float] = (), top: int = 0
    ) -> list[Axes]:
        """Axes side by side, one for each (title, x label, y label).

        `shares` are their relative widths. Any further shares are left empty.
        """
        left_margin, right_margin = 70, 18
        weights = np.array(shares or [1] * len(labels))
        edges = np.round(self.width * np.cumsum([0, *weights]) / weights.sum() / 2) * 2
        made = []
        for (title, x, y), left, width in zip(labels, edges, np.diff(edges), strict=False):
            margin = left_margin if y else right_margin
            axes = self.place(left + margin, top + 34, width - margin - right_margin, 224, title)
            axes.set(xlabel=x, ylabel=y)
            axes.locator_params(nbins=6)
            self.add_tile(left, top, width, ROW_HEIGHT, f"{title}: {y} against {x}" if x else title)
            made.append(axes)
        return made

    def add_legend(self, *handles: Any, columns: int = 0) -> None:
        """The legend, along the bottom, where it can cover nothing."""
        labels = [handle.get_label() for handle in handles]
        self.legend(handles, labels, loc="lower center", ncols=columns or len(labels))

    def moving(self, artist: A) -> A:
        """Mark an artist as one that changes from picture to picture."""
        self._moving.append(artist)
        return artist

    def line(self, axes: Axes, *style: str, **settings: Any) -> Line2D:
        """A moving line, with no points yet."""
        return self.moving(axes.plot([], [], *style, **settings)[0])

    def picture(self, background_only: bool = False) -> Picture:
        """The figure as it stands, or without its moving parts."""
        limits = [axes.viewLim.bounds for axes in self.axes]
        if not self._moving or limits != self._background_limits:
            self._draw_background()
            self._background_limits = limits
        self._agg.restore_region(self._background)
        if not background_only:
            for artist in sorted(self._moving, key=Artist.get_zorder):
                self.draw_artist(artist)
        pixels = self._pixels()
        tiles = [_cut(pixels, bounds, alt_text, MIN_SCALE) for bounds, alt_text in self._tiles]
        whole = partial(_png, pixels)
        return Picture("png", self.description, self.width, whole, tiles, self._legend_tiles)

    def _pixels(self) -> Image.Image:
        return Image.fromarray(np.asarray(self._agg.buffer_rgba())).convert("RGB")

    @styled()
    def _draw_background(self) -> None:
        hidden = [artist for artist in self._moving if artist.get_visible()]
        try:
            for artist in hidden:
                artist.set_visible(False)
            self._agg.draw()
        finally:
            for artist in hidden:
                artist.set_visible(True)
        self._background = self._agg.copy_from_bbox(self.bbox)
        pixels = self._pixels()
        self._legend_tiles = [_cut(pixels, *entry) for entry in self._legend_entries()]

    def _legend_entries(self) -> Iterator[tuple[Bounds, str]]:
        """Where each label of the legend stands, together with the symbol to its left."""
        for legend in self.legends:
            for text in legend.texts:
                left, bottom, right, top = np.divide(text.get_window_extent().extents, SHARPNESS)
                font_pixels = text.get_fontproperties().get_size() * 100 / 72
                symbol = (legend.handlelength + legend.handletextpad) * font_pixels
                middle = self.height - (top + bottom) / 2
                yield (left - symbol - 8, middle - 10, right + 8, middle + 10), text.get_text()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return Frame(self.picture())._repr_mimebundle_()


def chart_grid(
    description: str, labels: Sequence[tuple[str, str, str]], legend_rows: int = 1
) -> tuple[Plot, list[Axes]]:
    """A plot with one chart for each (title, x label, y label), in rows of two or three."""
    columns = 3 if len(labels) % 3 == 0 else min(len(labels), 2)
    rows = [labels[first : first + columns] for first in range(0, len(labels), columns)]
    height = ROW_HEIGHT * len(rows) + 16 + 20 * legend_rows
    plot = Plot(description, height, WIDTH if columns > 1 else 450)
    return plot, [
        axes
        for i, row in enumerate(rows)
        for axes in plot.row(*row, shares=[1] * columns, top=ROW_HEIGHT * i)
    ]


def _cut(pixels: Image.Image, bounds: Bounds, alt_text: str, min_scale: float = 1) -> Tile:
    left, top, right, bottom = (round(edge * SHARPNESS) for edge in bounds)
    part = pixels.crop((max(left, 0), top, min(right, pixels.width), min(bottom, pixels.height)))
    width, height = (round(length / SHARPNESS) for length in part.size)
    return Tile(_png(part), width, height, alt_text, round(width * min_scale))


def _png(pixels: Image.Image) -> bytes:
    pixels.save(file := io.BytesIO(), "png", compress_level=1)
    return file.getvalue()


def logarithmic(axis: Axis) -> None:
    """A log scale with plain labels: 0.01, and 1e−9."""
    axes: Any = axis.axes
    axes.set(**{"xscale" if axis is axes.xaxis else "yscale": "log"})
    axis.set_major_locator(LogLocator(numticks=5 if axis is axes.xaxis else 8))
    axis.set_major_formatter(lambda value, _: number(value))
    axis.set_minor_locator(NullLocator())
    axis.grid(True)


def fit_log_range(axes: Axes, values: Any) -> None:
    """Fit a logarithmic y axis to the values. Round limits seldom move, which saves redrawing."""
    values = np.asarray(values, dtype=float)
    shown = values[np.isfinite(values) & (values > 0)].clip(1e-40, 1e40)
    low, high = (shown.min() / 1.05, shown.max() * 1.05) if shown.size else (0.1, 1)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    factors = (1, 2, 5) if len(powers) <= 4 else (1,)
    stops = [factor * 10.0**power for power in powers for factor in factors]
    axes.set_ylim(max(s for s in stops if s <= low), min(s for s in stops if s >= high))
    axes.yaxis.set_major_locator(LogLocator(subs=factors, numticks=9))
