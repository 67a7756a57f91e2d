import numpy as np
import pytest

from minigraph import accuracy, r_squared


@pytest.mark.parametrize(
    ("labels", "outputs", "expected"),
    [
        ([1, 1, 0], [[0.9], [0.8], [0.1]], 1),
        ([[1], [0]], [0.9, 0.6], 0.5),
        ([2, 0], [[0, 1, 2], [0, 1, 2]], 0.5),
        ([[0, 0, 1], [0, 0, 1]], [[0, 1, 2], [0, 1, 2]], 1),
        ([[0, 1], [1, 1]], [[[1, 0], [0, 1]], [[1, 0], [0, 1]]], 0.75),
    ],
)
def test_accuracy_takes_every_usual_form(labels, outputs, expected):
    assert accuracy(labels, outputs) == expected


@pytest.mark.parametrize(
    ("labels", "outputs", "message"),
    [([1, 0], [[0.2], [-3]], "logits > 0"), ([1], np.eye(3), "one label per prediction")],
)
def test_accuracy_refuses_what_it_would_misread(labels, outputs, message):
    with pytest.raises(ValueError, match=message):
        accuracy(labels, outputs)


def test_r_squared_compares_with_predicting_the_mean():
    assert r_squared([0, 2, 4], [[1], [2], [3]]) == 0.75
