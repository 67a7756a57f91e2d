import numpy as np

from minigraph import Node, unbroadcast
from tests.checker.answers import Answers
from tests.checker.answers.helpers import sum_to

ANSWERS = Answers("maximum")


@ANSWERS.right
class MaximumCachesWinner(Node):
    def forward(self, a, b):
        self.first = a > b
        return np.where(self.first, a, b)

    def backward(self, grad, a, b):
        return [sum_to(grad * self.first, a.shape), sum_to(grad - grad * self.first, b.shape)]


@ANSWERS.right
class MaximumGivesRestToB(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, a, b):
        won = grad * (self.value == a)
        return [sum_to(won, a.shape), sum_to(grad - won, b.shape)]


@ANSWERS.wrong("local-derivative", "order")
class MaximumPaysTheSmaller(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, a, b):
        return sum_to(grad * (a < b), a.shape), sum_to(grad * (b < a), b.shape)


@ANSWERS.wrong("shape")
class MaximumKeepsBroadcast(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, a, b):
        return grad * (a > b), grad * (b > a)


@ANSWERS.wrong("local-derivative")
class BothGetIt(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, *xs):
        return [unbroadcast(grad, x.shape) for x in xs]
