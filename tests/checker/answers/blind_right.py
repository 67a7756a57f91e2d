"""Odd but right answers. Model-written and model-labelled, without sight of the checker."""
# ruff: noqa: B905

import functools
import heapq
import math
import warnings
from collections import Counter

import numpy as np

from minigraph import Add, Linear, Mul, Node, ReLU, Variable, forward_and_backward, topological_sort
from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers()


def sum_to(grad, shape):
    grad = np.asarray(grad)
    while grad.ndim > len(shape):
        grad = grad.sum(axis=0)
    for axis, length in enumerate(shape):
        if length == 1:
            grad = grad.sum(axis=axis, keepdims=True)
    return grad


def values_of(node):
    return [source.value for source in node.inputs]


def count_arrivals(edges):
    counts = dict.fromkeys(edges, 0)
    for consumers in edges.values():
        for consumer in consumers:
            counts[consumer] += 1
    return counts


def probabilities(x):
    e = np.exp(x - x.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def pad(x, p):
    return np.pad(x, ((0, 0), (p, p), (p, p), (0, 0)))


def offsets(x, kh, kw, s):
    rows, cols = (x.shape[1] - kh) // s + 1, (x.shape[2] - kw) // s + 1
    for i, j in np.ndindex(kh, kw):
        yield i, j, np.s_[:, i : i + rows * s : s, j : j + cols * s : s]


class ConvSettings(Node):
    def __init__(self, x, W, b, stride=1, padding=0, name=None):
        super().__init__(x, W, b, name=name)
        self.stride, self.padding = stride, padding


class PoolSettings(Node):
    def __init__(self, x, size=2, stride=None, name=None):
        super().__init__(x, name=name)
        self.size, self.stride = size, stride or size


class MomentumSettings:
    def __init__(self, learning_rate, momentum=0.9):
        self.learning_rate, self.momentum = learning_rate, momentum
        self.v = {}


class RMSPropSettings:
    def __init__(self, learning_rate, decay=0.9, epsilon=1e-8):
        self.learning_rate, self.decay, self.epsilon = learning_rate, decay, epsilon
        self.s = {}


class AdamSettings:
    def __init__(self, learning_rate, beta1=0.9, beta2=0.999, epsilon=1e-8):
        self.learning_rate, self.epsilon = learning_rate, epsilon
        self.beta1, self.beta2 = beta1, beta2
        self.m, self.v, self.t = {}, {}, 0


@ANSWERS.right("add-forward")
class AddByRecursion(Node):
    def forward(self, *xs):
        def total(first, *rest):
            return first + total(*rest) if rest else first

        return total(*xs)


@ANSWERS.right("add-forward")
class AddIntoOwnBuffer(Node):
    def forward(self, *xs):
        total = np.zeros(np.broadcast_shapes(*(x.shape for x in xs)))
        for x in xs:
            total += x
        return total


@ANSWERS.right("mul-forward")
class MulByReduceFromTheRight(Node):
    def forward(self, *xs):
        return functools.reduce(np.multiply, reversed(xs))


@ANSWERS.right("mul-forward")
class MulStacksAndPrints(Node):
    def forward(self, *xs):
        print("multiplying", len(xs))
        return np.prod(np.broadcast_arrays(*xs), axis=0)


@ANSWERS.right("average-forward")
class AverageByRunningMean(Node):
    def forward(self, *xs):
        mean = 0
        for count, x in enumerate(xs, 1):
            mean = mean + (x - mean) / count
        return mean


@ANSWERS.right("first-graph")
def graph_commuted_and_named(a, b, c):
    return Mul(Add(c, b, name="right"), Add(b, a, name="left"), name="result")


@ANSWERS.right("first-graph")
def graph_multiplied_out(a, b, c):
    return Add(Mul(a, b), Mul(a, c), Mul(b, b), Mul(b, c))


@ANSWERS.right("in-degrees")
def degrees_in_a_counter(edges):
    counts = Counter(dict.fromkeys(edges, 0))
    counts.update(c for consumers in edges.values() for c in consumers)
    return counts


@ANSWERS.right("sort")
def sort_depth_first(edges):
    order, done = [], {}

    def visit(node):
        if node not in done:
            done[node] = False
            for consumer in edges[node]:
                visit(consumer)
            done[node] = True
            order.insert(0, node)
        if not done[node]:
            raise ValueError

    for node in edges:
        visit(node)
    return order


@ANSWERS.right("sort")
def sort_peels_sinks(edges):
    left, order = dict(edges), []
    while left:
        sinks = [node for node in left if not any(c in left for c in left[node])]
        if not sinks:
            raise ValueError("no end to start from")
        order = sinks + order
        for node in sinks:
            del left[node]
    return order


@ANSWERS.right("sort")
def sort_with_heap_and_own_error(edges):
    class Cycle(ValueError):
        pass

    counts, order = count_arrivals(edges), []
    rank = {node: -i for i, node in enumerate(edges)}
    heap = sorted((rank[node], node) for node in edges if not counts[node])
    while heap:
        order.append(heapq.heappop(heap)[1])
        for consumer in edges[order[-1]]:
            counts[consumer] -= 1
            if not counts[consumer]:
                heapq.heappush(heap, (rank[consumer], consumer))
    if any(counts.values()):
        raise Cycle("stuck")
    return order


@ANSWERS.right("sort")
def sort_by_relaxing_depths(edges):
    depth = dict.fromkeys(edges, 0)
    for _ in range(len(edges) + 1):
        before = dict(depth)
        for node, consumers in edges.items():
            for consumer in consumers:
                depth[consumer] = max(depth[consumer], depth[node] + 1)
        if depth == before:
            return sorted(edges, key=depth.get)
    raise ValueError("cycle")


@ANSWERS.right("forward-pass")
def pass_skips_inputs_and_returns(order):
    for node in filter(lambda node: node.inputs, order):
        node.value = node.forward(*(source.value for source in node.inputs))
    return order[-1].value if order else None


@ANSWERS.right("needed-nodes")
def needed_by_cached_recursion(target):
    @functools.cache
    def above(node):
        return {node}.union(*map(above, node.inputs))

    return above(target)


@ANSWERS.right("linear-forward")
class LinearByLoops(Node):
    def forward(self, X, W, b):
        out = np.empty((len(X), len(b)))
        for i, k in np.ndindex(out.shape):
            out[i, k] = math.fsum(X[i] * W[:, k]) + b[k]
        return out


@ANSWERS.right("linear-forward")
class LinearWithOnesColumn(Node):
    def forward(self, X, W, b):
        return np.c_[X, np.ones(len(X))].dot(np.vstack([W, b]))


@ANSWERS.right("sigmoid-forward")
class SigmoidByTanh(Node):
    def forward(self, x):
        return (1 + np.tanh(x / 2)) / 2


@ANSWERS.right("sigmoid-forward")
class SigmoidWarnsInUnusedBranch(Node):
    def forward(self, x):
        return np.where(x >= 0, 1 / (1 + np.exp(-x)), np.exp(x) / (1 + np.exp(x)))


@ANSWERS.right("sigmoid-forward")
class SigmoidClipsFarOut(Node):
    def forward(self, x):
        return 1 / (1 + np.e ** -np.clip(x, -500, 500))


@ANSWERS.right("mse-forward")
class MSEAsPythonFloat(Node):
    def forward(self, y, a):
        return math.fsum((p - q) ** 2 for p, q in zip(y.flat, a.flat)) / y.size


@ANSWERS.right("mse-forward")
class MSEByVarianceAndBias(Node):
    def forward(self, y, a):
        return np.var(y - a) + np.mean(y - a) ** 2


@ANSWERS.right("huber-forward")
class HuberByClipping(Node):
    def forward(self, y, a):
        e = abs(y - a)
        small = np.minimum(e, 1)
        return np.mean(small * (e - small / 2))


@ANSWERS.right("central-difference")
def central_averages_two_slopes(function, x, h):
    return ((function(x + h) - function(x)) / h + (function(x) - function(x - h)) / h) / 2


@ANSWERS.right("second-difference")
def second_by_stencil(function, x, h):
    return np.diff([function(x + k * h) for k in (-1, 0, 1)], 2)[0] / h / h


@ANSWERS.right("numeric-gradient")
def numeric_nudges_in_place_and_restores(function, x):
    out = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        old = x[i]
        x[i] = old + 1e-5
        up = float(function(x))
        x[i] = old - 1e-5
        out[i] = (up - function(x)) / 2e-5
        x[i] = old
    return out


@ANSWERS.right("numeric-gradient")
def numeric_five_point(function, x):
    def slope(d):
        near, far = function(x + d) - function(x - d), function(x + 2 * d) - function(x - 2 * d)
        return (8 * near - far) / 12e-4

    return np.reshape([slope(1e-4 * d.reshape(x.shape)) for d in np.eye(x.size)], x.shape)


@ANSWERS.right("numeric-gradient")
def numeric_one_sided_small_step(function, x):
    out, base = np.zeros(x.shape), function(x)
    for i in range(x.size):
        moved = x.copy()
        moved.flat[i] += 1e-7
        out.flat[i] = (function(moved) - base) / 1e-7
    return out


@ANSWERS.right("relative-error")
def relative_by_infinity_norm(a, b):
    top, p, q = (np.linalg.norm(np.ravel(v), np.inf) for v in (a - b, a, b))
    return top / max(p, q) if top else 0


@ANSWERS.right("unbroadcast")
def unbroadcast_by_scatter(grad, shape):
    size = math.prod(shape)
    homes = np.broadcast_to(np.arange(size).reshape(shape), grad.shape)
    return np.bincount(homes.ravel(), grad.ravel(), size).reshape(shape)


@ANSWERS.right("add-backward")
class AddBackSharesOneArray(given("add-forward")):
    def backward(self, grad, *xs):
        return [grad if x.shape == grad.shape else sum_to(grad, x.shape) for x in xs]


@ANSWERS.right("add-backward")
class AddBackFromCachedShapes(Node):
    def forward(self, *xs):
        self.shapes = [x.shape for x in xs]
        return sum(xs)

    def backward(self, grad, *xs):
        return tuple(map(functools.partial(sum_to, grad), self.shapes))


@ANSWERS.right("mul-backward")
class MulBackByPrefixAndSuffix(given("mul-forward")):
    def backward(self, grad, *xs):
        before, after = [grad], [1]
        for x, z in zip(xs[:-1], xs[::-1]):
            before.append(before[-1] * x)
            after.insert(0, after[0] * z)
        return [sum_to(p * q, x.shape) for p, q, x in zip(before, after, xs)]


@ANSWERS.right("mul-backward")
class MulBackPutsGradInPlaceOfInput(given("mul-forward")):
    def backward(self, grad, *xs):
        return [sum_to(math.prod([*xs[:i], grad, *xs[i + 1 :]]), x.shape) for i, x in enumerate(xs)]


@ANSWERS.right("backward-pass")
def back_collects_in_dict(order):
    shares = {order[-1]: [np.ones_like(order[-1].value)]}
    for node in order[::-1]:
        node.grad = sum(shares.get(node, []), np.zeros(np.shape(node.value)))
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            shares.setdefault(source, []).append(share)


@ANSWERS.right("backward-pass")
def back_adds_into_own_zeros(order):
    for node in order:
        node.grad = np.full(np.shape(node.value), float(node is order[-1]))
    stack = list(order)
    while stack:
        node = stack.pop()
        if node.inputs:
            for i, share in enumerate(node.backward(node.grad, *values_of(node))):
                node.inputs[i].grad += share


@ANSWERS.right("backward-pass")
def back_pulls_from_consumers(order):
    sent = {}
    for node in reversed(order):
        node.grad = np.full(np.shape(node.value), float(node is order[-1]))
        for consumer in set(node.outputs) & sent.keys():
            for source, share in zip(consumer.inputs, sent[consumer]):
                if source is node:
                    node.grad = node.grad + share
        sent[node] = node.backward(node.grad, *values_of(node))


@ANSWERS.right("maximum")
class MaximumCachesWinner(Node):
    def forward(self, a, b):
        self.first = a > b
        return np.where(self.first, a, b)

    def backward(self, grad, a, b):
        return [sum_to(grad * self.first, a.shape), sum_to(grad - grad * self.first, b.shape)]


@ANSWERS.right("sigmoid-backward")
class SigmoidBackByCosh(given("sigmoid-forward")):
    def backward(self, grad, x):
        return [grad / (2 + 2 * np.cosh(x))]


@ANSWERS.right("sigmoid-backward")
class SigmoidBackCallsForwardTwice(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.forward(x) * self.forward(-x),)


@ANSWERS.right("mse-backward")
class MSEBackCachesAndWarns(Node):
    def forward(self, y, a):
        self.error = a - y
        return np.vdot(self.error, self.error) / y.size

    def backward(self, grad, y, a):
        warnings.warn("remember to tidy this", stacklevel=1)
        return [sign * 2 * float(grad) / y.size * self.error for sign in (-1, 1)]


@ANSWERS.right("linear-backward")
class LinearBackByEinsum(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return [
            np.einsum("nk,dk->nd", grad, W),
            np.einsum("nd,nk->dk", X, grad),
            np.einsum("nk->k", grad),
        ]


@ANSWERS.right("linear-backward")
class LinearBackByTripleLoop(given("linear-forward")):
    def backward(self, grad, X, W, b):
        dX, dW = np.zeros(X.shape), np.zeros(W.shape)
        for i, j, k in np.ndindex(*X.shape, len(b)):
            dX[i, j] += grad[i, k] * W[j, k]
            dW[j, k] += grad[i, k] * X[i, j]
        return dX, dW, sum(grad)


@ANSWERS.right("swish-repair")
class SwishFromItsOutput(Node):
    def forward(self, x):
        self.s = np.exp(-np.logaddexp(0, -x))
        return x * self.s

    def backward(self, grad, x):
        return (grad * (self.value + self.s * (1 - self.value)),)


@ANSWERS.right("sgd-update")
def sgd_entry_by_entry(trainables, learning_rate):
    for node in trainables:
        new = np.array(node.value, dtype=float)
        for i in np.ndindex(new.shape):
            new[i] -= learning_rate * node.grad[i]
        node.value = new


@ANSWERS.right("sgd-update")
def sgd_in_place_backwards(trainables, learning_rate):
    for node in reversed(trainables):
        print("moving", node)
        node.value += -learning_rate * node.grad


@ANSWERS.right("standardise")
def standardise_returns_list(train, test):
    return [x / train.std(0) - train.mean(0) / train.std(0) for x in (train, test)]


@ANSWERS.right("minibatches")
def batches_by_sorting_noise(n, batch_size, rng):
    return np.split(np.argsort(rng.random(n)), range(batch_size, n, batch_size))


@ANSWERS.right("training-loop")
def train_with_generator(order, X, y, trainables, batches, learning_rate):
    def steps():
        for X.value, y.value in batches:
            forward_and_backward(order)
            yield float(order[-1].value)
            given("sgd-update")(trainables, learning_rate)

    return list(steps())


@ANSWERS.right("clip-gradients")
def clip_always_multiplies(trainables, max_norm):
    norm = math.hypot(*(g for node in trainables for g in np.ravel(node.grad)))
    for node in trainables:
        node.grad = node.grad * (max_norm / max(norm, max_norm))


@ANSWERS.right("relu-forward")
class ReLUByAbsoluteValue(Node):
    def forward(self, x):
        return (x + abs(x)) / 2


@ANSWERS.right("relu-backward")
class ReLUBackSlopeOneAtZero(given("relu-forward")):
    def backward(self, grad, x):
        return [grad * np.heaviside(x, 1)]


@ANSWERS.right("relu-backward")
class ReLUBackBySignOfOutput(given("relu-forward")):
    def backward(self, grad, x):
        return (np.sign(self.value) * grad,)


@ANSWERS.right("dense")
def dense_scales_transposed_draw(x, n_in, n_out, rng):
    b = Variable([0.0] * n_out, name="b")
    W = Variable(rng.standard_normal((n_out, n_in)).T / math.sqrt(n_in / 2), name="W")
    return Linear(x, W, b), [W, b]


@ANSWERS.right("model")
def model_by_recursion(x, sizes, rng):
    top, first = given("dense")(x, sizes[0], sizes[1], rng)
    if len(sizes) == 2:
        return top, first
    top, rest = model_by_recursion(ReLU(top), sizes[1:], rng)
    return top, first + rest


@ANSWERS.right("train-step")
def step_updates_inline(loss, feed, learning_rate):
    order = topological_sort(feed, target=loss)
    forward_and_backward(order)
    for node in {node for node in order if isinstance(node, Variable)}:
        node.value = node.value - node.grad * learning_rate
    return np.asarray(loss.value).item()


@ANSWERS.right("leaky-relu")
class LeakyCachesSlope(Node):
    def forward(self, x):
        self.slope = 0.1 + 0.9 * (x > 0)
        return self.slope * x

    def backward(self, grad, x):
        return [self.slope * grad]


@ANSWERS.right("validation-split")
def split_by_mask_in_original_order(x, y, fraction, rng):
    held = np.zeros(len(x), dtype=bool)
    held[rng.choice(len(x), round(len(x) * fraction), replace=False)] = True
    return x[~held], y[~held], x[held], y[held]


@ANSWERS.right("early-stopping")
def stop_by_counting(losses, patience):
    best, waited = math.inf, 0
    for loss in losses:
        best, waited = (loss, 0) if loss < best else (best, waited + 1)
    return waited >= patience


@ANSWERS.right("weight-decay")
def decay_shrinks_then_steps(trainables, learning_rate, decay):
    for node in trainables:
        node.value *= 1 - learning_rate * decay
        node.value -= learning_rate * node.grad


@ANSWERS.right("dropout-forward")
class DropoutByWhere(Node):
    def forward(self, x, mask, rate):
        return np.where(mask, x * (1 - float(rate)) ** -1, 0)


@ANSWERS.right("dropout-backward")
class DropoutBackReusesForward(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return [self.forward(grad, mask, rate), 0 * mask, 0 * rate]


@ANSWERS.right("l1-penalty")
class L1SlopeOneAtZero(Node):
    def forward(self, W):
        return float(sum(map(abs, W.flat)))

    def backward(self, grad, W):
        return (np.where(W < 0, -grad, grad),)


@ANSWERS.right("softmax-forward")
class SoftmaxByLogAddExp(Node):
    def forward(self, x):
        return np.exp(x - np.logaddexp.reduce(x, axis=1)[:, None])


@ANSWERS.right("softmax-backward")
class SoftmaxBackByJacobians(given("softmax-forward")):
    def backward(self, grad, x):
        return [np.array([(np.diag(p) - np.outer(p, p)) @ g for p, g in zip(self.value, grad)])]


@ANSWERS.right("cross-entropy-forward")
class EntropyRowByRow(Node):
    def forward(self, labels, logits):
        return sum(np.logaddexp.reduce(row - row[int(c)]) for c, row in zip(labels, logits)) / len(
            labels
        )


@ANSWERS.right("cross-entropy-backward")
class EntropyBackByComparison(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        hot = labels[:, None] == np.arange(logits.shape[1])
        return [np.zeros_like(labels), (probabilities(logits) - hot) * (grad / len(hot))]


@ANSWERS.right("accuracy")
def accuracy_by_counting_misses(labels, logits):
    misses = [c for c, row in zip(labels, logits.tolist()) if row.index(max(row)) != c]
    return 1 - len(misses) / len(labels)


@ANSWERS.right("top-k-accuracy")
def top_k_by_heap(labels, logits, k):
    return sum(row[c] in heapq.nlargest(k, row) for c, row in zip(labels, logits)) / len(labels)


@ANSWERS.right("momentum")
class MomentumFromHistory(MomentumSettings):
    def step(self, trainables):
        for node in trainables:
            past = self.v.setdefault(id(node), [])
            past.insert(0, np.array(node.grad))
            node.value -= self.learning_rate * sum(
                self.momentum**age * g for age, g in enumerate(past)
            )


@ANSWERS.right("rmsprop")
class RMSPropTracksTheRoot(RMSPropSettings):
    def step(self, trainables):
        for node in trainables:
            old = self.s.get(node, 0) * self.decay**0.5
            self.s[node] = np.hypot(old, node.grad * (1 - self.decay) ** 0.5)
            node.value = node.value - node.grad / (self.s[node] + self.epsilon) * self.learning_rate


@ANSWERS.right("adam")
class AdamTracksCorrectedMeans(AdamSettings):
    def step(self, trainables):
        self.t += 1
        for node in trainables:
            m, v = self.m.get(node, 0), self.v.get(node, 0)
            m = self.m[node] = m + (node.grad - m) * (1 - self.beta1) / (1 - self.beta1**self.t)
            v = self.v[node] = v + (node.grad**2 - v) * (1 - self.beta2) / (1 - self.beta2**self.t)
            node.value -= self.learning_rate * m / (v**0.5 + self.epsilon)


@ANSWERS.right("conv2d-forward")
class ConvByWindowView(ConvSettings):
    def forward(self, x, W, b):
        view = np.lib.stride_tricks.sliding_window_view(pad(x, self.padding), W.shape[:2], (1, 2))
        return np.einsum("nhwcij,ijcf->nhwf", view[:, :: self.stride, :: self.stride], W) + b


@ANSWERS.right("conv2d-backward")
class ConvBackWindowByWindow(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p, s, (kh, kw) = self.padding, self.stride, W.shape[:2]
        padded = pad(x, p)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for n, r, c in np.ndindex(grad.shape[:3]):
            at = np.s_[n, r * s : r * s + kh, c * s : c * s + kw]
            dx[at] += W @ grad[n, r, c]
            dW += padded[at][..., None] * grad[n, r, c]
        return [dx[:, p : -p or None, p : -p or None], dW, np.einsum("nhwf->f", grad)]


@ANSWERS.right("maxpool-forward")
class PoolByWindowView(PoolSettings):
    def forward(self, x):
        view = np.lib.stride_tricks.sliding_window_view(x, (self.size, self.size), (1, 2))
        return view.max(axis=(-1, -2))[:, :: self.stride, :: self.stride]


@ANSWERS.right("maxpool-backward")
class PoolBackPaysLastTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, owed = np.zeros(x.shape), grad
        for _, _, at in reversed(list(offsets(x, self.size, self.size, self.stride))):
            paid = owed * (x[at] == self.value)
            dx[at] += paid
            owed = owed - paid
        return [dx]


@ANSWERS.right("maxpool-backward")
class PoolBackSplitsTiesUnevenly(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, places = (
            np.zeros(x.shape),
            [at for _, _, at in offsets(x, self.size, self.size, self.stride)],
        )
        claims = [k * (x[at] == self.value) for k, at in enumerate(places, 1)]
        for at, claim in zip(places, claims):
            dx[at] += grad * claim / sum(claims)
        return (dx,)


@ANSWERS.right("global-average-pool")
class GlobalPoolReturnsReadOnlyView(Node):
    def forward(self, x):
        return x.mean(axis=1).mean(axis=1)

    def backward(self, grad, x):
        return (np.broadcast_to(grad[:, None, None] * (grad.size / x.size), x.shape),)
