"""Layers as users write them, in every style that the docs allow."""

from dataclasses import dataclass

import numpy as np

import minigraph as mg
from minigraph import Variable, layers


class Gated(layers.Layer):
    """Sub-layers in a dict, two variables with one name, and no call of super().__init__."""

    def __init__(self, units):
        self.parts = {"gate": layers.Dense(units, "sigmoid"), "value": layers.Dense(units)}
        self.scales = [Variable(np.ones(units), "scale"), Variable(np.zeros(units), "scale")]

    def connect(self, x, nodes, training):
        return self.parts["gate"](x) * self.parts["value"](x) * self.scales[0] + self.scales[1]


class ByHand(layers.Layer):
    """Calls the `build` and `connect` of its inner layer itself."""

    def build(self, shape, rng, dtype):
        self.inner = layers.Dense(5, "tanh")
        return self.inner.build(shape, rng, dtype)

    def connect(self, x, nodes, training):
        return self.inner.connect(x, nodes, training)


@dataclass
class Transposed(layers.Layer):
    encoder: layers.Dense

    def connect(self, x, nodes, training):
        return x @ self.encoder.W.T


@dataclass(frozen=True, slots=True)
class Scale(layers.Layer):
    gain: Variable

    def connect(self, x, nodes, training):
        return x * self.gain


class Projection(layers.Layer):
    """Holds a random array that is never trained, and a function."""

    def __init__(self, finish):
        self.matrix, self.finish = np.random.default_rng().normal(size=(4, 4)), finish

    def connect(self, x, nodes, training):
        self.latest = self.finish(x @ self.matrix)
        return self.latest


def squash(x):
    return mg.Tanh(x)


class Centre(layers.Layer):
    def build(self, shape, rng, dtype):
        self.mean = layers.Buffer(np.zeros(shape))

    def connect(self, x, nodes, training):
        return x - (x.mean(axis=0) if training else self.mean)

    def update_buffers(self, x, output):
        self.mean.value = 0.5 * self.mean.value + 0.5 * x.mean(axis=0)


class Lookup(mg.Node):
    """Indexes with its ids, and does not declare them."""

    def forward(self, ids, table):
        return table[ids]

    def backward(self, grad, ids, table):
        grad_table = np.zeros_like(table)
        np.add.at(grad_table, ids, grad)
        return np.zeros_like(ids), grad_table


@dataclass
class Embed(layers.Layer):
    count: int
    width: int

    def build(self, shape, rng, dtype):
        self.table = Variable(rng.normal(size=(self.count, self.width)))

    def connect(self, x, nodes, training):
        return Lookup(x, self.table)


ALL = [Gated, ByHand, Transposed, Scale, Projection, Centre, Embed]
