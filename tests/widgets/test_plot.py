import io

import matplotlib
import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

from minigraph import widgets
from minigraph.widgets.shared.plot import Plot
from tests.widgets.examples import LIVE, PLAIN, SETUP, TRAINED


def pixels(plot):
    return np.asarray(Image.open(io.BytesIO(plot.picture().data)))


@pytest.mark.parametrize("top", [1, 5])
def test_redrawing_the_moving_parts_equals_drawing_anew(top):
    def made(ys, top):
        plot = Plot("")
        (axes,) = plot.row(("", "x", "y"))
        axes.set(xlim=(0, 1), ylim=(0, top))
        plot.line(axes).set_data([0, 1], ys)
        return plot

    plot = made([0, 1], 1)
    pixels(plot)
    plot.axes[0].lines[0].set_ydata([1, 0])
    plot.axes[0].set_ylim(0, top)
    assert np.array_equal(pixels(plot), pixels(made([1, 0], top)))


def test_the_notebooks_style_neither_changes_a_widget_nor_is_changed():
    usual = widgets.step_size().picture
    with matplotlib.rc_context({"axes.facecolor": "black", "font.size": 30}):
        assert widgets.step_size().picture == usual
        assert matplotlib.rcParams["font.size"] == 30


def test_axes_have_labels_and_no_text_is_cut_off_or_overlaps(monkeypatch):
    boxes, draw, picture = {}, Text.draw, Plot.picture

    def noted(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            boxes[text] = text.get_window_extent(renderer)

    def examined(plot):
        boxes.clear()
        result = picture(plot)
        plots.append((plot, dict(boxes)))
        return result

    monkeypatch.setattr(Text, "draw", noted)
    monkeypatch.setattr(Plot, "picture", examined)
    plots, names = [], {}
    exec(SETUP + TRAINED, names)
    for source in (LIVE | PLAIN).values():
        eval(source.splitlines()[-1], names)._repr_mimebundle_()
    assert len(plots) == 10
    for plot, drawn in plots:
        for axes in plot.axes:
            if axes.axison and len(axes.get_xticks()):
                assert axes.get_xlabel() and axes.get_ylabel()
        for text, box in drawn.items():
            assert all(plot.bbox.contains(*corner) for corner in box.corners()), text
            assert [other for other in drawn if drawn[other].overlaps(box)] == [text]
