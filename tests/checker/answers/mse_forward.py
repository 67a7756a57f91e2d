import math

import numpy as np

from minigraph import MSE, Node
from tests.checker.answers import Answers

ANSWERS = Answers("mse-forward")


@ANSWERS.right
class MSEAsPythonFloat(Node):
    def forward(self, y, a):
        return math.fsum((p - q) ** 2 for p, q in zip(y.flat, a.flat)) / y.size


@ANSWERS.right
class MSEByVarianceAndBias(Node):
    def forward(self, y, a):
        return np.var(y - a) + np.mean(y - a) ** 2


@ANSWERS.wrong("wrong-forward")
class MSESquaresTheMean(Node):
    def forward(self, y, a):
        return np.mean(y - a) ** 2


@ANSWERS.wrong("wrong-forward")
class MSEIsVariance(Node):
    def forward(self, y, a):
        return np.var(y - a)


@ANSWERS.wrong("shape")
class MSEPerColumn(Node):
    def forward(self, y, a):
        return np.mean((y - a) ** 2, axis=0)


@ANSWERS.wrong("mutation")
class MSESubtractsInPlace(Node):
    def forward(self, y, a):
        y -= a
        return np.mean(y**2)


@ANSWERS.wrong("borrowed")
class MSEExtendsTheLibrary(MSE):
    pass


@ANSWERS.wrong("wrong-forward")
class MSEOverRows(Node):
    def forward(self, y, a):
        return np.sum((y - a) ** 2) / len(np.atleast_1d(y))


@ANSWERS.wrong("shape")
class MSEKeepsAxes(Node):
    def forward(self, y, a):
        return np.mean((y - a) ** 2, keepdims=True)


@ANSWERS.wrong("shape")
class Shape1(Node):
    def forward(self, y, a):
        return np.array([np.mean((y - a) ** 2)])


@ANSWERS.wrong("wrong-forward")
class ByRows(Node):
    def forward(self, y, a):
        return np.sum((y - a) ** 2) / len(y)
