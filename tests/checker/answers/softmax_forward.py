import numpy as np

from minigraph import Node
from tests.checker.answers import Answers
from tests.checker.answers.helpers import softmax

ANSWERS = Answers("softmax-forward")


@ANSWERS.right
class SoftmaxByLogAddExp(Node):
    def forward(self, x):
        return np.exp(x - np.logaddexp.reduce(x, axis=1)[:, None])


@ANSWERS.right
class SoftmaxFromDifferences(Node):
    def forward(self, x):
        return 1 / np.exp(x[:, None, :] - x[:, :, None]).sum(2)


@ANSWERS.wrong("unstable")
class SoftmaxShiftsByMean(Node):
    def forward(self, x):
        e = np.exp(x - x.mean(axis=1, keepdims=True))
        return e / e.sum(axis=1, keepdims=True)


@ANSWERS.wrong("wrong-forward")
class SoftmaxShiftsByColumn(Node):
    def forward(self, x):
        e = np.exp(x - x.max(axis=0))
        return e / e.sum(axis=1, keepdims=True)


@ANSWERS.wrong("mutation")
class SoftmaxShiftsInPlace(Node):
    def forward(self, x):
        x -= x.max(axis=1, keepdims=True)
        return np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)


@ANSWERS.wrong("wrong-forward")
class SoftmaxDownColumns(Node):
    def forward(self, x):
        return softmax(x.T).T


@ANSWERS.wrong("wrong-forward")
class WholeBatch(Node):
    def forward(self, x):
        return softmax(x, None)


@ANSWERS.wrong("unstable")
class NoShift(Node):
    def forward(self, x):
        return np.exp(x) / np.exp(x).sum(1)[:, None]


@ANSWERS.wrong("unstable")
class OneShift(Node):
    def forward(self, x):
        return (e := np.exp(x - x.max())) / e.sum(1)[:, None]
