"""Nodes, layers, passes and optimisers as a learner might write them, right and wrong."""

import numpy as np

from minigraph import Mean, Node, Sigmoid, Variable, layers


class Rectifier(Node):
    def forward(self, x):
        return np.maximum(x, 0)

    def backward(self, grad, x):
        return (grad * (x > 0),)


class Leaky(Node):
    def forward(self, x):
        return np.where(x > 0, x, 0.1 * x)

    def backward(self, grad, x):
        return (np.where(x > 0, grad, 0.1 * grad),)


class FlippedMask(Rectifier):
    def backward(self, grad, x):
        return (grad * (x < 0),)


class BlocksGradient(Rectifier):
    def backward(self, grad, x):
        return (np.zeros_like(x),)


class ForgetsGrad(Sigmoid):
    def backward(self, grad, x):
        return (self.value * (1 - self.value),)


class NoTuple(Rectifier):
    def backward(self, grad, x):
        return grad * (x > 0)


class Step(BlocksGradient):
    def forward(self, x):
        return (x > 0).astype(x.dtype)


class Identity(Node):
    def forward(self, x):
        return x

    def backward(self, grad, x):
        return (grad,)


class LogSoftmax(Node):
    def forward(self, x):
        x = x - x.max(axis=-1, keepdims=True)
        return x - np.log(np.exp(x).sum(axis=-1, keepdims=True))

    def backward(self, grad, x):
        return (grad - np.exp(self.value) * grad.sum(axis=-1, keepdims=True),)


class Affine(Node):
    def forward(self, X, W, b):
        return X @ W + b

    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.sum(axis=0)


class UphillAffine(Affine):
    def backward(self, grad, X, W, b):
        return grad @ W.T, -X.T @ grad, grad.sum(axis=0)


class CrossEntropy(Node):
    """It declares nothing."""

    def forward(self, y, z):
        p = np.exp(z - z.max(axis=1, keepdims=True))
        self.p = p / p.sum(axis=1, keepdims=True)
        return -np.log(self.p[np.arange(len(z)), y.astype(int)] + 1e-12).mean()

    def backward(self, grad, y, z):
        return np.zeros_like(y), grad * (self.p - np.eye(z.shape[1])[y.astype(int)]) / len(z)


class LogLoss(Node):
    """Binary cross-entropy of probabilities."""

    def forward(self, y, p):
        p = p.clip(1e-6, 1 - 1e-6)
        return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))

    def backward(self, grad, y, p):
        p = p.clip(1e-6, 1 - 1e-6)
        return np.zeros_like(y), grad * (p - y) / (p * (1 - p)) / p.size


class AbsoluteError(Node):
    def forward(self, y, a):
        return np.abs(a - y).mean()

    def backward(self, grad, y, a):
        return np.zeros_like(y), grad * np.sign(a - y) / a.size


class Swish(layers.Layer):
    def connect(self, x, nodes, training):
        return x * Sigmoid(x)


class Gain(layers.Layer):
    def build(self, shape, rng, dtype):
        self.gain = Variable(np.ones(shape, dtype))
        return shape

    def connect(self, x, nodes, training):
        return x * self.gain


class ForgetsItsWeights(Gain):
    def connect(self, x, nodes, training):
        return x


class Normalise(Gain):
    """Batch norm along axis 0, and layer norm along axis −1. It counts its steps in a buffer."""

    def __init__(self, axis):
        self.axis, self.steps = axis, layers.Buffer(0.0)

    def connect(self, x, nodes, training):
        centred = x - Mean(x, self.axis, keepdims=True)
        variance = Mean(centred * centred, self.axis, keepdims=True)
        return centred * (variance + 1e-5) ** -0.5 * self.gain

    def update_buffers(self, x, output):
        self.steps.value = self.steps.value + 1


class Lookup(Node):
    integer_inputs = (0,)

    def forward(self, ids, table):
        return table[ids]

    def backward(self, grad, ids, table):
        grad_table = np.zeros_like(table)
        np.add.at(grad_table, ids, grad)
        return np.zeros_like(ids), grad_table


class Embedding(layers.Layer):
    def __init__(self, count, width):
        self.table = Variable(np.random.default_rng(0).normal(size=(count, width)))

    def connect(self, x, nodes, training):
        return Lookup(x, self.table)


def own_backward_pass(order, reset=True):
    for node in order:
        if reset or node.grad is None or not isinstance(node, Variable):
            node.grad = np.zeros_like(node.value, dtype=float)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        if node.inputs:
            shares = node.backward(node.grad, *(source.value for source in node.inputs))
            for source, share in zip(node.inputs, shares, strict=True):
                source.grad = source.grad + share


def never_resets(order):
    own_backward_pass(order, reset=False)


def momentum(rate):
    """An optimiser that keeps its state in a closure."""
    velocities = {}

    def step(trainables):
        for node in trainables:
            velocities[node] = 0.9 * velocities.get(node, 0) + node.grad
            node.value -= rate * velocities[node]

    return step


def climbs(trainables):
    for node in trainables:
        node.value += 0.05 * node.grad


def changes_nothing(trainables):
    for node in trainables:
        node.value - 0.05 * node.grad
