import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("adam")


class AdamSettings:
    def __init__(self, learning_rate, beta1=0.9, beta2=0.999, epsilon=1e-8):
        self.learning_rate, self.epsilon = learning_rate, epsilon
        self.beta1, self.beta2 = beta1, beta2
        self.m, self.v, self.t = {}, {}, 0


def _moments(adam, node):
    m, v = adam.v.get(node, (0, 0))
    m = adam.beta1 * m + (1 - adam.beta1) * node.grad
    v = adam.beta2 * v + (1 - adam.beta2) * node.grad**2
    adam.v[node] = m, v
    return m, v


def adam(slip=""):
    class Adam:
        def __init__(self, rate, beta1=0.9, beta2=0.999, epsilon=1e-8):
            self.settings, self.state = (rate, beta1, beta2, epsilon), {}
            self.t = int(slip == "t from 2")

        def step(self, trainables):
            rate, b1, b2, epsilon = self.settings
            self.t += slip != "t a parameter"
            for node in trainables:
                self.t += slip == "t a parameter"
                m, v = self.state.get(node, (0, 0))
                m, v = self.state[node] = (
                    b1 * m + (1 - b1) * node.grad,
                    b2 * v + (1 - b2) * node.grad**2,
                )
                t = 1 if slip == "no power" else self.t
                m, v = m / (1 - b1**t), v / (1 - b2**t)
                node.value -= (
                    rate * m / ((v + epsilon) ** 0.5 if slip == "root" else v**0.5 + epsilon)
                )

    return Adam


@ANSWERS.right
class AdamTracksCorrectedMeans(AdamSettings):
    def step(self, trainables):
        self.t += 1
        for node in trainables:
            m, v = self.m.get(node, 0), self.v.get(node, 0)
            m = self.m[node] = m + (node.grad - m) * (1 - self.beta1) / (1 - self.beta1**self.t)
            v = self.v[node] = v + (node.grad**2 - v) * (1 - self.beta2) / (1 - self.beta2**self.t)
            node.value -= self.learning_rate * m / (v**0.5 + self.epsilon)


@ANSWERS.right
class AdamFoldsCorrectionIntoRate:
    def __init__(self, learning_rate, beta1=0.9, beta2=0.999, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.beta1 = beta1
        self.beta2 = beta2
        self.epsilon = epsilon
        self.v = {}
        self.t = 0

    def step(self, trainables):
        self.t += 1
        root = (1 - self.beta2**self.t) ** 0.5
        rate = self.learning_rate * root / (1 - self.beta1**self.t)
        for n in trainables:
            m, v = _moments(self, n)
            n.value = n.value - rate * m / (np.sqrt(v) + self.epsilon * root)


ANSWERS.right(adam(), "plain")


@ANSWERS.wrong("correction")
class AdamStoresCorrectedMeans(AdamSettings):
    def step(self, trainables):
        self.t += 1
        b1, b2 = self.beta1, self.beta2
        for node in trainables:
            m = self.m[node] = (b1 * self.m.get(node, 0) + (1 - b1) * node.grad) / (1 - b1**self.t)
            v = self.v[node] = (b2 * self.v.get(node, 0) + (1 - b2) * node.grad**2) / (
                1 - b2**self.t
            )
            node.value = node.value - self.learning_rate * m / (np.sqrt(v) + self.epsilon)


@ANSWERS.wrong("correction")
class AdamPowerOutsideBracket(AdamSettings):
    def step(self, trainables):
        self.t += 1
        b1, b2 = self.beta1, self.beta2
        for node in trainables:
            self.m[node] = b1 * self.m.get(node, 0) + (1 - b1) * node.grad
            self.v[node] = b2 * self.v.get(node, 0) + (1 - b2) * node.grad**2
            m, v = self.m[node] / (1 - b1) ** self.t, self.v[node] / (1 - b2) ** self.t
            node.value = node.value - self.learning_rate * m / (np.sqrt(v) + self.epsilon)


@ANSWERS.wrong("formula", None)
class AdamIgnoresGivenBetas(AdamSettings):
    def step(self, trainables):
        self.t += 1
        for node in trainables:
            self.m[node] = 0.9 * self.m.get(node, 0) + 0.1 * node.grad
            self.v[node] = 0.999 * self.v.get(node, 0) + 0.001 * node.grad**2
            m, v = self.m[node] / (1 - 0.9**self.t), self.v[node] / (1 - 0.999**self.t)
            node.value = node.value - self.learning_rate * m / (np.sqrt(v) + self.epsilon)


ANSWERS.wrong("formula")(adam("root"), "root")


ANSWERS.wrong("correction")(adam("t from 2"), "t_from_2")


ANSWERS.wrong("correction")(adam("t a parameter"), "t_a_parameter")


ANSWERS.wrong("correction")(adam("no power"), "no_power")
