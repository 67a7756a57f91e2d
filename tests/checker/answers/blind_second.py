"""A second set of answers. Model-written and model-labelled, without sight of the checker."""

# ruff: noqa: B006, B905, RET503, RET504
import math

import numpy as np

from minigraph import Linear, Node, Variable, forward_and_backward, topological_sort
from minigraph.check import given
from tests.checker.answers import Answers

ANSWERS = Answers()

# The helpers are sound, so that each answer shows its one mistake.


def _degrees(edges):
    degrees = dict.fromkeys(edges, 0)
    for consumers in edges.values():
        for c in consumers:
            degrees[c] += 1
    return degrees


def _kahn(edges):
    left = _degrees(edges)
    order = [n for n in edges if not left[n]]
    for n in order:
        for c in edges[n]:
            left[c] -= 1
            if not left[c]:
                order.append(c)
    return order


def _sorted_or_raise(edges):
    order = _kahn(edges)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


def _numeric(function, x, h):
    g = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        up, down = x.copy(), x.copy()
        up[i] += h
        down[i] -= h
        g[i] = (function(up) - function(down)) / (2 * h)
    return g


def _down(grad, shape):
    grad = np.sum(grad, axis=tuple(range(np.ndim(grad) - len(shape))))
    return np.sum(grad, axis=tuple(i for i, n in enumerate(shape) if n == 1), keepdims=True)


def _shares(node):
    return zip(node.inputs, node.backward(node.grad, *[i.value for i in node.inputs]))


def _reset(order):
    for n in order:
        n.grad = np.zeros(np.shape(n.value))
    order[-1].grad = np.ones(np.shape(order[-1].value))


def _sigmoid(x):
    return np.exp(-np.logaddexp(0, -x))


def _softmax(x):
    e = np.exp(x - x.max(1, keepdims=True))
    return e / e.sum(1, keepdims=True)


def _hot(labels, logits):
    return labels[:, None] == np.arange(logits.shape[1])


def _dense(x, weights):
    W, b = Variable(weights), Variable(np.zeros(weights.shape[1]))
    return Linear(x, W, b), [W, b]


def _moments(adam, node):
    m, v = adam.v.get(node, (0, 0))
    m = adam.beta1 * m + (1 - adam.beta1) * node.grad
    v = adam.beta2 * v + (1 - adam.beta2) * node.grad**2
    adam.v[node] = m, v
    return m, v


def _pad(x, p):
    return np.pad(x, ((0, 0), (p, p), (p, p), (0, 0)))


def _crop(x, p):
    return x[:, p : x.shape[1] - p, p : x.shape[2] - p]


def _offsets(x, kh, kw, s):
    rows, cols = (x.shape[1] - kh) // s + 1, (x.shape[2] - kw) // s + 1
    for i, j in np.ndindex(kh, kw):
        yield i, j, np.s_[:, i : i + rows * s : s, j : j + cols * s : s]


def _conv_offsets(node, x, W):
    return _offsets(_pad(x, node.padding), *W.shape[:2], node.stride)


def _padded_grad(node, grad, x, W):
    dx = np.zeros(_pad(x, node.padding).shape)
    for i, j, at in _conv_offsets(node, x, W):
        dx[at] += grad @ W[i, j].T
    return dx


def _kernel_grad(node, grad, x, W):
    dW, padded = np.zeros(W.shape), _pad(x, node.padding)
    for i, j, at in _conv_offsets(node, x, W):
        dW[i, j] = np.einsum("nrsc,nrsf->cf", padded[at], grad)
    return dW


def _pool_offsets(node, x):
    return [at for _, _, at in _offsets(x, node.size, node.size, node.stride)]


def _winners(node, x):
    places = _pool_offsets(node, x)
    best = np.argmax([x[at] for at in places], axis=0)
    return [(at, best == k) for k, at in enumerate(places)]


class _ConvStub(Node):
    def __init__(self, x, W, b, stride=1, padding=0, name=None):
        super().__init__(x, W, b, name=name)
        self.stride, self.padding = stride, padding


class _PoolStub(Node):
    def __init__(self, x, size=2, stride=None, name=None):
        super().__init__(x, name=name)
        self.size, self.stride = size, stride or size


@ANSWERS.wrong("add-forward", "wrong-forward")
class AddFirstTwoOnly(Node):
    def forward(self, *xs):
        return xs[0] + xs[1]


@ANSWERS.wrong("add-forward", "mutation", "crash")
class AddOntoAsarray(Node):
    def forward(self, *xs):
        total = np.asarray(xs[0])
        for x in xs[1:]:
            total += x
        return total


@ANSWERS.wrong("add-forward", "crash")
class AddByStacking(Node):
    def forward(self, *xs):
        return np.stack(xs).sum(axis=0)


@ANSWERS.wrong("add-forward", "shape")
class AddEveryEntry(Node):
    def forward(self, *xs):
        return sum(np.sum(x) for x in xs)


@ANSWERS.wrong("add-forward", "wrong-forward")
class AddFirstTwice(Node):
    def forward(self, *xs):
        total = xs[0]
        for x in xs:
            total = total + x
        return total


@ANSWERS.right("add-forward")
class AddRecursively(Node):
    def forward(self, *xs):
        return xs[0] if len(xs) == 1 else xs[0] + self.forward(*xs[1:])


@ANSWERS.right("add-forward")
class AddIntoBroadcastZeros(Node):
    def forward(self, *xs):
        total = np.zeros(np.broadcast_shapes(*map(np.shape, xs)))
        for x in xs:
            total += x
        return total


@ANSWERS.wrong("mul-forward", "wrong-forward")
class MulReturnsInsideLoop(Node):
    def forward(self, *xs):
        product = xs[0]
        for x in xs[1:]:
            product = product * x
            return product


@ANSWERS.wrong("mul-forward", "crash")
class MulInPlaceOnCopy(Node):
    def forward(self, *xs):
        product = np.array(xs[0])
        for x in xs[1:]:
            product *= x
        return product


@ANSWERS.wrong("mul-forward", "stale-state")
class MulKeepsRunningProduct(Node):
    def forward(self, *xs):
        for x in xs:
            self.product = getattr(self, "product", 1) * x
        return self.product


@ANSWERS.wrong("mul-forward", "mutation", "crash")
class MulThirdArgumentIsOut(Node):
    def forward(self, *xs):
        return np.multiply(*xs)


@ANSWERS.right("mul-forward")
class MulOfBroadcastStack(Node):
    def forward(self, *xs):
        return np.prod(np.broadcast_arrays(*xs), axis=0)


@ANSWERS.wrong("first-graph", "structure", "formula")
def graph_forking_at_a(a, b, c):
    add, mul = given("add-forward"), given("mul-forward")
    return mul(add(a, b), add(a, c))


@ANSWERS.right("first-graph")
def graph_multiplied_out(a, b, c):
    add, mul = given("add-forward"), given("mul-forward")
    return add(mul(a, b), mul(a, c), mul(b, b), mul(b, c))


@ANSWERS.wrong("average-forward", "wrong-forward")
class AveragePairwise(Node):
    def forward(self, *xs):
        mean = xs[0]
        for x in xs[1:]:
            mean = (mean + x) / 2
        return mean


@ANSWERS.right("average-forward")
class AverageAsRunningMean(Node):
    def forward(self, *xs):
        mean = 0.0
        for i, x in enumerate(xs, 1):
            mean = mean + (x - mean) / i
        return mean


@ANSWERS.wrong("in-degrees", "formula", None)
def degrees_count_repeats_once(edges):
    return {n: sum(n in cs for cs in edges.values()) for n in edges}


@ANSWERS.right("in-degrees")
def degrees_by_list_count(edges):
    return {n: sum(cs.count(n) for cs in edges.values()) for n in reversed(edges)}


@ANSWERS.wrong("sort", "order", None)
def sort_silent_on_cycle(edges):
    return _kahn(edges)


@ANSWERS.wrong("sort", "order")
def sort_by_in_degree(edges):
    _sorted_or_raise(edges)
    return sorted(edges, key=_degrees(edges).get)


@ANSWERS.wrong("sort", "order")
def sort_breadth_first(edges):
    _sorted_or_raise(edges)
    order = [n for n, d in _degrees(edges).items() if d == 0]
    for n in order:
        for c in edges[n]:
            if c not in order:
                order.append(c)
    return order


@ANSWERS.wrong("sort", "order", None)
def sort_sees_cycle_only_without_sources(edges):
    order = _kahn(edges)
    if edges and not order:
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("sort", "crash")
def sort_compares_ready_nodes(edges):
    left, order = _degrees(edges), []
    while ready := sorted(n for n in left if left[n] == 0):
        order.append(ready[0])
        del left[ready[0]]
        for c in edges[ready[0]]:
            left[c] -= 1
    if left:
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("sort", "mutation")
def sort_pops_shallow_copy(edges):
    edges, left = dict(edges), _degrees(edges)
    order = [n for n in edges if not left[n]]
    for n in order:
        while edges[n]:
            c = edges[n].pop()
            left[c] -= 1
            if not left[c]:
                order.append(c)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("sort", "crash", "order")
def sort_lowers_double_edge_once(edges):
    left = _degrees(edges)
    order = [n for n in edges if not left[n]]
    for n in order:
        for c in dict.fromkeys(edges[n]):
            left[c] -= 1
            if not left[c]:
                order.append(c)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("sort", "too-slow")
def sort_by_unremembered_height(edges):
    def height(n, path):
        if n in path:
            raise ValueError("cycle")
        return 1 + max((height(c, path + [n]) for c in edges[n]), default=0)

    return sorted(edges, key=lambda n: -height(n, []))


@ANSWERS.wrong("sort", "order")
def sort_drops_lone_nodes(edges):
    degrees = _degrees(edges)
    return [n for n in _sorted_or_raise(edges) if edges[n] or degrees[n]]


@ANSWERS.wrong("sort", "borrowed")
def sort_with_graphlib(edges):
    import graphlib

    return list(graphlib.TopologicalSorter(edges).static_order())[::-1]


@ANSWERS.right("sort")
def sort_peeling_from_the_end(edges):
    order, left = [], dict(edges)
    while left:
        ends = [n for n in left if not any(c in left for c in left[n])]
        if not ends:
            raise ValueError
        order = ends + order
        for n in ends:
            del left[n]
    return order


@ANSWERS.right("sort")
def sort_by_relaxing_depths(edges):
    depth = dict.fromkeys(edges, 0)
    for _ in range(len(edges) + 1):
        before = dict(depth)
        for n, cs in edges.items():
            for c in cs:
                depth[c] = max(depth[c], depth[n] + 1)
        if depth == before:
            return sorted(edges, key=depth.get)
    raise ValueError("the depths never settle")


@ANSWERS.wrong("forward-pass", "stale-state")
def pass_skips_known_values(order):
    for n in order:
        if n.value is None:
            n.value = n.forward(*[i.value for i in n.inputs])


@ANSWERS.right("forward-pass")
def pass_by_recursion_on_list(order):
    if order:
        pass_by_recursion_on_list(order[:-1])
        order[-1].value = order[-1].forward(*(i.value for i in order[-1].inputs))


@ANSWERS.wrong("needed-nodes", "too-slow")
def needed_by_set_union(target):
    return {target}.union(*(needed_by_set_union(i) for i in target.inputs))


@ANSWERS.wrong("needed-nodes", "stale-state")
def needed_with_default_set(target, seen=set()):
    if target not in seen:
        seen.add(target)
        for i in target.inputs:
            needed_with_default_set(i)
    return seen


@ANSWERS.right("needed-nodes")
def needed_by_fixed_point(target):
    found = {target}
    while more := {i for n in found for i in n.inputs} - found:
        found = found.union(more)
    return found


@ANSWERS.wrong("linear-forward", "wrong-forward")
class LinearSumsBias(Node):
    def forward(self, X, W, b):
        return X @ W + b.sum()


@ANSWERS.wrong("linear-forward", "crash", "transposed")
class LinearTorchLayout(Node):
    def forward(self, X, W, b):
        return X @ W.T + b


@ANSWERS.wrong("linear-forward", "shape")
class LinearSqueezed(Node):
    def forward(self, X, W, b):
        return np.squeeze(X @ W + b)


@ANSWERS.wrong("linear-forward", "wrong-forward")
class LinearBiasPerFeature(Node):
    def forward(self, X, W, b):
        return (X[:, :, None] * W + b).sum(axis=1)


@ANSWERS.right("linear-forward")
class LinearWithOnesColumn(Node):
    def forward(self, X, W, b):
        return np.c_[X, np.ones(len(X))] @ np.vstack([W, b])


@ANSWERS.wrong("sigmoid-forward", "wrong-forward")
class SigmoidClippedAtTen(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(-np.clip(x, -10, 10)))


@ANSWERS.wrong("sigmoid-forward", "wrong-forward")
class SigmoidOfAbsoluteValue(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(-np.abs(x)))


@ANSWERS.wrong("sigmoid-forward", "unstable")
class SigmoidBlendsBothBranches(Node):
    def forward(self, x):
        return (x >= 0) / (1 + np.exp(-x)) + (x < 0) * np.exp(x) / (1 + np.exp(x))


@ANSWERS.wrong("sigmoid-forward", "crash")
class SigmoidWithPlainIf(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(-x)) if x >= 0 else np.exp(x) / (1 + np.exp(x))


@ANSWERS.right("sigmoid-forward")
class SigmoidFromTanh(Node):
    def forward(self, x):
        return 0.5 + 0.5 * np.tanh(x / 2)


@ANSWERS.right("sigmoid-forward")
class SigmoidWhereHidesNan(Node):
    def forward(self, x):
        return np.where(x >= 0, 1 / (1 + np.exp(-x)), np.exp(x) / (1 + np.exp(x)))


@ANSWERS.wrong("mse-forward", "wrong-forward")
class MSESquaresTheMean(Node):
    def forward(self, y, a):
        return np.mean(y - a) ** 2


@ANSWERS.wrong("mse-forward", "wrong-forward")
class MSEOverRows(Node):
    def forward(self, y, a):
        return np.sum((y - a) ** 2) / len(np.atleast_1d(y))


@ANSWERS.wrong("mse-forward", "wrong-forward")
class MSEAsVariance(Node):
    def forward(self, y, a):
        return np.var(y - a)


@ANSWERS.wrong("mse-forward", "shape")
class MSEKeepsAxes(Node):
    def forward(self, y, a):
        return np.mean((y - a) ** 2, keepdims=True)


@ANSWERS.wrong("mse-forward", "mutation")
class MSESubtractsInPlace(Node):
    def forward(self, y, a):
        a -= y
        return np.mean(a**2)


@ANSWERS.right("mse-forward")
class MSEAsPythonFloat(Node):
    def forward(self, y, a):
        return sum(float(p - q) ** 2 for p, q in zip(np.ravel(y), np.ravel(a))) / np.size(y)


@ANSWERS.wrong("huber-forward", "wrong-forward")
class HuberTestsSignedError(Node):
    def forward(self, y, a):
        e = y - a
        return np.where(e <= 1, e**2 / 2, abs(e) - 0.5).mean()


@ANSWERS.right("huber-forward")
class HuberByClipping(Node):
    def forward(self, y, a):
        c = np.clip(y - a, -1, 1)
        return np.mean(c * (y - a - c / 2))


@ANSWERS.wrong("central-difference", "scale", "formula")
def central_times_h(function, x, h):
    return (function(x + h) - function(x - h)) / 2 * h


@ANSWERS.right("central-difference")
def central_as_mean_of_sides(function, x, h):
    return np.mean([(function(x + s) - function(x)) / s for s in (h, -h)])


@ANSWERS.wrong("numeric-gradient", "scale")
def numeric_over_one_step(function, x):
    return 2 * _numeric(function, x, 1e-5)


@ANSWERS.wrong("numeric-gradient", "shape")
def numeric_left_flat(function, x):
    return _numeric(function, x, 1e-5).ravel()


@ANSWERS.wrong("numeric-gradient", "unstable", None)
def numeric_with_tiny_step(function, x):
    return _numeric(function, x, 1e-14)


@ANSWERS.wrong("numeric-gradient", "mutation")
def numeric_never_restores(function, x):
    g = np.zeros_like(x)
    for i in np.ndindex(x.shape):
        x[i] += 1e-5
        up = function(x)
        x[i] -= 2e-5
        g[i] = (up - function(x)) / 2e-5
    return g


@ANSWERS.wrong("numeric-gradient", "formula", None)
def numeric_nudges_all_at_once(function, x):
    return np.full(x.shape, (function(x + 1e-5) - function(x - 1e-5)) / 2e-5)


@ANSWERS.wrong("numeric-gradient", "formula", None)
def numeric_keeps_earlier_nudges(function, x):
    g, step = np.zeros_like(x), np.zeros_like(x)
    for i in np.ndindex(x.shape):
        step[i] = 1e-5
        g[i] = (function(x + step) - function(x - step)) / 2e-5
    return g


@ANSWERS.wrong("numeric-gradient", "unstable")
def numeric_step_proportional_to_x(function, x):
    g = np.zeros_like(x)
    for i in np.ndindex(x.shape):
        step = np.zeros_like(x)
        step[i] = 1e-5 * x[i]
        g[i] = (function(x + step) - function(x - step)) / (2 * step[i])
    return g


@ANSWERS.right("numeric-gradient")
def numeric_by_richardson(function, x):
    return (4 * _numeric(function, x, 1e-4) - _numeric(function, x, 2e-4)) / 3


@ANSWERS.right("numeric-gradient")
def numeric_one_sided_small_step(function, x):
    steps = np.eye(x.size).reshape(x.size, *x.shape) * 1e-7
    return np.reshape([(function(x + s) - function(x)) / 1e-7 for s in steps], x.shape)


@ANSWERS.wrong("relative-error", "formula", "unstable")
def relative_with_epsilon(a, b):
    return abs(a - b).max() / (max(abs(a).max(), abs(b).max()) + 1e-8)


@ANSWERS.wrong("relative-error", "unstable")
def relative_without_zero_case(a, b):
    return abs(a - b).max() / max(abs(a).max(), abs(b).max())


@ANSWERS.right("relative-error")
def relative_with_or(a, b):
    return abs(a - b).max() / (np.abs([a, b]).max() or 1)


@ANSWERS.wrong("second-difference", "scale")
def second_over_double_run(function, x, h):
    return (function(x + h) - 2 * function(x) + function(x - h)) / (2 * h * h)


@ANSWERS.right("second-difference")
def second_by_np_diff(function, x, h):
    return np.diff([function(x + s) for s in (-h, 0, h)], 2)[0] / h**2


@ANSWERS.wrong("unbroadcast", "shape")
def unbroadcast_leading_only(grad, shape):
    return grad.sum(axis=tuple(range(grad.ndim - len(shape))))


@ANSWERS.wrong("unbroadcast", "scale")
def unbroadcast_by_mean(grad, shape):
    total = _down(grad, shape)
    return total * total.size / grad.size


@ANSWERS.wrong("unbroadcast", "wrong-axis")
def unbroadcast_by_reshape(grad, shape):
    return grad.reshape(-1, *shape).sum(axis=0)


@ANSWERS.right("unbroadcast")
def unbroadcast_by_bincount(grad, shape):
    size = int(np.prod(shape))
    index = np.broadcast_to(np.arange(size).reshape(shape), np.shape(grad))
    return np.bincount(index.ravel(), np.ravel(grad), size).reshape(shape)


@ANSWERS.wrong("add-backward", "upstream-ignored")
class AddCountsUses(given("add-forward")):
    def backward(self, grad, *xs):
        return [_down(np.ones_like(grad), x.shape) for x in xs]


@ANSWERS.wrong("add-backward", "scale")
class AddSplitsGradient(given("add-forward")):
    def backward(self, grad, *xs):
        return [_down(grad, x.shape) / len(xs) for x in xs]


@ANSWERS.wrong("add-backward", "order")
class AddReturnsTwoGradients(given("add-forward")):
    def backward(self, grad, *xs):
        return _down(grad, xs[0].shape), _down(grad, xs[1].shape)


@ANSWERS.wrong("add-backward", "order")
class AddReturnsGenerator(given("add-forward")):
    def backward(self, grad, *xs):
        return (_down(grad, x.shape) for x in xs)


@ANSWERS.wrong("add-backward", "local-derivative")
class AddScalesByInput(given("add-forward")):
    def backward(self, grad, *xs):
        return [_down(grad * x, x.shape) for x in xs]


@ANSWERS.wrong("add-backward", "shape", "crash")
class AddReusesReducedGradient(given("add-forward")):
    def backward(self, grad, *xs):
        out = []
        for x in xs:
            grad = _down(grad, x.shape)
            out.append(grad)
        return out


@ANSWERS.right("add-backward")
class AddHandsOnSameArray(given("add-forward")):
    def backward(self, grad, *xs):
        return [grad if x.shape == np.shape(grad) else _down(grad, x.shape) for x in xs]


@ANSWERS.wrong("mul-backward", "unstable")
class MulDividesOutput(given("mul-forward")):
    def backward(self, grad, *xs):
        return [_down(grad * self.value / x, x.shape) for x in xs]


@ANSWERS.wrong("mul-backward", "unstable", "local-derivative")
class MulDividesWithEpsilon(given("mul-forward")):
    def backward(self, grad, *xs):
        return [_down(grad * self.value / (x + 1e-12), x.shape) for x in xs]


@ANSWERS.wrong("mul-backward", "local-derivative")
class MulUsesNeighbourOnly(given("mul-forward")):
    def backward(self, grad, *xs):
        return [_down(grad * xs[i - 1], x.shape) for i, x in enumerate(xs)]


@ANSWERS.wrong("mul-backward", "local-derivative", None)
class MulSkipsEqualInputs(given("mul-forward")):
    def backward(self, grad, *xs):
        return [
            _down(grad * math.prod(o for o in xs if not np.array_equal(o, x)), x.shape) for x in xs
        ]


@ANSWERS.wrong("mul-backward", "local-derivative")
class MulSumsTheOthers(given("mul-forward")):
    def backward(self, grad, *xs):
        return [_down(grad * (sum(xs) - x), x.shape) for x in xs]


@ANSWERS.wrong("mul-backward", "upstream-ignored")
class MulOthersAlone(given("mul-forward")):
    def backward(self, grad, *xs):
        return [
            _down(np.ones_like(grad) * math.prod(xs[:i] + xs[i + 1 :]), x.shape)
            for i, x in enumerate(xs)
        ]


@ANSWERS.right("mul-backward")
class MulReusesForward(given("mul-forward")):
    def backward(self, grad, *xs):
        return [_down(self.forward(*xs[:i], grad, *xs[i + 1 :]), x.shape) for i, x in enumerate(xs)]


@ANSWERS.wrong("backward-pass", "overwrite")
def backward_last_consumer_wins(order):
    order[-1].grad = np.ones_like(order[-1].value)
    for n in reversed(order):
        for i, g in _shares(n):
            i.grad = g


@ANSWERS.wrong("backward-pass", "stale-state")
def backward_resets_only_none(order):
    for n in order:
        if n.grad is None:
            n.grad = np.zeros_like(n.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for n in reversed(order):
        for i, g in _shares(n):
            i.grad = i.grad + g


@ANSWERS.wrong("backward-pass", "mutation")
def backward_adds_into_shared_array(order):
    for n in order:
        n.grad = None
    order[-1].grad = np.ones_like(order[-1].value)
    for n in reversed(order):
        for i, g in _shares(n):
            if i.grad is None:
                i.grad = g
            else:
                i.grad += g


@ANSWERS.wrong("backward-pass", "mutation")
def backward_reverses_the_list(order):
    _reset(order)
    order.reverse()
    for n in order:
        for i, g in _shares(n):
            i.grad = i.grad + g


@ANSWERS.wrong("backward-pass", "order")
def backward_walks_forwards(order):
    _reset(order)
    for n in order:
        for i, g in _shares(n):
            i.grad = i.grad + g


@ANSWERS.wrong("backward-pass", "overwrite")
def backward_dict_loses_repeated_input(order):
    _reset(order)
    for n in reversed(order):
        for i, g in dict(_shares(n)).items():
            i.grad = i.grad + g


@ANSWERS.wrong("backward-pass", "scale")
def backward_seeds_with_loss(order):
    _reset(order)
    order[-1].grad = np.array(order[-1].value)
    for n in reversed(order):
        for i, g in _shares(n):
            i.grad = i.grad + g


@ANSWERS.right("backward-pass")
def backward_pulls_from_consumers(order):
    order[-1].grad = np.ones_like(order[-1].value)
    for n in order[-2::-1]:
        n.grad = sum(
            (g for c in order if n in c.inputs for i, g in _shares(c) if i is n),
            np.zeros_like(n.value),
        )


@ANSWERS.right("backward-pass")
def backward_adds_in_place_to_own_zeros(order):
    _reset(order)
    for n in order[::-1]:
        for i, g in _shares(n):
            i.grad += g


@ANSWERS.wrong("maximum", "shape")
class MaximumStaysBroadcast(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, a, b):
        return grad * (a > b), grad * (b > a)


@ANSWERS.wrong("maximum", "order", "local-derivative")
class MaximumPaysTheLoser(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, a, b):
        return _down(grad * (a < b), a.shape), _down(grad * (b < a), b.shape)


@ANSWERS.right("maximum")
class MaximumGivesRestToB(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, a, b):
        won = grad * (self.value == a)
        return [_down(won, a.shape), _down(grad - won, b.shape)]


@ANSWERS.wrong("sigmoid-backward", "local-derivative")
class SigmoidSlopeFromInput(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * x * (1 - x),)


@ANSWERS.wrong("sigmoid-backward", "local-derivative")
class SigmoidWithTanhSlope(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * (1 - self.value**2),)


@ANSWERS.wrong("sigmoid-backward", "unstable")
class SigmoidQuotientRule(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * np.exp(-x) / (1 + np.exp(-x)) ** 2,)


@ANSWERS.wrong("sigmoid-backward", "order")
class SigmoidWithoutComma(given("sigmoid-forward")):
    def backward(self, grad, x):
        return grad * self.value * (1 - self.value)


@ANSWERS.wrong("sigmoid-backward", "mutation")
class SigmoidScalesGradInPlace(given("sigmoid-forward")):
    def backward(self, grad, x):
        grad *= self.value * (1 - self.value)
        return (grad,)


@ANSWERS.wrong("sigmoid-backward", "stale-state", "mutation")
class SigmoidEditsItsOutput(given("sigmoid-forward")):
    def backward(self, grad, x):
        s = self.value
        s *= 1 - s
        return (grad * s,)


@ANSWERS.wrong("sigmoid-backward", "upstream-ignored", "local-derivative")
class SigmoidMissingBrackets(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.value - self.value**2,)


@ANSWERS.wrong("sigmoid-backward", "borrowed")
class SigmoidCallsLibrary(given("sigmoid-forward")):
    def backward(self, grad, x):
        from minigraph import Sigmoid

        return Sigmoid.backward(self, grad, x)


@ANSWERS.right("sigmoid-backward")
class SigmoidSlopeFromCosh(given("sigmoid-forward")):
    def backward(self, grad, x):
        return [grad / (2 + 2 * np.cosh(x))]


@ANSWERS.right("sigmoid-backward")
class SigmoidSlopeByMirror(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.value * _sigmoid(-x),)


@ANSWERS.wrong("mse-backward", "sign")
class MSESameSignForBoth(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * (a - y) / a.size
        return d, d


@ANSWERS.wrong("mse-backward", "scale")
class MSEOverSumOfShape(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * (a - y) / max(sum(a.shape), 1)
        return -d, d


@ANSWERS.wrong("mse-backward", "scale")
class MSEOverFirstTwoAxes(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * (a - y) / math.prod(a.shape[:2])
        return -d, d


@ANSWERS.wrong("mse-backward", "upstream-ignored")
class MSEUpstreamOnlyForA(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * (a - y) / a.size
        return -d, grad * d


@ANSWERS.wrong("mse-backward", "local-derivative")
class MSEAbsoluteError(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * abs(a - y) / a.size
        return -d, d


@ANSWERS.wrong("mse-backward", "not-written", "local-derivative")
class MSEZerosForTruth(given("mse-forward")):
    def backward(self, grad, y, a):
        return np.zeros_like(y), 2 * grad * (a - y) / a.size


@ANSWERS.wrong("mse-backward", "shape")
class MSEAsColumns(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * grad * (a - y).reshape(-1, 1) / a.size
        return -d, d


@ANSWERS.right("mse-backward")
class MSEBySigns(given("mse-forward")):
    def backward(self, grad, y, a):
        return [s * (y - a) * float(grad) / (np.size(y) / 2) for s in (1, -1)]


@ANSWERS.wrong("linear-backward", "scale")
class LinearAveragesBias(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.mean(axis=0)


@ANSWERS.wrong("linear-backward", "scale")
class LinearAveragesOverBatch(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad / len(X), grad.sum(axis=0) / len(X)


@ANSWERS.wrong("linear-backward", "transposed")
class LinearWeightsTransposed(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, grad.T @ X, grad.sum(axis=0)


@ANSWERS.wrong("linear-backward", "transposed", None)
class LinearReshapesForTranspose(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.reshape(W.shape[::-1]), X.T @ grad, grad.sum(axis=0)


@ANSWERS.wrong("linear-backward", "wrong-axis")
class LinearBiasOverNeurons(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.sum(axis=1)


@ANSWERS.wrong("linear-backward", "order")
class LinearWeightsFirst(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return X.T @ grad, grad @ W.T, grad.sum(axis=0)


@ANSWERS.wrong("linear-backward", "shape")
class LinearBiasAsRow(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.sum(axis=0, keepdims=True)


@ANSWERS.wrong("linear-backward", "overwrite")
class LinearKeepsLastExample(given("linear-forward")):
    def backward(self, grad, X, W, b):
        for row, g in zip(X, grad):
            dW = np.outer(row, g)
        return grad @ W.T, dW, grad.sum(axis=0)


@ANSWERS.wrong("linear-backward", "upstream-ignored")
class LinearBiasOfOnes(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, np.ones_like(b)


@ANSWERS.right("linear-backward")
class LinearByOuterProducts(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return [(W @ grad.T).T, sum(map(np.outer, X, grad)), np.ones(len(X)) @ grad]


@ANSWERS.wrong("swish-repair", "upstream-ignored", "local-derivative")
class SwishGradOnOtherTerm(Node):
    def forward(self, x):
        return x * _sigmoid(x)

    def backward(self, grad, x):
        s = _sigmoid(x)
        return (s + grad * x * s * (1 - s),)


@ANSWERS.wrong("swish-repair", "local-derivative")
class SwishTakesOutputForSigmoid(Node):
    def forward(self, x):
        return x * _sigmoid(x)

    def backward(self, grad, x):
        s = self.value
        return (grad * (s + x * s * (1 - s)),)


@ANSWERS.right("swish-repair")
class SwishFromOwnOutput(Node):
    def forward(self, x):
        return x * _sigmoid(x)

    def backward(self, grad, x):
        return (grad * (self.value + _sigmoid(x) * (1 - self.value)),)


@ANSWERS.wrong("sgd-update", "mutation")
def sgd_scales_grad_in_place(trainables, learning_rate):
    for t in trainables:
        t.grad *= learning_rate
        t.value = t.value - t.grad


@ANSWERS.wrong("sgd-update", "not-written", None)
def sgd_rebinds_local_name(trainables, learning_rate):
    for t in trainables:
        value = t.value
        value = value - learning_rate * t.grad


@ANSWERS.wrong("sgd-update", "formula")
def sgd_steps_by_sign(trainables, learning_rate):
    for t in trainables:
        t.value = t.value - learning_rate * np.sign(t.grad)


@ANSWERS.wrong("sgd-update", "formula")
def sgd_rate_on_everything(trainables, learning_rate):
    for t in trainables:
        t.value = learning_rate * (t.value - t.grad)


@ANSWERS.wrong("sgd-update", "scale")
def sgd_shares_rate_among_nodes(trainables, learning_rate):
    for t in trainables:
        t.value = t.value - learning_rate * t.grad / len(trainables)


@ANSWERS.wrong("sgd-update", None)
def sgd_returns_after_first(trainables, learning_rate):
    for t in trainables:
        t.value = t.value - learning_rate * t.grad
        return


@ANSWERS.wrong("sgd-update", "sign")
def sgd_double_negative(trainables, learning_rate):
    for t in trainables:
        step = -learning_rate * t.grad
        t.value = t.value - step


@ANSWERS.right("sgd-update")
def sgd_all_at_once(trainables, learning_rate):
    moved = {t: np.add(t.value, -learning_rate * t.grad) for t in trainables}
    while moved:
        node, value = moved.popitem()
        node.value = value


@ANSWERS.wrong("standardise", "leak")
def standardise_on_both(train, test):
    both = np.vstack([train, test])
    return tuple((a - both.mean(0)) / both.std(0) for a in (train, test))


@ANSWERS.wrong("standardise", "formula", "scale")
def standardise_sample_deviation(train, test):
    return tuple((a - train.mean(0)) / train.std(0, ddof=1) for a in (train, test))


@ANSWERS.wrong("standardise", "formula", None)
def standardise_after_rebinding(train, test):
    train = (train - train.mean(0)) / train.std(0)
    return train, (test - train.mean(0)) / train.std(0)


@ANSWERS.right("standardise")
def standardise_joined_then_cut(train, test):
    both = (np.vstack([train, test]) - train.mean(0)) / np.sqrt(train.var(0))
    return both[: len(train)], both[len(train) :]


@ANSWERS.wrong("minibatches", "rows")
def batches_drop_the_rest(n, batch_size, rng):
    rows = rng.permutation(n)
    return [rows[i * batch_size : (i + 1) * batch_size] for i in range(n // batch_size)]


@ANSWERS.wrong("minibatches", "randomness")
def batches_shuffled_only_within(n, batch_size, rng):
    return [rng.permutation(np.arange(i, min(n, i + batch_size))) for i in range(0, n, batch_size)]


@ANSWERS.right("minibatches")
def batches_by_random_keys(n, batch_size, rng):
    return np.split(np.argsort(rng.random(n)), range(batch_size, n, batch_size))


@ANSWERS.wrong("training-loop", "order", None)
def train_updates_once_at_end(order, X, y, trainables, batches, learning_rate):
    losses = []
    for X.value, y.value in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
    given("sgd-update")(trainables, learning_rate)
    return losses


@ANSWERS.wrong("training-loop", "rows", "stale-state")
def train_keeps_first_targets(order, X, y, trainables, batches, learning_rate):
    losses, y.value = [], batches[0][1]
    for X.value, _ in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
        given("sgd-update")(trainables, learning_rate)
    return losses


@ANSWERS.right("training-loop")
def train_with_attribute_targets(order, X, y, trainables, batches, learning_rate):
    losses = []
    for X.value, y.value in batches:
        forward_and_backward(order)
        for t in trainables:
            t.value = t.value - learning_rate * t.grad
        losses += [float(order[-1].value)]
    return losses


@ANSWERS.wrong("clip-gradients", "formula")
def clip_each_node_alone(trainables, max_norm):
    for t in trainables:
        t.grad = t.grad * max_norm / max(max_norm, np.linalg.norm(t.grad))


@ANSWERS.right("clip-gradients")
def clip_with_hypot(trainables, max_norm):
    norm = math.hypot(*(g for t in trainables for g in np.ravel(t.grad)))
    for t in trainables:
        t.grad = t.grad / max(1, norm / max_norm)


@ANSWERS.wrong("relu-forward", "mutation")
class ReLUZeroesItsInput(Node):
    def forward(self, x):
        x[x < 0] = 0
        return x


@ANSWERS.wrong("relu-forward", "shape")
class ReLUWithMax(Node):
    def forward(self, x):
        return np.max(x, 0)


@ANSWERS.wrong("relu-forward", "wrong-forward")
class ReLUClippedAtOne(Node):
    def forward(self, x):
        return np.clip(x, 0, 1)


@ANSWERS.right("relu-forward")
class ReLUFromAbs(Node):
    def forward(self, x):
        return (x + abs(x)) / 2


@ANSWERS.wrong("relu-backward", "local-derivative")
class ReLUMasksByGrad(given("relu-forward")):
    def backward(self, grad, x):
        return (np.maximum(grad, 0),)


@ANSWERS.wrong("relu-backward", "local-derivative")
class ReLUSlopeIsSign(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * np.sign(x),)


@ANSWERS.wrong("relu-backward", "local-derivative")
class ReLUTimesOutput(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * self.value,)


@ANSWERS.wrong("relu-backward", "mutation")
class ReLUZeroesGradInPlace(given("relu-forward")):
    def backward(self, grad, x):
        grad[x <= 0] = 0
        return (grad,)


@ANSWERS.wrong("relu-backward", "unstable")
class ReLUOutputOverInput(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * self.value / x,)


@ANSWERS.wrong("relu-backward", "upstream-ignored")
class ReLUMaskAlone(given("relu-forward")):
    def backward(self, grad, x):
        return (np.where(x > 0, 1.0, 0.0),)


@ANSWERS.right("relu-backward")
class ReLUWhereUnchanged(given("relu-forward")):
    def backward(self, grad, x):
        return [np.where(self.value == x, grad, 0)]


@ANSWERS.right("relu-backward")
class ReLUSignOfOutput(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * np.sign(self.value),)


@ANSWERS.wrong("dense", "scale", "formula")
def dense_variance_as_deviation(x, n_in, n_out, rng):
    return _dense(x, rng.normal(0, 2 / n_in, (n_in, n_out)))


@ANSWERS.wrong("dense", "randomness")
def dense_one_draw_for_all(x, n_in, n_out, rng):
    return _dense(x, np.full((n_in, n_out), rng.normal(0, np.sqrt(2 / n_in))))


@ANSWERS.right("dense")
def dense_uniform_of_same_deviation(x, n_in, n_out, rng):
    return _dense(x, rng.uniform(-1, 1, (n_in, n_out)) * np.sqrt(6 / n_in))


@ANSWERS.wrong("model", "structure")
def model_finds_last_layer_by_size(x, sizes, rng):
    weights = []
    for a, b in zip(sizes, sizes[1:]):
        x, new = given("dense")(x, a, b, rng)
        weights += new
        if b != sizes[-1]:
            x = given("relu-backward")(x)
    return x, weights


@ANSWERS.right("model")
def model_by_recursion(x, sizes, rng):
    x, weights = given("dense")(x, *sizes[:2], rng)
    if len(sizes) == 2:
        return x, weights
    x, rest = model_by_recursion(given("relu-backward")(x), sizes[1:], rng)
    return x, weights + rest


@ANSWERS.wrong("train-step", "order", None)
def step_returns_loss_after_update(loss, feed, learning_rate):
    order = topological_sort(feed, target=loss)
    forward_and_backward(order)
    given("sgd-update")([n for n in order if isinstance(n, Variable)], learning_rate)
    forward_and_backward(order)
    return float(loss.value)


@ANSWERS.wrong("train-step", "mutation", None)
def step_updates_every_leaf(loss, feed, learning_rate):
    order = topological_sort(feed, target=loss)
    forward_and_backward(order)
    given("sgd-update")([n for n in order if not n.inputs], learning_rate)
    return float(loss.value)


@ANSWERS.right("train-step")
def step_updates_one_by_one(loss, feed, learning_rate):
    forward_and_backward(order := topological_sort(feed, target=loss))
    for n in reversed(order):
        if isinstance(n, Variable):
            n.value = n.value - learning_rate * n.grad
    return float(loss.value)


@ANSWERS.wrong("leaky-relu", "upstream-ignored", "local-derivative")
class LeakyConstantLeak(Node):
    def forward(self, x):
        return np.maximum(x, 0.1 * x)

    def backward(self, grad, x):
        return (np.where(x > 0, grad, 0.1),)


@ANSWERS.right("leaky-relu")
class LeakyByArithmetic(Node):
    def forward(self, x):
        return np.maximum(x, 0.1 * x)

    def backward(self, grad, x):
        return (grad * (0.1 + 0.9 * (x > 0)),)


@ANSWERS.wrong("validation-split", "rows")
def split_shuffles_separately(x, y, fraction, rng):
    k = round(len(x) * fraction)
    x, y = rng.permutation(x), rng.permutation(y)
    return x[k:], y[k:], x[:k], y[:k]


@ANSWERS.wrong("validation-split", "leak", "rows")
def split_trains_on_everything(x, y, fraction, rng):
    held = rng.permutation(len(x))[: round(len(x) * fraction)]
    return x, y, x[held], y[held]


@ANSWERS.wrong("validation-split", "randomness")
def split_with_own_seed(x, y, fraction, rng):
    held = np.random.default_rng(0).permutation(len(x)) < round(len(x) * fraction)
    return x[~held], y[~held], x[held], y[held]


@ANSWERS.right("validation-split")
def split_by_mask_in_order(x, y, fraction, rng):
    held = rng.permutation(len(x)) < round(len(x) * fraction)
    return x[~held], y[~held], x[held], y[held]


@ANSWERS.wrong("early-stopping", "formula", None)
def stop_one_epoch_early(losses, patience):
    return len(losses) - int(np.argmin(losses)) >= patience


@ANSWERS.wrong("early-stopping", "ties", "formula")
def stop_counts_from_last_tie(losses, patience):
    return losses[::-1].index(min(losses)) >= patience


@ANSWERS.right("early-stopping")
def stop_if_best_is_old(losses, patience):
    return min(losses) in losses[: max(0, len(losses) - patience)]


@ANSWERS.wrong("weight-decay", "formula")
def decay_without_rate(trainables, learning_rate, decay):
    for t in trainables:
        t.value = (1 - decay) * t.value - learning_rate * t.grad


@ANSWERS.wrong("weight-decay", "mutation")
def decay_joins_grad_in_place(trainables, learning_rate, decay):
    for t in trainables:
        t.grad += decay * t.value
        t.value = t.value - learning_rate * t.grad


@ANSWERS.right("weight-decay")
def decay_shrinks_then_steps(trainables, learning_rate, decay):
    for t in trainables:
        t.value = t.value * (1 - learning_rate * decay)
        t.value -= learning_rate * t.grad


@ANSWERS.wrong("dropout-forward", "wrong-forward")
class DropoutByActualShare(Node):
    def forward(self, x, mask, rate):
        return x * mask / max(mask.mean(), 1e-12)


@ANSWERS.right("dropout-forward")
class DropoutByWhere(Node):
    def forward(self, x, mask, rate):
        return np.where(mask, x * (1 - rate) ** -1.0, 0)


@ANSWERS.wrong("dropout-backward", "scale")
class DropoutTimesKeptShare(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad * mask * (1 - rate), np.zeros_like(mask), np.zeros_like(rate)


@ANSWERS.wrong("dropout-backward", "local-derivative")
class DropoutMaskFromOutput(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad * (self.value > 0) / (1 - rate), np.zeros_like(mask), np.zeros_like(rate)


@ANSWERS.right("dropout-backward")
class DropoutBackwardIsForward(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return [self.forward(grad, mask, rate), 0 * mask, 0 * rate]


@ANSWERS.wrong("l1-penalty", "unstable")
class L1DividesByAbs(Node):
    def forward(self, W):
        return np.abs(W).sum()

    def backward(self, grad, W):
        return (grad * W / np.abs(W),)


@ANSWERS.right("l1-penalty")
class L1ByCopysign(Node):
    def forward(self, W):
        return np.abs(W).sum()

    def backward(self, grad, W):
        return (grad * np.copysign(1, W),)


@ANSWERS.wrong("softmax-forward", "unstable")
class SoftmaxShiftedByMean(Node):
    def forward(self, x):
        e = np.exp(x - x.mean(1, keepdims=True))
        return e / e.sum(1, keepdims=True)


@ANSWERS.wrong("softmax-forward", "wrong-forward")
class SoftmaxDownColumns(Node):
    def forward(self, x):
        return _softmax(x.T).T


@ANSWERS.right("softmax-forward")
class SoftmaxFromDifferences(Node):
    def forward(self, x):
        return 1 / np.exp(x[:, None, :] - x[:, :, None]).sum(2)


@ANSWERS.wrong("softmax-backward", "wrong-axis")
class SoftmaxSumsOverBatch(given("softmax-forward")):
    def backward(self, grad, x):
        p = self.value
        return (p * (grad - (grad * p).sum()),)


@ANSWERS.right("softmax-backward")
class SoftmaxByJacobians(given("softmax-forward")):
    def backward(self, grad, x):
        return (np.array([(np.diag(p) - np.outer(p, p)) @ g for p, g in zip(self.value, grad)]),)


@ANSWERS.wrong("cross-entropy-forward", "unstable", "wrong-forward")
class EntropyWithEpsilon(Node):
    def forward(self, labels, logits):
        return -np.log(_softmax(logits)[np.arange(len(labels)), labels] + 1e-12).mean()


@ANSWERS.wrong("cross-entropy-forward", "unstable")
class EntropyLogOfSoftmax(Node):
    def forward(self, labels, logits):
        return -np.log(_softmax(logits)[np.arange(len(labels)), labels]).mean()


@ANSWERS.wrong("cross-entropy-forward", "wrong-forward")
class EntropyPicksWholeColumns(Node):
    def forward(self, labels, logits):
        return (np.logaddexp.reduce(logits, axis=1)[:, None] - logits[:, labels]).mean()


@ANSWERS.wrong("cross-entropy-forward", "wrong-forward")
class EntropyShiftsOneTerm(Node):
    def forward(self, labels, logits):
        s = logits - logits.max(1, keepdims=True)
        return (np.log(np.exp(s).sum(1)) - logits[np.arange(len(labels)), labels]).mean()


@ANSWERS.wrong("cross-entropy-forward", "shape")
class EntropyPerRow(Node):
    def forward(self, labels, logits):
        return np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(labels)), labels]


@ANSWERS.right("cross-entropy-forward")
class EntropyByLogaddexp(Node):
    def forward(self, labels, logits):
        return np.mean([np.logaddexp.reduce(row - row[int(k)]) for k, row in zip(labels, logits)])


@ANSWERS.wrong("cross-entropy-backward", "scale")
class EntropyOverAllEntries(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        return np.zeros_like(labels), grad * (_softmax(logits) - _hot(labels, logits)) / logits.size


@ANSWERS.wrong("cross-entropy-backward", "sign")
class EntropyTargetMinusGuess(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        return np.zeros_like(labels), grad * (_hot(labels, logits) - _softmax(logits)) / len(labels)


@ANSWERS.wrong("cross-entropy-backward", "local-derivative")
class EntropyLowersWholeColumns(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        p = _softmax(logits)
        p[:, labels] -= 1
        return np.zeros_like(labels), grad * p / len(labels)


@ANSWERS.wrong("cross-entropy-backward", "unstable")
class EntropyShiftedByBatchMax(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        e = np.exp(logits - logits.max())
        return np.zeros_like(labels), grad * (
            e / e.sum(1, keepdims=True) - _hot(labels, logits)
        ) / len(labels)


@ANSWERS.wrong("cross-entropy-backward", "crash")
class EntropyClassesFromLabels(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        return np.zeros_like(labels), grad * (
            _softmax(logits) - np.eye(labels.max() + 1)[labels]
        ) / len(labels)


@ANSWERS.wrong("cross-entropy-backward", "mutation")
class EntropyShiftsLogitsInPlace(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        logits -= logits.max(1, keepdims=True)
        return np.zeros_like(labels), grad * (_softmax(logits) - _hot(labels, logits)) / len(labels)


@ANSWERS.wrong("cross-entropy-backward", "shape")
class EntropyLabelZerosLikeLogits(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        return np.zeros_like(logits), grad * (_softmax(logits) - _hot(labels, logits)) / len(labels)


@ANSWERS.right("cross-entropy-backward")
class EntropyFromLogProbabilities(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        p = np.exp(logits - np.logaddexp.reduce(logits, axis=1)[:, None])
        return [0 * labels, (p - _hot(labels, logits)) * (grad / len(p))]


@ANSWERS.wrong("accuracy", "scale")
def accuracy_in_percent(labels, logits):
    return 100 * np.mean(logits.argmax(1) == labels)


@ANSWERS.right("accuracy")
def accuracy_from_misses(labels, logits):
    return 1 - np.count_nonzero(logits.argmax(1) - labels) / len(labels)


@ANSWERS.wrong("top-k-accuracy", "formula", "order")
def top_k_takes_smallest(labels, logits, k):
    return (np.argsort(logits)[:, :k] == labels[:, None]).any(1).mean()


@ANSWERS.right("top-k-accuracy")
def top_k_by_counting_rivals(labels, logits, k):
    return np.mean([(row > row[label]).sum() < k for label, row in zip(labels, logits)])


@ANSWERS.wrong("momentum", "formula", "scale")
class MomentumAsRunningMean:
    def __init__(self, learning_rate, momentum=0.9):
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            self.v[n] = self.momentum * self.v.get(n, 0) + (1 - self.momentum) * n.grad
            n.value = n.value - self.learning_rate * self.v[n]


@ANSWERS.wrong("momentum", "stale-state", None)
class MomentumKeyedByShape:
    def __init__(self, learning_rate, momentum=0.9):
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            k = n.grad.shape
            self.v[k] = self.momentum * self.v.get(k, 0) + n.grad
            n.value = n.value - self.learning_rate * self.v[k]


@ANSWERS.right("momentum")
class MomentumFromHistory:
    def __init__(self, learning_rate, momentum=0.9):
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            self.v[n] = [np.array(n.grad), *self.v.get(n, [])]
            n.value = n.value - self.learning_rate * sum(
                self.momentum**i * g for i, g in enumerate(self.v[n])
            )


@ANSWERS.wrong("rmsprop", "formula")
class RMSPropEpsilonInRoot:
    def __init__(self, learning_rate, decay=0.9, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.decay = decay
        self.epsilon = epsilon
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            self.v[n] = self.decay * self.v.get(n, 0) + (1 - self.decay) * n.grad**2
            n.value = n.value - self.learning_rate * n.grad / np.sqrt(self.v[n] + self.epsilon)


@ANSWERS.wrong("rmsprop", "stale-state")
class RMSPropNeverStores:
    def __init__(self, learning_rate, decay=0.9, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.decay = decay
        self.epsilon = epsilon
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            s = self.decay * self.v.get(n, 0) + (1 - self.decay) * n.grad**2
            n.value = n.value - self.learning_rate * n.grad / (np.sqrt(s) + self.epsilon)


@ANSWERS.right("rmsprop")
class RMSPropKeepsTheRoot:
    def __init__(self, learning_rate, decay=0.9, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.decay = decay
        self.epsilon = epsilon
        self.v = {}

    def step(self, trainables):
        for n in trainables:
            self.v[n] = np.hypot(
                self.decay**0.5 * self.v.get(n, 0), (1 - self.decay) ** 0.5 * n.grad
            )
            n.value = n.value - self.learning_rate * n.grad / (self.v[n] + self.epsilon)


@ANSWERS.wrong("adam", "correction")
class AdamStoresCorrectedMoments:
    def __init__(self, learning_rate, beta1=0.9, beta2=0.999, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.beta1 = beta1
        self.beta2 = beta2
        self.epsilon = epsilon
        self.v = {}
        self.t = 0

    def step(self, trainables):
        self.t += 1
        for n in trainables:
            m, v = _moments(self, n)
            m, v = self.v[n] = m / (1 - self.beta1**self.t), v / (1 - self.beta2**self.t)
            n.value = n.value - self.learning_rate * m / (np.sqrt(v) + self.epsilon)


@ANSWERS.wrong("adam", "correction")
class AdamPowerOutsideBrackets:
    def __init__(self, learning_rate, beta1=0.9, beta2=0.999, epsilon=1e-8):
        self.learning_rate = learning_rate
        self.beta1 = beta1
        self.beta2 = beta2
        self.epsilon = epsilon
        self.v = {}
        self.t = 0

    def step(self, trainables):
        self.t += 1
        for n in trainables:
            m, v = _moments(self, n)
            m, v = m / (1 - self.beta1) ** self.t, v / (1 - self.beta2) ** self.t
            n.value = n.value - self.learning_rate * m / (np.sqrt(v) + self.epsilon)


@ANSWERS.right("adam")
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


@ANSWERS.wrong("conv2d-forward", "wrong-forward", "window")
class ConvFlipsKernel(_ConvStub):
    def forward(self, x, W, b):
        return (
            sum(
                _pad(x, self.padding)[at] @ W[-1 - i, -1 - j]
                for i, j, at in _conv_offsets(self, x, W)
            )
            + b
        )


@ANSWERS.wrong("conv2d-forward", "wrong-forward")
class ConvBiasAtEachOffset(_ConvStub):
    def forward(self, x, W, b):
        return sum(
            _pad(x, self.padding)[at] @ W[i, j] + b for i, j, at in _conv_offsets(self, x, W)
        )


@ANSWERS.wrong("conv2d-forward", "window", "wrong-forward")
class ConvPadsWithEdge(_ConvStub):
    def forward(self, x, W, b):
        p = self.padding
        padded = np.pad(x, ((0, 0), (p, p), (p, p), (0, 0)), mode="edge")
        return sum(padded[at] @ W[i, j] for i, j, at in _conv_offsets(self, x, W)) + b


@ANSWERS.wrong("conv2d-forward", "window", "shape")
class ConvIgnoresStride(_ConvStub):
    def forward(self, x, W, b):
        x = _pad(x, self.padding)
        return sum(x[at] @ W[i, j] for i, j, at in _offsets(x, *W.shape[:2], 1)) + b


@ANSWERS.right("conv2d-forward")
class ConvByWindowView(_ConvStub):
    def forward(self, x, W, b):
        view = np.lib.stride_tricks.sliding_window_view(_pad(x, self.padding), W.shape[:2], (1, 2))
        return np.einsum("nrscij,ijcf->nrsf", view, W)[:, :: self.stride, :: self.stride] + b


@ANSWERS.wrong("conv2d-backward", "overwrite")
class ConvAssignsShares(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        dx = np.zeros(_pad(x, self.padding).shape)
        for i, j, at in _conv_offsets(self, x, W):
            dx[at] = grad @ W[i, j].T
        return _crop(dx, self.padding), _kernel_grad(self, grad, x, W), grad.sum((0, 1, 2))


@ANSWERS.wrong("conv2d-backward", "window")
class ConvCropsFromCorner(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        return (
            _padded_grad(self, grad, x, W)[:, : x.shape[1], : x.shape[2]],
            _kernel_grad(self, grad, x, W),
            grad.sum((0, 1, 2)),
        )


@ANSWERS.wrong("conv2d-backward", "window", "shape")
class ConvEmptyCropWithoutPadding(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p = self.padding
        return (
            _padded_grad(self, grad, x, W)[:, p:-p, p:-p],
            _kernel_grad(self, grad, x, W),
            grad.sum((0, 1, 2)),
        )


@ANSWERS.wrong("conv2d-backward", "window")
class ConvSharesFromFlippedKernel(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        return (
            _crop(_padded_grad(self, grad, x, W[::-1, ::-1]), self.padding),
            _kernel_grad(self, grad, x, W),
            grad.sum((0, 1, 2)),
        )


@ANSWERS.wrong("conv2d-backward", "scale")
class ConvAveragesBiasOverPixels(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        return (
            _crop(_padded_grad(self, grad, x, W), self.padding),
            _kernel_grad(self, grad, x, W),
            grad.mean((1, 2)).sum(0),
        )


@ANSWERS.wrong("conv2d-backward", "wrong-axis", "shape")
class ConvBiasOverImagesOnly(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        return (
            _crop(_padded_grad(self, grad, x, W), self.padding),
            _kernel_grad(self, grad, x, W),
            grad.sum(0),
        )


@ANSWERS.wrong("conv2d-backward", "window")
class ConvScattersWithoutStride(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        dx = np.zeros(_pad(x, self.padding).shape)
        for i, j in np.ndindex(W.shape[:2]):
            dx[:, i : i + grad.shape[1], j : j + grad.shape[2]] += grad @ W[i, j].T
        return _crop(dx, self.padding), _kernel_grad(self, grad, x, W), grad.sum((0, 1, 2))


@ANSWERS.right("conv2d-backward")
class ConvWindowByWindow(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        padded, s = _pad(x, self.padding), self.stride
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for n, r, c in np.ndindex(grad.shape[:3]):
            at = np.s_[n, r * s : r * s + W.shape[0], c * s : c * s + W.shape[1]]
            dx[at] += W @ grad[n, r, c]
            dW += padded[at][..., None] * grad[n, r, c]
        return [_crop(dx, self.padding), dW, np.einsum("nrcf->f", grad)]


@ANSWERS.wrong("maxpool-forward", "wrong-forward")
class PoolStartsFromZero(_PoolStub):
    def forward(self, x):
        best = 0
        for at in _pool_offsets(self, x):
            best = np.maximum(best, x[at])
        return best


@ANSWERS.wrong("maxpool-forward", "window", "shape")
class PoolStridesBySize(_PoolStub):
    def forward(self, x):
        return np.max([x[at] for _, _, at in _offsets(x, self.size, self.size, self.size)], axis=0)


@ANSWERS.wrong("maxpool-forward", "mutation")
class PoolMaximumIntoView(_PoolStub):
    def forward(self, x):
        first, *rest = _pool_offsets(self, x)
        best = x[first]
        for at in rest:
            np.maximum(best, x[at], out=best)
        return best


@ANSWERS.right("maxpool-forward")
class PoolBySorting(_PoolStub):
    def forward(self, x):
        return np.sort([x[at] for at in _pool_offsets(self, x)], axis=0)[-1]


@ANSWERS.wrong("maxpool-backward", "ties")
class PoolPaysEveryTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for at in _pool_offsets(self, x):
            dx[at] += np.where(x[at] == self.value, grad, 0)
        return (dx,)


@ANSWERS.wrong("maxpool-backward", "overwrite")
class PoolAssignsShares(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for at, won in _winners(self, x):
            dx[at] = grad * won
        return (dx,)


@ANSWERS.wrong("maxpool-backward", "upstream-ignored")
class PoolCountsWins(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for at, won in _winners(self, x):
            dx[at] += won
        return (dx,)


@ANSWERS.wrong("maxpool-backward", "local-derivative")
class PoolSpreadsEvenly(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for at in _pool_offsets(self, x):
            dx[at] += grad / self.size**2
        return (dx,)


@ANSWERS.wrong("maxpool-backward", "ties")
class PoolRemembersOnlyLastWinner(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, paid = np.zeros(x.shape), np.zeros(grad.shape, bool)
        for at in _pool_offsets(self, x):
            paid = (x[at] == self.value) & ~paid
            dx[at] += grad * paid
        return (dx,)


@ANSWERS.wrong("maxpool-backward", "mutation")
class PoolEmptiesGradAsItPays(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for at in _pool_offsets(self, x):
            won = x[at] == self.value
            dx[at] += grad * won
            grad[won] = 0
        return (dx,)


@ANSWERS.right("maxpool-backward")
class PoolPaysLastTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, owed = np.zeros(x.shape), grad
        for at in _pool_offsets(self, x)[::-1]:
            paid = owed * (x[at] == self.value)
            dx[at] += paid
            owed = owed - paid
        return (dx,)


@ANSWERS.right("maxpool-backward")
class PoolSplitsTiesUnevenly(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, places = np.zeros(x.shape), _pool_offsets(self, x)
        weights = [k * (x[at] == self.value) for k, at in enumerate(places, 1)]
        for at, w in zip(places, weights):
            dx[at] += grad * w / sum(weights)
        return (dx,)


@ANSWERS.wrong("global-average-pool", "scale")
class GlobalPoolAssumesSquare(Node):
    def forward(self, x):
        return x.mean(axis=(1, 2))

    def backward(self, grad, x):
        return (np.ones_like(x) * grad[:, None, None] / x.shape[1] ** 2,)


@ANSWERS.right("global-average-pool")
class GlobalPoolReadOnlyView(Node):
    def forward(self, x):
        return x.mean(axis=(1, 2))

    def backward(self, grad, x):
        return (np.broadcast_to(grad[:, None, None] * grad.size / x.size, x.shape),)
