import numpy as np

import minigraph
from tests.checker.answers import Answers

ANSWERS = Answers("rmsprop")


class RMSPropSettings:
    def __init__(self, learning_rate, decay=0.9, epsilon=1e-8):
        self.learning_rate, self.decay, self.epsilon = learning_rate, decay, epsilon
        self.s = {}


@ANSWERS.right
class RMSPropTracksTheRoot(RMSPropSettings):
    def step(self, trainables):
        for node in trainables:
            old = self.s.get(node, 0) * self.decay**0.5
            self.s[node] = np.hypot(old, node.grad * (1 - self.decay) ** 0.5)
            node.value = node.value - node.grad / (self.s[node] + self.epsilon) * self.learning_rate


@ANSWERS.right
class RMSPropKeepsTheRoot:
    def __init__(self, learning_rate, decay=0.9, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.decay = decay
        self.epsilon = epsilon
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            self.v[n] = np.hypot(
                self.decay**0.5 * self.v.get(n, 0), (1 - self.decay) ** 0.5 * n.grad
            )
            n.value = n.value - self.learning_rate * n.grad / (self.v[n] + self.epsilon)


@ANSWERS.wrong("formula")
class RMSPropWithoutRoot(RMSPropSettings):
    def step(self, trainables):
        for node in trainables:
            s = self.s[node] = self.decay * self.s.get(node, 0) + (1 - self.decay) * node.grad**2
            node.value = node.value - self.learning_rate * node.grad / (s + self.epsilon)


@ANSWERS.wrong("unstable", "formula")
class RMSPropWithoutEpsilon(RMSPropSettings):
    def step(self, trainables):
        for node in trainables:
            s = self.s[node] = self.decay * self.s.get(node, 0) + (1 - self.decay) * node.grad**2
            node.value = node.value - self.learning_rate * node.grad / np.sqrt(s)


@ANSWERS.wrong("formula")
class RMSPropEpsilonInRoot:
    def __init__(self, learning_rate, decay=0.9, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.decay = decay
        self.epsilon = epsilon
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            self.v[n] = self.decay * self.v.get(n, 0) + (1 - self.decay) * n.grad**2
            n.value = n.value - self.learning_rate * n.grad / np.sqrt(self.v[n] + self.epsilon)


@ANSWERS.wrong("stale-state")
class RMSPropNeverStores:
    def __init__(self, learning_rate, decay=0.9, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.decay = decay
        self.epsilon = epsilon
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            s = self.decay * self.v.get(n, 0) + (1 - self.decay) * n.grad**2
            n.value = n.value - self.learning_rate * n.grad / (np.sqrt(s) + self.epsilon)


@ANSWERS.wrong("borrowed")
def like_adam(rate, **settings):
    return minigraph.Adam(rate, beta1=0)
