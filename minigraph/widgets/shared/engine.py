"""Training a small regression network on the learner's engine, or on the library's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from minigraph import graph
from minigraph.graph import Array, edges_of, kahn_sort
from minigraph.graph.sort import Sort
from minigraph.training.divergence import TrainingDiverged
from minigraph.training.layers import Layer, NodeKinds
from minigraph.training.model import Model, Pass
from minigraph.training.session import Session
from minigraph.widgets.shared.problems import Problem


@dataclass(frozen=True)
class Engine:
    nodes: NodeKinds | None = None
    sort: Sort = kahn_sort
    forward_pass: Pass = graph.forward_pass
    backward_pass: Pass = graph.backward_pass

    def session(self, layers: Sequence[Layer], features: int, optimizer: object) -> Session:
        """A new network, with the same first weights every time so that runs can be compared."""
        model = Model(
            layers,
            input_shape=features,
            seed=0,
            nodes=self.nodes,
            sort=self.sort,
            forward_pass=self.forward_pass,
        )
        return Session(model, model.nodes["MSE"], optimizer, self.backward_pass)


def train_step(session: Session, x: Array, y: Array) -> None:
    try:
        session.train_step(x, y)
    except TrainingDiverged:
        raise _not_finite(session, session.cost) from None


def losses(session: Session, data: Sequence[Array]) -> dict[str, float]:
    """The mean squared error on the training rows and on the held-out rows, with dropout off."""
    scores = {
        key: float(np.mean((session.model.predict(x, len(x)) - y) ** 2))
        for key, (x, y) in {"loss": data[:2], "val_loss": data[2:]}.items()
    }
    if not np.isfinite(list(scores.values())).all():
        raise _not_finite(session, session.model.output)
    return scores


def _not_finite(session: Session, end: graph.Node) -> Problem:
    """Steps that are too long make the weights huge first. NaN out of nowhere is a bug."""
    weights = np.concatenate([node.value.ravel() for node in session.model.parameters.values()])
    if (np.abs(weights) > 1e6).any():
        return Problem(
            "Training diverged: the weights grew until the loss was infinite or NaN. "
            "Try a smaller learning rate, and start again."
        )
    spoilt = (node for node in kahn_sort(edges_of(end)) if not np.isfinite(node.value).all())
    if (first := next(spoilt, None)) is None:
        return Problem("A gradient is NaN or infinite. Check each backward.")
    cause = "its forward" if first.inputs else "each backward, the update and the learning rate"
    return Problem(f"The loss is NaN or infinite, and that begins at {first.label}. Check {cause}.")
