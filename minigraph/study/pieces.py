"""What later lessons train with: the learner's own pieces, and the reference's for the rest."""

import textwrap
from collections.abc import Callable
from typing import Any

from minigraph.check import EXERCISES
from minigraph.graph import Node
from minigraph.study.pace import unfitness
from minigraph.training.model import LIBRARY_NODES, Model
from minigraph.training.session import Session

#: Each piece, and the exercise that makes it the learner's.
_PIECES = {
    "Add": "add-backward",
    "Mul": "mul-backward",
    "Linear": "linear-backward",
    "Sigmoid": "sigmoid-backward",
    "MSE": "mse-backward",
    "ReLU": "relu-backward",
    "Dropout": "dropout-backward",
    "Softmax": "softmax-backward",
    "SoftmaxCrossEntropy": "cross-entropy-backward",
    "Conv2D": "conv2d-backward",
    "MaxPool": "maxpool-backward",
    "sort": "sort",
    "forward_pass": "forward-pass",
    "backward_pass": "backward-pass",
    "sgd_update": "sgd-update",
    "Adam": "adam",
}


class Toolkit:
    """`recall` gives the answer to an exercise. A piece is looked up when it is first used."""

    def __init__(self, recall: Callable[[str], Any]) -> None:
        self._recall = recall
        self._chosen: dict[str, Any] = {}
        self._unfit: dict[str, str] = {}

    def _piece(self, name: str) -> Any:
        if name not in self._chosen:
            reference = _reference(name)
            piece = self._recall(_PIECES[name]) or reference
            if piece is not reference and (why := unfitness(name, piece)):
                piece, self._unfit[name] = reference, why
            self._chosen[name] = piece
        return self._chosen[name]

    @property
    def nodes(self) -> dict[str, type[Node]]:
        """The class to use for each of the library's nodes, by name."""
        return LIBRARY_NODES | {n: self._piece(n) for n in _PIECES if n in LIBRARY_NODES}

    @property
    def engine(self) -> dict[str, Any]:
        """The nodes, the sort and the two passes, as keyword arguments for a widget."""
        steps = {name: self._piece(name) for name in ("sort", "forward_pass", "backward_pass")}
        return {"nodes": self.nodes, **steps}

    @property
    def sgd_update(self) -> Any:
        return self._piece("sgd_update")

    @property
    def Adam(self) -> Any:
        return self._piece("Adam")

    def Model(self, *layers: Any, **settings: Any) -> Model:
        """The library's Model, on these nodes, this sort and this forward pass."""
        own = {name: self._piece(name) for name in ("sort", "forward_pass")}
        nodes = self.nodes | (settings.pop("nodes", None) or {})
        return Model(*layers, nodes=nodes, **own | settings)

    def Session(self, model: Any, loss: Any = None, optimizer: Any = None, **settings: Any) -> Any:
        """The library's Session, on this backward pass. A library loss stands for its twin here."""
        loss = loss or LIBRARY_NODES["MSE"]
        if loss in LIBRARY_NODES.values():
            loss = self.nodes[loss.__name__]
        own = {"backward_pass": self._piece("backward_pass")}
        return Session(model, loss, optimizer, **own | settings)

    def __repr__(self) -> str:
        yours = [name for name in _PIECES if self._piece(name) is not _reference(name)]
        if not yours and not self._unfit:
            return "Every piece is the reference's."
        others = [name for name in _PIECES if name not in yours]
        lines = [
            f"Yours: {', '.join(yours) or 'nothing'}.",
            f"The reference's: {', '.join(others) or 'nothing'}.",
            *(
                f"Your {name} {why}, so the reference's stands in."
                for name, why in self._unfit.items()
            ),
        ]
        return "\n".join(textwrap.fill(line, 100, subsequent_indent="  ") for line in lines)


def _reference(name: str) -> Any:
    return EXERCISES[_PIECES[name]].reference
