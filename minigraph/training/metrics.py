"""How good predictions are, in terms that people quote."""

import numpy as np
from numpy.typing import ArrayLike


def accuracy(labels: ArrayLike, logits: ArrayLike) -> float:
    """The share of rows whose largest logit is at the label."""
    guesses = np.argmax(logits, axis=1)
    return int(np.count_nonzero(guesses == np.reshape(labels, guesses.shape))) / len(guesses)


def r_squared(y: ArrayLike, predictions: ArrayLike) -> float:
    """1 for perfect predictions, and 0 for always predicting the mean."""
    truth = np.asarray(y, dtype=float)
    errors = truth - np.reshape(predictions, truth.shape)
    return float(1 - np.sum(errors**2) / np.sum((truth - truth.mean(axis=0)) ** 2))
