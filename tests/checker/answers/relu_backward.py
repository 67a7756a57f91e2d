import numpy as np

from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers("relu-backward")


@ANSWERS.right
class ReLUBackSlopeOneAtZero(given("relu-forward")):
    def backward(self, grad, x):
        return [grad * np.heaviside(x, 1)]


@ANSWERS.right
class ReLUBackBySignOfOutput(given("relu-forward")):
    def backward(self, grad, x):
        return (np.sign(self.value) * grad,)


@ANSWERS.right
class ReLUWhereUnchanged(given("relu-forward")):
    def backward(self, grad, x):
        return [np.where(self.value == x, grad, 0)]


@ANSWERS.right
class ReLUSignOfOutput(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * np.sign(self.value),)


@ANSWERS.right
class Slope1At0(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * (x >= 0),)


@ANSWERS.wrong("local-derivative")
class ReLUBackMasksByGrad(given("relu-forward")):
    def backward(self, grad, x):
        return (np.maximum(grad, 0),)


@ANSWERS.wrong("local-derivative")
class ReLUBackTimesOutput(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * self.value,)


@ANSWERS.wrong("unstable")
class ReLUBackOutputOverInput(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * self.value / x,)


@ANSWERS.wrong("upstream-ignored")
class ReLUBackMaskAlone(given("relu-forward")):
    def backward(self, grad, x):
        return (np.where(x > 0, 1.0, 0.0),)


@ANSWERS.wrong("local-derivative")
class ReLUSlopeIsSign(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * np.sign(x),)


@ANSWERS.wrong("mutation")
class ReLUZeroesGradInPlace(given("relu-forward")):
    def backward(self, grad, x):
        grad[x <= 0] = 0
        return (grad,)


@ANSWERS.wrong("local-derivative")
class OutputAtLeast0(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * (self.value >= 0),)
