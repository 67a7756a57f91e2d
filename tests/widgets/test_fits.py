import re

import numpy as np

from minigraph import datasets, widgets


def test_a_deep_network_fits_the_parabola_and_a_linear_one_cannot(kernel):
    panel = kernel.show(widgets.fit_playground)

    def loss_at_epoch_200(**settings):
        kernel.set(panel, **settings)
        kernel.click(panel.start_button, until=lambda: panel.frame.caption.headline == "Epoch 200.")
        kernel.click(panel.pause_button)
        return float(re.search(r"\d+\.\d+", panel.frame.caption.detail)[0])

    assert loss_at_epoch_200(points=64, noise=0, dropout=0.05, decay=0.0001) < 0.1
    assert loss_at_epoch_200(activation="linear") > 1


def test_each_panel_gives_its_errors_or_what_went_wrong():
    data = datasets.parabola(8, noise=0)
    fits = {"$x^$": lambda x: (x - 2) ** 2 + 3, "<b>x</b>": lambda x: x * np.nan}
    plot = widgets.plot_fits({title: (predict, data) for title, predict in fits.items()})
    assert [(axes.get_title("left"), axes.texts[0].get_text()) for axes in plot.axes] == [
        ("$x^$", "training MSE 9\nheld-out MSE 9"),
        ("<b>x</b>", "✗ predict gave NaN."),
    ]
    assert plot.picture().data.startswith(b"\x89PNG")
