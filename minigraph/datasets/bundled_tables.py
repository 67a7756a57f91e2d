"""The two tables that come with the course: house sales and penguins."""

from pathlib import Path
from typing import Any

import numpy as np

from minigraph.datasets.own_table import TableSplit, table
from minigraph.datasets.split import Split
from minigraph.training.data import validation_split

AMES_CSV = Path(__file__).with_name("ames.csv")
PENGUINS_CSV = Path(__file__).with_name("penguins.csv")


def ames() -> Split:
    """House sales, unscaled: 13 features and the price in dollars. 2,344 train and 586 test."""
    rows = np.loadtxt(AMES_CSV, delimiter=",", skiprows=1)
    # Unlike a Generator, RandomState promises the same shuffle in every version of NumPy.
    rng = np.random.RandomState(0)
    return Split(*validation_split(rows[:, :-1], rows[:, -1:], 0.2, rng))  # type: ignore[arg-type]


def ames_features() -> list[str]:
    """The names of the 13 columns."""
    return np.loadtxt(AMES_CSV, dtype=str, delimiter=",", max_rows=1)[:-1].tolist()


def penguins(target: str = "species", **options: Any) -> TableSplit:
    """344 penguins, with text columns and missing values, read by `table` with these options."""
    return table(PENGUINS_CSV, target, **options)
