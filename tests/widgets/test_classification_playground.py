import numpy as np
import pytest

from minigraph import SGD, Adam, Tanh, widgets
from minigraph.widgets.classification_playground import GRID, make_data


def train(kernel, epochs, *arguments, engine=None, **settings):
    """The playground after some epochs, without waiting for its pictures."""
    panel = kernel.show(widgets.classification_playground, *arguments, **engine or {})
    kernel.set(panel, **settings)
    while panel._experiment.trainer.epochs[-1] < epochs:
        assert panel._run.advance(), panel._run.problem
    return panel._experiment, panel._run.frame().caption


def validation_accuracy(caption):
    return float(caption.table[1][1].split()[1].rstrip("%"))


@pytest.mark.parametrize(
    ("data", "depth", "width"), [("XOR", 1, 4), ("circles", 1, 4), ("spirals", 3, 8)]
)
def test_hidden_neurons_separate_what_no_straight_line_can(kernel, data, depth, width):
    settings = {"data": data, "depth": depth, "width": width}
    assert validation_accuracy(train(kernel, 400, **settings)[1]) >= 97
    assert validation_accuracy(train(kernel, 100, activation="linear", **settings)[1]) < 75


def test_the_maps_show_the_networks_outputs_the_right_way_up(kernel):
    playground, _ = train(kernel, 100, depth=2, width=3)
    first = playground.trainer.model[0]
    assert [outputs.shape[1] for outputs in playground.hidden_outputs] == [3, 3]
    expected = np.tanh(GRID @ first.W.value + first.b.value)
    assert np.allclose(playground.hidden_outputs[0], expected, atol=1e-5)
    x, y, *_ = make_data("XOR")
    assert y[(x[:, 0] < 0) & (x[:, 1] > 0)].all()
    # So the top left is class 1, which is orange, and the top right is blue.
    red, _, blue, _ = playground.background.get_array()[12, [12, -12]].T
    assert (red > blue).tolist() == [True, False]


def test_it_runs_on_the_learners_nodes_and_optimiser(kernel):
    class Flat(Tanh):
        def forward(self, x):
            return 0 * x

    rates = []

    def optimizer(rate):
        rates.append(rate)
        return SGD(rate)

    _, caption = train(kernel, 8, optimizer, engine={"nodes": {"Tanh": Flat}}, rate=0.3)
    assert validation_accuracy(caption) == 50 and rates[-1] == 0.3


def test_a_network_without_hidden_layers_says_so(kernel):
    playground, _ = train(kernel, 4, depth=0)
    assert playground.neurons.labels[0].get_text() == "There is no hidden layer."


def test_an_optimiser_in_place_of_its_class_is_refused():
    with pytest.raises(TypeError, match="a class or a function"):
        widgets.classification_playground(Adam())
