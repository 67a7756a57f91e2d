"""NumPy's spellings on a node: `a + b`, `x[0]`, `x.T` and `np.concatenate` each build a node."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

_USE_THE_VALUE = "To compute with its numbers, use `node.value` or `run(node)`."


def _nodes() -> Any:
    """The library's nodes.

    They are subclasses of Node, so they can't be imported until Node exists. This import waits
    until an operator is used. `.importlinter` lists this exception.
    """
    from minigraph import nodes

    return nodes


def _operator_pair(kind: str) -> tuple[Callable[[Any, Any], Any], Callable[[Any, Any], Any]]:
    """The methods for `node + other` and for `other + node`."""
    return (
        lambda node, other: getattr(_nodes(), kind)(node, other),
        lambda node, other: getattr(_nodes(), kind)(other, node),
    )


class _overridable_property:
    """A property that a node may replace, as a softmax with a temperature does with `self.T`."""

    def __init__(self, getter: Callable[[Any], Any]) -> None:
        self.getter = getter

    def __get__(self, node: Any, owner: type) -> Any:
        return self if node is None else self.getter(node)


class Operators:
    """The operators and array methods of every node."""

    __add__, __radd__ = _operator_pair("Add")
    __sub__, __rsub__ = _operator_pair("Sub")
    __mul__, __rmul__ = _operator_pair("Mul")
    __truediv__, __rtruediv__ = _operator_pair("Div")
    __matmul__, __rmatmul__ = _operator_pair("MatMul")
    __pow__, __rpow__ = _operator_pair("Pow")

    def __neg__(self) -> Any:
        return _nodes().Neg(self)

    def __getitem__(self, key: Any) -> Any:
        return _nodes().Index(self, key)

    @_overridable_property
    def T(self) -> Any:
        return _nodes().Transpose(self)

    @_overridable_property
    def mT(self) -> Any:
        return _nodes().SwapAxes(self, -2, -1)

    def transpose(self, *axes: Any) -> Any:
        return _nodes().Transpose(self, _unpacked(axes) if axes else None)

    def swapaxes(self, axis1: int, axis2: int) -> Any:
        return _nodes().SwapAxes(self, axis1, axis2)

    def reshape(self, *shape: Any) -> Any:
        return _nodes().Reshape(self, _unpacked(shape))

    def sum(self, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _nodes().Sum(self, axis, keepdims)

    def mean(self, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _nodes().Mean(self, axis, keepdims)

    __iter__ = None  # Python would otherwise loop over node[0], node[1], … for ever.
    __array_ufunc__ = None  # Makes NumPy leave `array + node` to the node, and refuse np.exp(node).

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(f"{self!r} is a node, not an array. {_USE_THE_VALUE}")

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        """NumPy calls this in place of one of its functions that was handed a node."""
        if function not in _NUMPY_FUNCTIONS:
            raise TypeError(
                f"np.{function.__name__} does not take a node. Build the graph from nodes and "
                f"operators, such as `a @ b` for a matrix product. {_USE_THE_VALUE}"
            )
        return _NUMPY_FUNCTIONS[function](*args, **kwargs)


def _unpacked(numbers: tuple[Any, ...]) -> Any:
    """NumPy takes both `x.reshape(2, 3)` and `x.reshape((2, 3))`."""
    return numbers[0] if len(numbers) == 1 else numbers


def _stack(arrays: Sequence[Any], axis: int = 0) -> Any:
    everything = slice(None)
    new_axis = (*[everything] * axis, None) if axis >= 0 else (..., None, *[everything] * ~axis)
    return _nodes().Concatenate(*(_nodes().Index(x, new_axis) for x in arrays), axis=axis)


_NUMPY_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    np.concatenate: lambda arrays, axis=0: _nodes().Concatenate(*arrays, axis=axis),
    np.stack: _stack,
    np.transpose: lambda a, axes=None: _nodes().Transpose(a, axes),
    np.swapaxes: Operators.swapaxes,
    np.reshape: lambda a, shape: _nodes().Reshape(a, shape),
    np.sum: Operators.sum,
    np.mean: Operators.mean,
}
