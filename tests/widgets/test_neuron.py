import numpy as np
import pytest

from minigraph import MSE, Node, widgets


def test_a_neuron_without_weights_answers_a_half_and_the_goal_can_be_met(kernel):
    panel = kernel.show(widgets.neuron)
    assert kernel.set(panel, w1=0, w2=0, b=0).headline == "Loss 0.25."
    assert "meets the goal" in kernel.set(panel, w1=4, w2=2, b=-0.5).detail


def test_it_runs_on_the_learners_nodes_which_need_no_backward():
    class Seven(Node):
        def forward(self, y, a):
            return 7.0

    assert widgets.neuron({"MSE": Seven}).caption.headline == "Loss 7."


def test_an_error_shows_and_goes_away_again(kernel):
    class Fussy(MSE):
        def forward(self, y, a):
            assert np.ptp(a), "all the same"
            return super().forward(y, a)

    panel = kernel.show(widgets.neuron, {"MSE": Fussy})
    assert "AssertionError: all the same" in kernel.set(panel, w1=0, w2=0).problem
    assert not kernel.set(panel, w1=1).problem


@pytest.mark.parametrize("kind", ["Linear", "Sigmoid", "MSE"])
def test_nan_is_traced_to_its_node(kind):
    class Broken(Node):
        def forward(self, first, *_):
            return first[:, :1] * np.nan

    frame = widgets.neuron({kind: Broken})
    assert frame.caption.problem == f"{kind} gave NaN."
    assert frame.picture.format == "png"
