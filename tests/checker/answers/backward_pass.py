import numpy as np

from tests.checker.answers import Answers
from tests.checker.answers.helpers import values_of

ANSWERS = Answers("backward-pass")


def _shares(node):
    return zip(node.inputs, node.backward(node.grad, *[i.value for i in node.inputs]))


def _reset(order):
    for n in order:
        n.grad = np.zeros(np.shape(n.value))
    order[-1].grad = np.ones(np.shape(order[-1].value))


def sweep(slip=""):
    def run(order):
        for node in order:
            if slip != "no reset" or node.grad is None:
                node.grad = None if slip == "aliases" else 0 * node.value
        order[-1].grad = np.ones(())
        for node in order if slip == "forwards" else order[::-1]:
            shares = node.backward(node.grad, *(source.value for source in node.inputs))
            for source, share in zip(node.inputs, shares, strict=True):
                if slip == "assigns" or source.grad is None:
                    source.grad = share
                else:
                    source.grad += share

    return run


def every_path(order):
    def send(node, grad):
        node.grad = node.grad + grad
        shares = node.backward(grad, *(source.value for source in node.inputs))
        for source, share in zip(node.inputs, shares, strict=True):
            send(source, share)

    for node in order:
        node.grad = 0
    send(order[-1], np.ones(()))


@ANSWERS.right
def back_collects_in_dict(order):
    shares = {order[-1]: [np.ones_like(order[-1].value)]}
    for node in order[::-1]:
        node.grad = sum(shares.get(node, []), np.zeros(np.shape(node.value)))
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            shares.setdefault(source, []).append(share)


@ANSWERS.right
def back_adds_into_own_zeros(order):
    for node in order:
        node.grad = np.full(np.shape(node.value), float(node is order[-1]))
    stack = list(order)
    while stack:
        node = stack.pop()
        if node.inputs:
            for i, share in enumerate(node.backward(node.grad, *values_of(node))):
                node.inputs[i].grad += share


@ANSWERS.right
def back_pulls_from_consumers(order):
    sent = {}
    for node in reversed(order):
        node.grad = np.full(np.shape(node.value), float(node is order[-1]))
        for consumer in set(node.outputs) & sent.keys():
            for source, share in zip(consumer.inputs, sent[consumer]):
                if source is node:
                    node.grad = node.grad + share
        sent[node] = node.backward(node.grad, *values_of(node))


@ANSWERS.right
def backward_pulls_from_consumers(order):
    order[-1].grad = np.ones_like(order[-1].value)
    for n in order[-2::-1]:
        n.grad = sum(
            (g for c in order if n in c.inputs for i, g in _shares(c) if i is n),
            np.zeros_like(n.value),
        )


@ANSWERS.right
def backward_adds_in_place_to_own_zeros(order):
    _reset(order)
    for n in order[::-1]:
        for i, g in _shares(n):
            i.grad += g


ANSWERS.right(sweep(), "in_place")


@ANSWERS.wrong("stale-state")
def back_resets_only_none(order):
    for node in order:
        if node.grad is None:
            node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            source.grad = source.grad + share


@ANSWERS.wrong("mutation")
def back_reverses_callers_list(order):
    order.reverse()
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[0].grad = np.ones_like(order[0].value)
    for node in order:
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            source.grad = source.grad + share


@ANSWERS.wrong("order")
def back_goes_forward(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in order:
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            source.grad = source.grad + share


@ANSWERS.wrong("scale")
def back_seeds_with_loss(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = order[-1].value
    for node in reversed(order):
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            source.grad = source.grad + share


@ANSWERS.wrong("overwrite")
def back_dict_loses_repeated_input(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        shares = dict(zip(node.inputs, node.backward(node.grad, *values_of(node))))
        for source, share in shares.items():
            source.grad = source.grad + share


@ANSWERS.wrong("mutation")
def back_adds_into_shared_array(order):
    for node in order:
        node.grad = None
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            if source.grad is None:
                source.grad = share
            else:
                source.grad += share


@ANSWERS.wrong("upstream-ignored")
def back_sends_ones(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        shares = node.backward(np.ones_like(node.value), *values_of(node))
        for source, share in zip(node.inputs, shares):
            source.grad = source.grad + share


@ANSWERS.wrong("overwrite")
def backward_last_consumer_wins(order):
    order[-1].grad = np.ones_like(order[-1].value)
    for n in reversed(order):
        for i, g in _shares(n):
            i.grad = g


ANSWERS.wrong("too-slow")(every_path)
