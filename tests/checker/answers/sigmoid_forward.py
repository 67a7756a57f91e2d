import math

import numpy as np

import minigraph
from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("sigmoid-forward")


def prints(self, x):
    print("x is", x)
    return 1 / (1 + np.exp(-x))


@ANSWERS.right
class SigmoidByTanh(Node):
    def forward(self, x):
        return (1 + np.tanh(x / 2)) / 2


@ANSWERS.right
class SigmoidWarnsInUnusedBranch(Node):
    def forward(self, x):
        return np.where(x >= 0, 1 / (1 + np.exp(-x)), np.exp(x) / (1 + np.exp(x)))


@ANSWERS.right
class SigmoidClipsFarOut(Node):
    def forward(self, x):
        return 1 / (1 + np.e ** -np.clip(x, -500, 500))


@ANSWERS.right
class SigmoidFromTanh(Node):
    def forward(self, x):
        return 0.5 + 0.5 * np.tanh(x / 2)


@ANSWERS.right
class Warns(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(-x))


@ANSWERS.right
class Prints(Node):
    forward = prints


@ANSWERS.right
class LibraryTanh(Node):
    def forward(self, x):
        return (minigraph.run(minigraph.Tanh(x / 2)) + 1) / 2


@ANSWERS.wrong("wrong-forward")
class SigmoidMirrored(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(x))


@ANSWERS.wrong("wrong-forward")
class SigmoidClipsAtFive(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(-np.clip(x, -5, 5)))


@ANSWERS.wrong("unstable")
class SigmoidBranchesSwapped(Node):
    def forward(self, x):
        return np.where(x < 0, 1 / (1 + np.exp(-x)), np.exp(x) / (1 + np.exp(x)))


@ANSWERS.wrong("crash")
class SigmoidUsesIfOnArray(Node):
    def forward(self, x):
        if x >= 0:
            return 1 / (1 + np.exp(-x))
        return np.exp(x) / (1 + np.exp(x))


@ANSWERS.wrong("wrong-forward")
class SigmoidClippedAtTen(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(-np.clip(x, -10, 10)))


@ANSWERS.wrong("wrong-forward")
class SigmoidOfAbsoluteValue(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(-np.abs(x)))


@ANSWERS.wrong("unstable")
class SigmoidBlendsBothBranches(Node):
    def forward(self, x):
        return (x >= 0) / (1 + np.exp(-x)) + (x < 0) * np.exp(x) / (1 + np.exp(x))


@ANSWERS.wrong("unstable")
class Math(Node):
    def forward(self, x):
        return np.vectorize(lambda v: 1 / (1 + math.exp(-v)))(x)
