import numpy as np

from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers("dropout-backward")


@ANSWERS.right
class DropoutBackReusesForward(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return [self.forward(grad, mask, rate), 0 * mask, 0 * rate]


@ANSWERS.wrong("scale")
class DropoutBackTimesKeep(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad * mask * (1 - rate), np.zeros_like(mask), np.zeros_like(rate)


@ANSWERS.wrong("local-derivative")
class DropoutBackNoMask(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad / (1 - rate), np.zeros_like(mask), np.zeros_like(rate)


@ANSWERS.wrong("shape")
class DropoutBackRateShapedLikeX(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad * mask / (1 - rate), np.zeros_like(x), np.zeros_like(x)


@ANSWERS.wrong("local-derivative")
class DropoutMaskFromOutput(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad * (self.value > 0) / (1 - rate), np.zeros_like(mask), np.zeros_like(rate)


@ANSWERS.wrong("scale")
class Unscaled(given("dropout-forward")):
    def backward(self, grad, x, m, rate):
        return (grad * m, 0 * m, 0 * rate)
