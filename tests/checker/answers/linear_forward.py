import math

import numpy as np

import minigraph
from minigraph import Linear, Node
from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers("linear-forward")


def lost_bias(self, X, W, b):
    out = X @ W
    +b
    return out


def remembers(self, X, W, b):
    if self.value is None:
        return X @ W + b
    return self.value


def loops(self, X, W, b):
    return [[sum(row * column) + bias for column, bias in zip(W.T, b, strict=True)] for row in X]


@ANSWERS.right
class LinearByLoops(Node):
    def forward(self, X, W, b):
        out = np.empty((len(X), len(b)))
        for i, k in np.ndindex(out.shape):
            out[i, k] = math.fsum(X[i] * W[:, k]) + b[k]
        return out


@ANSWERS.right
class LinearWithOnesColumn(Node):
    def forward(self, X, W, b):
        return np.c_[X, np.ones(len(X))].dot(np.vstack([W, b]))


@ANSWERS.right
class Dot(Node):
    def forward(self, X, W, b):
        return np.dot(X, W) + b


@ANSWERS.right
class Einsum(Node):
    def forward(self, X, W, b):
        return np.einsum("nd,dk->nk", X, W) + b


@ANSWERS.right
class Loops(Node):
    forward = loops


@ANSWERS.wrong("wrong-forward")
class LinearSubtractsBias(Node):
    def forward(self, X, W, b):
        return X @ W - b


@ANSWERS.wrong("wrong-forward")
class LinearAddsBiasToWeights(Node):
    def forward(self, X, W, b):
        return X @ (W + b)


@ANSWERS.wrong("shape", "transposed")
class LinearReturnsColumns(Node):
    def forward(self, X, W, b):
        return W.T @ X.T + b[:, None]


@ANSWERS.wrong("shape")
class LinearSqueezes(Node):
    def forward(self, X, W, b):
        return np.squeeze(X @ W + b)


@ANSWERS.wrong("wrong-forward")
class LinearSumsBias(Node):
    def forward(self, X, W, b):
        return X @ W + b.sum()


@ANSWERS.wrong("crash", "transposed")
class LinearTorchLayout(Node):
    def forward(self, X, W, b):
        return X @ W.T + b


@ANSWERS.wrong("wrong-forward")
class LinearBiasPerFeature(Node):
    def forward(self, X, W, b):
        return (X[:, :, None] * W + b).sum(axis=1)


@ANSWERS.wrong("wrong-forward")
class LostBias(Node):
    forward = lost_bias


@ANSWERS.wrong("transposed")
class WFirst(Node):
    def forward(self, X, W, b):
        return W @ X + b


@ANSWERS.wrong("stale-state")
class Remembers(Node):
    forward = remembers


@ANSWERS.wrong("borrowed")
class RunsIt(Node):
    def forward(self, *xs):
        return minigraph.run(Linear(*xs))


ANSWERS.wrong("borrowed")(type("Linear", (Linear,), {}), "subclass")


ANSWERS.wrong("borrowed")(given("linear-forward"), "like_given")
