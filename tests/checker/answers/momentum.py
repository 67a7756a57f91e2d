import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("momentum")


class MomentumSettings:
    def __init__(self, learning_rate, momentum=0.9):
        self.learning_rate, self.momentum = learning_rate, momentum
        self.v = {}


@ANSWERS.right
class MomentumFromHistory(MomentumSettings):
    def step(self, trainables):
        for node in trainables:
            past = self.v.setdefault(id(node), [])
            past.insert(0, np.array(node.grad))
            node.value -= self.learning_rate * sum(
                self.momentum**age * g for age, g in enumerate(past)
            )


@ANSWERS.wrong("stale-state")
class MomentumNeverStoresVelocity(MomentumSettings):
    def step(self, trainables):
        for node in trainables:
            v = self.momentum * self.v.get(node, 0) + node.grad
            node.value = node.value - self.learning_rate * v


@ANSWERS.wrong("formula", "scale")
class MomentumIsRunningMean(MomentumSettings):
    def step(self, trainables):
        for node in trainables:
            self.v[node] = self.momentum * self.v.get(node, 0) + (1 - self.momentum) * node.grad
            node.value = node.value - self.learning_rate * self.v[node]


@ANSWERS.wrong("stale-state", None)
class MomentumKeyedByShape(MomentumSettings):
    def step(self, trainables):
        for node in trainables:
            key = node.value.shape
            self.v[key] = self.momentum * self.v.get(key, 0) + node.grad
            node.value = node.value - self.learning_rate * self.v[key]
