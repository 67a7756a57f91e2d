import numpy as np

from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("leaky-relu")


@ANSWERS.right
class LeakyCachesSlope(Node):
    def forward(self, x):
        self.slope = 0.1 + 0.9 * (x > 0)
        return self.slope * x

    def backward(self, grad, x):
        return [self.slope * grad]


@ANSWERS.right
class LeakyByArithmetic(Node):
    def forward(self, x):
        return np.maximum(x, 0.1 * x)

    def backward(self, grad, x):
        return (grad * (0.1 + 0.9 * (x > 0)),)


@ANSWERS.wrong("wrong-forward")
class LeakyLeaksOneHundredth(Node):
    def forward(self, x):
        return np.where(x > 0, x, 0.01 * x)

    def backward(self, grad, x):
        return (np.where(x > 0, grad, 0.01 * grad),)


@ANSWERS.wrong("upstream-ignored", "local-derivative")
class LeakyLeakWithoutGrad(Node):
    def forward(self, x):
        return np.where(x > 0, x, 0.1 * x)

    def backward(self, grad, x):
        return (np.where(x > 0, grad, 0.1),)


@ANSWERS.wrong("local-derivative")
class NoLeak(Node):
    def forward(self, x):
        return np.maximum(x, x / 10)

    def backward(self, grad, x):
        return (grad * (x > 0),)
