import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("central-difference")


@ANSWERS.right
def central_averages_two_slopes(function, x, h):
    return ((function(x + h) - function(x)) / h + (function(x) - function(x - h)) / h) / 2


@ANSWERS.right
def central_as_mean_of_sides(function, x, h):
    return np.mean([(function(x + s) - function(x)) / s for s in (h, -h)])


@ANSWERS.wrong("scale", "formula")
def central_multiplies_by_h(function, x, h):
    return (function(x + h) - function(x - h)) / 2 * h


@ANSWERS.wrong("formula")
def central_with_half_steps(function, x, h):
    return (function(x + h / 2) - function(x - h / 2)) / h


@ANSWERS.wrong("sign")
def central_down_minus_up(function, x, h):
    return (function(x - h) - function(x + h)) / (2 * h)


@ANSWERS.wrong("formula")
def one_sided(f, x, h):
    return (f(x + h) - f(x)) / h
