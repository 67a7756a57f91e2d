import numpy as np

from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("relu-forward")


@ANSWERS.right
class ReLUByAbsoluteValue(Node):
    def forward(self, x):
        return (x + abs(x)) / 2


@ANSWERS.wrong("wrong-forward")
class ReLUIsAStep(Node):
    def forward(self, x):
        return np.where(x > 0, 1.0, 0.0)


@ANSWERS.wrong("mutation")
class ReLUZeroesItsInput(Node):
    def forward(self, x):
        x[x < 0] = 0
        return x


@ANSWERS.wrong("shape")
class ReLUWithMax(Node):
    def forward(self, x):
        return np.max(x, 0)


@ANSWERS.wrong("wrong-forward")
class ReLUClippedAtOne(Node):
    def forward(self, x):
        return np.clip(x, 0, 1)


@ANSWERS.wrong("crash")
class BuiltinMax(Node):
    def forward(self, x):
        return max(x, 0)


@ANSWERS.wrong("wrong-forward")
class Capped(Node):
    def forward(self, x):
        return x.clip(0, 6)


@ANSWERS.wrong("crash")
class NoSuperInit(Node):
    def __init__(self, x):
        pass

    def forward(self, x):
        return x.clip(0)
