"""How good predictions are, in terms that people quote."""

import numpy as np
from numpy.typing import ArrayLike


def accuracy(labels: ArrayLike, logits: ArrayLike) -> float:
    """The share of predictions whose largest logit is at the label.

    The classes lie along the last axis, and the labels are class numbers or one-hot rows. A single
    output per row is read as the probability of class 1.
    """
    labels, outputs = np.asarray(labels), np.asarray(logits)
    if outputs.ndim < 2 or outputs.shape[-1] == 1:
        if ((outputs < 0) | (outputs > 1)).any():
            raise ValueError(
                "A single output per row has to be a probability, from 0 to 1. "
                "For logits, use accuracy(labels, logits > 0)."
            )
        guesses = outputs > 0.5
    else:
        guesses = outputs.argmax(axis=-1)
        if labels.shape == outputs.shape:
            labels = labels.argmax(axis=-1)
    if np.squeeze(labels).shape != np.squeeze(guesses).shape or not labels.size:
        raise ValueError(
            f"Labels of shape {labels.shape} don't fit outputs of shape {outputs.shape}: "
            "accuracy needs one label per prediction, and at least one."
        )
    return int(np.count_nonzero(guesses.ravel() == labels.ravel())) / labels.size


def binary_accuracy(y: ArrayLike, logits: ArrayLike) -> float:
    """The share of yes-or-no answers that are right. A logit above 0 means yes."""
    return accuracy(np.ravel(y) > 0.5, np.ravel(logits) > 0)


def r_squared(y: ArrayLike, predictions: ArrayLike) -> float:
    """1 for perfect predictions, and 0 for always predicting the mean."""
    truth = np.asarray(y, dtype=float)
    errors = truth - np.reshape(np.asarray(predictions), truth.shape)
    return float(1 - np.sum(errors**2) / np.sum((truth - truth.mean(axis=0)) ** 2))
