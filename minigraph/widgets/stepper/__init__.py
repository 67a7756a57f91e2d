"""The stepper: forward, then backward, one node at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from minigraph.graph import Array, Node, edges_of
from minigraph.graph.sort import Feed
from minigraph.numeric import relative_error
from minigraph.widgets.shared import show
from minigraph.widgets.shared.diagram import Diagram, is_drawable, summary
from minigraph.widgets.shared.formatting import format_value, kind_of
from minigraph.widgets.shared.graph_scene import Box, Edge, Scene
from minigraph.widgets.shared.picture_and_caption import Caption
from minigraph.widgets.stepper.comparison import Comparison, compare
from minigraph.widgets.stepper.equations import backward_rows, bracketed, derivative, forward_rows
from minigraph.widgets.stepper.trace import Trace


def stepper(target: Node, feed: Feed | None = None, backward: bool = True) -> Any:
    """Step through the forward pass to `target` and, unless `backward` is False, back again.

    It runs the nodes' own methods on a copy of the graph, which leaves the graph as it was.
    """
    if not isinstance(target, Node):
        raise TypeError(f"The stepper needs the node at the end of a graph, not {target!r:.60}.")
    if not is_drawable(edges := edges_of(target)):
        return summary(edges)
    trace = Trace(target, feed)
    steps = list(_steps(trace, backward))
    scenes = [_scene(trace, step) for step in steps]
    diagram = Diagram(scenes, "The graph, with the values and gradients that are known so far.")
    return show.step_through(len(steps), lambda i: diagram.frame(i, steps[i].caption))


@dataclass(frozen=True)
class _Step:
    caption: Caption
    #: The nodes that have a value, and those whose backward has run.
    computed: tuple[Node, ...]
    reversed: tuple[Node, ...] = ()
    is_backward: bool = False
    current: Node | None = None
    wrong: Node | None = None
    #: The gradients that have reached each node from its consumers.
    arrived: dict[Node, list[Array]] = field(default_factory=dict)


def _steps(trace: Trace, backward: bool) -> Iterator[_Step]:
    start = Caption("Start.", "Only the inputs have values. A dashed node is not computed yet.")
    yield (step := _Step(start, tuple(trace.values)))
    trace.forward()
    for node in trace.values:
        if node.inputs and node is not trace.failed:
            caption = Caption(f"Forward through {node.name}.", equations=forward_rows(trace, node))
            yield (step := _Step(caption, (*step.computed, node), current=node))
    if backward and not trace.failure:
        trace.backward()
        comparison = compare(trace) if trace.shares and not trace.failure else Comparison()
        yield from (back := list(_backward_steps(trace, step, comparison)))
        step = back[-1] if back else step
    if trace.failure:
        where = f" at {trace.failed.name}" if trace.failed else ""
        caption = Caption(f"The pass stops{where}.", problem=trace.failure)
        yield replace(step, caption=caption, current=None, wrong=trace.failed)
    elif backward:
        yield replace(step, caption=_last_caption(trace, comparison), current=None)


def _backward_steps(trace: Trace, step: _Step, comparison: Comparison) -> Iterator[_Step]:
    loss = trace.order[-1]
    if loss not in trace.grads:
        return
    alias = "" if trace.loss == loss.name else f"Call the result {trace.loss}. "
    caption = Caption(
        "Now backward.",
        f"{alias}{trace.loss} changes exactly as fast as itself, so the pass starts from 1.",
        equations=[[derivative(trace.loss, loss), "=", "1"]],
    )
    yield (step := replace(step, caption=caption, is_backward=True, current=None))
    for node, shares in trace.shares.items():
        arrived = dict(step.arrived)
        for position, (source, share) in enumerate(zip(node.inputs, shares, strict=True)):
            if not trace.is_fixed(node, position):
                arrived[source] = [*arrived.get(source, ()), share]
        is_suspect = node is comparison.suspect
        caption = Caption(
            f"Backward through {node.name}.",
            "Its backward turns the gradient that arrives into one for each input.",
            equations=backward_rows(trace, node, arrived),
            problem=comparison.problem if is_suspect else "",
        )
        wrong = node if is_suspect else step.wrong
        step = _Step(caption, step.computed, (*step.reversed, node), True, node, wrong, arrived)
        yield step


def _last_caption(trace: Trace, comparison: Comparison) -> Caption:
    """Each input's gradient beside the numeric one."""
    rows = []
    for node in sorted(trace.order, key=lambda node: node.name.lower()):
        if not node.inputs and (numeric := trace.numeric(node)) is not None:
            found, remark = trace.grads[node], ""
            if not relative_error(found, numeric) < 0.002:
                is_bug = comparison.shows_in_example
                remark = "✗ differs" if is_bug else "(the numeric gradient is unreliable here)"
            pair = [format_value(found), "  numeric:", format_value(numeric)]
            rows.append([derivative(trace.loss, node), "=", *pair, remark])
    return Caption("Done.", comparison.summary, equations=rows, problem=comparison.problem)


def _scene(trace: Trace, step: _Step) -> Scene:
    going = "backward" if step.is_backward else "forward"
    values = {node: format_value(trace.values[node]) for node in step.computed}
    boxes, edges = {}, []
    for node in trace.order:
        style = going if node is step.current else "plain" if node in values else "waiting"
        total = _total(step.arrived.get(node, []), trace.gradient_count(node))
        box_style = "wrong" if node is step.wrong else style
        is_aliased = step.is_backward and not node.outputs and node.name != trace.loss
        note = f"= {trace.loss}" if is_aliased else kind_of(node)
        boxes[node] = Box(node.name, note, box_style, not node.inputs, total)
        for i, source in enumerate(node.inputs):
            has_grad = node in step.reversed and not trace.is_fixed(node, i)
            grad = format_value(trace.shares[node][i]) if has_grad else ""
            edge_style = (
                going if node is step.current else "plain" if source in values else "waiting"
            )
            edges.append(Edge(source, node, values.get(source, ""), grad, edge_style))
    end = trace.order[-1]
    style = "plain" if end in values else "waiting"
    edges.append(Edge(end, None, values.get(end, ""), "1" if step.is_backward else "", style))
    return Scene(boxes, edges)


def _total(shares: list[Array], uses: int) -> str:
    """The sum so far of the gradients from a node's consumers."""
    if uses < 2 or not shares:
        return ""
    if shares[0].ndim or uses > 3:
        return f"{len(shares)} of {uses} added"
    first, *others = map(format_value, shares)
    terms = " + ".join([first, *map(bracketed, others)])
    return f"{terms} + …" if len(shares) < uses else f"{terms} = {format_value(sum(shares))}"
