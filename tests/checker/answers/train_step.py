import numpy as np

from minigraph import Variable, forward_and_backward, topological_sort
from tests.checker.answers import Answers

ANSWERS = Answers("train-step")


@ANSWERS.right
def step_updates_inline(loss, feed, learning_rate):
    order = topological_sort(feed, target=loss)
    forward_and_backward(order)
    for node in {node for node in order if isinstance(node, Variable)}:
        node.value = node.value - node.grad * learning_rate
    return np.asarray(loss.value).item()


@ANSWERS.right
def step_updates_one_by_one(loss, feed, learning_rate):
    forward_and_backward(order := topological_sort(feed, target=loss))
    for n in reversed(order):
        if isinstance(n, Variable):
            n.value = n.value - learning_rate * n.grad
    return float(loss.value)


@ANSWERS.wrong("mutation", None)
def step_moves_data_too(loss, feed, learning_rate):
    order = topological_sort(feed, target=loss)
    forward_and_backward(order)
    for node in order:
        if not node.inputs and node.grad is not None:
            node.value = node.value - learning_rate * node.grad
    return float(loss.value)


@ANSWERS.wrong("order", None)
def step_reports_loss_afterwards(loss, feed, learning_rate):
    order = topological_sort(feed, target=loss)
    forward_and_backward(order)
    for node in order:
        if isinstance(node, Variable):
            node.value = node.value - learning_rate * node.grad
    forward_and_backward(order)
    return float(loss.value)
