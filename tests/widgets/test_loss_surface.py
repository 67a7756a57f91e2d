import numpy as np

from minigraph import widgets


def test_descent_reaches_least_squares_and_too_long_a_step_diverges(kernel):
    panel = kernel.show(widgets.loss_surface)
    _, descent, least_squares = kernel.set(panel, rate=0.3).table
    assert descent[1:] == least_squares[1:]
    caption = kernel.set(panel, rate=0.6)
    assert caption.headline == "Diverging." and "overshoots" in caption.detail


def test_an_update_with_the_wrong_sign_is_not_blamed_on_the_rate():
    def uphill(trainables, learning_rate):
        for node in trainables:
            node.value = node.value + learning_rate * node.grad

    caption = widgets.loss_surface(uphill).caption
    assert caption.headline == "Diverging." and "uphill" in caption.detail


def test_a_path_that_only_bounces_is_not_called_diverging(kernel):
    def clipped(trainables, learning_rate):
        norm = np.hypot(*(node.grad for node in trainables))
        for node in trainables:
            node.value -= learning_rate * node.grad / max(norm, 1)

    caption = kernel.set(kernel.show(widgets.loss_surface, clipped), rate=0.6, w=1.4, b=0.6)
    assert caption.headline.startswith("The loss went")


def test_nan_from_the_update_shows():
    def make_nan(trainables, learning_rate):
        trainables[0].value *= np.nan

    assert widgets.loss_surface(make_nan).caption.problem == "The update gave NaN."
