"""Wrong answers. Model-written and model-labelled, without sight of the checker."""
# ruff: noqa: B905, RET503, RET504

import graphlib

import numpy as np

from minigraph import (
    MSE,
    Add,
    Linear,
    Mul,
    Node,
    ReLU,
    Variable,
    forward_and_backward,
    topological_sort,
)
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


@ANSWERS.wrong("add-forward", "wrong-forward")
class AddOnlyFirstTwo(Node):
    def forward(self, *xs):
        return xs[0] + xs[1]


@ANSWERS.wrong("add-forward", "wrong-forward")
class AddCountsFirstTwice(Node):
    def forward(self, *xs):
        total = xs[0]
        for x in xs:
            total = total + x
        return total


@ANSWERS.wrong("add-forward", "shape")
class AddCollapsesEachInput(Node):
    def forward(self, *xs):
        return sum(np.sum(x) for x in xs)


@ANSWERS.wrong("add-forward", "crash", "shape")
class AddStacksInputs(Node):
    def forward(self, *xs):
        return np.sum(np.stack(xs), axis=0)


@ANSWERS.wrong("add-forward", "mutation")
class AddIntoLastInput(Node):
    def forward(self, *xs):
        *rest, total = np.broadcast_arrays(*xs)
        total = xs[-1] if xs[-1].shape == total.shape else total.copy()
        for x in rest:
            total += x
        return total


@ANSWERS.wrong("add-forward", "stale-state")
class AddKeepsTotalOnSelf(Node):
    def forward(self, *xs):
        for x in xs:
            self.total = getattr(self, "total", 0) + x
        return self.total


@ANSWERS.wrong("mul-forward", "wrong-forward")
class MulReturnsInsideLoop(Node):
    def forward(self, *xs):
        product = xs[0]
        for x in xs[1:]:
            product = product * x
            return product


@ANSWERS.wrong("mul-forward", "wrong-forward", "not-written")
class MulStartsAtZero(Node):
    def forward(self, *xs):
        product = 0
        for x in xs:
            product = product * x
        return product


@ANSWERS.wrong("mul-forward", "mutation", "wrong-forward", "crash")
class MulThirdInputIsOut(Node):
    def forward(self, *xs):
        return np.multiply(*xs)


@ANSWERS.wrong("average-forward", "wrong-forward")
class AverageAlwaysHalves(Node):
    def forward(self, *xs):
        return sum(xs) / 2


@ANSWERS.wrong("average-forward", "wrong-forward")
class AverageOfRunningPairs(Node):
    def forward(self, *xs):
        mean = xs[0]
        for x in xs[1:]:
            mean = (mean + x) / 2
        return mean


@ANSWERS.wrong("first-graph", "structure")
def graph_uses_a_twice(a, b, c):
    return Mul(Add(a, b), Add(a, c))


@ANSWERS.wrong("first-graph", "structure")
def graph_swaps_operations(a, b, c):
    return Add(Mul(a, b), Mul(b, c))


@ANSWERS.wrong("first-graph", "crash")
def graph_adds_values(a, b, c):
    return Mul(a.value + b.value, b.value + c.value)


@ANSWERS.wrong("in-degrees", "formula", None)
def degrees_count_outgoing(edges):
    return {node: len(consumers) for node, consumers in edges.items()}


@ANSWERS.wrong("in-degrees", "formula", None)
def degrees_count_double_edge_once(edges):
    return {node: sum(node in consumers for consumers in edges.values()) for node in edges}


@ANSWERS.wrong("in-degrees", "order", None)
def degrees_omit_sources(edges):
    return {node: count for node, count in count_arrivals(edges).items() if count}


@ANSWERS.wrong("sort", "order")
def sort_breadth_first(edges):
    order = [node for node, count in count_arrivals(edges).items() if count == 0]
    for node in order:
        order.extend(c for c in dict.fromkeys(edges[node]) if c not in order)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("sort", "order")
def sort_postorder_not_reversed(edges):
    order, active = [], set()

    def visit(node):
        if node in active:
            raise ValueError("cycle")
        if node not in order:
            active.add(node)
            for consumer in edges[node]:
                visit(consumer)
            active.remove(node)
            order.append(node)

    for node in edges:
        visit(node)
    return order


@ANSWERS.wrong("sort", "order", None)
def sort_sees_cycle_only_without_sources(edges):
    counts = count_arrivals(edges)
    order = [node for node in edges if counts[node] == 0]
    if edges and not order:
        raise ValueError("cycle")
    for node in order:
        for consumer in edges[node]:
            counts[consumer] -= 1
            if counts[consumer] == 0:
                order.append(consumer)
    return order


@ANSWERS.wrong("sort", "mutation")
def sort_pops_consumer_lists(edges):
    counts, edges = count_arrivals(edges), edges.copy()
    order = [node for node in edges if counts[node] == 0]
    for node in order:
        while edges[node]:
            consumer = edges[node].pop()
            counts[consumer] -= 1
            if counts[consumer] == 0:
                order.append(consumer)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("sort", "order", "crash")
def sort_lowers_double_edge_once(edges):
    counts = count_arrivals(edges)
    order = [node for node in edges if counts[node] == 0]
    for node in order:
        for consumer in set(edges[node]):
            counts[consumer] -= 1
            if counts[consumer] == 0:
                order.append(consumer)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("sort", "crash")
def sort_compares_nodes(edges):
    counts = count_arrivals(edges)
    order = sorted(node for node in edges if counts[node] == 0)
    for node in order:
        for consumer in edges[node]:
            counts[consumer] -= 1
            if counts[consumer] == 0:
                order.append(consumer)
    if len(order) < len(edges):
        raise ValueError("cycle")
    return order


@ANSWERS.wrong("sort", "too-slow")
def sort_spins_on_cycle(edges):
    order = []
    while len(order) < len(edges):
        left = [node for node in edges if node not in order]
        waiting = {consumer for node in left for consumer in edges[node]}
        order += [node for node in left if node not in waiting]
    return order


@ANSWERS.wrong("sort", "too-slow")
def sort_by_uncached_height(edges):
    def height(node, path):
        if node in path:
            raise ValueError("cycle")
        return 1 + max([height(c, path | {node}) for c in edges[node]], default=0)

    return sorted(edges, key=lambda node: -height(node, set()))


@ANSWERS.wrong("sort", "borrowed")
def sort_with_graphlib(edges):
    return list(graphlib.TopologicalSorter(edges).static_order())[::-1]


@ANSWERS.wrong("forward-pass", "stale-state")
def pass_skips_computed_nodes(order):
    for node in order:
        if node.value is None:
            node.value = node.forward(*values_of(node))


@ANSWERS.wrong("forward-pass", "not-written", None)
def pass_drops_results(order):
    for node in order:
        node.forward(*values_of(node))


@ANSWERS.wrong("forward-pass", "crash", "stale-state")
def pass_stores_after_computing_all(order):
    results = [node.forward(*values_of(node)) for node in order]
    for node, result in zip(order, results):
        node.value = result


@ANSWERS.wrong("needed-nodes", "order", None)
def needed_omits_target(target):
    seen, todo = set(), [target]
    while todo:
        new = set(todo.pop().inputs) - seen
        seen |= new
        todo.extend(new)
    return seen


@ANSWERS.wrong("needed-nodes", "too-slow")
def needed_walks_every_path(target):
    seen, todo = set(), [target]
    while todo:
        node = todo.pop()
        seen.add(node)
        todo.extend(node.inputs)
    return seen


@ANSWERS.wrong("needed-nodes", "mutation")
def needed_uses_inputs_as_todo(target):
    seen, todo = {target}, target.inputs
    while todo:
        node = todo.pop()
        if node not in seen:
            seen.add(node)
            todo.extend(node.inputs)
    return seen


@ANSWERS.wrong("linear-forward", "wrong-forward")
class LinearSubtractsBias(Node):
    def forward(self, X, W, b):
        return X @ W - b


@ANSWERS.wrong("linear-forward", "wrong-forward")
class LinearAddsBiasToWeights(Node):
    def forward(self, X, W, b):
        return X @ (W + b)


@ANSWERS.wrong("linear-forward", "shape", "transposed")
class LinearReturnsColumns(Node):
    def forward(self, X, W, b):
        return W.T @ X.T + b[:, None]


@ANSWERS.wrong("linear-forward", "shape")
class LinearSqueezes(Node):
    def forward(self, X, W, b):
        return np.squeeze(X @ W + b)


@ANSWERS.wrong("sigmoid-forward", "wrong-forward")
class SigmoidMirrored(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(x))


@ANSWERS.wrong("sigmoid-forward", "wrong-forward")
class SigmoidClipsAtFive(Node):
    def forward(self, x):
        return 1 / (1 + np.exp(-np.clip(x, -5, 5)))


@ANSWERS.wrong("sigmoid-forward", "unstable")
class SigmoidBranchesSwapped(Node):
    def forward(self, x):
        return np.where(x < 0, 1 / (1 + np.exp(-x)), np.exp(x) / (1 + np.exp(x)))


@ANSWERS.wrong("sigmoid-forward", "crash")
class SigmoidUsesIfOnArray(Node):
    def forward(self, x):
        if x >= 0:
            return 1 / (1 + np.exp(-x))
        return np.exp(x) / (1 + np.exp(x))


@ANSWERS.wrong("mse-forward", "wrong-forward")
class MSESquaresTheMean(Node):
    def forward(self, y, a):
        return np.mean(y - a) ** 2


@ANSWERS.wrong("mse-forward", "wrong-forward")
class MSEIsVariance(Node):
    def forward(self, y, a):
        return np.var(y - a)


@ANSWERS.wrong("mse-forward", "shape")
class MSEPerColumn(Node):
    def forward(self, y, a):
        return np.mean((y - a) ** 2, axis=0)


@ANSWERS.wrong("mse-forward", "mutation")
class MSESubtractsInPlace(Node):
    def forward(self, y, a):
        y -= a
        return np.mean(y**2)


@ANSWERS.wrong("mse-forward", "borrowed")
class MSEExtendsTheLibrary(MSE):
    pass


@ANSWERS.wrong("huber-forward", "wrong-forward")
class HuberTestsSignedError(Node):
    def forward(self, y, a):
        e = y - a
        return np.mean(np.where(e <= 1, e**2 / 2, abs(e) - 0.5))


@ANSWERS.wrong("huber-forward", "wrong-forward")
class HuberChoosesOnceForAll(Node):
    def forward(self, y, a):
        e = abs(y - a)
        return np.mean(e**2 / 2 if np.all(e <= 1) else e - 0.5)


@ANSWERS.wrong("central-difference", "scale", "formula")
def central_multiplies_by_h(function, x, h):
    return (function(x + h) - function(x - h)) / 2 * h


@ANSWERS.wrong("central-difference", "formula")
def central_with_half_steps(function, x, h):
    return (function(x + h / 2) - function(x - h / 2)) / h


@ANSWERS.wrong("central-difference", "sign")
def central_down_minus_up(function, x, h):
    return (function(x - h) - function(x + h)) / (2 * h)


@ANSWERS.wrong("second-difference", "scale", "formula")
def second_divides_once(function, x, h):
    return (function(x + h) - 2 * function(x) + function(x - h)) / h


@ANSWERS.wrong("second-difference", "scale")
def second_run_is_two_h(function, x, h):
    right, left = (function(x + h) - function(x)) / h, (function(x) - function(x - h)) / h
    return (right - left) / (2 * h)


@ANSWERS.wrong("numeric-gradient", "scale")
def numeric_steps_back_only_to_x(function, x):
    x, out = x.copy(), np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        x[i] += 1e-5
        up = function(x)
        x[i] -= 1e-5
        out[i] = (up - function(x)) / 2e-5
    return out


@ANSWERS.wrong("numeric-gradient", "mutation")
def numeric_leaves_x_lowered(function, x):
    out = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        x[i] += 1e-7
        up = function(x)
        x[i] -= 2e-7
        out[i] = (up - function(x)) / 2e-7
    return out


@ANSWERS.wrong("numeric-gradient", "formula", None)
def numeric_nudges_all_at_once(function, x):
    return np.full(x.shape, (function(x + 1e-5) - function(x - 1e-5)) / 2e-5)


@ANSWERS.wrong("numeric-gradient", "shape")
def numeric_stays_flat(function, x):
    steps = 1e-5 * np.eye(x.size).reshape(x.size, *x.shape)
    return np.array([(function(x + d) - function(x - d)) / 2e-5 for d in steps])


@ANSWERS.wrong("numeric-gradient", "not-written", None)
def numeric_up_and_down_are_one_array(function, x):
    out = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        up = down = x.copy()
        up[i] += 1e-5
        down[i] -= 1e-5
        out[i] = (function(up) - function(down)) / 2e-5
    return out


@ANSWERS.wrong("numeric-gradient", "unstable")
def numeric_step_relative_to_entry(function, x):
    out = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        d = np.zeros(x.shape)
        d[i] = 1e-5 * x[i]
        out[i] = (function(x + d) - function(x - d)) / (2 * d[i])
    return out


@ANSWERS.wrong("numeric-gradient", "stale-state", "formula", None)
def numeric_step_never_cleared(function, x):
    out, d = np.zeros(x.shape), np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        d[i] = 1e-5
        out[i] = (function(x + d) - function(x - d)) / 2e-5
    return out


@ANSWERS.wrong("relative-error", "formula", "unstable")
def relative_adds_epsilon(a, b):
    return abs(a - b).max() / (max(abs(a).max(), abs(b).max()) + 1e-8)


@ANSWERS.wrong("relative-error", "unstable")
def relative_divides_zero_by_zero(a, b):
    return abs(a - b).max() / max(abs(a).max(), abs(b).max())


@ANSWERS.wrong("relative-error", "formula")
def relative_abs_after_max(a, b):
    size = max(abs(a).max(), abs(b).max())
    return abs((a - b).max()) / size if size else 0.0


@ANSWERS.wrong("unbroadcast", "shape")
def unbroadcast_only_leading(grad, shape):
    return grad.sum(axis=tuple(range(grad.ndim - len(shape))))


@ANSWERS.wrong("unbroadcast", "scale")
def unbroadcast_averages(grad, shape):
    return sum_to(grad, shape) * np.prod(shape) / grad.size


@ANSWERS.wrong("unbroadcast", "shape")
def unbroadcast_drops_kept_axes(grad, shape):
    grad = grad.sum(axis=tuple(range(grad.ndim - len(shape))))
    return grad.sum(axis=tuple(i for i, n in enumerate(shape) if n == 1))


@ANSWERS.wrong("add-backward", "upstream-ignored")
class AddBackOnes(given("add-forward")):
    def backward(self, grad, *xs):
        return [sum_to(np.ones_like(grad), x.shape) for x in xs]


@ANSWERS.wrong("add-backward", "scale")
class AddBackSplitsEvenly(given("add-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad / len(xs), x.shape) for x in xs]


@ANSWERS.wrong("add-backward", "order")
class AddBackAlwaysTwo(given("add-forward")):
    def backward(self, grad, *xs):
        return sum_to(grad, xs[0].shape), sum_to(grad, xs[1].shape)


@ANSWERS.wrong("add-backward", "order")
class AddBackReturnsGenerator(given("add-forward")):
    def backward(self, grad, *xs):
        return (sum_to(grad, x.shape) for x in xs)


@ANSWERS.wrong("add-backward", "local-derivative")
class AddBackTimesInput(given("add-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * x, x.shape) for x in xs]


@ANSWERS.wrong("add-backward", "wrong-axis")
class AddBackFillsWithTotal(given("add-forward")):
    def backward(self, grad, *xs):
        return [grad if x.shape == grad.shape else np.full(x.shape, grad.sum()) for x in xs]


@ANSWERS.wrong("mul-backward", "unstable")
class MulBackDividesOutput(given("mul-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * self.value / x, x.shape) for x in xs]


@ANSWERS.wrong("mul-backward", "local-derivative", None)
class MulBackSkipsEqualValues(given("mul-forward")):
    def backward(self, grad, *xs):
        out = []
        for x in xs:
            share = grad
            for other in xs:
                if not np.array_equal(other, x):
                    share = share * other
            out.append(sum_to(share, x.shape))
        return out


@ANSWERS.wrong("mul-backward", "local-derivative")
class MulBackOnlyNeighbour(given("mul-forward")):
    def backward(self, grad, *xs):
        return [sum_to(grad * xs[i - 1], x.shape) for i, x in enumerate(xs)]


@ANSWERS.wrong("mul-backward", "mutation")
class MulBackMultipliesIntoGrad(given("mul-forward")):
    def backward(self, grad, *xs):
        out = []
        for i, x in enumerate(xs):
            share = grad
            for other in xs[:i] + xs[i + 1 :]:
                share *= other
            out.append(sum_to(share, x.shape))
        return out


@ANSWERS.wrong("mul-backward", "local-derivative", None)
class MulBackGradOncePerFactor(given("mul-forward")):
    def backward(self, grad, *xs):
        out = []
        for i, x in enumerate(xs):
            share = 1
            for other in xs[:i] + xs[i + 1 :]:
                share = share * grad * other
            out.append(sum_to(share, x.shape))
        return out


@ANSWERS.wrong("backward-pass", "stale-state")
def back_resets_only_none(order):
    for node in order:
        if node.grad is None:
            node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            source.grad = source.grad + share


@ANSWERS.wrong("backward-pass", "mutation")
def back_reverses_callers_list(order):
    order.reverse()
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[0].grad = np.ones_like(order[0].value)
    for node in order:
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            source.grad = source.grad + share


@ANSWERS.wrong("backward-pass", "order")
def back_goes_forward(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in order:
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            source.grad = source.grad + share


@ANSWERS.wrong("backward-pass", "scale")
def back_seeds_with_loss(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = order[-1].value
    for node in reversed(order):
        for source, share in zip(node.inputs, node.backward(node.grad, *values_of(node))):
            source.grad = source.grad + share


@ANSWERS.wrong("backward-pass", "overwrite")
def back_dict_loses_repeated_input(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        shares = dict(zip(node.inputs, node.backward(node.grad, *values_of(node))))
        for source, share in shares.items():
            source.grad = source.grad + share


@ANSWERS.wrong("backward-pass", "mutation")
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


@ANSWERS.wrong("backward-pass", "upstream-ignored")
def back_sends_ones(order):
    for node in order:
        node.grad = np.zeros_like(node.value)
    order[-1].grad = np.ones_like(order[-1].value)
    for node in reversed(order):
        shares = node.backward(np.ones_like(node.value), *values_of(node))
        for source, share in zip(node.inputs, shares):
            source.grad = source.grad + share


@ANSWERS.wrong("maximum", "local-derivative", "order")
class MaximumPaysTheSmaller(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, a, b):
        return sum_to(grad * (a < b), a.shape), sum_to(grad * (b < a), b.shape)


@ANSWERS.wrong("maximum", "shape")
class MaximumKeepsBroadcast(Node):
    def forward(self, a, b):
        return np.maximum(a, b)

    def backward(self, grad, a, b):
        return grad * (a > b), grad * (b > a)


@ANSWERS.wrong("sigmoid-backward", "local-derivative")
class SigmoidBackTreatsInputAsOutput(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * x * (1 - x),)


@ANSWERS.wrong("sigmoid-backward", "local-derivative")
class SigmoidBackTanhSlope(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * (1 - self.value**2),)


@ANSWERS.wrong("sigmoid-backward", "order")
class SigmoidBackMissingComma(given("sigmoid-forward")):
    def backward(self, grad, x):
        return grad * self.value * (1 - self.value)


@ANSWERS.wrong("sigmoid-backward", "unstable")
class SigmoidBackQuotientOverflows(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * np.exp(-x) / (1 + np.exp(-x)) ** 2,)


@ANSWERS.wrong("sigmoid-backward", "stale-state", "mutation")
class SigmoidBackEditsOutput(given("sigmoid-forward")):
    def backward(self, grad, x):
        s = self.value
        s *= 1 - s
        return (grad * s,)


@ANSWERS.wrong("sigmoid-backward", "crash")
class SigmoidBackReadsUnsavedCache(given("sigmoid-forward")):
    def backward(self, grad, x):
        return (grad * self.sig * (1 - self.sig),)


@ANSWERS.wrong("mse-backward", "sign")
class MSEBackSameSignForBoth(given("mse-forward")):
    def backward(self, grad, y, a):
        d = grad * 2 * (a - y) / a.size
        return d, d


@ANSWERS.wrong("mse-backward", "scale")
class MSEBackDividesByLastAxis(given("mse-forward")):
    def backward(self, grad, y, a):
        d = grad * 2 * (a - y) / np.atleast_1d(a).shape[-1]
        return -d, d


@ANSWERS.wrong("mse-backward", "upstream-ignored")
class MSEBackGradOnlyForA(given("mse-forward")):
    def backward(self, grad, y, a):
        d = 2 * (a - y) / a.size
        return -d, grad * d


@ANSWERS.wrong("mse-backward", "not-written", "local-derivative", None)
class MSEBackZerosForY(given("mse-forward")):
    def backward(self, grad, y, a):
        return np.zeros_like(y), grad * 2 * (a - y) / a.size


@ANSWERS.wrong("mse-backward", "local-derivative")
class MSEBackKeepsSquare(given("mse-forward")):
    def backward(self, grad, y, a):
        d = grad * 2 * (a - y) ** 2 / a.size
        return -d, d


@ANSWERS.wrong("mse-backward", "order")
class MSEBackOnlyOneGradient(given("mse-forward")):
    def backward(self, grad, y, a):
        return (grad * 2 * (a - y) / a.size,)


@ANSWERS.wrong("linear-backward", "scale")
class LinearBackMeanBias(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.mean(axis=0)


@ANSWERS.wrong("linear-backward", "order")
class LinearBackWeightsFirst(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return X.T @ grad, grad @ W.T, grad.sum(axis=0)


@ANSWERS.wrong("linear-backward", "transposed")
class LinearBackGradTransposedFirst(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, grad.T @ X, grad.sum(axis=0)


@ANSWERS.wrong("linear-backward", "transposed")
class LinearBackReshapesForTranspose(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.reshape(W.shape[::-1]), X.T @ grad, grad.sum(axis=0)


@ANSWERS.wrong("linear-backward", "wrong-axis")
class LinearBackBiasOverNeurons(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.sum(axis=1)


@ANSWERS.wrong("linear-backward", "shape")
class LinearBackBiasKeepdims(given("linear-forward")):
    def backward(self, grad, X, W, b):
        return grad @ W.T, X.T @ grad, grad.sum(axis=0, keepdims=True)


@ANSWERS.wrong("linear-backward", "overwrite")
class LinearBackKeepsLastExample(given("linear-forward")):
    def backward(self, grad, X, W, b):
        for row, g in zip(X, grad):
            dW = np.outer(row, g)
        return grad @ W.T, dW, grad.sum(axis=0)


@ANSWERS.wrong("swish-repair", "upstream-ignored")
class SwishGradOnOtherTerm(Node):
    def forward(self, x):
        return x / (1 + np.exp(-x))

    def backward(self, grad, x):
        s = 1 / (1 + np.exp(-x))
        return (s + grad * x * s * (1 - s),)


@ANSWERS.wrong("swish-repair", "local-derivative")
class SwishTakesOutputForSigmoid(Node):
    def forward(self, x):
        return x / (1 + np.exp(-x))

    def backward(self, grad, x):
        s = self.value
        return (grad * (s + x * s * (1 - s)),)


@ANSWERS.wrong("sgd-update", "not-written", None)
def sgd_rebinds_local(trainables, learning_rate):
    for node in trainables:
        value = node.value
        value = value - learning_rate * node.grad


@ANSWERS.wrong("sgd-update", "mutation")
def sgd_scales_grad_in_place(trainables, learning_rate):
    for node in trainables:
        node.grad *= learning_rate
        node.value = node.value - node.grad


@ANSWERS.wrong("sgd-update", "formula")
def sgd_rate_on_everything(trainables, learning_rate):
    for node in trainables:
        node.value = learning_rate * (node.value - node.grad)


@ANSWERS.wrong("sgd-update", "scale")
def sgd_divides_by_count(trainables, learning_rate):
    for node in trainables:
        node.value = node.value - learning_rate * node.grad / len(trainables)


@ANSWERS.wrong("sgd-update", "sign")
def sgd_double_negative(trainables, learning_rate):
    for node in trainables:
        step = -learning_rate * node.grad
        node.value = node.value - step


@ANSWERS.wrong("standardise", "leak")
def standardise_test_by_own_deviation(train, test):
    return (train - train.mean(0)) / train.std(0), (test - train.mean(0)) / test.std(0)


@ANSWERS.wrong("standardise", "formula")
def standardise_by_variance(train, test):
    return tuple((x - train.mean(0)) / train.var(0) for x in (train, test))


@ANSWERS.wrong("standardise", "wrong-axis")
def standardise_whole_table(train, test):
    return tuple((x - train.mean()) / train.std() for x in (train, test))


@ANSWERS.wrong("standardise", "formula", None)
def standardise_test_by_scaled_train(train, test):
    train = (train - train.mean(0)) / train.std(0)
    return train, (test - train.mean(0)) / train.std(0)


@ANSWERS.wrong("minibatches", "rows")
def batches_drop_short_one(n, batch_size, rng):
    rows = rng.permutation(n)
    return [rows[i * batch_size : (i + 1) * batch_size] for i in range(n // batch_size)]


@ANSWERS.wrong("minibatches", "rows")
def batches_reshuffle_each_time(n, batch_size, rng):
    return [rng.permutation(n)[i : i + batch_size] for i in range(0, n, batch_size)]


@ANSWERS.wrong("minibatches", "randomness")
def batches_shuffle_only_within(n, batch_size, rng):
    return [rng.permutation(np.arange(n)[i : i + batch_size]) for i in range(0, n, batch_size)]


@ANSWERS.wrong("minibatches", "randomness")
def batches_use_own_seed(n, batch_size, rng):
    rows = np.random.default_rng(0).permutation(n)
    return [rows[i : i + batch_size] for i in range(0, n, batch_size)]


@ANSWERS.wrong("training-loop", "order", None)
def train_updates_after_all_batches(order, X, y, trainables, batches, learning_rate):
    losses = []
    for X.value, y.value in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
    for node in trainables:
        node.value = node.value - learning_rate * node.grad
    return losses


@ANSWERS.wrong("training-loop", "rows", "stale-state")
def train_feeds_only_first_batch(order, X, y, trainables, batches, learning_rate):
    losses = []
    X.value, y.value = batches[0]
    for _ in batches:
        forward_and_backward(order)
        losses.append(float(order[-1].value))
        for node in trainables:
            node.value = node.value - learning_rate * node.grad
    return losses


@ANSWERS.wrong("clip-gradients", "formula")
def clip_each_node_alone(trainables, max_norm):
    for node in trainables:
        norm = np.sqrt(np.sum(node.grad**2))
        if norm > max_norm:
            node.grad = node.grad * max_norm / norm


@ANSWERS.wrong("clip-gradients", "formula")
def clip_also_enlarges(trainables, max_norm):
    norm = np.sqrt(sum(np.sum(node.grad**2) for node in trainables)) or 1
    for node in trainables:
        node.grad = node.grad * max_norm / norm


@ANSWERS.wrong("relu-forward", "wrong-forward")
class ReLUIsAStep(Node):
    def forward(self, x):
        return np.where(x > 0, 1.0, 0.0)


@ANSWERS.wrong("relu-forward", "mutation")
class ReLUZeroesItsInput(Node):
    def forward(self, x):
        x[x < 0] = 0
        return x


@ANSWERS.wrong("relu-backward", "local-derivative")
class ReLUBackMasksByGrad(given("relu-forward")):
    def backward(self, grad, x):
        return (np.maximum(grad, 0),)


@ANSWERS.wrong("relu-backward", "local-derivative")
class ReLUBackTimesOutput(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * self.value,)


@ANSWERS.wrong("relu-backward", "unstable")
class ReLUBackOutputOverInput(given("relu-forward")):
    def backward(self, grad, x):
        return (grad * self.value / x,)


@ANSWERS.wrong("relu-backward", "upstream-ignored")
class ReLUBackMaskAlone(given("relu-forward")):
    def backward(self, grad, x):
        return (np.where(x > 0, 1.0, 0.0),)


@ANSWERS.wrong("dense", "scale", "formula")
def dense_passes_variance(x, n_in, n_out, rng):
    W, b = Variable(rng.normal(0, 2 / n_in, (n_in, n_out))), Variable(np.zeros(n_out))
    return Linear(x, W, b), [W, b]


@ANSWERS.wrong("dense", "randomness")
def dense_draws_one_number(x, n_in, n_out, rng):
    W = Variable(np.full((n_in, n_out), rng.normal(0, np.sqrt(2 / n_in))))
    b = Variable(np.zeros(n_out))
    return Linear(x, W, b), [W, b]


@ANSWERS.wrong("dense", "structure")
def dense_returns_unused_variables(x, n_in, n_out, rng):
    W, b = rng.normal(0, np.sqrt(2 / n_in), (n_in, n_out)), np.zeros(n_out)
    return Linear(x, Variable(W), Variable(b)), [Variable(W), Variable(b)]


@ANSWERS.wrong("model", "structure")
def model_finds_last_layer_by_size(x, sizes, rng):
    trainables = []
    for n_in, n_out in zip(sizes, sizes[1:]):
        x, new = given("dense")(x, n_in, n_out, rng)
        trainables += new
        if n_out != sizes[-1]:
            x = ReLU(x)
    return x, trainables


@ANSWERS.wrong("model", "structure")
def model_rectifies_input(x, sizes, rng):
    trainables = []
    for n_in, n_out in zip(sizes, sizes[1:]):
        x, new = given("dense")(ReLU(x), n_in, n_out, rng)
        trainables += new
    return x, trainables


@ANSWERS.wrong("train-step", "mutation", None)
def step_moves_data_too(loss, feed, learning_rate):
    order = topological_sort(feed, target=loss)
    forward_and_backward(order)
    for node in order:
        if not node.inputs and node.grad is not None:
            node.value = node.value - learning_rate * node.grad
    return float(loss.value)


@ANSWERS.wrong("train-step", "order", None)
def step_reports_loss_afterwards(loss, feed, learning_rate):
    order = topological_sort(feed, target=loss)
    forward_and_backward(order)
    for node in order:
        if isinstance(node, Variable):
            node.value = node.value - learning_rate * node.grad
    forward_and_backward(order)
    return float(loss.value)


@ANSWERS.wrong("leaky-relu", "wrong-forward")
class LeakyLeaksOneHundredth(Node):
    def forward(self, x):
        return np.where(x > 0, x, 0.01 * x)

    def backward(self, grad, x):
        return (np.where(x > 0, grad, 0.01 * grad),)


@ANSWERS.wrong("leaky-relu", "upstream-ignored")
class LeakyLeakWithoutGrad(Node):
    def forward(self, x):
        return np.where(x > 0, x, 0.1 * x)

    def backward(self, grad, x):
        return (np.where(x > 0, grad, 0.1),)


@ANSWERS.wrong("validation-split", "rows")
def split_shuffles_x_and_y_apart(x, y, fraction, rng):
    k, x, y = round(len(x) * fraction), rng.permutation(x), rng.permutation(y)
    return x[k:], y[k:], x[:k], y[:k]


@ANSWERS.wrong("validation-split", "leak")
def split_trains_on_everything(x, y, fraction, rng):
    held = rng.permutation(len(x))[: round(len(x) * fraction)]
    return x, y, x[held], y[held]


@ANSWERS.wrong("validation-split", "rows", "formula")
def split_rounds_down(x, y, fraction, rng):
    rows, k = rng.permutation(len(x)), int(len(x) * fraction)
    return x[rows[k:]], y[rows[k:]], x[rows[:k]], y[rows[:k]]


@ANSWERS.wrong("early-stopping", "ties", "formula")
def stop_counts_from_last_best(losses, patience):
    return losses[::-1].index(min(losses)) >= patience


@ANSWERS.wrong("early-stopping", "formula", None)
def stop_one_epoch_early(losses, patience):
    return len(losses) - losses.index(min(losses)) >= patience


@ANSWERS.wrong("weight-decay", "formula")
def decay_outside_the_rate(trainables, learning_rate, decay):
    for node in trainables:
        node.value = node.value - learning_rate * node.grad - decay * node.value


@ANSWERS.wrong("weight-decay", "sign", "formula")
def decay_grows_weights(trainables, learning_rate, decay):
    for node in trainables:
        node.value = node.value - learning_rate * (node.grad - decay * node.value)


@ANSWERS.wrong("weight-decay", "mutation")
def decay_stored_in_grad(trainables, learning_rate, decay):
    for node in trainables:
        node.grad = node.grad + decay * node.value
        node.value = node.value - learning_rate * node.grad


@ANSWERS.wrong("dropout-forward", "wrong-forward")
class DropoutDividesByObservedShare(Node):
    def forward(self, x, mask, rate):
        return x * mask / max(mask.mean(), 1e-12)


@ANSWERS.wrong("dropout-forward", "wrong-forward")
class DropoutMaskInverted(Node):
    def forward(self, x, mask, rate):
        return x * (1 - mask) / (1 - rate)


@ANSWERS.wrong("dropout-backward", "scale")
class DropoutBackTimesKeep(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad * mask * (1 - rate), np.zeros_like(mask), np.zeros_like(rate)


@ANSWERS.wrong("dropout-backward", "local-derivative")
class DropoutBackNoMask(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad / (1 - rate), np.zeros_like(mask), np.zeros_like(rate)


@ANSWERS.wrong("dropout-backward", "shape")
class DropoutBackRateShapedLikeX(given("dropout-forward")):
    def backward(self, grad, x, mask, rate):
        return grad * mask / (1 - rate), np.zeros_like(x), np.zeros_like(x)


@ANSWERS.wrong("l1-penalty", "wrong-forward")
class L1IsMatrixNorm(Node):
    def forward(self, W):
        return np.linalg.norm(np.atleast_1d(W), 1)

    def backward(self, grad, W):
        return (grad * np.sign(W),)


@ANSWERS.wrong("l1-penalty", "unstable")
class L1SlopeByDivision(Node):
    def forward(self, W):
        return abs(W).sum()

    def backward(self, grad, W):
        return (grad * W / abs(W),)


@ANSWERS.wrong("softmax-forward", "unstable")
class SoftmaxShiftsByMean(Node):
    def forward(self, x):
        e = np.exp(x - x.mean(axis=1, keepdims=True))
        return e / e.sum(axis=1, keepdims=True)


@ANSWERS.wrong("softmax-forward", "wrong-forward")
class SoftmaxShiftsByColumn(Node):
    def forward(self, x):
        e = np.exp(x - x.max(axis=0))
        return e / e.sum(axis=1, keepdims=True)


@ANSWERS.wrong("softmax-forward", "mutation")
class SoftmaxShiftsInPlace(Node):
    def forward(self, x):
        x -= x.max(axis=1, keepdims=True)
        return np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)


@ANSWERS.wrong("softmax-backward", "wrong-axis")
class SoftmaxBackSumsWholeBatch(given("softmax-forward")):
    def backward(self, grad, x):
        return (self.value * (grad - np.sum(grad * self.value)),)


@ANSWERS.wrong("softmax-backward", "local-derivative")
class SoftmaxBackUnweightedSum(given("softmax-forward")):
    def backward(self, grad, x):
        return (self.value * (grad - grad.sum(axis=1, keepdims=True)),)


@ANSWERS.wrong("cross-entropy-forward", "unstable", "wrong-forward")
class EntropyClipsProbability(Node):
    def forward(self, labels, logits):
        p = probabilities(logits)[np.arange(len(labels)), labels]
        return -np.mean(np.log(np.maximum(p, 1e-300)))


@ANSWERS.wrong("cross-entropy-forward", "wrong-forward")
class EntropyPicksWholeColumns(Node):
    def forward(self, labels, logits):
        s = logits - logits.max(axis=1, keepdims=True)
        return np.mean(np.log(np.exp(s).sum(axis=1, keepdims=True)) - s[:, labels])


@ANSWERS.wrong("cross-entropy-forward", "wrong-forward")
class EntropyPicksUnshiftedLogit(Node):
    def forward(self, labels, logits):
        s = logits - logits.max(axis=1, keepdims=True)
        return np.mean(np.log(np.exp(s).sum(axis=1)) - logits[np.arange(len(labels)), labels])


@ANSWERS.wrong("cross-entropy-backward", "scale")
class EntropyBackDividesBySize(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        d = probabilities(logits) - np.eye(logits.shape[1])[labels]
        return np.zeros(labels.shape), grad * d / logits.size


@ANSWERS.wrong("cross-entropy-backward", "local-derivative")
class EntropyBackUsesLogits(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        d = logits - np.eye(logits.shape[1])[labels]
        return np.zeros(labels.shape), grad * d / len(labels)


@ANSWERS.wrong("cross-entropy-backward", "unstable")
class EntropyBackUnshifted(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        p = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        return np.zeros(labels.shape), grad * (p - np.eye(p.shape[1])[labels]) / len(labels)


@ANSWERS.wrong("cross-entropy-backward", "order")
class EntropyBackLogitsFirst(given("cross-entropy-forward")):
    def backward(self, grad, labels, logits):
        d = probabilities(logits) - np.eye(logits.shape[1])[labels]
        return grad * d / len(labels), np.zeros(labels.shape)


@ANSWERS.wrong("accuracy", "scale")
def accuracy_in_percent(labels, logits):
    return 100 * np.mean(logits.argmax(axis=1) == labels)


@ANSWERS.wrong("accuracy", "wrong-axis")
def accuracy_flat_argmax(labels, logits):
    return np.mean(logits.argmax() == labels)


@ANSWERS.wrong("top-k-accuracy", "formula", "order")
def top_k_takes_smallest(labels, logits, k):
    return np.mean((np.argsort(logits, axis=1)[:, :k] == labels[:, None]).any(axis=1))


@ANSWERS.wrong("top-k-accuracy", "scale", "formula")
def top_k_averages_over_guesses(labels, logits, k):
    return np.mean(np.argsort(-logits, axis=1)[:, :k] == labels[:, None])


@ANSWERS.wrong("momentum", "stale-state")
class MomentumNeverStoresVelocity(MomentumSettings):
    def step(self, trainables):
        for node in trainables:
            v = self.momentum * self.v.get(node, 0) + node.grad
            node.value = node.value - self.learning_rate * v


@ANSWERS.wrong("momentum", "formula", "scale")
class MomentumIsRunningMean(MomentumSettings):
    def step(self, trainables):
        for node in trainables:
            self.v[node] = self.momentum * self.v.get(node, 0) + (1 - self.momentum) * node.grad
            node.value = node.value - self.learning_rate * self.v[node]


@ANSWERS.wrong("momentum", "stale-state", None)
class MomentumKeyedByShape(MomentumSettings):
    def step(self, trainables):
        for node in trainables:
            key = node.value.shape
            self.v[key] = self.momentum * self.v.get(key, 0) + node.grad
            node.value = node.value - self.learning_rate * self.v[key]


@ANSWERS.wrong("rmsprop", "formula")
class RMSPropWithoutRoot(RMSPropSettings):
    def step(self, trainables):
        for node in trainables:
            s = self.s[node] = self.decay * self.s.get(node, 0) + (1 - self.decay) * node.grad**2
            node.value = node.value - self.learning_rate * node.grad / (s + self.epsilon)


@ANSWERS.wrong("rmsprop", "unstable", "formula")
class RMSPropWithoutEpsilon(RMSPropSettings):
    def step(self, trainables):
        for node in trainables:
            s = self.s[node] = self.decay * self.s.get(node, 0) + (1 - self.decay) * node.grad**2
            node.value = node.value - self.learning_rate * node.grad / np.sqrt(s)


@ANSWERS.wrong("adam", "correction")
class AdamStoresCorrectedMeans(AdamSettings):
    def step(self, trainables):
        self.t += 1
        b1, b2 = self.beta1, self.beta2
        for node in trainables:
            m = self.m[node] = (b1 * self.m.get(node, 0) + (1 - b1) * node.grad) / (1 - b1**self.t)
            v = self.v[node] = (b2 * self.v.get(node, 0) + (1 - b2) * node.grad**2) / (
                1 - b2**self.t
            )
            node.value = node.value - self.learning_rate * m / (np.sqrt(v) + self.epsilon)


@ANSWERS.wrong("adam", "correction")
class AdamPowerOutsideBracket(AdamSettings):
    def step(self, trainables):
        self.t += 1
        b1, b2 = self.beta1, self.beta2
        for node in trainables:
            self.m[node] = b1 * self.m.get(node, 0) + (1 - b1) * node.grad
            self.v[node] = b2 * self.v.get(node, 0) + (1 - b2) * node.grad**2
            m, v = self.m[node] / (1 - b1) ** self.t, self.v[node] / (1 - b2) ** self.t
            node.value = node.value - self.learning_rate * m / (np.sqrt(v) + self.epsilon)


@ANSWERS.wrong("adam", "formula", None)
class AdamIgnoresGivenBetas(AdamSettings):
    def step(self, trainables):
        self.t += 1
        for node in trainables:
            self.m[node] = 0.9 * self.m.get(node, 0) + 0.1 * node.grad
            self.v[node] = 0.999 * self.v.get(node, 0) + 0.001 * node.grad**2
            m, v = self.m[node] / (1 - 0.9**self.t), self.v[node] / (1 - 0.999**self.t)
            node.value = node.value - self.learning_rate * m / (np.sqrt(v) + self.epsilon)


@ANSWERS.wrong("conv2d-forward", "wrong-forward")
class ConvBiasAtEveryOffset(ConvSettings):
    def forward(self, x, W, b):
        x = pad(x, self.padding)
        return sum(x[at] @ W[i, j] + b for i, j, at in offsets(x, *W.shape[:2], self.stride))


@ANSWERS.wrong("conv2d-forward", "wrong-forward", "window")
class ConvFlipsKernel(ConvSettings):
    def forward(self, x, W, b):
        x, W = pad(x, self.padding), W[::-1, ::-1]
        return sum(x[at] @ W[i, j] for i, j, at in offsets(x, *W.shape[:2], self.stride)) + b


@ANSWERS.wrong("conv2d-forward", "window", "shape")
class ConvForgetsPadding(ConvSettings):
    def forward(self, x, W, b):
        return sum(x[at] @ W[i, j] for i, j, at in offsets(x, *W.shape[:2], self.stride)) + b


@ANSWERS.wrong("conv2d-backward", "overwrite")
class ConvBackAssignsSlices(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p = self.padding
        padded = pad(x, p)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for i, j, at in offsets(padded, *W.shape[:2], self.stride):
            dW[i, j] = np.einsum("nhwc,nhwf->cf", padded[at], grad)
            dx[at] = grad @ W[i, j].T
        return dx[:, p : p + x.shape[1], p : p + x.shape[2]], dW, grad.sum(axis=(0, 1, 2))


@ANSWERS.wrong("conv2d-backward", "window")
class ConvBackCropsFromCorner(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        padded = pad(x, self.padding)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for i, j, at in offsets(padded, *W.shape[:2], self.stride):
            dW[i, j] = np.einsum("nhwc,nhwf->cf", padded[at], grad)
            dx[at] += grad @ W[i, j].T
        return dx[:, : x.shape[1], : x.shape[2]], dW, grad.sum(axis=(0, 1, 2))


@ANSWERS.wrong("conv2d-backward", "shape", "window")
class ConvBackCropEmptyWithoutPadding(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p = self.padding
        padded = pad(x, p)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for i, j, at in offsets(padded, *W.shape[:2], self.stride):
            dW[i, j] = np.einsum("nhwc,nhwf->cf", padded[at], grad)
            dx[at] += grad @ W[i, j].T
        return dx[:, p:-p, p:-p], dW, grad.sum(axis=(0, 1, 2))


@ANSWERS.wrong("conv2d-backward", "scale")
class ConvBackAveragesWeightsOverBatch(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        p = self.padding
        padded = pad(x, p)
        dx, dW = np.zeros(padded.shape), np.zeros(W.shape)
        for i, j, at in offsets(padded, *W.shape[:2], self.stride):
            dW[i, j] = np.einsum("nhwc,nhwf->cf", padded[at], grad) / len(x)
            dx[at] += grad @ W[i, j].T
        return dx[:, p : p + x.shape[1], p : p + x.shape[2]], dW, grad.sum(axis=(0, 1, 2))


@ANSWERS.wrong("maxpool-forward", "wrong-forward")
class PoolStartsFromZero(PoolSettings):
    def forward(self, x):
        best = 0
        for _, _, at in offsets(x, self.size, self.size, self.stride):
            best = np.maximum(best, x[at])
        return best


@ANSWERS.wrong("maxpool-forward", "window", "shape")
class PoolStrideIsSize(PoolSettings):
    def forward(self, x):
        return np.max([x[at] for _, _, at in offsets(x, self.size, self.size, self.size)], axis=0)


@ANSWERS.wrong("maxpool-backward", "ties")
class PoolBackPaysEveryTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for _, _, at in offsets(x, self.size, self.size, self.stride):
            dx[at] += np.where(x[at] == self.value, grad, 0)
        return (dx,)


@ANSWERS.wrong("maxpool-backward", "ties")
class PoolBackPaysNoTie(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, places = (
            np.zeros(x.shape),
            [at for _, _, at in offsets(x, self.size, self.size, self.stride)],
        )
        winners = sum(x[at] == self.value for at in places)
        for at in places:
            dx[at] += grad * (x[at] == self.value) * (winners == 1)
        return (dx,)


@ANSWERS.wrong("maxpool-backward", "local-derivative")
class PoolBackSpreadsEvenly(given("maxpool-forward")):
    def backward(self, grad, x):
        dx = np.zeros(x.shape)
        for _, _, at in offsets(x, self.size, self.size, self.stride):
            dx[at] += grad / self.size**2
        return (dx,)


@ANSWERS.wrong("maxpool-backward", "overwrite")
class PoolBackAssignsInOverlap(given("maxpool-forward")):
    def backward(self, grad, x):
        dx, places = (
            np.zeros(x.shape),
            [at for _, _, at in offsets(x, self.size, self.size, self.stride)],
        )
        winners = sum(x[at] == self.value for at in places)
        for at in places:
            dx[at] = grad * (x[at] == self.value) / winners
        return (dx,)


@ANSWERS.wrong("global-average-pool", "scale")
class GlobalPoolAssumesSquare(Node):
    def forward(self, x):
        return x.mean(axis=(1, 2))

    def backward(self, grad, x):
        return (np.ones_like(x) * grad[:, None, None] / x.shape[1] ** 2,)


@ANSWERS.wrong("global-average-pool", "shape")
class GlobalPoolNotSpread(Node):
    def forward(self, x):
        return x.mean(axis=(1, 2))

    def backward(self, grad, x):
        return (grad[:, None, None] / (x.shape[1] * x.shape[2]),)
