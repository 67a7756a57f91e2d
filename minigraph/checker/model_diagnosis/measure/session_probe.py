"""One copy of a session, with the parts of its training graph sorted out, to experiment on."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from minigraph.graph import Array, Node, edges_of
from minigraph.graph.node_calls import compute
from minigraph.training.session import Session
from minigraph.training.targets import AttachedLoss, prepare_targets


class Probe:
    def __init__(self, session: Session) -> None:
        self.session = session
        model = session.model
        self.x, self.output = model.training_graph.input, model.training_graph.output
        self._loss = AttachedLoss(session.loss, self.output, model.output_shape, model.dtype)
        self.cost = self._loss.cost
        self.order: list[Node] = list(model.sort(edges_of(self.cost)))
        #: The targets of the latest forward pass.
        self.y: Array = np.empty(0)
        #: Each weight's name, such as "1-dense/W".
        self.names: dict[Node, str] = {w: name for name, w in model.parameters.items()}
        #: The nodes whose value depends on x, on a weight, or on the model's output.
        self.sees_x = self._downstream([self.x])
        self.sees_weights = self._downstream(self.names)
        self.after_output = self._downstream([self.output]) - {self.output}
        #: The nodes at which weights meet the data.
        self.weighted = [
            node
            for node in self.order
            if node in self.sees_x
            and any(s in self.sees_weights and s not in self.sees_x for s in node.inputs)
        ]
        self.layer_of = self._assign_layers()

    def _downstream(self, starts: Iterable[Node]) -> set[Node]:
        reached = set(starts)
        for node in self.order:
            if reached.intersection(node.inputs):
                reached.add(node)
        return reached

    def _assign_layers(self) -> dict[Node, str]:
        """A node belongs to the layer of its weights, or else to that of its latest input."""
        layer_of = {weight: name.rpartition("/")[0] for weight, name in self.names.items()}
        position = {node: i for i, node in enumerate(self.order)}
        for node in self.order:
            sources = [source for source in node.inputs if source in layer_of]
            if sources and node not in self.after_output:
                nearest = max(sources, key=lambda s: (s not in self.sees_x, position[s]))
                layer_of[node] = layer_of[nearest]
        return layer_of

    def describe(self, node: Node) -> str:
        layer = self.layer_of.get(node)
        return f"{node.label} at layer {layer}" if layer else node.label

    @property
    def takes_ids(self) -> bool:
        """Whether x holds row numbers for a table, and not amounts."""
        return any(
            node.inputs[position] in self.sees_x
            for node in self.order
            for position in node.integer_inputs
        )

    def forward(self, x: Array, y: Array, dtype: type | None = None) -> float:
        """The loss on these rows, as in a training step, with the same dropout every time."""
        model = self.session.model
        shape = model.output_shape_for(x)
        self.y = prepare_targets(y, self._loss.targets, shape)
        self._loss.feed(self.y, shape)
        model.training_graph.feed(x, np.random.default_rng(0))
        if dtype:
            self.x.lend(x, np.dtype(dtype))
        model.forward_pass(self.order)
        return self.loss

    @property
    def loss(self) -> float:
        return np.asarray(self.cost.value).item()

    def backward(self) -> None:
        self.session.backward_pass(self.order)

    def gradient(self, node: Node) -> Array:
        return np.zeros_like(node.value) if node.grad is None else np.asarray(node.grad)

    def between(self, starts: Iterable[Node], end: Node) -> list[Node]:
        """The nodes after `starts` that carry their values to `end`, in order."""
        given, needed = set(starts), {end}
        for node in reversed(self.order):
            if node in needed and node not in given:
                needed.update(node.inputs)
        changed = self._downstream(given) - given
        return [node for node in self.order if node in needed and node in changed]

    def what_if(
        self, values: Mapping[Node, Array], end: Node, path: Sequence[Node] | None = None
    ) -> Array:
        """The value of `end` if some nodes had other values. All values are put back afterwards."""
        path = self.between(values, end) if path is None else path
        before = {node: node.value for node in [*values, *path]}
        try:
            for node, value in values.items():
                node.value = value
            self.recompute(path)
            return end.value
        finally:
            for node, value in before.items():
                node.value = value

    def recompute(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            node.value = compute(node)
