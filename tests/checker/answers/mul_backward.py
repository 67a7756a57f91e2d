import math

import numpy as np

from minigraph import unbroadcast
from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import sum_to

ANSWERS = Answers("mul-backward")


def others(xs, i):
    return math.prod(x for j, x in enumerate(xs) if j != i)


@ANSWERS.right
class MulBackByPrefixAndSuffix(given("mul-forward")):
    def backward(self, grad, *xs):
        before, after = [grad], [1]
        for x, z in zip(xs[:-1], xs[::-1]):
            before.append(before[-1] * x)
            after.insert(0, after[0] * z)
        return [sum_to(p * q, x.shape) for p, q, x in zip(before, after, xs)]


@ANSWERS.right
class MulBackPutsGradInPlaceOfInput(given("mul-forward")):
    def backward(self, grad, *xs):
        return [sum_to(math.prod([*xs[:i], grad, *xs[i + 1 :]]), x.shape) for i, x in enumerate(xs)]


@ANSWERS.right
class MulReusesForward(given("mul-forward")):
    def backward(self, grad, *xs):
        return [
            sum_to(self.forward(*xs[:i], grad, *xs[i + 1 :]), x.shape) for i, x in enumerate(xs)
        ]


@ANSWERS.wrong("unstable")
class MulBackDividesOutput(given("mul-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * self.value / x, x.shape) for x in xs]


@ANSWERS.wrong("local-derivative", None)
class MulBackSkipsEqualValues(given("mul-forward")):
    def backward(self, grad, *xs):
        out = []
        for x in xs:
            share = grad
            for other in xs:
                if not np.array_equal(other, x):
                    share = share * other
            out.append(sum_to(share, x.shape))
        return out


@ANSWERS.wrong("local-derivative")
class MulBackOnlyNeighbour(given("mul-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * xs[i - 1], x.shape) for i, x in enumerate(xs)]


@ANSWERS.wrong("mutation")
class MulBackMultipliesIntoGrad(given("mul-forward")):
    def backward(self, grad, *xs):
        out = []
        for i, x in enumerate(xs):
            share = grad
            for other in xs[:i] + xs[i + 1 :]:
                share *= other
            out.append(sum_to(share, x.shape))
        return out


@ANSWERS.wrong("local-derivative", None)
class MulBackGradOncePerFactor(given("mul-forward")):
    def backward(self, grad, *xs):
        out = []
        for i, x in enumerate(xs):
            share = 1
            for other in xs[:i] + xs[i + 1 :]:
                share = share * grad * other
            out.append(sum_to(share, x.shape))
        return out


@ANSWERS.wrong("unstable", "local-derivative")
class MulDividesWithEpsilon(given("mul-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * self.value / (x + 1e-12), x.shape) for x in xs]


@ANSWERS.wrong("local-derivative")
class MulSumsTheOthers(given("mul-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * (sum(xs) - x), x.shape) for x in xs]


@ANSWERS.wrong("upstream-ignored")
class MulOthersAlone(given("mul-forward")):
    def backward(self, grad, *xs):
        return [
            sum_to(np.ones_like(grad) * math.prod(xs[:i] + xs[i + 1 :]), x.shape)
            for i, x in enumerate(xs)
        ]


@ANSWERS.wrong("local-derivative")
class Adds(given("mul-forward")):
    def backward(self, grad, *xs):
        return [unbroadcast(grad, x.shape) for x in xs]


@ANSWERS.wrong("shape")
class NoSum(given("mul-forward")):
    def backward(self, grad, *xs):
        return [grad * others(xs, i) for i in range(len(xs))]
