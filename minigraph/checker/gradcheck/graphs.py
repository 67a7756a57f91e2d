"""Goes through a graph from its end, on copies of its nodes, and reports the first wrong one."""

import copy
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minigraph.checker.cases import Case
from minigraph.checker.examination import Halted, Trial
from minigraph.checker.exercise import Exercise
from minigraph.checker.gradcheck.one_node import LIMITS, NodeCheck, Undecided
from minigraph.checker.learner_code import silenced
from minigraph.checker.report import Mistake, Report
from minigraph.checker.run_check import failure
from minigraph.checker.running.nodes import gradient_for
from minigraph.checker.running.observation import Observer, fixed_randomness
from minigraph.graph import Array, Constant, Node, input_names, topological_sort
from minigraph.graph.node_calls import compute, input_values
from minigraph.graph.sort import Feed


def gradcheck(
    target: Node | Sequence[Node] | type[Node],
    feed: Feed | ArrayLike | None = None,
    *more: ArrayLike,
    seed: int | None = None,
    **settings: Any,
) -> Report:
    """Compare each backward with the numeric slopes of its own forward, in float64.

    `gradcheck(cost, feed)` checks every node that `cost` needs, from the end backwards, and names
    the first that is wrong. `gradcheck(Softplus, x)` checks a class on example inputs. The report
    passes, fails, or is `undecided` and says why. Nothing in the graph changes, apart from the
    inputs that are fed.
    """
    examples_given = isinstance(target, type)
    if isinstance(target, type):
        if feed is None:
            raise TypeError(f"Give example inputs too: gradcheck({target.__name__}, x).")
        target, feed = target(feed, *more, **settings), None  # type: ignore[arg-type]
    order = topological_sort(feed, target)  # type: ignore[arg-type]
    if not any(node.inputs for node in order):
        raise ValueError("There is no backward to check: this graph holds only inputs.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    with silenced(), np.errstate(all="ignore"), fixed_randomness():
        return _GraphCheck(order, seed, examples_given).report()


class _GraphCheck:
    def __init__(self, order: list[Node], seed: int, examples_given: bool) -> None:
        self.order, self.seed, self.examples_given = order, seed, examples_given
        self.nodes = [node for node in order if node.inputs]
        #: A copy of each node, with its value in float64.
        self.twins: dict[Node, Node] = {}

    def report(self) -> Report:
        for node in self.order:
            if (stopped := self._compute(node)) is not None:
                return stopped
        rng, undecided = np.random.default_rng(self.seed), []
        for node in reversed(self.nodes):
            check = NodeCheck(partial(self._copy, node), self._inputs_of(node))
            pairs = zip(check.values, node.inputs, strict=True)
            constants = [name for name, source in pairs if isinstance(source, Constant)]
            try:
                trial = check.failure(rng, may_be_zeros=constants)
                if trial is None and self.examples_given:
                    trial = self._undeclared_zeros(check, rng)
            except Undecided as reason:
                undecided.append(self._undecided(node, str(reason)))
            except Halted as halted:
                return self._failure(node, "backward", halted.trial)
            else:
                if trial:
                    return self._failure(node, "backward", trial)
        if undecided:
            return undecided[0]
        count = len(self.nodes)
        which = "the node agrees" if count == 1 else f"all {count} nodes agree"
        headline = f"gradcheck: {which} with numeric gradients."
        return Report("gradcheck", True, headline, seed=self.seed, credit=1.0)

    def _copy(self, node: Node) -> Node:
        """A node with its own copy of all that the original keeps, such as a running mean."""
        shared: dict[int, Any] = {id(other): other for other in self.order if other is not node}
        shared |= {id(node.outputs): [], id(node.new_consumers): []}
        shared |= {id(kept): None for kept in (node.value, node.grad) if node.inputs}
        twin = copy.deepcopy(node, shared)
        twin.integer_inputs = self.twins.get(node, node).integer_inputs
        return twin

    def _compute(self, node: Node) -> Report | None:
        if not node.inputs:
            twin = self.twins[node] = copy.copy(node)
            if (fed := node.fed_dtype()) is not None and fed.kind == "f":
                twin.value = node.value.astype(np.float64)
            return None
        twin = self._copy(node)
        twin.inputs = [self.twins[source] for source in node.inputs]
        self.twins[node] = twin
        seen = Observer(lambda twin, case: compute(twin), LIMITS)(twin, None)
        case = Case(self._inputs_of(node))
        if seen["mistake"]:
            return self._failure(
                node, "forward", Trial(case, mistake=Mistake.from_data(seen["mistake"]))
            )
        twin.value = seen["observed"]
        if np.isnan(twin.value).any():
            report = self._undecided(node, "its value holds nan, so there is no slope to measure.")
            return replace(report, mistake="unstable")
        return None

    def _inputs_of(self, node: Node) -> dict[str, Array]:
        twin = self.twins[node]
        values = input_values(twin, twin.integer_inputs)
        widened = (x.astype(np.float64) if x.dtype.kind == "f" else x for x in values)
        return dict(zip(input_names(type(node).forward, len(node.inputs)), widened, strict=True))

    def _undeclared_zeros(self, check: NodeCheck, rng: np.random.Generator) -> Trial | None:
        """Example inputs don't say which of them will be trained, so zeros may be deliberate."""
        if check.left_out and check.failure(rng, may_be_zeros=[]):
            raise Undecided(
                f"{gradient_for(check.blamed)} is all zeros, though the value depends on that "
                "input. If it is never trained, list its position in the class's `fixed_inputs`. "
                "If it is trained, that gradient is missing."
            )
        return None

    def _undecided(self, node: Node, reason: str) -> Report:
        headline = f"gradcheck can't tell whether {node.name} is right: {reason}"
        return Report("gradcheck", False, headline, seed=self.seed, undecided=True)

    def _failure(self, node: Node, method: str, trial: Trial) -> Report:
        title = f"{type(node).__name__}.{method}, at the node {node.name}"
        return replace(failure(Exercise("gradcheck", title), trial, self.seed), node=node)
