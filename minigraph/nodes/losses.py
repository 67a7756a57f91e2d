"""Losses: one number for how wrong a batch of predictions is. The truth comes first."""

import numpy as np
from numpy.typing import ArrayLike

from minigraph.graph import Array, Gradients, GraphError, Node
from minigraph.metrics import accuracy, binary_accuracy
from minigraph.nodes.activations import sigmoid


class MSE(Node):
    """The mean over all elements of (y − a)². Shapes (n,) and (n, 1) match row by row."""

    targets = "values"

    def forward(self, y: Array, a: Array) -> Array:
        return np.mean((_in_shape_of(a, y) - a) ** 2)

    def backward(self, grad: Array, y: Array, a: Array) -> Gradients:
        grad_a = grad * 2 * (a - _in_shape_of(a, y)) / a.size
        return -grad_a.reshape(y.shape), grad_a


class SoftmaxCrossEntropy(Node):
    """The mean over all predictions of −log softmax(logits)[label].

    logits is (..., k). labels holds one class number per prediction, or one-hot rows in the shape
    of logits. Labels are facts, so their gradient is zeros.
    """

    integer_inputs = (0,)
    targets = "classes"
    metrics = {"accuracy": accuracy}

    def forward(self, labels: Array, logits: Array) -> Array:
        one_hot = _one_hot(labels, logits)
        # A wrong class counts for nothing, even where its log-probability is −∞.
        log_p = np.where(one_hot == 0, 0, _log_softmax(logits))
        return -np.sum(one_hot * log_p) / logits[..., 0].size

    def backward(self, grad: Array, labels: Array, logits: Array) -> Gradients:
        p = np.exp(_log_softmax(logits))
        return np.zeros_like(labels), grad * (p - _one_hot(labels, logits)) / logits[..., 0].size


class BinaryCrossEntropy(Node):
    """The mean over all elements of −y · log p − (1 − y) · log(1 − p), where p = σ(logits).

    It applies the sigmoid itself, so it stays finite where p would round to 0 or 1.
    """

    targets = "values"
    metrics = {"accuracy": binary_accuracy}

    def __init__(self, y: Node | ArrayLike, logits: Node | ArrayLike, name: str | None = None):
        if isinstance(logits, Node) and logits.gives_probabilities:
            raise GraphError(
                f"BinaryCrossEntropy takes logits, but {logits.name} gives probabilities. "
                "Leave out that last activation: the loss applies the sigmoid itself."
            )
        Node.__init__(self, y, logits, name=name)

    def forward(self, y: Array, logits: Array) -> Array:
        y = _in_shape_of(logits, y)
        if ((y < 0) | (y > 1)).any():
            raise ValueError("y has to lie between 0 and 1")
        # −log p = log(1 + e⁻ᶻ), and −log(1 − p) = log(1 + eᶻ). A term with weight 0 is left out.
        if_yes = np.where(y == 0, 0, np.logaddexp(0, -logits))
        if_no = np.where(y == 1, 0, np.logaddexp(0, logits))
        return np.mean(y * if_yes + (1 - y) * if_no)

    def backward(self, grad: Array, y: Array, logits: Array) -> Gradients:
        grad_y = -grad * logits.reshape(y.shape) / logits.size
        return grad_y, grad * (sigmoid(logits) - _in_shape_of(logits, y)) / logits.size


def _in_shape_of(predictions: Array, y: Array) -> Array:
    """Broadcasting (n,) against (n, 1) would compare every row with every other row."""
    if y.shape == predictions.shape:
        return y
    if y.shape != (*predictions.shape, 1) and predictions.shape != (*y.shape, 1):
        raise ValueError("y and the predictions have to have one shape")
    return y.reshape(predictions.shape)


def _log_softmax(logits: Array) -> Array:
    """Working with logarithms keeps the loss finite where a probability rounds to 0."""
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def _one_hot(labels: Array, logits: Array) -> Array:
    """The labels in the shape of the logits: 1 at the right class, and 0 elsewhere."""
    rows = logits.shape[:-1]
    if not logits.ndim or labels.shape not in (logits.shape, rows, (*rows, 1)):
        raise ValueError("logits has to be (..., k), and labels (...) or one-hot (..., k)")
    if labels.shape == logits.shape:
        if (labels < 0).any() or not np.allclose(labels.sum(axis=-1), 1, atol=1e-4):
            raise ValueError("each row of one-hot labels has to sum to 1, with no entry below 0")
        return labels.astype(logits.dtype)
    one_hot = labels.reshape(*rows, 1) == np.arange(logits.shape[-1])
    if np.count_nonzero(one_hot) != labels.size:
        stray = labels.ravel()[~one_hot.any(axis=-1).ravel()][0]
        raise ValueError(f"labels are whole numbers from 0 to {logits.shape[-1] - 1}, not {stray}")
    return one_hot.astype(logits.dtype)
