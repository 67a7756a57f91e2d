"""`gradcheck`: any node, or every node of a graph, against numeric gradients."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph.checker.attempt import Attempt, numbers
from minigraph.checker.cases import Case, Draw
from minigraph.checker.diagnosis import diagnose
from minigraph.checker.report import Mistake, Report
from minigraph.checker.stages.backward import Backward
from minigraph.checker.watchdog import Limits
from minigraph.curriculum.verdict import failure, fresh_seed
from minigraph.graph import Array, Node, topological_sort
from minigraph.graph.checks import input_names
from minigraph.graph.sort import Feed

#: Real graphs hold larger arrays than exercises do.
_LIMITS = Limits(lines=20_000_000, cpu_seconds=10, seconds=30)


def gradcheck(
    target: Node | Sequence[Node] | type[Node],
    feed: Feed | ArrayLike | None = None,
    *more: ArrayLike,
    seed: int | None = None,
    **settings: Any,
) -> Report:
    """Compare each backward with the numeric slopes of its own forward, in float64.

    `gradcheck(cost, feed)` checks every node that `cost` needs, from the end backwards, and names
    the first that is wrong. `gradcheck(Softplus, x)` checks a class on example inputs. No value or
    gradient in the graph changes, apart from those that are fed.
    """
    if isinstance(target, type):
        if feed is None:
            raise TypeError(f"Give example inputs too: gradcheck({target.__name__}, x).")
        target, feed = target(feed, *more, **settings), None  # type: ignore[arg-type]
    order = topological_sort(feed, target)  # type: ignore[arg-type]
    nodes = [node for node in order if node.inputs]
    if not nodes:
        raise ValueError("There is no backward to check: this graph holds only inputs.")
    seed = fresh_seed() if seed is None else seed
    attempt = Attempt(seed, limits=_LIMITS)
    values = {node: _widened(node.value) for node in order if not node.inputs}
    cases = {}
    method = "forward"
    try:
        with attempt.quiet(), np.errstate(all="ignore"):
            for node in nodes:
                cases[node] = _case(node, values, attempt)
                attempt.show(**cases[node].values)
                values[node] = attempt.call(_value, node, *cases[node].values.values())
            method = "backward"
            for node in reversed(nodes):
                _judge(node, cases[node], attempt)
    except Mistake as mistake:
        title = f"{type(node).__name__}.{method}, at the node {node.name}"
        report = failure("gradcheck", title, mistake, attempt, seed, f"gradcheck(…, seed={seed})")
        report.node = node
        return report
    which = "the node agrees" if len(nodes) == 1 else f"all {len(nodes)} nodes agree"
    return Report("gradcheck", True, f"gradcheck: {which} with numeric gradients.", seed=seed)


def _widened(value: Array) -> Array:
    return value.astype(np.float64) if value.dtype.kind == "f" else value


def _case(node: Node, values: dict[Node, Array], attempt: Attempt) -> Case:
    names = input_names(type(node).forward, len(node.inputs))
    arguments = {name: values[source] for name, source in zip(names, node.inputs, strict=True)}
    shape = max((value.shape for value in arguments.values()), key=len)
    sizes = dict(zip("nk", shape, strict=True)) if len(shape) == 2 else {}
    return Case(arguments, sizes=sizes, upstream=lambda s: Draw(attempt.rng, {}).upstream(s, -1))


def _value(node: Node, *values: Array) -> Array:
    value = numbers(copy.copy(node).forward(*(x.copy() for x in values)), "the value")
    if not np.isfinite(value).all():
        raise Mistake("unstable", "the value is not finite, so there is no slope to check.")
    return value


def _judge(node: Node, case: Case, attempt: Attempt) -> None:
    def twin(*inputs: Node) -> Node:
        other = copy.copy(node)
        other.inputs = list(inputs)
        return other

    def formula(*values: Array) -> Any:
        return copy.copy(node).forward(*(value.copy() for value in values))

    fixed = [name for name, x in case.values.items() if name == "labels" or x.dtype.kind != "f"]
    stage = Backward(twin, attempt, (), formula=formula, fixed=fixed, zeros_for_fixed=False)
    if (trial := stage.run(case)).failed:
        raise diagnose(stage, [trial])
