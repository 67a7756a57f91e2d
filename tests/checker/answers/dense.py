import math

import numpy as np

from minigraph import Linear, Variable
from tests.checker.answers import Answers
from tests.checker.answers.helpers import layer

ANSWERS = Answers("dense")


def _dense(x, weights):
    W, b = Variable(weights), Variable(np.zeros(weights.shape[1]))
    return Linear(x, W, b), [W, b]


@ANSWERS.right
def dense_scales_transposed_draw(x, n_in, n_out, rng):
    b = Variable([0.0] * n_out, name="b")
    W = Variable(rng.standard_normal((n_out, n_in)).T / math.sqrt(n_in / 2), name="W")
    return Linear(x, W, b), [W, b]


@ANSWERS.right
def dense_uniform_of_same_deviation(x, n_in, n_out, rng):
    return _dense(x, rng.uniform(-1, 1, (n_in, n_out)) * np.sqrt(6 / n_in))


ANSWERS.right(layer)


@ANSWERS.wrong("scale", "formula")
def dense_passes_variance(x, n_in, n_out, rng):
    W, b = Variable(rng.normal(0, 2 / n_in, (n_in, n_out))), Variable(np.zeros(n_out))
    return Linear(x, W, b), [W, b]


@ANSWERS.wrong("randomness")
def dense_draws_one_number(x, n_in, n_out, rng):
    W = Variable(np.full((n_in, n_out), rng.normal(0, np.sqrt(2 / n_in))))
    b = Variable(np.zeros(n_out))
    return Linear(x, W, b), [W, b]


@ANSWERS.wrong("structure")
def dense_returns_unused_variables(x, n_in, n_out, rng):
    W, b = rng.normal(0, np.sqrt(2 / n_in), (n_in, n_out)), np.zeros(n_out)
    return Linear(x, Variable(W), Variable(b)), [Variable(W), Variable(b)]
