import numpy as np

from minigraph import Node
from tests.checker.answers import Answers
from tests.checker.answers.helpers import sigma

ANSWERS = Answers("swish-repair")


@ANSWERS.right
class SwishFromItsOutput(Node):
    def forward(self, x):
        self.s = np.exp(-np.logaddexp(0, -x))
        return x * self.s

    def backward(self, grad, x):
        return (grad * (self.value + self.s * (1 - self.value)),)


@ANSWERS.right
class SwishFromOwnOutput(Node):
    def forward(self, x):
        return x * sigma(x)

    def backward(self, grad, x):
        return (grad * (self.value + sigma(x) * (1 - self.value)),)


@ANSWERS.wrong("upstream-ignored", "local-derivative")
class SwishGradOnOtherTerm(Node):
    def forward(self, x):
        return x / (1 + np.exp(-x))

    def backward(self, grad, x):
        s = 1 / (1 + np.exp(-x))
        return (s + grad * x * s * (1 - s),)


@ANSWERS.wrong("local-derivative")
class SwishTakesOutputForSigmoid(Node):
    def forward(self, x):
        return x / (1 + np.exp(-x))

    def backward(self, grad, x):
        s = self.value
        return (grad * (s + x * s * (1 - s)),)


@ANSWERS.wrong("upstream-ignored")
class Planted(Node):
    def forward(self, x):
        return x * sigma(x)

    def backward(self, grad, x):
        return (grad * sigma(x) + x * sigma(x) * sigma(-x),)
