import inspect
import itertools
import re
import signal

import numpy as np
import pytest

from minigraph import Sigmoid, backward_pass, forward_pass, kahn_sort, minibatches, sgd_update
from minigraph.widgets import loss_curve
from minigraph.widgets.shared import notebook_events
from tests.widgets.reading import rows


@pytest.fixture
def data():
    x = np.random.default_rng(0).normal(size=(60, 3))
    y = x @ [1, -1, 0.5]
    return x[:40], y[:40], x[40:], y[40:]


def epoch(panel):
    return int(re.search(r"\d+", panel.frame.caption.headline)[0])


def test_the_plain_figure_beats_the_straight_line_on_house_prices():
    network, line = (re.findall(r"\d\.\d+", row) for row in rows(loss_curve()))
    assert float(network[0]) < float(line[0]) and float(network[1]) > 0.75


def test_the_network_and_the_line_are_compared_on_the_same_two_measures(data):
    x, y, x_val, y_val = data
    # The line fits the training rows exactly, so it is off by 1 on every validation row.
    network, line = rows(loss_curve((x, y, x_val, y_val + 1)))
    assert line == f"the best straight line loss 1 R² {1 - 1 / y_val.var():.3g}"
    assert re.fullmatch(r"the network loss \S+ R² \S+", network)


def test_a_run_that_diverges_within_its_first_epoch_is_drawn_rising(kernel):
    panel = kernel.show(loss_curve)
    kernel.set(panel, rate=3)
    kernel.press(panel, "Start", until=lambda: panel.frame.caption.problem)
    curves = panel._experiment.curves
    epochs, losses = curves.last_batches.get_data()
    assert epoch(panel) == 0 and losses[-1] > 1e20 * losses[0]
    assert curves.axes.get_ylim()[1] >= losses[-1]
    assert epochs[-1] / curves.axes.get_xlim()[1] > 0.9
    kernel.press(panel, "Reset")
    assert not len(curves.last_batches.get_xdata())


def test_batches_that_never_end_are_reported(data):
    frame = loss_curve(data, batches=lambda *_: itertools.repeat(np.arange(4)))
    assert "Do they ever end?" in frame.caption.problem


def test_start_pause_and_reset(kernel, data):
    panel = kernel.show(loss_curve, data)
    untrained = panel.frame
    assert epoch(panel) == 0 and not kernel.tasks()
    kernel.press(panel, "Start", until=lambda: epoch(panel) >= 2)
    kernel.press(panel, "Pause", until=lambda: not kernel.tasks())
    paused = epoch(panel)
    kernel.press(panel, "Start", until=lambda: epoch(panel) != paused)
    assert epoch(panel) > paused
    kernel.press(panel, "Reset", until=lambda: not kernel.tasks())
    assert panel.frame == untrained


def test_rate_and_batch_size_act_at_once_and_hidden_units_start_afresh(kernel, data):
    seen = set()

    def update(trainables, learning_rate):
        seen.add((learning_rate, trainables[0].value.shape))

    def batches(n, batch_size, rng):
        seen.add(batch_size)
        return minibatches(n, batch_size, rng)

    panel = kernel.show(loss_curve, data, update, batches)
    kernel.press(panel, "Start", until=lambda: epoch(panel) >= 1)
    kernel.press(panel, "Pause")
    kernel.set(panel, rate=0.3, batch_size=8)
    assert epoch(panel) >= 1
    kernel.set(panel, hidden=5)
    assert epoch(panel) == 0
    kernel.press(panel, "Start", until=lambda: epoch(panel) >= 1)
    assert seen == {32, (0.03, (3, 10)), 8, (0.3, (3, 5))}


def test_training_ends_by_itself(kernel, data, monkeypatch):
    monkeypatch.setattr(inspect.getmodule(loss_curve), "EPOCHS", 2)
    panel = kernel.show(loss_curve, data)
    kernel.press(panel, "Start", until=lambda: "Finished" in panel.frame.caption.headline)
    kernel.idle(until=lambda: not kernel.tasks())
    assert epoch(panel) == 2 and panel.buttons["Start"]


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
    kernel.press(panel, "Start", until=lambda: panel.frame.caption.problem)
    assert (
        "AttributeError" in panel.caption_html and "trainables[0].valeu += 1" in panel.caption_html
    )
    assert panel.buttons["Start"]


def test_the_stop_button_pauses_training_and_keeps_it(kernel, data):
    panel = kernel.show(loss_curve, data, lambda *_: signal.raise_signal(signal.SIGINT))
    while epoch(panel) < 2:
        before = epoch(panel)
        kernel.press(panel, "Start", until=lambda: not panel.is_training)
        assert epoch(panel) >= before and not panel.frame.caption.problem


def test_the_stop_button_breaks_into_work_that_is_stuck(kernel, data, monkeypatch):
    monkeypatch.setattr(notebook_events, "STUCK_SECONDS", 0)
    panel = kernel.show(loss_curve, data, lambda *_: signal.raise_signal(signal.SIGINT))
    picture = panel.frame.picture
    kernel.press(panel, "Start", until=lambda: panel.frame.caption.problem)
    assert panel.frame.caption.problem == "Interrupted." and panel.buttons["Start"]
    assert panel.frame.picture == picture


def test_divergence_is_told_apart_from_a_node_that_gives_nan(data):
    assert "diverged" in loss_curve(data, lambda nodes, _: sgd_update(nodes, 100)).caption.problem
    broken = type("Sigmoid", (Sigmoid,), {"forward": lambda _, x: np.sqrt(x)})
    assert "begins at Sigmoid" in loss_curve(data, nodes={"Sigmoid": broken}).caption.problem


def test_data_of_the_wrong_shape_is_refused(data):
    with pytest.raises(ValueError, match=r"not \[\(40, 3\), \(20, 1\)"):
        loss_curve([data[0], data[3], data[2], data[1]])
