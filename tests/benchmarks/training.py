"""Training speed beside eager PyTorch and HIPS autograd: `python -m tests.benchmarks.training`.

All three use float32 and the same threads, and take turns in short rounds. A figure is the median
round. Needs the `benchmark` extra.
"""

import argparse
import statistics
import time

import autograd
import autograd.numpy as anp
import numpy as np
import torch
from autograd.scipy.signal import convolve
from autograd.scipy.special import logsumexp
from threadpoolctl import threadpool_limits
from torch import nn

from minigraph import MSE, SGD, Adam, Model, Session, SoftmaxCrossEntropy, layers

#: name: (input shape, filters of each conv and pool, dense widths, activation, batch size)
NETWORKS = {
    "13-10-1 sigmoid, 11": ((13,), [], [10, 1], "sigmoid", 11),
    "1-512-128-1 ReLU, 16": ((1,), [], [512, 128, 1], "relu", 16),
    "784-128-10 ReLU, 128": ((784,), [], [128, 10], "relu", 128),
    "CNN 8-16-10, 64": ((28, 28, 1), [8, 16], [10], "relu", 64),
    "20-64-64-5 tanh, 32": ((20,), [], [64, 64, 5], "tanh", 32),
    "784-512-512-10 ReLU, 512": ((784,), [], [512, 512, 10], "relu", 512),
    "CNN 16-32-128-10, 32": ((28, 28, 1), [16, 32], [128, 10], "relu", 32),
}
BATCHES = 20
RATE = 1e-3


class Ours:
    def __init__(self, shape, filters, widths, activation, adam):
        stack = [x for f in filters for x in (layers.Conv2D(f, 3, activation), layers.MaxPool(2))]
        stack += [layers.Flatten()] if filters else []
        stack += [layers.Dense(width, activation) for width in widths[:-1]]
        self.model = Model([*stack, layers.Dense(widths[-1])], input_shape=shape, seed=0)
        loss = MSE if widths[-1] == 1 else SoftmaxCrossEntropy
        self.session = Session(self.model, loss, (Adam if adam else SGD)(RATE))
        self.step, self.predict = self.session.train_step, self.model.predict

    def convert(self, array):
        return array

    def fit(self, x, y, batch_size):
        self.session.fit(x, y, batch_size=batch_size, progress=False)


class Torch:
    def __init__(self, shape, filters, widths, activation, adam):
        bend = {"relu": nn.ReLU, "sigmoid": nn.Sigmoid, "tanh": nn.Tanh}[activation]
        stack = [x for f in filters for x in (nn.LazyConv2d(f, 3), bend(), nn.MaxPool2d(2))]
        stack += [nn.Flatten()] if filters else []
        stack += [x for width in widths for x in (nn.LazyLinear(width), bend())]
        self.model = nn.Sequential(*stack[:-1])
        self.model(self.convert(np.zeros((1, *shape), np.float32)))
        self.loss = nn.MSELoss() if widths[-1] == 1 else nn.CrossEntropyLoss()
        kind = torch.optim.Adam if adam else torch.optim.SGD
        self.optimizer = kind(self.model.parameters(), lr=RATE)

    def convert(self, array):
        return torch.from_numpy(array.reshape(-1, 1, 28, 28) if array.ndim == 4 else array)

    def step(self, x, y):
        self.optimizer.zero_grad()
        loss = self.loss(self.model(x), y)
        loss.backward()
        self.optimizer.step()
        return loss.item()

    def fit(self, x, y, batch_size):
        """Indexing tensors, which is quicker than a DataLoader."""
        for rows in torch.randperm(len(x)).split(batch_size):
            self.step(x[rows], y[rows])

    @torch.inference_mode()
    def predict(self, x):
        return torch.cat([self.model(rows) for rows in x.split(256)])


class Autograd:
    """Plain SGD only."""

    def __init__(self, shape, filters, widths, activation, adam):
        start = Ours(shape, filters, widths, activation, adam).model
        self.weights = [variable.value for variable in start.parameters.values()]
        bends = {"relu": lambda x: anp.maximum(x, 0), "sigmoid": lambda x: 1 / (1 + anp.exp(-x))}
        self.bend = bends.get(activation, anp.tanh)
        self.gradient = autograd.value_and_grad(self.loss)

    convert = Ours.convert

    def loss(self, weights, x, y):
        for W, b in zip(weights[::2], weights[1::2], strict=True):
            if W.ndim == 4:
                x = convolve(x, W, axes=([1, 2], [0, 1]), dot_axes=([3], [2]), mode="valid")
                x = self.bend(anp.transpose(x, (0, 2, 3, 1)) + b)
                n, side, _, c = x.shape
                half = side // 2
                x = x[:, : 2 * half, : 2 * half].reshape(n, half, 2, half, 2, c).max(axis=(2, 4))
            else:
                out = anp.dot(x.reshape(len(x), -1), W) + b
                x = self.bend(out)
        if y.ndim == 2:
            return anp.mean((out - y) ** 2)
        return anp.mean(logsumexp(out, axis=1) - out[np.arange(len(y)), y])

    def step(self, x, y):
        loss, gradients = self.gradient(self.weights, x, y)
        for weight, gradient in zip(self.weights, gradients, strict=True):
            weight -= RATE * gradient
        return loss

    def fit(self, x, y, batch_size):
        for rows in np.split(np.random.permutation(len(x)), len(x) // batch_size):
            self.step(x[rows], y[rows])


def task(library, name, x, y, size):
    """A function that works through all the batches once."""
    x, y = library.convert(x), library.convert(y)
    batches = [(x[i : i + size], y[i : i + size]) for i in range(0, len(x), size)]
    if name == "fit":
        return lambda: library.fit(x, y, size)
    if name == "predict":
        return lambda: library.predict(x)
    return lambda: [library.step(*batch) for batch in batches]


def race(tasks, rounds):
    """Each task's median seconds. The pause lets the last library's threads stop spinning."""
    times = [[] for _ in tasks]
    for _ in range(rounds):
        for run, own in zip(tasks, times, strict=True):
            time.sleep(0.15)
            run()
            start, count = time.perf_counter(), 0
            while not count or time.perf_counter() - start < 0.1:
                run()
                count += 1
            own.append((time.perf_counter() - start) / count)
    return [statistics.median(own) for own in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--networks", type=int, nargs="+", default=range(len(NETWORKS)))
    parser.add_argument("--tasks", nargs="+", default=["train_step", "fit", "adam", "predict"])
    parser.add_argument("--no-autograd", action="store_true")
    options = parser.parse_args()
    threadpool_limits(options.threads)
    torch.set_num_threads(options.threads)
    rng = np.random.default_rng(0)
    for name in (list(NETWORKS)[i] for i in options.networks):
        *design, size = NETWORKS[name]
        shape, filters, widths, _ = design
        rows = size * (BATCHES if not filters and size < 500 else 4)
        x = rng.normal(size=(rows, *shape)).astype(np.float32)
        y = rng.integers(widths[-1], size=rows) if widths[-1] > 1 else np.sin(x[:, :1])
        for what in options.tasks:
            kinds = [Ours, Torch]
            if what in ("train_step", "fit") and not options.no_autograd:
                kinds.append(Autograd)
            tasks = [task(kind(*design, what == "adam"), what, x, y, size) for kind in kinds]
            ours, *peers = race(tasks, options.rounds)
            ratios = [
                f"{k.__name__} {t / ours:5.2f}×" for k, t in zip(kinds[1:], peers, strict=True)
            ]
            print(
                f"{name:26}{what:11}{ours * size / rows * 1e6:9.1f} µs a batch  ",
                *ratios,
                flush=True,
            )


if __name__ == "__main__":
    main()
