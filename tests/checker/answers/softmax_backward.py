import numpy as np

from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers("softmax-backward")


@ANSWERS.right
class SoftmaxBackByJacobians(given("softmax-forward")):
    def backward(self, grad, x):
        return [np.array([(np.diag(p) - np.outer(p, p)) @ g for p, g in zip(self.value, grad)])]


@ANSWERS.right
class SoftmaxByJacobians(given("softmax-forward")):
    def backward(self, grad, x):
        return (np.array([(np.diag(p) - np.outer(p, p)) @ g for p, g in zip(self.value, grad)]),)


@ANSWERS.wrong("wrong-axis")
class SoftmaxBackSumsWholeBatch(given("softmax-forward")):
    def backward(self, grad, x):
        return (self.value * (grad - np.sum(grad * self.value)),)


@ANSWERS.wrong("local-derivative")
class SoftmaxBackUnweightedSum(given("softmax-forward")):
    def backward(self, grad, x):
        return (self.value * (grad - grad.sum(axis=1, keepdims=True)),)


@ANSWERS.wrong("local-derivative")
class Diagonal(given("softmax-forward")):
    def backward(self, grad, x):
        return (grad * self.value * (1 - self.value),)
