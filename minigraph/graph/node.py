"""A node computes one value from the values of other nodes."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minigraph.graph.errors import GraphError, ShapeError

Array = NDArray[Any]
Shape = tuple[int, ...]
Gradients = Sequence[Array | None]

_made: Counter[str] = Counter()


def _operator(symbol: str, reflected: bool = False) -> Callable[[Node, Any], Node]:
    def build(self: Node, other: Any) -> Node:
        operands = (other, self) if reflected else (self, other)
        return Node.operators[symbol](*operands)

    return build


class Node:
    """One step of a computation. A subclass supplies two methods.

    `forward(self, *values)` gets the values of the inputs, and returns this node's value.

    `backward(self, grad, *values)` gets the gradient of the loss with respect to this node, and
    returns a tuple with the gradient for each input, in that input's shape.

    Neither changes its arguments. A number or an array among the inputs becomes a `Constant`.
    """

    value: Any = None
    grad: Any = None
    #: False only during a library backward pass that has no use for this node's gradient.
    needs_grad = True
    #: True where the value has no precision of its own, and takes that of its neighbours.
    adapts = False

    def __init__(self, *inputs: Node | ArrayLike, name: str | None = None) -> None:
        kind = type(self).__name__
        _made[kind] += 1
        self.name = f"{kind}_{_made[kind]}" if name is None else str(name)
        #: What a picture calls the node: the name that it was given, else its kind.
        self.label = kind if name is None else self.name
        self.inputs: list[Node] = []
        self.outputs: list[Node] = []
        for source, role in zip(inputs, roles(type(self).forward, len(inputs)), strict=True):
            if source is None:
                raise GraphError(f"An input of {self.name} is None. Pass a node, not its value.")
            if not isinstance(source, Node):
                source = Constant(source, holds_labels=role == "labels")
            elif isinstance(source, Input) and role == "labels":
                source.holds_labels = True
            self.inputs.append(source)
            source.outputs.append(self)

    def forward(self, *values: Any, **_: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__}.forward is not written yet")

    def backward(self, *grad_and_values: Any, **_: Any) -> Gradients:
        raise NotImplementedError(f"{type(self).__name__}.backward is not written yet")

    def wants(self, position: int) -> bool:
        """Whether anyone will read the gradient for this input. If not, it may be None."""
        return self.inputs[position].needs_grad

    def __repr__(self) -> str:
        shape = "" if self.value is None else f" shape={np.shape(self.value)}"
        return f"<{type(self).__name__} {self.name!r}{shape}>"

    #: The node that each operator builds. `minigraph.nodes` fills this in.
    operators: ClassVar[dict[str, Callable[..., Node]]] = {}
    __array_ufunc__ = None  # Makes NumPy leave `array + node` to the node.
    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __matmul__, __rmatmul__ = _operator("@"), _operator("@", reflected=True)
    __pow__, __rpow__ = _operator("**"), _operator("**", reflected=True)

    def __neg__(self) -> Node:
        return Node.operators["negative"](self)


@lru_cache(maxsize=1024)
def roles(forward: Callable[..., Any], count: int) -> tuple[str, ...]:
    """What a class's `forward` calls each of `count` inputs."""
    parameters = list(inspect.signature(forward).parameters.values())[1:]
    names = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD][:count]
    return (*names, *(f"input {i + 1}" for i in range(len(names), count)))


class _Fed:
    """Sends `input.value = x` through `_accept`. Unlike a property, it adds nothing to a read."""

    def __set__(self, node: Input, value: Any) -> None:
        if value is not node.value:  # `node.value -= step` hands the same array back.
            vars(node)["value"] = node._accept(value)


class Input(Node):
    """A node whose value comes from outside. `shape` may hold None for an axis of any length.

    It keeps a copy of what it is fed, so training never changes the caller's array. Integers
    become floats, which neither wrap round nor round off an update. The exception is an input
    that some `forward` calls `labels`: class numbers have to index arrays.
    """

    value: Any = _Fed()
    holds_labels = False

    def __init__(self, name: str | None = None, *, shape: Sequence[int | None] | None = None):
        if not isinstance(name, str | None):
            raise TypeError("Input() takes a name, not a value: feed it, or use Variable(value).")
        super().__init__(name=name)
        self.shape = None if shape is None else tuple(shape)
        vars(self)["value"] = None

    def _accept(self, value: Any) -> Array:
        try:
            array = np.array(value)
        except ValueError as error:
            raise ShapeError(f"The rows fed to {self.name} differ in length.") from error
        if array.dtype.kind not in "fiub":
            raise GraphError(f"{self.name} needs real numbers, but was fed {value!r:.60}.")
        if self.shape is not None and not _fits(array.shape, self.shape):
            raise ShapeError(f"{self.name} has shape {self.shape}, but was fed {array.shape}.")
        is_float = array.dtype.kind == "f"
        is_typed = is_float and isinstance(value, np.ndarray | np.generic)
        self.adapts = isinstance(self, Constant) or not is_typed
        if is_float or self.holds_labels:
            return array
        return array.astype(np.result_type(array.dtype, np.float32))

    def lend(self, batch: Array) -> None:
        """Feed an array as it is, with no copy. It is read-only here, and so just as safe."""
        view = vars(self)["value"] = batch.view()
        view.setflags(write=False)

    def forward(self) -> Array:
        if self.value is None:
            users = ", ".join(node.name for node in self.outputs[-3:]) or "the graph"
            raise GraphError(f"{self.name} has no value, and {users} needs it: feed it one.")
        return self.value

    def backward(self, grad: Array) -> Gradients:
        return ()


class Variable(Input):
    """An input that starts with a value, which training then moves."""

    def __init__(self, value: ArrayLike, name: str | None = None) -> None:
        super().__init__(name)
        self.value = value


class Constant(Input):
    """A fixed number or array. Beside float32 it counts as float32."""

    def __init__(self, value: ArrayLike, name: str | None = None, holds_labels: bool = False):
        super().__init__(name)
        self.holds_labels = holds_labels
        self.value = value


def _fits(shape: Shape, declared: Sequence[int | None]) -> bool:
    return len(shape) == len(declared) and all(
        wanted in (None, length) for length, wanted in zip(shape, declared, strict=True)
    )
