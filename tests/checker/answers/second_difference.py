import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("second-difference")


@ANSWERS.right
def second_by_stencil(function, x, h):
    return np.diff([function(x + k * h) for k in (-1, 0, 1)], 2)[0] / h / h


@ANSWERS.right
def second_by_np_diff(function, x, h):
    return np.diff([function(x + s) for s in (-h, 0, h)], 2)[0] / h**2


@ANSWERS.wrong("scale", "formula")
def second_divides_once(function, x, h):
    return (function(x + h) - 2 * function(x) + function(x - h)) / h


@ANSWERS.wrong("scale")
def second_run_is_two_h(function, x, h):
    right, left = (function(x + h) - function(x)) / h, (function(x) - function(x - h)) / h
    return (right - left) / (2 * h)


@ANSWERS.wrong("sign")
def negated(f, x, h):
    return (2 * f(x) - f(x + h) - f(x - h)) / h**2
