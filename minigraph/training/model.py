"""A stack of layers."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from minigraph import nodes as library
from minigraph.graph import (
    Array,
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
from minigraph.nodes.convolution import whole_number
from minigraph.training import layers as library_layers
from minigraph.training.layers import Layer, NodeKinds
from minigraph.training.saving import FilePath, describe, reading, revive, write

Pass = Callable[[list[Node]], Any]
LIBRARY_NODES = {name: kind for name, kind in vars(library).items() if isinstance(kind, type)}


class Model:
    """Layers applied one after another to rows of shape `input_shape`.

    `nodes`, `sort` and `forward_pass` replace the library's with your own, for example
    `nodes={"Linear": MyLinear}`. `seed` fixes the first weights, the shuffling and the dropout.
    """

    def __init__(
        self,
        layers: Iterable[Layer] = (),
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
        self.nodes: dict[str, Any] = {**LIBRARY_NODES, **(nodes or {})}
        self.sort, self.forward_pass = sort, forward_pass
        self.layers: list[Layer] = []
        self.input = Input("x")
        #: The last node of the graph that predicts.
        self.output: Node = self.input
        self._order: list[Node] = [self.input]
        for layer in layers:
            self.add(layer)

    def add(self, layer: Layer) -> None:
        """Put a layer on top. One that is already in a model is copied, with new weights."""
        if not isinstance(layer, Layer):
            raise TypeError(f"{layer!r} is not a layer, such as layers.Dense(10).")
        if layer.name:
            layer = dataclasses.replace(layer)
        layer.name = f"{len(self.layers) + 1}-{type(layer).__name__.lower()}"
        try:
            layer.output_shape = layer.build(self.output_shape, self.rng, self.dtype)
        except ValueError as error:
            raise ShapeError(
                f"Layer {layer.name} can't be built on rows of shape {self.output_shape}: {error}"
            ) from None
        self.output = layer.connect(self.output, self.nodes, training=False)
        self._order = list(self.sort(edges_of(self.output)))
        self.layers.append(layer)

    def __getitem__(self, index: int) -> Layer:
        return self.layers[index]

    def __len__(self) -> int:
        return len(self.layers)

    @property
    def output_shape(self) -> Shape:
        return self.layers[-1].output_shape if self.layers else self.input_shape

    @property
    def parameters(self) -> dict[str, Variable]:
        """Every trainable, under a name such as `1-dense/W`."""
        return {v.name: v for layer in self.layers for v in layer.parameters.values()}

    def rows(self, x: ArrayLike) -> Array:
        """x as a batch for this model. Axes of length 1 may be left out."""
        return as_rows(x, self.input_shape, "x")

    def predict(self, x: ArrayLike, batch_size: int = 256) -> Array:
        """The outputs for x, with dropout off. Batches keep the memory small."""
        x = self.rows(x)
        outputs = np.empty((len(x), *self.output_shape), self.dtype)
        for start in range(0, len(x), whole_number("batch_size", batch_size)):
            self.input.lend(x[start : start + batch_size].astype(self.dtype, copy=False))
            self.forward_pass(self._order)
            outputs[start : start + batch_size] = self.output.value
        return outputs

    def summary(self) -> None:
        """Print each layer with the shape of its output and the number of its parameters."""
        print(self)

    def __repr__(self) -> str:
        counts = [sum(v.value.size for v in layer.parameters.values()) for layer in self.layers]
        table = [("Layer", "Output", "Parameters"), ("input", str((None, *self.input_shape)), "")]
        for layer, count in zip(self.layers, counts, strict=True):
            table.append((layer.name, str((None, *layer.output_shape)), f"{count:,}"))
        table.append(("total", "", f"{sum(counts):,}"))
        return "\n".join(f"{a:<14}{b:<22}{c:>10}".rstrip() for a, b, c in table)

    def save(self, path: FilePath) -> None:
        """Write the layers and their weights to one file."""
        write(path, *self.stored())

    @classmethod
    def load(cls, path: FilePath, **own: Any) -> Model:
        """Read a saved model, or the model of a saved session.

        A file holds no code: pass `nodes`, `sort` or `forward_pass` again to use your own.
        """
        with reading(path) as (manifest, arrays):
            return cls.restored(manifest, arrays, **own)

    def stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The settings and the arrays that a file needs."""
        settings = {
            "layers": [describe(layer, vars(library_layers)) for layer in self.layers],
            "input_shape": self.input_shape,
            "dtype": self.dtype.name,
            "rng": self.rng.bit_generator.state,
        }
        return {"model": settings}, {name: v.value for name, v in self.parameters.items()}

    @classmethod
    def restored(cls, manifest: dict[str, Any], arrays: dict[str, Array], **own: Any) -> Model:
        """The inverse of `stored`."""
        settings = manifest["model"]
        model = cls(input_shape=settings["input_shape"], dtype=settings["dtype"], **own)
        for layer in settings["layers"]:
            model.add(revive(layer, vars(library_layers), model.nodes))
        for name, variable in model.parameters.items():
            if arrays[name].shape != variable.value.shape:
                raise ShapeError(f"{name} is {arrays[name].shape}, not {variable.value.shape}")
            variable.value = arrays[name]
        model.rng.bit_generator.state = settings["rng"]
        return model


def as_rows(data: ArrayLike, shape: Shape, name: str) -> Array:
    """Data as rows of the given shape, without a copy. Only axes of length 1 may differ."""
    array = np.asarray(data)
    if array.dtype.kind not in "fiub":
        raise ValueError(f"{name} has to hold real numbers, not {array.dtype}.")
    if array.ndim and array.shape[1:] == shape:
        return array
    if array.ndim and [n for n in array.shape[1:] if n != 1] == [n for n in shape if n != 1]:
        return array.reshape(len(array), *shape)
    wanted = ", ".join(map(str, ("n", *shape)))
    raise ShapeError(f"{name} has shape {array.shape}, but the model needs ({wanted}) for n rows.")
