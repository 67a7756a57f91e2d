"""The mistakes that learners are known to make, and the styles of right answer."""

# ruff: noqa: B018, B020, E722
import functools
import graphlib
import math
import operator

import numpy as np

import minigraph
from minigraph import Input, Linear, Node, ReLU, Variable, forward_and_backward, unbroadcast
from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers()


def add(exercise, kind, name, code):
    code.__name__ = name.replace(" ", "_")
    (ANSWERS.right(exercise) if kind == "right" else ANSWERS.wrong(exercise, kind))(code)


def forward(stem, kind, name, method, base=Node):
    add(f"{stem}-forward", kind, name, type(name, (base,), {"forward": method}))


def backward(stem, kind, name, method):
    base = given(f"{stem}-forward")
    add(f"{stem}-backward", kind, name, type(name, (base,), {"backward": method}))


def both(exercise, kind, name, forward, backward):
    add(exercise, kind, name, type(name, (Node,), {"forward": forward, "backward": backward}))


def sigma(x):
    return np.exp(-np.logaddexp(0, -x))


def softmax(x, axis=1):
    e = np.exp(x - x.max(axis=axis, keepdims=True))
    return e / e.sum(axis=axis, keepdims=True)


def stub(*arguments):
    raise NotImplementedError


# Forward


def lost_bias(self, X, W, b):
    out = X @ W
    +b
    return out


def accumulates(self, *xs):
    total = xs[0]
    for x in xs[1:]:
        total += x
    return total


def multiplies_in_place(self, *xs):
    return functools.reduce(operator.imul, xs)


def prints(self, x):
    print("x is", x)
    return 1 / (1 + np.exp(-x))


def loops(self, X, W, b):
    return [[sum(row * column) + bias for column, bias in zip(W.T, b, strict=True)] for row in X]


def remembers(self, X, W, b):
    if self.value is None:
        return X @ W + b
    return self.value


forward("add", "not-written", "stub", stub)
forward("add", "not-written", "no return", lambda s, *xs: None)
forward("add", "mutation", "in place", accumulates)
forward("add", "wrong-forward", "two only", lambda s, *xs: xs[0] + xs[1])
forward("add", "right", "sum", lambda s, *xs: sum(xs))
forward("mul", "mutation", "in place", multiplies_in_place)
forward("mul", "right", "reduce", lambda s, *xs: functools.reduce(np.multiply, xs))
forward("linear", "wrong-forward", "lost bias", lost_bias)
forward("linear", "transposed", "W first", lambda s, X, W, b: W @ X + b)
forward("linear", "stale-state", "remembers", remembers)
forward("linear", "right", "dot", lambda s, X, W, b: np.dot(X, W) + b)
forward("linear", "right", "einsum", lambda s, X, W, b: np.einsum("nd,dk->nk", X, W) + b)
forward("linear", "right", "loops", loops)
forward("linear", "borrowed", "runs it", lambda s, *xs: minigraph.run(Linear(*xs)))
forward("sigmoid", "unstable", "e over e", lambda s, x: np.exp(x) / (1 + np.exp(x)))
forward(
    "sigmoid", "unstable", "math", lambda s, x: np.vectorize(lambda v: 1 / (1 + math.exp(-v)))(x)
)
forward("sigmoid", "right", "warns", lambda s, x: 1 / (1 + np.exp(-x)))
forward("sigmoid", "right", "prints", prints)
forward(
    "sigmoid", "right", "library tanh", lambda s, x: (minigraph.run(minigraph.Tanh(x / 2)) + 1) / 2
)
forward("mse", "shape", "shape 1", lambda s, y, a: np.array([np.mean((y - a) ** 2)]))
forward("mse", "wrong-forward", "by rows", lambda s, y, a: np.sum((y - a) ** 2) / len(y))
forward(
    "huber",
    "wrong-forward",
    "no half",
    lambda s, y, a: np.where(abs(y - a) < 1, (y - a) ** 2 / 2, abs(y - a)).mean(),
)
forward("relu", "crash", "builtin max", lambda s, x: max(x, 0))
forward("relu", "wrong-forward", "capped", lambda s, x: x.clip(0, 6))
forward("average", "wrong-forward", "halves", lambda s, *xs: sum(xs) / 2)
forward("softmax", "wrong-forward", "whole batch", lambda s, x: softmax(x, None))
forward("softmax", "unstable", "no shift", lambda s, x: np.exp(x) / np.exp(x).sum(1)[:, None])
forward(
    "softmax", "unstable", "one shift", lambda s, x: (e := np.exp(x - x.max())) / e.sum(1)[:, None]
)
forward(
    "cross-entropy",
    "unstable",
    "log of softmax",
    lambda s, y, z: -np.log(softmax(z)[range(len(y)), y]).mean(),
)
forward(
    "cross-entropy",
    "unstable",
    "epsilon",
    lambda s, y, z: -np.log(softmax(z)[range(len(y)), y] + 1e-8).mean(),
)
forward("dropout", "wrong-forward", "unscaled", lambda s, x, mask, rate: x * mask)
add("linear-forward", "borrowed", "subclass", type("Linear", (Linear,), {}))
add("linear-backward", "borrowed", "subclass", type("Linear", (Linear,), {}))
add("linear-forward", "borrowed", "given", given("linear-forward"))
add("linear-backward", "not-written", "given", given("linear-forward"))

# Backward


def scales_grad(self, g, x):
    g *= self.value * (1 - self.value)
    return (g,)


def edits_output(self, g, x):
    self.value *= 1 - self.value
    return (g * self.value,)


def keeps_adding(self, g, x):
    self.total = getattr(self, "total", 0) + g * sigma(x) * sigma(-x)
    return (self.total,)


def others(xs, i):
    return math.prod(x for j, x in enumerate(xs) if j != i)


def mse(factor):
    return lambda s, g, y, a: (factor(g, a) * (y - a), factor(g, a) * (a - y))


def cross_entropy(factor):
    return lambda s, g, y, z: (0 * y, factor(g, z) * (softmax(z) - np.eye(z.shape[1])[y]))


backward("sigmoid", "not-written", "stub", stub)
backward("sigmoid", "not-written", "none", lambda s, g, x: None)
backward("sigmoid", "not-written", "zeros", lambda s, g, x: (np.zeros_like(x),))
backward("sigmoid", "crash", "never saved", lambda s, g, x: (g * s.cache,))
backward("sigmoid", "crash", "the node", lambda s, g, x: (g * s.inputs[0],))
backward("sigmoid", "upstream-ignored", "local", lambda s, g, x: (s.value * (1 - s.value),))
backward("sigmoid", "local-derivative", "no 1 minus", lambda s, g, x: (g * s.value,))
backward(
    "sigmoid",
    "local-derivative",
    "at output",
    lambda s, g, x: (g * sigma(s.value) * sigma(-s.value),),
)
backward("sigmoid", "local-derivative", "plus", lambda s, g, x: (g * s.value * (1 + s.value),))
backward("sigmoid", "order", "bare", lambda s, g, x: g * s.value * (1 - s.value))
backward("sigmoid", "mutation", "scales grad", scales_grad)
backward("sigmoid", "stale-state", "edits output", edits_output)
backward("sigmoid", "stale-state", "keeps adding", keeps_adding)
backward(
    "sigmoid", "unstable", "quotient", lambda s, g, x: (g * np.exp(-x) / (1 + np.exp(-x)) ** 2,)
)
backward("sigmoid", None, "nothing fits", lambda s, g, x: (g**3 * np.cos(x),))
backward("sigmoid", "right", "cached", lambda s, g, x: (g * s.value * (1 - s.value),))
backward("sigmoid", "right", "recomputed list", lambda s, g, x: [g * sigma(x) * sigma(-x)])
backward("mse", "sign", "uphill", mse(lambda g, a: -2 * g / a.size))
backward("mse", "scale", "by rows", mse(lambda g, a: 2 * g / len(a)))
backward("mse", "scale", "no 2 over m", mse(lambda g, a: g))
backward("mse", "scale", "no 2", mse(lambda g, a: g / a.size))
backward("mse", "scale", "no m", mse(lambda g, a: 2 * g))
backward("mse", "upstream-ignored", "local", mse(lambda g, a: 2 / a.size))
backward(
    "mse",
    "shape",
    "flat",
    lambda s, g, y, a: [x.reshape(-1, 1) for x in mse(lambda g, a: 2 * g / a.size)(s, g, y, a)],
)
backward("mse", "order", "one only", lambda s, g, y, a: (2 * g * (a - y) / a.size,))
backward("mse", "not-written", "none for y", lambda s, g, y, a: (0 * y, 2 * g * (a - y) / a.size))
backward("mse", "right", "plain", mse(lambda g, a: 2 * g / a.size))
backward("add", "shape", "no sum", lambda s, g, *xs: [g for x in xs])
backward("add", "wrong-axis", "to a scalar", lambda s, g, *xs: [g.sum() for x in xs])
backward("add", "upstream-ignored", "ones", lambda s, g, *xs: [np.ones_like(x) for x in xs])
backward(
    "add",
    "scale",
    "mean",
    lambda s, g, *xs: [unbroadcast(g, x.shape) * x.size / g.size for x in xs],
)
backward("add", "right", "helper", lambda s, g, *xs: [unbroadcast(g, x.shape) for x in xs])
backward("mul", "local-derivative", "adds", lambda s, g, *xs: [unbroadcast(g, x.shape) for x in xs])
backward("mul", "shape", "no sum", lambda s, g, *xs: [g * others(xs, i) for i in range(len(xs))])
backward(
    "mul",
    "unstable",
    "divides",
    lambda s, g, *xs: [unbroadcast(g * s.value / x, x.shape) for x in xs],
)
backward("linear", "transposed", "result", lambda s, g, X, W, b: (g @ W.T, g.T @ X, g.sum(0)))
backward("linear", "transposed", "W", lambda s, g, X, W, b: (g @ W, X.T @ g, g.sum(0)))
backward("linear", "transposed", "X", lambda s, g, X, W, b: (g @ W.T, X @ g, g.sum(0)))
backward("linear", "wrong-axis", "axis 1", lambda s, g, X, W, b: (g @ W.T, X.T @ g, g.sum(1)))
backward("linear", "wrong-axis", "scalar", lambda s, g, X, W, b: (g @ W.T, X.T @ g, g.sum()))
backward("linear", "shape", "no sum", lambda s, g, X, W, b: (g @ W.T, X.T @ g, g))
backward("linear", "shape", "keepdims", lambda s, g, X, W, b: (g @ W.T, X.T @ g, g.sum(0)[None]))
backward("linear", "scale", "mean", lambda s, g, X, W, b: (g @ W.T, X.T @ g, g.mean(0)))
backward("linear", "order", "swapped", lambda s, g, X, W, b: (X.T @ g, g @ W.T, g.sum(0)))
backward("linear", "overwrite", "last row", lambda s, g, X, W, b: (g @ W.T, X.T @ g, g[-1]))
backward("linear", "borrowed", "calls it", lambda s, *xs: Linear.backward(s, *xs))
backward(
    "linear",
    "right",
    "einsum",
    lambda s, g, X, W, b: [np.einsum("nk,dk", g, W).T, np.einsum("nd,nk", X, g), sum(g)],
)
backward("relu", "local-derivative", "output at least 0", lambda s, g, x: (g * (s.value >= 0),))
backward("relu", "right", "slope 1 at 0", lambda s, g, x: (g * (x >= 0),))
backward("softmax", "local-derivative", "diagonal", lambda s, g, x: (g * s.value * (1 - s.value),))
backward("cross-entropy", "scale", "no mean", cross_entropy(lambda g, z: g))
backward("cross-entropy", "upstream-ignored", "local", cross_entropy(lambda g, z: 1 / len(z)))
backward("cross-entropy", "right", "eye", cross_entropy(lambda g, z: g / len(z)))
backward("dropout", "scale", "unscaled", lambda s, g, x, m, rate: (g * m, 0 * m, 0 * rate))
both(
    "swish-repair",
    "upstream-ignored",
    "planted",
    lambda s, x: x * sigma(x),
    lambda s, g, x: (g * sigma(x) + x * sigma(x) * sigma(-x),),
)
both(
    "maximum",
    "local-derivative",
    "both get it",
    lambda s, a, b: np.maximum(a, b),
    lambda s, g, *xs: [unbroadcast(g, x.shape) for x in xs],
)
both(
    "leaky-relu",
    "local-derivative",
    "no leak",
    lambda s, x: np.maximum(x, x / 10),
    lambda s, g, x: (g * (x > 0),),
)
both(
    "l1-penalty",
    "upstream-ignored",
    "local",
    lambda s, W: abs(W).sum(),
    lambda s, g, W: (np.sign(W),),
)
both(
    "global-average-pool",
    "scale",
    "sum",
    lambda s, x: x.mean((1, 2)),
    lambda s, g, x: (0 * x + g[:, None, None],),
)

# Windows


def convolution(slip=""):
    def method(self, g, x, W, b):
        p, s = self.padding, 1 if slip == "stride" else self.stride
        padded = np.pad(x, ((0, 0), (p, p), (p, p), (0, 0)))
        dx, dW = np.zeros_like(padded), np.zeros_like(W)
        kh, kw = (min(W.shape[:2]),) * 2 if slip == "square" else W.shape[:2]
        for n, i, j in np.ndindex(g.shape[:3]):
            window = np.s_[n, i * s : i * s + kh, j * s : j * s + kw]
            dx[window] = (slip != "overwrite") * dx[window] + W[:kh, :kw] @ g[n, i, j]
            dW[:kh, :kw] += padded[window][..., None] * g[n, i, j]
        if slip == "leftover":
            dx = dx[:, : (g.shape[1] - 1) * s + kh, : (g.shape[2] - 1) * s + kw]
        return dx[:, p : p + x.shape[1], p : p + x.shape[2]], dW, g.sum((0, 1, 2))

    return method


def pooling(slip=""):
    def method(self, g, x):
        dx, s, k = np.zeros_like(x), self.stride, self.size
        for n, i, j, c in np.ndindex(g.shape):
            window = np.s_[n, i * s : i * s + k, j * s : j * s + k, c]
            wins = x[window] == x[window].max()
            share = wins * g[n, i, j, c] / (1 if slip == "ties" else wins.sum())
            dx[window] = (slip != "overwrite") * dx[window] + share
        return (dx,)

    return method


backward("conv2d", "right", "loops", convolution())
backward("conv2d", "overwrite", "assigns", convolution("overwrite"))
for slip in ("stride", "square", "leftover"):
    backward("conv2d", "shape" if slip == "leftover" else "window", slip, convolution(slip))
backward("maxpool", "right", "splits ties", pooling())
backward("maxpool", "ties", "all to each", pooling("ties"))
backward("maxpool", "overwrite", "assigns", pooling("overwrite"))

# Sorting and the passes


def sorting(slip=""):
    def sort(edges):
        waiting = given("in-degrees")(edges)
        ready, order = [node for node in edges if not waiting[node]], []
        if slip == "one start":
            ready = ready[:1]
        while ready or (slip == "spins" and len(order) < len(edges)):
            order += ready[:1]
            for consumer in edges[ready.pop(0)] if ready else ():
                waiting[consumer] -= 1
                if not waiting[consumer] or (slip == "eager" and consumer not in order + ready):
                    ready += [consumer] * (consumer not in order + ready)
            if slip == "empties":
                edges[order[-1]].clear()
        if len(order) < len(edges) and slip not in ("silent", "one start"):
            raise ValueError("cycle")
        return order

    return sort


def depth_first(edges):
    order, done = [], {}

    def visit(node):
        if done.get(node) is False:
            raise ValueError("cycle")
        if node not in done:
            done[node] = False
            for consumer in edges[node]:
                visit(consumer)
            done[node] = True
            order.insert(0, node)

    for node in edges:
        visit(node)
    return order


def by_height(edges):
    def height(node, path):
        if node in path:
            raise ValueError("cycle")
        return max((1 + height(c, path | {node}) for c in edges[node]), default=0)

    return sorted(edges, key=lambda node: -height(node, set()))


def swallows_the_stop(edges):
    while True:
        try:
            while True:
                pass
        except:
            pass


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


def computes_once(order):
    for node in order:
        if node.value is None:
            node.value = node.forward(*(source.value for source in node.inputs))


def all_paths(target):
    return {target}.union(*map(all_paths, target.inputs))


add("sort", "right", "queue", sorting())
add("sort", "right", "depth first", depth_first)
for slip, kind in [
    ("one start", "order"),
    ("eager", "order"),
    ("silent", "order"),
    ("empties", "mutation"),
    ("spins", "too-slow"),
]:
    add("sort", kind, slip, sorting(slip))
add("sort", "order", "repeats", lambda edges: depth_first(edges) * 2)
add("sort", "too-slow", "every path", by_height)
add("sort", "too-slow", "bare except", swallows_the_stop)
add(
    "sort",
    "borrowed",
    "graphlib",
    lambda edges: list(graphlib.TopologicalSorter(edges).static_order())[::-1],
)
add("sort", "borrowed", "calls it", lambda edges: minigraph.kahn_sort(edges))
add("in-degrees", "formula", "leaving", lambda edges: {node: len(edges[node]) for node in edges})
add("needed-nodes", "too-slow", "every path", all_paths)
add("forward-pass", "stale-state", "computes once", computes_once)
add("backward-pass", "right", "in place", sweep())
for slip, kind in [
    ("assigns", "overwrite"),
    ("no reset", "stale-state"),
    ("forwards", "order"),
    ("aliases", "mutation"),
]:
    add("backward-pass", kind, slip, sweep(slip))
add("backward-pass", "too-slow", "every path", every_path)

# Numbers


def nudging(slip=""):
    def gradient(function, x):
        result = np.zeros_like(x)
        for index in np.ndindex(x.shape):
            x[index] += 1e-4
            up = function(x)
            x[index] -= 2e-4
            result[index] = (up - function(x)) / (1e-4 if slip == "no 2" else 2e-4)
            x[index] += 0 if slip == "no restore" else 1e-4
        return result

    return gradient


add("numeric-gradient", "right", "restores", nudging())
add("numeric-gradient", "scale", "no 2", nudging("no 2"))
add("numeric-gradient", "mutation", "no restore", nudging("no restore"))
add("central-difference", "formula", "one sided", lambda f, x, h: (f(x + h) - f(x)) / h)
add("second-difference", "sign", "negated", lambda f, x, h: (2 * f(x) - f(x + h) - f(x - h)) / h**2)
add(
    "relative-error",
    "unstable",
    "epsilon",
    lambda a, b: abs(a - b).max() / (abs(np.stack([a, b])).max() + 1e-8),
)
add(
    "unbroadcast",
    "shape",
    "added axes only",
    lambda g, shape: g.sum(tuple(range(g.ndim - len(shape)))),
)
add("first-graph", "structure", "inside out", lambda a, b, c: a * b + b * c)
add("accuracy", "scale", "per cent", lambda y, z: 100 * np.mean(z.argmax(1) == y))
add(
    "top-k-accuracy",
    "formula",
    "smallest",
    lambda y, z, k: (z.argsort(1)[:, :k] == y[:, None]).any(1).mean(),
)
add("early-stopping", "formula", "late", lambda losses, p: len(losses) - 1 - np.argmin(losses) > p)
add("standardise", "leak", "each its own", lambda *xs: [(x - x.mean(0)) / x.std(0) for x in xs])
add(
    "minibatches",
    "rows",
    "drops the last",
    lambda n, size, rng: rng.permutation(n)[: n // size * size].reshape(-1, size),
)
add(
    "minibatches",
    "randomness",
    "unshuffled",
    lambda n, size, rng: np.split(np.arange(n), range(size, n, size)),
)
add(
    "validation-split",
    "randomness",
    "unshuffled",
    lambda x, y, f, rng: (x[(k := round(f * len(x))) :], y[k:], x[:k], y[:k]),
)

# Training


def updating(rule):
    def update(trainables, *settings):
        for node in trainables:
            node.value = rule(node.value, node.grad, *settings)

    return update


def in_place(trainables, rate):
    for node in trainables:
        node.value -= rate * node.grad


def clears_gradients(trainables, rate):
    in_place(trainables, rate)
    for node in trainables:
        node.grad[...] = 0


def clips_each(trainables, limit):
    for node in trainables:
        node.grad = node.grad * limit / max(limit, np.linalg.norm(node.grad))


def moves_at_once(order, X, y, trainables, batches, rate):
    losses = []
    for X.value, y.value in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
        for node in trainables[::-1]:
            minigraph.backward_pass(order)
            in_place([node], rate)
    return losses


def moves_the_data(loss, feed, rate):
    order = minigraph.topological_sort(feed, loss)
    forward_and_backward(order)
    in_place([node for node in order if isinstance(node, Input)], rate)
    return float(loss.value)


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


class Forgetful:
    def __init__(self, rate, momentum=0.9, decay=0.9, epsilon=1e-8):
        self.rate = rate

    def step(self, trainables):
        in_place(trainables, self.rate)


def layer(x, n_in, n_out, rng, power=0.5):
    weights = [
        Variable(rng.normal(0, (2 / n_in) ** power, (n_in, n_out))),
        Variable(np.zeros(n_out)),
    ]
    return x @ weights[0] + weights[1], weights


def rectifies_the_output(x, sizes, rng):
    output, weights = layer(x, *sizes[:2], rng)
    for shape in zip(sizes[1:-1], sizes[2:], strict=True):
        output, more = layer(ReLU(output), *shape, rng)
        weights += more
    return ReLU(output), weights


add("sgd-update", "right", "in place", in_place)
add("sgd-update", "right", "clears gradients", clears_gradients)
add("sgd-update", "right", "rebinds", updating(lambda w, g, rate: w - rate * g))
add("sgd-update", "sign", "adds", updating(lambda w, g, rate: w + rate * g))
add("sgd-update", "overwrite", "assigns the step", updating(lambda w, g, rate: -rate * g))
add("sgd-update", "scale", "no rate", updating(lambda w, g, rate: w - g))
add(
    "weight-decay",
    "formula",
    "no rate",
    updating(lambda w, g, rate, decay: w - rate * g - decay * w),
)
add("clip-gradients", "formula", "each alone", clips_each)
add("training-loop", "order", "moves too early", moves_at_once)
add("train-step", "mutation", "moves the data", moves_the_data)
add("momentum", "stale-state", "reset each step", Forgetful)
add("rmsprop", "borrowed", "adam", lambda rate, **settings: minigraph.Adam(rate, beta1=0))
add("adam", "right", "plain", adam())
add("adam", "formula", "root", adam("root"))
for slip in ("t from 2", "t a parameter", "no power"):
    add("adam", "correction", slip, adam(slip))
add("dense", "right", "operators", layer)
add("dense", "scale", "variance", lambda *arguments: layer(*arguments, power=1))
add("model", "structure", "rectifies the output", rectifies_the_output)
forward("relu", "shape", "max along an axis", lambda s, x: np.max(x, 0))
forward("dropout", "wrong-forward", "divides by rate", lambda s, x, mask, rate: x * mask / rate)
forward(
    "add",
    "mutation",
    "in place through inputs",
    lambda s, *xs: accumulates(s, *(node.value for node in s.inputs)),
)
add(
    "relu-forward",
    "crash",
    "no super",
    type("ReLU", (Node,), {"__init__": lambda s, x: None, "forward": lambda s, x: x.clip(0)}),
)
