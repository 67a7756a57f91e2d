"""A stack of layers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from types import MappingProxyType
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from minigraph.graph import (
    Array,
    GraphError,
    Input,
    Node,
    Shape,
    ShapeError,
    Variable,
    edges_of,
    forward_pass,
    kahn_sort,
)
from minigraph.graph.sort import Sort
from minigraph.nodes import LIBRARY_NODES
from minigraph.setting_checks import whole_number
from minigraph.training import archive
from minigraph.training.archive import FilePath
from minigraph.training.data import as_rows, real_numbers
from minigraph.training.layers import Apply, Buffer, Layer, NodeKinds
from minigraph.training.layers.base import attributes, find
from minigraph.training.layers.wrappers import as_layer
from minigraph.training.model_graph import ModelGraph, NodeTable
from minigraph.training.saving import OwnLayers, Reader, Writer

Pass = Callable[[list[Node]], Any]


class Model:
    """Layers applied one after another to rows of shape `input_shape`.

    `nodes`, `sort` and `forward_pass` replace the library's with your own, for example
    `nodes={"Linear": MyLinear}`. `seed` fixes the first weights, the shuffling and the dropout.
    """

    def __init__(
        self,
        layers: Iterable[Layer | type[Node]] = (),
        *,
        input_shape: int | Sequence[int],
        seed: int | None = None,
        dtype: DTypeLike = np.float32,
        nodes: NodeKinds | None = None,
        sort: Sort = kahn_sort,
        forward_pass: Pass = forward_pass,
    ) -> None:
        lengths = np.atleast_1d(input_shape).tolist()
        self.input_shape = tuple(whole_number("Each length in input_shape", n) for n in lengths)
        self.dtype = np.dtype(dtype)
        if self.dtype not in (np.float32, np.float64):
            raise ValueError(f"A model is float32 or float64, not {self.dtype}.")
        self.rng = np.random.default_rng(seed)
        self.sort, self.forward_pass = sort, forward_pass
        self._nodes = NodeTable({**LIBRARY_NODES, **(nodes or {})})
        #: The two graphs share the layers' variables, and all sessions share the training graph.
        self.predicting_graph, self.training_graph = (
            ModelGraph(self.input_shape, self.dtype, self.rng, self._nodes, training)
            for training in (False, True)
        )
        self._layers: dict[str, Layer] = {}
        self._layer_shapes: list[Shape] = []
        self._output_shapes = {self.input_shape: self.input_shape}
        self._order: list[Node] = [self.input]
        for layer in layers:
            self.add(layer)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("input_shape", "dtype", "sort", "nodes", "layers") and hasattr(self, name):
            raise AttributeError(
                f"The {name} of a model can't be changed. Make a new model: "
                "Model(model.layers, …) keeps the weights."
            )
        super().__setattr__(name, value)

    def add(self, layer: Layer | type[Node]) -> None:
        """Put a layer on top. One that is already in a model keeps its weights, and shares them."""
        layer = as_layer(layer)
        kind = layer.node if isinstance(layer, Apply) else type(layer)
        name = f"{len(self) + 1}-{kind.__name__.lower()}"
        graphs = self.predicting_graph, self.training_graph
        try:
            outputs = [graph.extended(layer) for graph in graphs]
        except ValueError as error:
            problem = type(error) if type(error) is GraphError else ShapeError
            raise problem(
                f"Layer {name} can't be built on rows of shape {self.output_shape}: {error}"
            ) from error
        shape = self.predicting_graph.shape_of(outputs[0])
        self._order = list(self.sort(edges_of(outputs[0])))
        for graph, output in zip(graphs, outputs, strict=True):
            graph.end_at(output)
        self._adopt(layer, name, shape)
        self._layers[name] = layer
        self._layer_shapes.append(shape)
        self._output_shapes = {self.input_shape: shape}

    def _adopt(self, layer: Layer, name: str, output_shape: Shape) -> None:
        """Give what is new in a layer its name and the model's precision, and fix its settings."""
        layers = find({name: layer}, Layer)
        older = [*self.layers, *(inner for inner in layers.values() if inner._is_in_model)]
        shared = set(find(older, Input).values())
        for path, node in find({name: layer}, Input).items():
            if isinstance(node, Variable | Buffer) and node not in shared:
                if node.label == type(node).__name__:
                    node.name = node.label = path
                if node.value.dtype.kind == "f":
                    node.value = node.value.astype(self.dtype)
        if not layer._is_in_model:
            vars(layer)["output_shape"] = output_shape
        for path, inner in layers.items():
            # An outer layer may have called an inner one's `build` itself.
            has_weights = any(isinstance(part, Variable) for part in attributes(inner).values())
            is_built = inner._is_built or has_weights
            vars(inner).update(name=inner.name or path, _is_in_model=True, _is_built=is_built)

    def __getitem__(self, index: Any) -> Any:
        return self.layers[index]

    def __len__(self) -> int:
        return len(self._layers)

    @property
    def layers(self) -> list[Layer]:
        return _LayerList(self._layers.values())

    @property
    def nodes(self) -> MappingProxyType[str, Any]:
        """The class that this model uses for each kind of node."""
        return MappingProxyType(dict(self._nodes))

    @property
    def replaced_nodes(self) -> list[str]:
        """The names under which the layers use a class that is not the library's."""
        return sorted(n for n in self._nodes.used if self._nodes.get(n) is not LIBRARY_NODES.get(n))

    @property
    def input(self) -> Input:
        return self.predicting_graph.input

    @property
    def output(self) -> Node:
        """The last node of the graph that predicts."""
        return self.predicting_graph.output

    @property
    def output_shape(self) -> Shape:
        return self._output_shapes[self.input_shape]

    @property
    def parameters(self) -> dict[str, Variable]:
        """Every variable, once, under a name such as `1-dense/W`."""
        return find(self._layers, Variable)

    @property
    def buffers(self) -> dict[str, Buffer]:
        """Every buffer, once, under a name such as `2-centre/mean`."""
        return find(self._layers, Buffer)

    def rows(self, x: ArrayLike) -> Array:
        """x as a batch for this model. Axes of length 1 may be left out."""
        x = real_numbers(x, "x")
        return x if self._takes_as_shorter_sequence(x) else as_rows(x, self.input_shape, "x")

    def _takes_as_shorter_sequence(self, x: Array) -> bool:
        shape, full = x.shape[1:], self.input_shape
        if not shape or not full or not 0 < shape[0] < full[0] or shape[1:] != full[1:]:
            return False
        if shape == (1,) and x.dtype.kind == "f":  # One feature would be broadcast to them all.
            return False
        try:
            self.output_shape_for(x)
        except GraphError:
            return False
        return True

    def output_shape_for(self, x: Array) -> Shape:
        """The shape of one row of the output for a batch, which may hold shorter sequences."""
        shape = x.shape[1:]
        if shape not in self._output_shapes:
            self._output_shapes[shape] = self.predicting_graph.shape_for(shape, self.output)
        return self._output_shapes[shape]

    def predict(self, x: ArrayLike, batch_size: int = 256) -> Array:
        """The outputs for x, with dropout off. Batches keep the memory small."""
        x = self.rows(x)
        outputs = np.empty((len(x), *self.output_shape_for(x)), self.dtype)
        for start in range(0, len(x), whole_number("batch_size", batch_size)):
            self.predicting_graph.feed(x[start : start + batch_size], self.rng)
            self.forward_pass(self._order)
            batch = outputs[start : start + batch_size]
            if np.shape(self.output.value) != batch.shape:
                raise ShapeError(
                    f"The model gave shape {np.shape(self.output.value)}, not {batch.shape}. Each "
                    "layer has to keep one row per example, in the shape that its `build` returns."
                )
            batch[...] = self.output.value
        return outputs

    def summary(self) -> None:
        """Print each layer with the shape of its output and the number of its parameters."""
        print(self)

    def __repr__(self) -> str:
        counts = dict.fromkeys(self._layers, 0)
        for path, variable in self.parameters.items():  # A shared weight counts where it is first.
            counts[path.partition("/")[0]] += variable.value.size
        table = [("Layer", "Output", "Parameters"), ("input", str((None, *self.input_shape)), "")]
        for (name, count), shape in zip(counts.items(), self._layer_shapes, strict=True):
            table.append((name, str((None, *shape)), f"{count:,}"))
        table.append(("total", "", f"{sum(counts.values()):,}"))
        width = max(14, *(len(name) + 2 for name, *_ in table))
        return "\n".join(f"{a:<{width}}{b:<22}{c:>10}".rstrip() for a, b, c in table)

    def save(self, path: FilePath) -> None:
        """Write the layers and their weights to one file."""
        Writer(self).write(path)

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        layers: OwnLayers = (),
        nodes: NodeKinds | None = None,
        sort: Sort = kahn_sort,
        forward_pass: Pass = forward_pass,
    ) -> Model:
        """Read a saved model, or the model of a saved session.

        A file holds no code: pass your own `layers`, `nodes`, `sort` or `forward_pass` again.
        """
        with archive.reading(path) as (manifest, arrays):
            return Reader(
                manifest, arrays, cls, layers, nodes, sort=sort, forward_pass=forward_pass
            ).model


class _LayerList(list[Layer]):
    """Changing this list could not change the model's graphs, so that is refused."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("model.layers can't be changed. Use model.add(layer), or make a new model.")

    append = extend = insert = pop = remove = clear = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)
