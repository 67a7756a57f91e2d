import math
import warnings

import numpy as np

from minigraph import Node
from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers("mse-backward")


def mse(factor):
    return lambda s, g, y, a: (factor(g, a) * (y - a), factor(g, a) * (a - y))


@ANSWERS.right
class MSEBackCachesAndWarns(Node):
    def forward(self, y, a):
        self.error = a - y
        return np.vdot(self.error, self.error) / y.size

    def backward(self, grad, y, a):
        warnings.warn("remember to tidy this", stacklevel=1)
        return [sign * 2 * float(grad) / y.size * self.error for sign in (-1, 1)]


@ANSWERS.right
class MSEBySigns(given("mse-forward")):
    def backward(self, grad, y, a):
        return [s * (y - a) * float(grad) / (np.size(y) / 2) for s in (1, -1)]


@ANSWERS.right
class Plain(given("mse-forward")):
    backward = mse(lambda g, a: 2 * g / a.size)


@ANSWERS.wrong("sign")
class MSEBackSameSignForBoth(given("mse-forward")):
    def backward(self, grad, y, a):
        d = grad * 2 * (a - y) / a.size
        return d, d


@ANSWERS.wrong("scale")
class MSEBackDividesByLastAxis(given("mse-forward")):
    def backward(self, grad, y, a):
        d = grad * 2 * (a - y) / np.atleast_1d(a).shape[-1]
        return -d, d


@ANSWERS.wrong("upstream-ignored")
class MSEBackGradOnlyForA(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * (a - y) / a.size
        return -d, grad * d


@ANSWERS.wrong("not-written", "local-derivative", None)
class MSEBackZerosForY(given("mse-forward")):
    def backward(self, grad, y, a):
        return np.zeros_like(y), grad * 2 * (a - y) / a.size


@ANSWERS.wrong("local-derivative")
class MSEBackKeepsSquare(given("mse-forward")):
    def backward(self, grad, y, a):
        d = grad * 2 * (a - y) ** 2 / a.size
        return -d, d


@ANSWERS.wrong("order")
class MSEBackOnlyOneGradient(given("mse-forward")):
    def backward(self, grad, y, a):
        return (grad * 2 * (a - y) / a.size,)


@ANSWERS.wrong("scale")
class MSEOverSumOfShape(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * (a - y) / max(sum(a.shape), 1)
        return -d, d


@ANSWERS.wrong("scale")
class MSEOverFirstTwoAxes(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * (a - y) / math.prod(a.shape[:2])
        return -d, d


@ANSWERS.wrong("local-derivative")
class MSEAbsoluteError(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * abs(a - y) / a.size
        return -d, d


@ANSWERS.wrong("shape")
class MSEAsColumns(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * (a - y).reshape(-1, 1) / a.size
        return -d, d


@ANSWERS.wrong("sign")
class Uphill(given("mse-forward")):
    backward = mse(lambda g, a: -2 * g / a.size)


@ANSWERS.wrong("scale")
class ByRows(given("mse-forward")):
    backward = mse(lambda g, a: 2 * g / len(a))


@ANSWERS.wrong("scale")
class No2OverM(given("mse-forward")):
    backward = mse(lambda g, a: g)


@ANSWERS.wrong("scale")
class No2(given("mse-forward")):
    backward = mse(lambda g, a: g / a.size)


@ANSWERS.wrong("scale")
class NoM(given("mse-forward")):
    backward = mse(lambda g, a: 2 * g)


@ANSWERS.wrong("upstream-ignored")
class Local(given("mse-forward")):
    backward = mse(lambda g, a: 2 / a.size)
