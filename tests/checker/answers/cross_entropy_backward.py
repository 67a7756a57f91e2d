import numpy as np

from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import softmax

ANSWERS = Answers("cross-entropy-backward")


def _hot(labels, logits):
    return labels[:, None] == np.arange(logits.shape[1])


def cross_entropy(factor):
    return lambda s, g, y, z: (0 * y, factor(g, z) * (softmax(z) - np.eye(z.shape[1])[y]))


@ANSWERS.right
class EntropyBackByComparison(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        hot = labels[:, None] == np.arange(logits.shape[1])
        return [np.zeros_like(labels), (softmax(logits) - hot) * (grad / len(hot))]


@ANSWERS.right
class EntropyFromLogProbabilities(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        p = np.exp(logits - np.logaddexp.reduce(logits, axis=1)[:, None])
        return [0 * labels, (p - _hot(labels, logits)) * (grad / len(p))]


@ANSWERS.right
class Eye(given("cross-entropy-forward")):
    backward = cross_entropy(lambda g, z: g / len(z))


@ANSWERS.wrong("scale")
class EntropyBackDividesBySize(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        d = softmax(logits) - np.eye(logits.shape[1])[labels]
        return np.zeros(labels.shape), grad * d / logits.size


@ANSWERS.wrong("local-derivative")
class EntropyBackUsesLogits(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        d = logits - np.eye(logits.shape[1])[labels]
        return np.zeros(labels.shape), grad * d / len(labels)


@ANSWERS.wrong("unstable")
class EntropyBackUnshifted(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        p = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        return np.zeros(labels.shape), grad * (p - np.eye(p.shape[1])[labels]) / len(labels)


@ANSWERS.wrong("order")
class EntropyBackLogitsFirst(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        d = softmax(logits) - np.eye(logits.shape[1])[labels]
        return grad * d / len(labels), np.zeros(labels.shape)


@ANSWERS.wrong("sign")
class EntropyTargetMinusGuess(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        return np.zeros_like(labels), grad * (_hot(labels, logits) - softmax(logits)) / len(labels)


@ANSWERS.wrong("local-derivative")
class EntropyLowersWholeColumns(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        p = softmax(logits)
        p[:, labels] -= 1
        return np.zeros_like(labels), grad * p / len(labels)


@ANSWERS.wrong("unstable")
class EntropyShiftedByBatchMax(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        e = np.exp(logits - logits.max())
        return np.zeros_like(labels), grad * (
            e / e.sum(1, keepdims=True) - _hot(labels, logits)
        ) / len(labels)


@ANSWERS.wrong("crash")
class EntropyClassesFromLabels(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        return np.zeros_like(labels), grad * (
            softmax(logits) - np.eye(labels.max() + 1)[labels]
        ) / len(labels)


@ANSWERS.wrong("mutation")
class EntropyShiftsLogitsInPlace(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        logits -= logits.max(1, keepdims=True)
        return np.zeros_like(labels), grad * (softmax(logits) - _hot(labels, logits)) / len(labels)


@ANSWERS.wrong("shape")
class EntropyLabelZerosLikeLogits(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        return np.zeros_like(logits), grad * (softmax(logits) - _hot(labels, logits)) / len(labels)


@ANSWERS.wrong("scale")
class NoMean(given("cross-entropy-forward")):
    backward = cross_entropy(lambda g, z: g)


@ANSWERS.wrong("upstream-ignored")
class Local(given("cross-entropy-forward")):
    backward = cross_entropy(lambda g, z: 1 / len(z))
