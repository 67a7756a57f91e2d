from minigraph import widgets
from tests.widgets.reading import rows


def test_the_errors_are_those_that_taylor_predicts(kernel):
    panel = kernel.show(widgets.step_size)
    kernel.set(panel, h=0.001, x=1)
    truth, one_sided, central = rows(panel.frame)
    assert truth == "true slope 0.540302305868"
    assert one_sided.endswith("off by 0.00042")  # h sin(1) / 2
    assert central.endswith("off by 9e−8")  # h² cos(1) / 6


def test_it_shows_the_learners_difference():
    assert rows(widgets.step_size(lambda f, x, h: 2.0))[2] == "central 2.000000000000 off by 1.5"
    assert "`return` missing" in widgets.step_size(lambda f, x, h: None).caption.problem


def test_a_typed_step_between_the_sliders_options_is_used(kernel):
    panel = kernel.show(widgets.step_size)
    kernel.set(panel, h=0.003)
    assert rows(panel.frame)[1].endswith("off by 0.0013")
