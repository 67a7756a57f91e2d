"""Elementary functions, applied to each element."""

import numpy as np

from minigraph.graph import Array, Gradients, Node


class Square(Node):
    """x²"""

    def forward(self, x: Array) -> Array:
        return x * x

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad * 2 * x,)


class Exp(Node):
    """eˣ"""

    def forward(self, x: Array) -> Array:
        return np.exp(x)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad * self.value,)


class Log(Node):
    """The natural logarithm of x."""

    def forward(self, x: Array) -> Array:
        return np.log(x)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad / x,)


class Sin(Node):
    """sin x"""

    def forward(self, x: Array) -> Array:
        return np.sin(x)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (grad * np.cos(x),)


class Cos(Node):
    """cos x"""

    def forward(self, x: Array) -> Array:
        return np.cos(x)

    def backward(self, grad: Array, x: Array) -> Gradients:
        return (-grad * np.sin(x),)
