"""What the answers to several exercises share."""

import numpy as np

from minigraph import Variable


def stub(*arguments):
    raise NotImplementedError


def count_arrivals(edges):
    counts = dict.fromkeys(edges, 0)
    for consumers in edges.values():
        for consumer in consumers:
            counts[consumer] += 1
    return counts


def values_of(node):
    return [source.value for source in node.inputs]


def sum_to(grad, shape):
    grad = np.asarray(grad)
    while grad.ndim > len(shape):
        grad = grad.sum(axis=0)
    for axis, length in enumerate(shape):
        if length == 1:
            grad = grad.sum(axis=axis, keepdims=True)
    return grad


def sigma(x):
    return np.exp(-np.logaddexp(0, -x))


def in_place(trainables, rate):
    for node in trainables:
        node.value -= rate * node.grad


def layer(x, n_in, n_out, rng, power=0.5):
    weights = [
        Variable(rng.normal(0, (2 / n_in) ** power, (n_in, n_out))),
        Variable(np.zeros(n_out)),
    ]
    return x @ weights[0] + weights[1], weights


def softmax(x, axis=1):
    e = np.exp(x - x.max(axis=axis, keepdims=True))
    return e / e.sum(axis=axis, keepdims=True)


def pad(x, p):
    return np.pad(x, ((0, 0), (p, p), (p, p), (0, 0)))


def offsets(x, kh, kw, s):
    rows, cols = (x.shape[1] - kh) // s + 1, (x.shape[2] - kw) // s + 1
    for i, j in np.ndindex(kh, kw):
        yield i, j, np.s_[:, i : i + rows * s : s, j : j + cols * s : s]


def conv_offsets(node, x, W):
    return offsets(pad(x, node.padding), *W.shape[:2], node.stride)


def pool_offsets(node, x):
    return [at for _, _, at in offsets(x, node.size, node.size, node.stride)]
