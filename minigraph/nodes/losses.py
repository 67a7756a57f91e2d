"""Losses: one number for how wrong a batch of predictions is. The truth comes first."""

import numpy as np

from minigraph.graph import Array, Gradients, Node


class MSE(Node):
    """The mean over all elements of (y − a)². Shapes (n,) and (n, 1) match row by row."""

    def forward(self, y: Array, a: Array) -> Array:
        if y.shape != a.shape:
            if {y.shape, a.shape} != {(y.size,), (y.size, 1)}:
                raise ValueError("y and a have to have one shape")
            y = y.reshape(a.shape)
        self._error = a - y
        return np.vdot(self._error, self._error) / a.size

    def backward(self, grad: Array, y: Array, a: Array) -> Gradients:
        grad_a = self._error * (2 * float(grad) / a.size)
        return -grad_a.reshape(y.shape) if self.wants(0) else None, grad_a


class SoftmaxCrossEntropy(Node):
    """The mean over rows of −log softmax(logits)[label].

    logits is (n, k). labels is (n,) class numbers, or (n, k) one-hot rows. Labels are facts, so
    their gradient is zeros.
    """

    def forward(self, labels: Array, logits: Array) -> Array:
        self._truth = _one_hot(labels, logits)
        # Working with logarithms keeps the loss finite where a probability rounds to 0.
        shifted = logits - logits.max(axis=1, keepdims=True)
        self._log_p = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
        return -np.vdot(self._truth, self._log_p) / len(logits)

    def backward(self, grad: Array, labels: Array, logits: Array) -> Gradients:
        grad_logits = (np.exp(self._log_p) - self._truth) * (float(grad) / len(logits))
        return np.zeros_like(labels), grad_logits


def _one_hot(labels: Array, logits: Array) -> Array:
    if logits.ndim != 2 or labels.shape not in (logits.shape, logits.shape[:1], (len(logits), 1)):
        raise ValueError("logits has to be (n, k), and labels (n,) or one-hot (n, k)")
    if labels.shape == logits.shape:
        if not np.allclose(labels.sum(axis=1), 1, atol=1e-4):
            raise ValueError("each row of one-hot labels has to sum to 1")
        return labels.astype(logits.dtype)
    truth = labels.reshape(-1, 1) == np.arange(logits.shape[1])
    if np.count_nonzero(truth) != len(labels):
        stray = labels.ravel()[~truth.any(axis=1)][0]
        raise ValueError(f"labels are whole numbers from 0 to {logits.shape[1] - 1}, not {stray}")
    return truth.astype(logits.dtype)
