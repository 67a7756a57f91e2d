"""The stepper: forward, then backward, one node at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from minigraph.graph import Array, Node, edges_of
from minigraph.graph.sort import Feed
from minigraph.numeric import relative_error
from minigraph.widgets.shared import show
from minigraph.widgets.shared.diagram import Box, Diagram, Edge, Scene, fits, summary
from minigraph.widgets.shared.formatting import format_value, kind_of
from minigraph.widgets.shared.frame import Caption, Frame
from minigraph.widgets.stepper.equations import backward_rows, bracketed, forward_rows, slope
from minigraph.widgets.stepper.trace import Trace


def stepper(target: Node, feed: Feed | None = None, backward: bool = True) -> Any:
    """Step through the forward pass to `target` and, unless `backward` is False, back again.

    It runs the nodes' own methods on a copy of the graph, which leaves the graph as it was.
    """
    if not isinstance(target, Node):
        raise TypeError(f"The stepper needs the node at the end of a graph, not {target!r:.60}.")
    if not fits(edges := edges_of(target)):
        return summary(edges)
    trace = Trace(target, feed)
    steps = list(_steps(trace, backward))
    scenes = [_scene(trace, step) for step in steps]
    diagram = Diagram(scenes)

    def draw(index: int) -> Frame:
        caption = steps[index].caption
        return Frame(diagram.picture(scenes[index], caption.headline), caption)

    return show.step_through(len(steps), draw)


@dataclass(frozen=True)
class _Step:
    caption: Caption
    #: The nodes that have a value, and those whose backward has run.
    computed: tuple[Node, ...]
    reversed: tuple[Node, ...] = ()
    is_seeded: bool = False
    current: Node | None = None
    wrong: Node | None = None
    #: The shares of its gradient that have reached each node.
    arrived: dict[Node, list[Array]] = field(default_factory=dict)


def _steps(trace: Trace, backward: bool) -> Iterator[_Step]:
    start = Caption("Start.", "Only the inputs have values. A dashed node is waiting for its own.")
    yield (step := _Step(start, tuple(trace.values)))
    trace.forward()
    for node in trace.values:
        if node.inputs and node is not trace.failed:
            words = Caption(f"Forward through {node.name}.", table=forward_rows(trace, node))
            yield (step := _Step(words, (*step.computed, node), current=node))
    if backward and not trace.failure:
        trace.backward()
        yield from (back := list(_backward_steps(trace, step)))
        step = back[-1] if back else step
    if trace.failure:
        where = f" at {trace.failed.name}" if trace.failed else ""
        words = Caption(f"The pass stops{where}.", problem=trace.failure)
        yield replace(step, caption=words, current=None, wrong=trace.failed)
    elif backward:
        yield replace(step, caption=_verdict(trace), current=None)


def _backward_steps(trace: Trace, step: _Step) -> Iterator[_Step]:
    loss = trace.order[-1]
    if loss not in trace.grads:
        return
    if not trace.failure:
        trace.compare()
    alias = "" if trace.loss == loss.name else f"Call the result {trace.loss}. "
    words = Caption(
        "Turn round.",
        f"{alias}{trace.loss} moves exactly as fast as itself, so the backward pass starts from 1.",
        [[slope(trace.loss, loss), "=", "1"]],
    )
    yield (step := replace(step, caption=words, is_seeded=True, current=None))
    for node, shares in trace.shares.items():
        arrived = dict(step.arrived)
        for source, share in zip(node.inputs, shares, strict=True):
            arrived[source] = [*arrived.get(source, ()), share]
        is_suspect = node is trace.suspect
        words = Caption(
            f"Backward through {node.name}.",
            "Its backward turns the gradient that arrives into one for each input.",
            backward_rows(trace, node, arrived),
            _suspicion(trace) if is_suspect else "",
        )
        wrong = node if is_suspect else step.wrong
        step = _Step(words, step.computed, (*step.reversed, node), True, node, wrong, arrived)
        yield step


def _suspicion(trace: Trace) -> str:
    if trace.suspect is None:
        return trace.suspicion
    first = f"{trace.suspect.name} is the first node to disagree with the numeric gradient."
    return f"{first}\n{trace.suspicion}"


def _verdict(trace: Trace) -> Caption:
    rows = []
    for node in sorted(trace.order, key=lambda node: node.name.lower()):
        if not node.inputs and (numeric := trace.numeric(node)) is not None:
            found, remark = trace.grads[node], ""
            if not relative_error(found, numeric) < 0.002:
                remark = "✗ differs" if trace.suspicion else "(a kink, or too fine to nudge)"
            pair = [format_value(found), "  numeric:", format_value(numeric)]
            rows.append([slope(trace.loss, node), "=", *pair, remark])
    agreed = "" if trace.suspicion else "✓ Every node agrees with the numeric gradient."
    return Caption("Done.", agreed, rows, _suspicion(trace))


def _scene(trace: Trace, step: _Step) -> Scene:
    going = "backward" if step.is_seeded else "forward"
    values = {node: format_value(trace.values[node]) for node in step.computed}
    boxes, wires = {}, []
    for node in trace.order:
        look = going if node is step.current else "plain" if node in values else "waiting"
        total = _total(step.arrived.get(node, []), len(node.outputs))
        box_look = "wrong" if node is step.wrong else look
        is_aliased = step.is_seeded and not node.outputs and node.name != trace.loss
        note = f"= {trace.loss}" if is_aliased else kind_of(node)
        boxes[node] = Box(node.name, note, box_look, not node.inputs, total)
        for i, source in enumerate(node.inputs):
            grad = format_value(trace.shares[node][i]) if node in step.reversed else ""
            wire_look = (
                going if node is step.current else "plain" if source in values else "waiting"
            )
            wires.append(Edge(source, node, values.get(source, ""), grad, wire_look))
    end = trace.order[-1]
    look = "plain" if end in values else "waiting"
    wires.append(Edge(end, None, values.get(end, ""), "1" if step.is_seeded else "", look))
    return Scene(boxes, wires)


def _total(shares: list[Array], uses: int) -> str:
    """The sum at a fork, as far as it has got."""
    if uses < 2 or not shares:
        return ""
    if shares[0].ndim or uses > 3:
        return f"{len(shares)} of {uses} added"
    first, *others = map(format_value, shares)
    terms = " + ".join([first, *map(bracketed, others)])
    return f"{terms} + …" if len(shares) < uses else f"{terms} = {format_value(sum(shares))}"
