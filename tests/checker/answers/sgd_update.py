import numpy as np

from tests.checker.answers import Answers
from tests.checker.answers.helpers import in_place

ANSWERS = Answers("sgd-update")


def clears_gradients(trainables, rate):
    in_place(trainables, rate)
    for node in trainables:
        node.grad[...] = 0


def updating(rule):
    def update(trainables, *settings):
        for node in trainables:
            node.value = rule(node.value, node.grad, *settings)

    return update


@ANSWERS.right
def sgd_entry_by_entry(trainables, learning_rate):
    for node in trainables:
        new = np.array(node.value, dtype=float)
        for i in np.ndindex(new.shape):
            new[i] -= learning_rate * node.grad[i]
        node.value = new


@ANSWERS.right
def sgd_in_place_backwards(trainables, learning_rate):
    for node in reversed(trainables):
        print("moving", node)
        node.value += -learning_rate * node.grad


@ANSWERS.right
def sgd_all_at_once(trainables, learning_rate):
    moved = {t: np.add(t.value, -learning_rate * t.grad) for t in trainables}
    while moved:
        node, value = moved.popitem()
        node.value = value


ANSWERS.right(in_place)


ANSWERS.right(clears_gradients)


ANSWERS.right(updating(lambda w, g, rate: w - rate * g), "rebinds")


@ANSWERS.wrong("not-written", None)
def sgd_rebinds_local(trainables, learning_rate):
    for node in trainables:
        value = node.value
        value = value - learning_rate * node.grad


@ANSWERS.wrong("mutation")
def sgd_scales_grad_in_place(trainables, learning_rate):
    for node in trainables:
        node.grad *= learning_rate
        node.value = node.value - node.grad


@ANSWERS.wrong("formula")
def sgd_rate_on_everything(trainables, learning_rate):
    for node in trainables:
        node.value = learning_rate * (node.value - node.grad)


@ANSWERS.wrong("scale")
def sgd_divides_by_count(trainables, learning_rate):
    for node in trainables:
        node.value = node.value - learning_rate * node.grad / len(trainables)


@ANSWERS.wrong("sign")
def sgd_double_negative(trainables, learning_rate):
    for node in trainables:
        step = -learning_rate * node.grad
        node.value = node.value - step


@ANSWERS.wrong("formula")
def sgd_steps_by_sign(trainables, learning_rate):
    for t in trainables:
        t.value = t.value - learning_rate * np.sign(t.grad)


@ANSWERS.wrong(None)
def sgd_returns_after_first(trainables, learning_rate):
    for t in trainables:
        t.value = t.value - learning_rate * t.grad
        return


ANSWERS.wrong("overwrite")(updating(lambda w, g, rate: -rate * g), "assigns_the_step")


ANSWERS.wrong("scale")(updating(lambda w, g, rate: w - g), "no_rate")
