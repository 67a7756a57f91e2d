import numpy as np

from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("global-average-pool")


@ANSWERS.right
class GlobalPoolReturnsReadOnlyView(Node):
    def forward(self, x):
        return x.mean(axis=1).mean(axis=1)

    def backward(self, grad, x):
        return (np.broadcast_to(grad[:, None, None] * (grad.size / x.size), x.shape),)


@ANSWERS.right
class GlobalPoolReadOnlyView(Node):
    def forward(self, x):
        return x.mean(axis=(1, 2))

    def backward(self, grad, x):
        return (np.broadcast_to(grad[:, None, None] * grad.size / x.size, x.shape),)


@ANSWERS.wrong("scale")
class GlobalPoolAssumesSquare(Node):
    def forward(self, x):
        return x.mean(axis=(1, 2))

    def backward(self, grad, x):
        return (np.ones_like(x) * grad[:, None, None] / x.shape[1] ** 2,)


@ANSWERS.wrong("shape")
class GlobalPoolNotSpread(Node):
    def forward(self, x):
        return x.mean(axis=(1, 2))

    def backward(self, grad, x):
        return (grad[:, None, None] / (x.shape[1] * x.shape[2]),)


@ANSWERS.wrong("scale")
class Sum(Node):
    def forward(self, x):
        return x.mean((1, 2))

    def backward(self, grad, x):
        return (0 * x + grad[:, None, None],)
