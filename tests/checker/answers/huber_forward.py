import numpy as np

from minigraph import Node
from tests.checker.answers import Answers

ANSWERS = Answers("huber-forward")


@ANSWERS.right
class HuberByClipping(Node):
    def forward(self, y, a):
        e = abs(y - a)
        small = np.minimum(e, 1)
        return np.mean(small * (e - small / 2))


@ANSWERS.wrong("wrong-forward")
class HuberTestsSignedError(Node):
    def forward(self, y, a):
        e = y - a
        return np.mean(np.where(e <= 1, e**2 / 2, abs(e) - 0.5))


@ANSWERS.wrong("wrong-forward")
class HuberChoosesOnceForAll(Node):
    def forward(self, y, a):
        e = abs(y - a)
        return np.mean(e**2 / 2 if np.all(e <= 1) else e - 0.5)


@ANSWERS.wrong("wrong-forward")
class NoHalf(Node):
    def forward(self, y, a):
        return np.where(abs(y - a) < 1, (y - a) ** 2 / 2, abs(y - a)).mean()
