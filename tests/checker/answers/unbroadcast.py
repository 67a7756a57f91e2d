import math

import numpy as np

from tests.checker.answers import Answers
from tests.checker.answers.helpers import sum_to

ANSWERS = Answers("unbroadcast")


@ANSWERS.right
def unbroadcast_by_scatter(grad, shape):
    size = math.prod(shape)
    homes = np.broadcast_to(np.arange(size).reshape(shape), grad.shape)
    return np.bincount(homes.ravel(), grad.ravel(), size).reshape(shape)


@ANSWERS.right
def unbroadcast_by_bincount(grad, shape):
    size = int(np.prod(shape))
    index = np.broadcast_to(np.arange(size).reshape(shape), np.shape(grad))
    return np.bincount(index.ravel(), np.ravel(grad), size).reshape(shape)


@ANSWERS.wrong("shape")
def unbroadcast_only_leading(grad, shape):
    return grad.sum(axis=tuple(range(grad.ndim - len(shape))))


@ANSWERS.wrong("scale")
def unbroadcast_averages(grad, shape):
    return sum_to(grad, shape) * np.prod(shape) / grad.size


@ANSWERS.wrong("shape")
def unbroadcast_drops_kept_axes(grad, shape):
    grad = grad.sum(axis=tuple(range(grad.ndim - len(shape))))
    return grad.sum(axis=tuple(i for i, n in enumerate(shape) if n == 1))


@ANSWERS.wrong("wrong-axis")
def unbroadcast_by_reshape(grad, shape):
    return grad.reshape(-1, *shape).sum(axis=0)
