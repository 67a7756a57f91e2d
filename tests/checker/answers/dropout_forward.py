import numpy as np

from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("dropout-forward")


@ANSWERS.right
class DropoutByWhere(Node):
    def forward(self, x, mask, rate):
        return np.where(mask, x * (1 - float(rate)) ** -1, 0)


@ANSWERS.wrong("wrong-forward")
class DropoutDividesByObservedShare(Node):
    def forward(self, x, mask, rate):
        return x * mask / max(mask.mean(), 1e-12)


@ANSWERS.wrong("wrong-forward")
class DropoutMaskInverted(Node):
    def forward(self, x, mask, rate):
        return x * (1 - mask) / (1 - rate)


@ANSWERS.wrong("wrong-forward")
class Unscaled(Node):
    def forward(self, x, mask, rate):
        return x * mask


@ANSWERS.wrong("wrong-forward")
class DividesByRate(Node):
    def forward(self, x, mask, rate):
        return x * mask / rate
