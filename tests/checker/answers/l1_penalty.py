import numpy as np

from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("l1-penalty")


@ANSWERS.right
class L1SlopeOneAtZero(Node):
    def forward(self, W):
        return float(sum(map(abs, W.flat)))

    def backward(self, grad, W):
        return (np.where(W < 0, -grad, grad),)


@ANSWERS.right
class L1ByCopysign(Node):
    def forward(self, W):
        return np.abs(W).sum()

    def backward(self, grad, W):
        return (grad * np.copysign(1, W),)


@ANSWERS.wrong("wrong-forward")
class L1IsMatrixNorm(Node):
    def forward(self, W):
        return np.linalg.norm(np.atleast_1d(W), 1)

    def backward(self, grad, W):
        return (grad * np.sign(W),)


@ANSWERS.wrong("unstable")
class L1SlopeByDivision(Node):
    def forward(self, W):
        return abs(W).sum()

    def backward(self, grad, W):
        return (grad * W / abs(W),)


@ANSWERS.wrong("upstream-ignored")
class Local(Node):
    def forward(self, W):
        return abs(W).sum()

    def backward(self, grad, W):
        return (np.sign(W),)
