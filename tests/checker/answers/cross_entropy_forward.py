import numpy as np

from minigraph import Node
from tests.checker.answers import Answers
from tests.checker.answers.helpers import softmax

ANSWERS = Answers("cross-entropy-forward")


@ANSWERS.right
class EntropyRowByRow(Node):
    def forward(self, labels, logits):
        return sum(np.logaddexp.reduce(row - row[int(c)]) for c, row in zip(labels, logits)) / len(
            labels
        )


@ANSWERS.right
class EntropyByLogaddexp(Node):
    def forward(self, labels, logits):
        return np.mean([np.logaddexp.reduce(row - row[int(k)]) for k, row in zip(labels, logits)])


@ANSWERS.wrong("unstable", "wrong-forward")
class EntropyClipsProbability(Node):
    def forward(self, labels, logits):
        p = softmax(logits)[np.arange(len(labels)), labels]
        return -np.mean(np.log(np.maximum(p, 1e-300)))


@ANSWERS.wrong("wrong-forward")
class EntropyPicksWholeColumns(Node):
    def forward(self, labels, logits):
        s = logits - logits.max(axis=1, keepdims=True)
        return np.mean(np.log(np.exp(s).sum(axis=1, keepdims=True)) - s[:, labels])


@ANSWERS.wrong("wrong-forward")
class EntropyPicksUnshiftedLogit(Node):
    def forward(self, labels, logits):
        s = logits - logits.max(axis=1, keepdims=True)
        return np.mean(np.log(np.exp(s).sum(axis=1)) - logits[np.arange(len(labels)), labels])


@ANSWERS.wrong("unstable", "wrong-forward")
class EntropyWithEpsilon(Node):
    def forward(self, labels, logits):
        return -np.log(softmax(logits)[np.arange(len(labels)), labels] + 1e-12).mean()


@ANSWERS.wrong("unstable")
class EntropyLogOfSoftmax(Node):
    def forward(self, labels, logits):
        return -np.log(softmax(logits)[np.arange(len(labels)), labels]).mean()


@ANSWERS.wrong("shape")
class EntropyPerRow(Node):
    def forward(self, labels, logits):
        return np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(labels)), labels]


@ANSWERS.wrong("unstable")
class Epsilon(Node):
    def forward(self, y, z):
        return -np.log(softmax(z)[range(len(y)), y] + 1e-08).mean()
