import functools
import operator

import numpy as np

from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("mul-forward")


def multiplies_in_place(self, *xs):
    return functools.reduce(operator.imul, xs)


@ANSWERS.right
class MulByReduceFromTheRight(Node):
    def forward(self, *xs):
        return functools.reduce(np.multiply, reversed(xs))


@ANSWERS.right
class MulStacksAndPrints(Node):
    def forward(self, *xs):
        print("multiplying", len(xs))
        return np.prod(np.broadcast_arrays(*xs), axis=0)


@ANSWERS.right
class MulOfBroadcastStack(Node):
    def forward(self, *xs):
        return np.prod(np.broadcast_arrays(*xs), axis=0)


@ANSWERS.right
class Reduce(Node):
    def forward(self, *xs):
        return functools.reduce(np.multiply, xs)


@ANSWERS.wrong("wrong-forward")
class MulReturnsInsideLoop(Node):
    def forward(self, *xs):
        product = xs[0]
        for x in xs[1:]:
            product = product * x
            return product


@ANSWERS.wrong("wrong-forward", "not-written")
class MulStartsAtZero(Node):
    def forward(self, *xs):
        product = 0
        for x in xs:
            product = product * x
        return product


@ANSWERS.wrong("mutation", "wrong-forward", "crash")
class MulThirdInputIsOut(Node):
    def forward(self, *xs):
        return np.multiply(*xs)


@ANSWERS.wrong("crash")
class MulInPlaceOnCopy(Node):
    def forward(self, *xs):
        product = np.array(xs[0])
        for x in xs[1:]:
            product *= x
        return product


@ANSWERS.wrong("stale-state")
class MulKeepsRunningProduct(Node):
    def forward(self, *xs):
        for x in xs:
            self.product = getattr(self, "product", 1) * x
        return self.product


@ANSWERS.wrong("mutation")
class InPlace(Node):
    forward = multiplies_in_place
