"""Elementwise arithmetic, with broadcasting."""

import math

import numpy as np

from minigraph.graph import Array, Gradients, Node, Shape


def unbroadcast(grad: Array, shape: Shape) -> Array:
    """Sum `grad` down to `shape`: a value that was used many times gets all their gradients."""
    if np.shape(grad) == shape:
        return np.array(grad)  # A copy, so that no two inputs share one gradient array.
    added = np.ndim(grad) - len(shape)
    stretched = [added + axis for axis, length in enumerate(shape) if length == 1]
    return np.sum(grad, axis=(*range(added), *stretched)).reshape(shape)


class Add(Node):
    """x₁ + x₂ + …"""

    def forward(self, *xs: Array) -> Array:
        return sum(xs[1:], start=xs[0])

    def backward(self, grad: Array, *xs: Array) -> Gradients:
        return tuple(unbroadcast(grad, x.shape) for x in xs)


class Mul(Node):
    """x₁ · x₂ · …"""

    def forward(self, *xs: Array) -> Array:
        return math.prod(xs[1:], start=xs[0])

    def backward(self, grad: Array, *xs: Array) -> Gradients:
        # The product of the others. Dividing the whole product by x would fail where x is 0.
        return tuple(
            unbroadcast(math.prod(xs[:i] + xs[i + 1 :], start=grad), x.shape)
            for i, x in enumerate(xs)
        )


class Sub(Node):
    """a − b"""

    def forward(self, a: Array, b: Array) -> Array:
        return a - b

    def backward(self, grad: Array, a: Array, b: Array) -> Gradients:
        return unbroadcast(grad, a.shape), unbroadcast(-grad, b.shape)


class Neg(Node):
    """−x"""

    def forward(self, x: Array) -> Array:
        return -x

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (-grad,)


class Div(Node):
    """a / b"""

    def forward(self, a: Array, b: Array) -> Array:
        return a / b

    def backward(self, grad: Array, a: Array, b: Array) -> Gradients:
        return unbroadcast(grad / b, a.shape), unbroadcast(-grad * self.value / b, b.shape)


class Pow(Node):
    """xᵖ. Where x ≤ 0 there is no slope along p, and p's gradient is 0."""

    def forward(self, x: Array, p: Array) -> Array:
        return x**p

    def backward(self, grad: Array, x: Array, p: Array) -> Gradients:
        along_x = p * x ** np.where(p == 0, 0, p - 1)  # x⁰ is flat, even at x = 0.
        along_p = self.value * np.log(np.where(x > 0, x, 1))
        return unbroadcast(grad * along_x, x.shape), unbroadcast(grad * along_p, p.shape)
