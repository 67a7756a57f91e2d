"""Rows of data: scaling them, holding some out, and dealing them into batches."""

from __future__ import annotations

import numpy as np

from minigraph.graph import Array


def standardise(train: Array, test: Array) -> tuple[Array, Array]:
    """Scale each column of both by the mean and standard deviation of the training rows alone."""
    mean, spread = np.mean(train, axis=0), np.std(train, axis=0)
    spread = np.where(np.ptp(train, axis=0) == 0, 1, spread)  # A constant column is only shifted.
    return (train - mean) / spread, (test - mean) / spread


def validation_split(
    x: Array, y: Array, fraction: float, rng: np.random.Generator
) -> tuple[Array, Array, Array, Array]:
    """Hold out a random `fraction` of the rows: (x_train, y_train, x_val, y_val)."""
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} rows, but y has {len(y)}.")
    if not 0 < fraction < 1:
        raise ValueError(f"The fraction has to lie between 0 and 1, not {fraction}.")
    held, kept = np.split(rng.permutation(len(x)), [round(len(x) * fraction)])
    return x[kept], y[kept], x[held], y[held]


def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[Array]:
    """Shuffle the row numbers 0 … n − 1 and cut them into batches. The last may be short."""
    rows = rng.permutation(n)
    return [rows[start : start + batch_size] for start in range(0, n, batch_size)]
