import numpy as np

from minigraph import Linear
from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers("linear-backward")


@ANSWERS.right
class LinearBackByEinsum(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return [
            np.einsum("nk,dk->nd", grad, W),
            np.einsum("nd,nk->dk", X, grad),
            np.einsum("nk->k", grad),
        ]


@ANSWERS.right
class LinearBackByTripleLoop(given("linear-forward")):
    def backward(self, grad, X, W, b):
        dX, dW = np.zeros(X.shape), np.zeros(W.shape)
        for i, j, k in np.ndindex(*X.shape, len(b)):
            dX[i, j] += grad[i, k] * W[j, k]
            dW[j, k] += grad[i, k] * X[i, j]
        return dX, dW, sum(grad)


@ANSWERS.right
class LinearByOuterProducts(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return [(W @ grad.T).T, sum(map(np.outer, X, grad)), np.ones(len(X)) @ grad]


@ANSWERS.right
class Einsum(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return [np.einsum("nk,dk", grad, W).T, np.einsum("nd,nk", X, grad), sum(grad)]


@ANSWERS.wrong("scale")
class LinearBackMeanBias(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.mean(axis=0)


@ANSWERS.wrong("order")
class LinearBackWeightsFirst(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return X.T @ grad, grad @ W.T, grad.sum(axis=0)


@ANSWERS.wrong("transposed")
class LinearBackGradTransposedFirst(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, grad.T @ X, grad.sum(axis=0)


@ANSWERS.wrong("transposed", None)
class LinearBackReshapesForTranspose(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.reshape(W.shape[::-1]), X.T @ grad, grad.sum(axis=0)


@ANSWERS.wrong("wrong-axis")
class LinearBackBiasOverNeurons(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.sum(axis=1)


@ANSWERS.wrong("shape")
class LinearBackBiasKeepdims(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.sum(axis=0, keepdims=True)


@ANSWERS.wrong("overwrite")
class LinearBackKeepsLastExample(given("linear-forward")):
    def backward(self, grad, X, W, b):
        for row, g in zip(X, grad):
            dW = np.outer(row, g)
        return grad @ W.T, dW, grad.sum(axis=0)


@ANSWERS.wrong("scale")
class LinearAveragesOverBatch(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad / len(X), grad.sum(axis=0) / len(X)


@ANSWERS.wrong("upstream-ignored")
class LinearBiasOfOnes(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, np.ones_like(b)


ANSWERS.wrong("borrowed")(type("Linear", (Linear,), {}), "subclass")


ANSWERS.wrong("not-written")(given("linear-forward"), "like_given")


@ANSWERS.wrong("transposed")
class WNotTransposed(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return (grad @ W, X.T @ grad, grad.sum(0))


@ANSWERS.wrong("transposed")
class XNotTransposed(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return (grad @ W.T, X @ grad, grad.sum(0))


@ANSWERS.wrong("wrong-axis")
class Scalar(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return (grad @ W.T, X.T @ grad, grad.sum())


@ANSWERS.wrong("shape")
class NoSum(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return (grad @ W.T, X.T @ grad, grad)


@ANSWERS.wrong("overwrite")
class LastRow(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return (grad @ W.T, X.T @ grad, grad[-1])


@ANSWERS.wrong("borrowed")
class CallsIt(given("linear-forward")):
    def backward(self, *xs):
        return Linear.backward(self, *xs)
