import pytest

from minigraph import SGD, Adam, widgets
from tests.widgets.reading import rows


def test_the_race_follows_each_optimiser(kernel):
    panel = kernel.show(widgets.race, {"SGD": SGD, "$x^$": Adam})
    kernel.set(panel, rate=0.2, steps=1)
    # From (−9, 1.5), SGD steps to (−8.91, 0) and Adam by the rate, to (−8.8, 1.3).
    assert rows(panel.frame) == ["SGD 1.98", "$x^$ 6.16"]
    assert kernel.set(panel, rate=0.5).table[0][2].startswith("✗ diverging")


def test_one_broken_optimiser_does_not_stop_the_others():
    frame = widgets.race({"mine": lambda rate: 1 / 0, "SGD": SGD})
    assert frame.caption.problem.startswith("mine: ZeroDivisionError")
    assert rows(frame) == ["mine – ✗ failed: 7.65 at step 0", "SGD 0.0593"]


def test_an_optimiser_in_place_of_its_class_is_refused():
    with pytest.raises(TypeError, match="a class or a function"):
        widgets.race({"Adam": Adam()})


def test_a_path_that_ends_early_gives_no_loss_for_later_steps(kernel):
    panel = kernel.show(widgets.race, {"SGD": SGD})
    # At rate 1, each step multiplies the distance across the valley by −4.
    kernel.set(panel, rate=1, steps=100)
    assert rows(panel.frame) == ["SGD – ✗ diverging: 6.18e12 at step 10"]
    kernel.set(panel, steps=1)
    assert rows(panel.frame) == ["SGD 91.8 ✗ diverging"]
