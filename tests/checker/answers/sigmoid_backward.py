import numpy as np

from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import sigma, stub

ANSWERS = Answers("sigmoid-backward")


def keeps_adding(self, g, x):
    self.total = getattr(self, "total", 0) + g * sigma(x) * sigma(-x)
    return (self.total,)


@ANSWERS.right
class SigmoidBackByCosh(given("sigmoid-forward")):
    def backward(self, grad, x):
        return [grad / (2 + 2 * np.cosh(x))]


@ANSWERS.right
class SigmoidBackCallsForwardTwice(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.forward(x) * self.forward(-x),)


@ANSWERS.right
class SigmoidSlopeByMirror(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.value * sigma(-x),)


@ANSWERS.right
class Cached(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.value * (1 - self.value),)


@ANSWERS.right
class RecomputedList(given("sigmoid-forward")):
    def backward(self, grad, x):
        return [grad * sigma(x) * sigma(-x)]


@ANSWERS.wrong("local-derivative")
class SigmoidBackTreatsInputAsOutput(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * x * (1 - x),)


@ANSWERS.wrong("local-derivative")
class SigmoidBackTanhSlope(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * (1 - self.value**2),)


@ANSWERS.wrong("order")
class SigmoidBackMissingComma(given("sigmoid-forward")):
    def backward(self, grad, x):
        return grad * self.value * (1 - self.value)


@ANSWERS.wrong("unstable")
class SigmoidBackQuotientOverflows(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * np.exp(-x) / (1 + np.exp(-x)) ** 2,)


@ANSWERS.wrong("stale-state", "mutation")
class SigmoidBackEditsOutput(given("sigmoid-forward")):
    def backward(self, grad, x):
        s = self.value
        s *= 1 - s
        return (grad * s,)


@ANSWERS.wrong("crash")
class SigmoidBackReadsUnsavedCache(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.sig * (1 - self.sig),)


@ANSWERS.wrong("mutation")
class SigmoidScalesGradInPlace(given("sigmoid-forward")):
    def backward(self, grad, x):
        grad *= self.value * (1 - self.value)
        return (grad,)


@ANSWERS.wrong("upstream-ignored", "local-derivative")
class SigmoidMissingBrackets(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.value - self.value**2,)


@ANSWERS.wrong("borrowed")
class SigmoidCallsLibrary(given("sigmoid-forward")):
    def backward(self, grad, x):
        from minigraph import Sigmoid

        return Sigmoid.backward(self, grad, x)


@ANSWERS.wrong("not-written")
class Stub(given("sigmoid-forward")):
    backward = stub


@ANSWERS.wrong("not-written")
class ReturnsNone(given("sigmoid-forward")):
    def backward(self, grad, x):
        return None


@ANSWERS.wrong("not-written")
class Zeros(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (np.zeros_like(x),)


@ANSWERS.wrong("crash")
class NeverSaved(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.cache,)


@ANSWERS.wrong("crash")
class TheNode(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.inputs[0],)


@ANSWERS.wrong("upstream-ignored")
class Local(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (self.value * (1 - self.value),)


@ANSWERS.wrong("local-derivative")
class No1Minus(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.value,)


@ANSWERS.wrong("local-derivative")
class AtOutput(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * sigma(self.value) * sigma(-self.value),)


@ANSWERS.wrong("local-derivative")
class Plus(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.value * (1 + self.value),)


@ANSWERS.wrong("stale-state")
class KeepsAdding(given("sigmoid-forward")):
    backward = keeps_adding


@ANSWERS.wrong(None)
class NothingFits(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad**3 * np.cos(x),)
