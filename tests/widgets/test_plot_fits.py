import numpy as np

from minigraph import datasets, widgets


def test_each_panel_gives_its_errors_or_what_went_wrong():
    data = datasets.parabola(8, noise=0)
    fits = {"$x^$": lambda x: (x - 2) ** 2 + 3, "<b>x</b>": lambda x: x * np.nan}
    plot = widgets.plot_fits({title: (predict, data) for title, predict in fits.items()})
    assert [(axes.get_title("left"), axes.texts[0].get_text()) for axes in plot.axes] == [
        ("$x^$", "training MSE 9\nheld-out MSE 9"),
        ("<b>x</b>", "✗ predict gave NaN."),
    ]
    assert plot.picture().encode().startswith(b"\x89PNG")
