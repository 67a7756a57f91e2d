"""Wrote the sessions in this folder, under minigraph 0.1.0. Later versions write a newer format.

Each is saved after two epochs, and the weights after two more are kept in `resumed-weights.npz`.
"""

from pathlib import Path

import numpy as np

import minigraph as mg
from minigraph import layers

x = np.random.RandomState(0).normal(size=(20, 4))
labels = np.arange(20) % 3


class LeakyReLU(mg.Node):
    def forward(self, x):
        return np.where(x > 0, x, 0.1 * x)

    def backward(self, grad, x):
        return (np.where(x > 0, grad, 0.1 * grad),)


class LogCosh(mg.Node):
    def forward(self, y, a):
        return np.mean(np.log(np.cosh(a - y)))

    def backward(self, grad, y, a):
        grad_a = grad * np.tanh(a - y) / a.size
        return -grad_a, grad_a


OWN = {"LeakyReLU": LeakyReLU, "LogCosh": LogCosh}
TARGETS = {"own-nodes-sgd": x[:, 0] * x[:, 1], "dropout-adam": labels}


def sessions():
    stack = [layers.Dense(5, LeakyReLU), layers.Dense(4, mg.Tanh), layers.Dense(1)]
    model = mg.Model(stack, input_shape=4, seed=0)
    yield "own-nodes-sgd", mg.Session(model, LogCosh, mg.SGD(0.1, momentum=0.9, weight_decay=0.01))
    stack = [layers.Dense(6, "ReLU"), layers.Dropout(0.3), layers.Dense(3)]
    model = mg.Model(stack, input_shape=4, seed=0, dtype=np.float64)
    optimizer = mg.Adam(mg.CosineDecay(0.05, 15))
    yield "dropout-adam", mg.Session(model, mg.SoftmaxCrossEntropy, optimizer)


if __name__ == "__main__":
    folder, weights = Path(__file__).parent, {}
    for name, session in sessions():
        session.fit(x, TARGETS[name], 2, 8)
        session.save(folder / f"{name}.npz")
        session.fit(x, TARGETS[name], 2, 8)
        weights |= {f"{name}/{key}": node.value for key, node in session.model.parameters.items()}
    np.savez(folder / "resumed-weights.npz", **weights)
