import minigraph
from minigraph import forward_and_backward
from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import in_place

ANSWERS = Answers("training-loop")


def moves_at_once(order, X, y, trainables, batches, rate):
    losses = []
    for X.value, y.value in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
        for node in trainables[::-1]:
            minigraph.backward_pass(order)
            in_place([node], rate)
    return losses


@ANSWERS.right
def train_with_generator(order, X, y, trainables, batches, learning_rate):
    def steps():
        for X.value, y.value in batches:
            forward_and_backward(order)
            yield float(order[-1].value)
            given("sgd-update")(trainables, learning_rate)

    return list(steps())


@ANSWERS.right
def train_with_attribute_targets(order, X, y, trainables, batches, learning_rate):
    losses = []
    for X.value, y.value in batches:
        forward_and_backward(order)
        for t in trainables:
            t.value = t.value - learning_rate * t.grad
        losses += [float(order[-1].value)]
    return losses


@ANSWERS.wrong("order", None)
def train_updates_after_all_batches(order, X, y, trainables, batches, learning_rate):
    losses = []
    for X.value, y.value in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
    for node in trainables:
        node.value = node.value - learning_rate * node.grad
    return losses


@ANSWERS.wrong("rows", "stale-state")
def train_feeds_only_first_batch(order, X, y, trainables, batches, learning_rate):
    losses = []
    X.value, y.value = batches[0]
    for _ in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
        for node in trainables:
            node.value = node.value - learning_rate * node.grad
    return losses


@ANSWERS.wrong("rows", "stale-state")
def train_keeps_first_targets(order, X, y, trainables, batches, learning_rate):
    losses, y.value = [], batches[0][1]
    for X.value, _ in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
        given("sgd-update")(trainables, learning_rate)
    return losses


ANSWERS.wrong("order")(moves_at_once)
