import math

import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("clip-gradients")


@ANSWERS.right
def clip_always_multiplies(trainables, max_norm):
    norm = math.hypot(*(g for node in trainables for g in np.ravel(node.grad)))
    for node in trainables:
        node.grad = node.grad * (max_norm / max(norm, max_norm))


@ANSWERS.right
def clip_with_hypot(trainables, max_norm):
    norm = math.hypot(*(g for t in trainables for g in np.ravel(t.grad)))
    for t in trainables:
        t.grad = t.grad / max(1, norm / max_norm)


@ANSWERS.wrong("formula")
def clip_each_node_alone(trainables, max_norm):
    for node in trainables:
        norm = np.sqrt(np.sum(node.grad**2))
        if norm > max_norm:
            node.grad = node.grad * max_norm / norm


@ANSWERS.wrong("formula")
def clip_also_enlarges(trainables, max_norm):
    norm = np.sqrt(sum(np.sum(node.grad**2) for node in trainables)) or 1
    for node in trainables:
        node.grad = node.grad * max_norm / norm
