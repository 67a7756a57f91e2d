"""What every loader returns."""

from typing import NamedTuple

from minigraph.graph import Array


class Split(NamedTuple):
    """Rows to train on, and rows held out to test on."""

    x_train: Array
    y_train: Array
    x_test: Array
    y_test: Array
