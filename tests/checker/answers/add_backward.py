import functools

import numpy as np

from minigraph import Node, unbroadcast
from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import sum_to

ANSWERS = Answers("add-backward")


@ANSWERS.right
class AddBackSharesOneArray(given("add-forward")):
    def backward(self, grad, *xs):
        return [grad if x.shape == grad.shape else sum_to(grad, x.shape) for x in xs]


@ANSWERS.right
class AddBackFromCachedShapes(Node):
    def forward(self, *xs):
        self.shapes = [x.shape for x in xs]
        return sum(xs)

    def backward(self, grad, *xs):
        return tuple(map(functools.partial(sum_to, grad), self.shapes))


@ANSWERS.right
class AddHandsOnSameArray(given("add-forward")):
    def backward(self, grad, *xs):
        return [grad if x.shape == np.shape(grad) else sum_to(grad, x.shape) for x in xs]


@ANSWERS.right
class Helper(given("add-forward")):
    def backward(self, grad, *xs):
        return [unbroadcast(grad, x.shape) for x in xs]


@ANSWERS.wrong("upstream-ignored")
class AddBackOnes(given("add-forward")):
    def backward(self, grad, *xs):
        return [sum_to(np.ones_like(grad), x.shape) for x in xs]


@ANSWERS.wrong("scale")
class AddBackSplitsEvenly(given("add-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad / len(xs), x.shape) for x in xs]


@ANSWERS.wrong("order")
class AddBackAlwaysTwo(given("add-forward")):
    def backward(self, grad, *xs):
        return sum_to(grad, xs[0].shape), sum_to(grad, xs[1].shape)


@ANSWERS.wrong("order")
class AddBackReturnsGenerator(given("add-forward")):
    def backward(self, grad, *xs):
        return (sum_to(grad, x.shape) for x in xs)


@ANSWERS.wrong("local-derivative")
class AddBackTimesInput(given("add-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * x, x.shape) for x in xs]


@ANSWERS.wrong("wrong-axis")
class AddBackFillsWithTotal(given("add-forward")):
    def backward(self, grad, *xs):
        return [grad if x.shape == grad.shape else np.full(x.shape, grad.sum()) for x in xs]


@ANSWERS.wrong("local-derivative")
class AddScalesByInput(given("add-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * x, x.shape) for x in xs]


@ANSWERS.wrong("shape", "crash")
class AddReusesReducedGradient(given("add-forward")):
    def backward(self, grad, *xs):
        out = []
        for x in xs:
            grad = sum_to(grad, x.shape)
            out.append(grad)
        return out


@ANSWERS.wrong("shape")
class NoSum(given("add-forward")):
    def backward(self, grad, *xs):
        return [grad for x in xs]


@ANSWERS.wrong("wrong-axis")
class ToAScalar(given("add-forward")):
    def backward(self, grad, *xs):
        return [grad.sum() for x in xs]


@ANSWERS.wrong("upstream-ignored")
class Ones(given("add-forward")):
    def backward(self, grad, *xs):
        return [np.ones_like(x) for x in xs]


@ANSWERS.wrong("scale")
class Mean(given("add-forward")):
    def backward(self, grad, *xs):
        return [unbroadcast(grad, x.shape) * x.size / grad.size for x in xs]
