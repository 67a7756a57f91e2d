import numpy as np
import pytest

from minigraph import Adam, Model, Session, SoftmaxCrossEntropy, datasets, layers, widgets
from minigraph.widgets.draw_digit import as_mnist_image
from tests.widgets.examples import DIGIT_STROKES


def measures(image):
    """The longer side of the box around the ink, and the row and column of its centre of mass."""
    side = max(np.ptp(np.argwhere(image > 0.25), axis=0)) + 1
    return side, *(image.sum(axis) @ np.arange(28) / image.sum() for axis in (1, 0))


@pytest.mark.parametrize("digit", DIGIT_STROKES)
def test_a_drawing_gets_the_size_and_the_centre_of_mnists_digits(digit):
    real = np.mean([measures(image[..., 0]) for image in datasets.mnist().x_test[:200]], axis=0)
    side, *centre = measures(as_mnist_image(DIGIT_STROKES[digit]))
    assert abs(side - real[0]) < 1.5 and np.allclose(centre, real[1:], atol=0.15)


def test_the_size_and_the_place_of_a_drawing_make_no_difference():
    moved = [(np.array(stroke) * 2 - 1).tolist() for stroke in DIGIT_STROKES[7]]
    assert np.allclose(as_mnist_image(moved), as_mnist_image(DIGIT_STROKES[7]), atol=0.11)


def test_a_single_tap_stays_a_dot():
    assert measures(as_mnist_image([[[0, 1]]]))[0] <= 4


def test_a_flat_model_reads_the_digits(kernel):
    digits = datasets.mnist(flat=True)
    model = Model([layers.Dense(64, "relu"), layers.Dense(10)], input_shape=784, seed=0)
    Session(model, SoftmaxCrossEntropy, Adam(0.003)).fit(*digits[:2], 2, 50, progress=False)
    panel = kernel.show(widgets.draw_digit, model)
    for digit, strokes in DIGIT_STROKES.items():
        assert kernel.set(panel, strokes=strokes).headline == f"The network reads {digit}."
    assert kernel.set(panel, strokes=[]).headline == "Draw a digit in the square."


@pytest.mark.parametrize("activation", ["linear", "softmax"])
def test_the_softmax_is_applied_exactly_once(activation):
    model = Model([layers.Flatten(), layers.Dense(10, activation)], input_shape=(28, 28))
    model[1].W.value *= 0
    model[1].b.value[3] = np.log(91)
    caption = widgets.draw_digit(model).caption
    assert caption.headline == "The network reads 3." and "probability is 91.0%" in caption.detail


def test_a_model_for_other_data_is_refused():
    with pytest.raises(ValueError, match=r"takes \(13,\) and gives \(1,\)"):
        widgets.draw_digit(Model([layers.Dense(1)], input_shape=13))
