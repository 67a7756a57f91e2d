"""Data that is generated from a formula."""

import numpy as np

from minigraph.datasets.split import Split


def parabola(n: int = 64, noise: float = 0.3, seed: int = 0) -> Split:
    """y = (x − 2)² plus Gaussian noise, for x from 0 to 4: n points to train on, 200 to test."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 4, (200 + n, 1))
    y = (x - 2) ** 2 + rng.normal(0, noise, x.shape)
    return Split(x[200:], y[200:], x[:200], y[:200])
