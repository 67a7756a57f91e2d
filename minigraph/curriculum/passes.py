"""The forward pass and the backward pass, tried on small graphs that record what is asked."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.checker import layout
from minigraph.checker.attempt import Attempt, Crash, Halt, numbers
from minigraph.checker.cases import Draw, RoundDraw
from minigraph.checker.exercise import Exercise
from minigraph.checker.report import Mistake
from minigraph.checker.trial import differing, near, require_unchanged
from minigraph.graph import Array, Input, Node, backward_pass, edges_of, forward_pass, kahn_sort
from minigraph.graph.passes import _pass_back, local_gradients
from minigraph.nodes import Add, Mul, Square, Sub, Sum


class Plus(Add):
    """Hands one array to all its inputs, as a learner's Add may."""

    def backward(self, grad: Array, *xs: Array) -> tuple[Array, ...]:
        return (grad,) * len(xs)


#: Each graph is a list of (name, kind, inputs), on the inputs x and y. The last node is the loss.
Plan = list[tuple[str, type[Node], str]]
_CHAIN: Plan = [("a", Square, "x"), ("loss", Sub, "y a")]
_FORK: Plan = [("a", Square, "x"), ("loss", Mul, "a x")]
_TWICE: Plan = [("loss", Mul, "x x")]
_INNER_FORK: Plan = [("a", Sub, "x y"), ("b", Square, "a"), ("loss", Mul, "a b")]
_SHARED: Plan = [("a", Square, "x"), ("b", Plus, "a x y"), ("loss", Sum, "b")]
_DIAMONDS: Plan = [
    row
    for i, last in enumerate(["x", *(f"d{i}" for i in range(29))])
    for row in [(f"l{i}", Sum, last), (f"r{i}", Sum, last), (f"d{i}", Add, f"l{i} r{i}")]
]


class _Graph:
    def __init__(self, plan: Plan, draw: Draw, attempt: Attempt, axes: str = "") -> None:
        self.attempt, self.draw, self.axes = attempt, draw, axes
        self.nodes: dict[str, Node] = {name: Input(name) for name in "xy"}
        #: The nodes whose backward has been called, in order.
        self.visits: list[Node] = []
        self.upstreams: list[Any] = []
        for name, kind, inputs in plan:
            node = self.nodes[name] = kind(*(self.nodes[n] for n in inputs.split()), name=name)
            node.backward = self._recording(node)  # type: ignore[method-assign]
        self.order = kahn_sort(edges_of(node))
        steps = (f"{n} = {k.__name__}({', '.join(i.split())})" for n, k, i in plan)
        self.words = "30 diamonds, each on top of the last" if len(plan) > 9 else "   ".join(steps)
        self.feed()

    def _recording(self, node: Node) -> Callable[..., Any]:
        def backward(*arguments: Any) -> Any:
            self.visits.append(node)
            self.upstreams += arguments[:1]
            if len(self.visits) > 20 * len(self.order):
                raise Halt(
                    "too-slow",
                    "it calls `backward` again and again on the same nodes.",
                    "Following every path takes 2³⁰ steps here. In which order is once enough?",
                    self.words,
                )
            return type(node).backward(node, *arguments)

        return backward

    def feed(self) -> None:
        fed = [node for node in self.order if not node.inputs]
        for node in fed:
            node.value = self.draw.numbers(self.axes)
        self.attempt.show(**{node.name: node.value.copy() for node in fed})

    def state(self, field: str) -> dict[str, Any]:
        return {node.name: np.array(getattr(node, field)) for node in self.order}

    def expected(self, field: str, *passes: Callable[[list[Node]], None]) -> dict[str, Any]:
        """What the given passes would leave. The nodes stay as they are."""
        kept = [(node, node.value, node.grad) for node in self.order]
        for run in passes:
            run(self.order)
        state = self.state(field)
        for node, value, grad in kept:
            node.value, node.grad = value, grad
        self.visits.clear()
        self.upstreams.clear()
        return state

    def first_miss(self, field: str, want: dict[str, Any], nodes: list[Node]) -> Mistake | None:
        for node in nodes:
            what = f"`{node.name}.{field}`"
            if getattr(node, field) is None:
                asks = f"Which line stores {what}, and does it do so before that is needed?"
                return Mistake("not-written", f"{what} is still None.", asks, self.words)
            got, right = numbers(getattr(node, field), what), want[node.name]
            if not near(got, right, 1e-6):
                marks = differing(got, right, 0, 1e-6) if got.shape == right.shape else None
                shows = f"{self.words}\n{layout.comparison(got, right, marks, 'expected')}"
                kind = "shape" if marks is None else None
                return Mistake(kind, f"{what} is not right.", "Work it out by hand.", shows)
        return None


def _draws(attempt: Attempt) -> list[Draw]:
    """Whole numbers first, so that a failure is easy to follow, and then fresh ones."""
    return [RoundDraw({}, (3, 5, 2, 7)), Draw(attempt.rng, {})]


def _blamed(miss: Mistake, kind: str, says: str, asks: str) -> Mistake:
    return Mistake(kind, f"{miss.says.removesuffix('.')}: {says}", asks, miss.shows)


def _test_forward(answer: Any, attempt: Attempt) -> None:
    for draw in _draws(attempt):
        for plan, axes in [(_CHAIN, ""), (_TWICE, ""), (_INNER_FORK, ""), (_SHARED, "2")]:
            graph = _Graph(plan, draw, attempt, axes)
            for call in (1, 2):
                want = graph.expected("value", forward_pass)
                if miss := _forward_miss(answer, graph, want):
                    if call == 2:
                        asks = "The inputs have changed. Does every node compute its value anew?"
                        raise _blamed(miss, "stale-state", "it was on the first call.", asks)
                    raise miss
                graph.feed()
    _call(answer, _Graph(_DIAMONDS, draw, attempt))


def _forward_miss(answer: Any, graph: _Graph, want: dict[str, Any]) -> Mistake | None:
    try:
        _call(answer, graph)
    except Crash as crash:
        stored = any(node.value is not None for node in graph.order if node.inputs)
        if stored or "NoneType" not in crash.says:
            raise
    return graph.first_miss("value", want, graph.order)


def _call(answer: Any, graph: _Graph) -> None:
    handed = list(graph.order)
    try:
        graph.attempt.call(answer, handed)
    except Crash as crash:
        crash.shows = f"{graph.words}\n{crash.shows}"
        raise
    if handed != graph.order:
        asks = "The caller uses that list again. How can you walk it without changing it?"
        raise Mistake("mutation", "it changes the list `order`.", asks)


def _overwriting(keep_first: bool) -> Callable[[list[Node]], None]:
    def run(order: list[Node]) -> None:
        grads = {order[-1]: np.ones(())}
        for node in reversed(order):
            node.grad = grads[node]
            for source, share in zip(node.inputs, local_gradients(node, node.grad), strict=True):
                grads[source] = grads.get(source, share) if keep_first else share

    return run


def _backward_miss(answer: Any, graph: _Graph) -> Mistake | None:
    forward_pass(graph.order)
    want, values = graph.expected("grad", backward_pass), graph.state("value")
    try:
        _call(answer, graph)
    except Crash as crash:
        return _too_early(graph, crash) or crash
    require_unchanged(
        {f"{name}.value": value for name, value in values.items()},
        {f"{name}.value": value for name, value in graph.state("value").items()},
    )
    miss = graph.first_miss("grad", want, graph.order[::-1])
    if miss is None or miss.kind == "shape":
        return miss
    if early := _too_early(graph, miss):
        return early
    if miss.kind is None:
        return _explained(graph, miss, want)
    return miss


def _too_early(graph: _Graph, miss: Mistake) -> Mistake | None:
    for turn, node in enumerate(graph.visits):
        waiting = [c for c in node.outputs if c in graph.order and c not in graph.visits[:turn]]
        if waiting:
            return Mistake(
                "order",
                f"`{node.name}` passes its gradient on before `{waiting[0].name}` has sent its share.",
                "When is a node's gradient complete? Which way through `order` makes sure of that?",
                miss.shows,
            )
    return None


def _explained(graph: _Graph, miss: Mistake, want: dict[str, Any]) -> Mistake:
    got, loss, upstreams = graph.state("grad"), graph.order[-1], list(graph.upstreams)
    if not near(got[loss.name], want[loss.name]):
        kind = "not-written" if not got[loss.name].any() else "scale"
        kind = "sign" if near(got[loss.name], -1.0) else kind
        asks = "If the loss grows by 1, by how much does the loss grow?"
        return _blamed(miss, kind, "the pass starts from the wrong number.", asks)
    if any(value.dtype == object for value in got.values()):
        return miss
    for keep_first in (False, True):
        slip = graph.expected("grad", _overwriting(keep_first))
        if all(near(got[name], slip[name]) for name in got):
            asks = "That node is used more than once. What should happen to the shares of its uses?"
            return _blamed(miss, "overwrite", "it holds just one of its shares.", asks)
    if len(upstreams) > 1 and all(np.array_equal(grad, 1) for grad in upstreams):
        asks = "What should each `backward` get as its first argument?"
        return _blamed(miss, "upstream-ignored", "every node is handed a gradient of 1.", asks)
    if all(near(got[source.name], -want[source.name]) for source in loss.inputs):
        return _blamed(miss, "sign", "it has the wrong sign.", "Are the shares added?")
    return miss


def _test_backward(answer: Any, attempt: Attempt) -> None:
    for draw in _draws(attempt):
        for plan in (_CHAIN, _FORK, _TWICE, _INNER_FORK):
            graph = _Graph(plan, draw, attempt)
            if miss := _backward_miss(answer, graph):
                raise _unless_never_reset(miss, answer, graph)
            graph.feed()
            if miss := _backward_miss(answer, graph):
                asks = (
                    "The nodes still hold the last call's gradients. What should they start from?"
                )
                raise _blamed(miss, "stale-state", "it was on the first call.", asks)
        if miss := _backward_miss(answer, _Graph(_SHARED, draw, attempt, "2")):
            if miss.kind is not None:
                raise miss
            asks = "Plus, like many an Add, hands the same array to all its inputs. What does `+=` do to it?"
            raise _blamed(miss, "mutation", "two nodes share one gradient array.", asks)
        graph = _Graph(_FORK, draw, attempt)
        Square(graph.nodes["x"], name="old")
        graph.words += "   old = Square(x), which is not in `order`"
        if miss := _backward_miss(answer, graph):
            miss.asks = "`outputs` also holds nodes of other graphs. Which nodes count here?"
            raise miss
    graph = _Graph(_DIAMONDS, draw, attempt)
    if miss := _backward_miss(answer, graph):
        raise miss
    if not hasattr(graph.order[-1].grad, "shape"):
        attempt.remark = (
            "Tip: the loss's `grad` is a plain number, so a node that asks for `grad.shape` will "
            "fail on it. `np.ones_like` makes an array."
        )


def _unless_never_reset(miss: Mistake, answer: Any, graph: _Graph) -> Mistake:
    """Code that adds to gradients without setting them first crashes on the None of a new node."""
    if isinstance(miss, Crash):
        for node in graph.order:
            node.grad = np.zeros(())
        if _backward_miss(answer, graph) is None:
            asks = (
                "A new node's `grad` is None, and later it holds the last call's. What comes first?"
            )
            return Mistake("stale-state", "the gradients are never reset.", asks, miss.shows)
    return miss


EXERCISES = [
    Exercise("forward-pass", "forward_pass", _test_forward, forward_pass),
    Exercise("backward-pass", "backward_pass", _test_backward, backward_pass, [_pass_back]),
]
