import re

from minigraph import widgets


def test_a_deep_network_fits_the_parabola_and_a_linear_one_cannot(kernel):
    panel = kernel.show(widgets.fit_playground)

    def loss_at_epoch_200(**settings):
        kernel.set(panel, **settings)
        kernel.press(panel, "Start", until=lambda: panel.frame.caption.headline == "Epoch 200.")
        kernel.press(panel, "Pause")
        return float(re.search(r"\d+\.\d+", panel.frame.caption.detail)[0])

    assert loss_at_epoch_200(points=64, noise=0, dropout=0.05, decay=0.0001) < 0.1
    assert loss_at_epoch_200(activation="linear") > 1
