import inspect
import re
import signal

import numpy as np
import pytest

from minigraph import Sigmoid, backward_pass, forward_pass, kahn_sort, minibatches, sgd_update
from minigraph.widgets import loss_curve


@pytest.fixture
def data():
    x = np.random.default_rng(0).normal(size=(60, 3))
    y = x @ [1, -1, 0.5]
    return x[:40], y[:40], x[40:], y[40:]


def epoch(panel):
    return int(re.search(r"\d+", panel.frame.caption.headline)[0])


def test_the_plain_figure_beats_the_straight_line_on_house_prices():
    _, validation, r_squared, line = map(float, re.findall(r"\d\.\d+", loss_curve().caption.detail))
    assert validation < line and r_squared > 0.75


def test_start_pause_and_reset(kernel, data):
    panel = kernel.show(loss_curve, data)
    untrained = panel.frame
    assert epoch(panel) == 0 and not kernel.tasks()
    kernel.click(panel.start_button, until=lambda: epoch(panel) >= 2)
    kernel.click(panel.pause_button, until=lambda: not kernel.tasks())
    paused = epoch(panel)
    kernel.click(panel.start_button, until=lambda: epoch(panel) != paused)
    assert epoch(panel) > paused
    kernel.click(panel.reset_button, until=lambda: not kernel.tasks())
    assert panel.frame == untrained


def test_rate_and_batch_size_act_at_once_and_hidden_units_start_afresh(kernel, data):
    seen = set()

    def update(trainables, learning_rate):
        seen.add((learning_rate, trainables[0].value.shape))

    def batches(n, batch_size, rng):
        seen.add(batch_size)
        return minibatches(n, batch_size, rng)

    panel = kernel.show(loss_curve, data, update, batches)
    kernel.click(panel.start_button, until=lambda: epoch(panel) >= 1)
    kernel.click(panel.pause_button)
    kernel.set(panel, rate=0.3, batch_size=8)
    assert epoch(panel) >= 1
    kernel.set(panel, hidden=5)
    assert epoch(panel) == 0
    kernel.click(panel.start_button, until=lambda: epoch(panel) >= 1)
    assert seen == {32, (0.03, (3, 10)), 8, (0.3, (3, 5))}


def test_training_ends_by_itself(kernel, data, monkeypatch):
    monkeypatch.setattr(inspect.getmodule(loss_curve), "EPOCHS", 2)
    panel = kernel.show(loss_curve, data)
    kernel.click(panel.start_button, until=lambda: "Finished" in panel.frame.caption.detail)
    kernel.idle(until=lambda: not kernel.tasks())
    assert epoch(panel) == 2 and not panel.start_button.disabled


def test_it_trains_on_the_learners_engine_and_leaves_their_data_alone(data, capsys):
    used, before = set(), [part.copy() for part in data]

    def noting(function):
        def noted(*arguments):
            used.add(function.__name__)
            print("debugging")
            return function(*arguments)

        return noted

    loss_curve(
        data,
        noting(sgd_update),
        nodes={"Sigmoid": type("Mine", (Sigmoid,), {"backward": noting(Sigmoid.backward)})},
        sort=noting(kahn_sort),
        forward_pass=noting(forward_pass),
        backward_pass=noting(backward_pass),
    )
    assert used == {"sgd_update", "backward", "kahn_sort", "forward_pass", "backward_pass"}
    assert all(map(np.array_equal, data, before))
    assert capsys.readouterr().out == ""


def test_an_error_in_the_background_shows_with_the_learners_line(kernel, data):
    def update(trainables, learning_rate):
        trainables[0].valeu += 1

    panel = kernel.show(loss_curve, data, update)
    kernel.click(panel.start_button, until=lambda: panel.frame.caption.problem)
    assert "AttributeError" in panel.words.value and "trainables[0].valeu += 1" in panel.words.value
    assert not panel.start_button.disabled


def test_the_kernels_stop_button_ends_training(kernel, data):
    panel = kernel.show(loss_curve, data, lambda *_: signal.raise_signal(signal.SIGINT))
    kernel.click(panel.start_button, until=lambda: panel.frame.caption.problem)
    assert panel.frame.caption.problem == "Interrupted." and not panel.start_button.disabled


def test_divergence_is_told_apart_from_a_node_that_gives_nan(data):
    assert "diverged" in loss_curve(data, lambda nodes, _: sgd_update(nodes, 100)).caption.problem
    spoilt = type("Sigmoid", (Sigmoid,), {"forward": lambda _, x: np.sqrt(x)})
    assert "begins at Sigmoid" in loss_curve(data, nodes={"Sigmoid": spoilt}).caption.problem


def test_data_of_the_wrong_shape_is_refused(data):
    with pytest.raises(ValueError, match=r"not \[\(40, 3\), \(20, 1\)"):
        loss_curve([data[0], data[3], data[2], data[1]])
