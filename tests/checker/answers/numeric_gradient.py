import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("numeric-gradient")


def _numeric(function, x, h):
    g = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        up, down = x.copy(), x.copy()
        up[i] += h
        down[i] -= h
        g[i] = (function(up) - function(down)) / (2 * h)
    return g


def nudging(slip=""):
    def gradient(function, x):
        result = np.zeros_like(x)
        for index in np.ndindex(x.shape):
            x[index] += 1e-4
            up = function(x)
            x[index] -= 2e-4
            result[index] = (up - function(x)) / (1e-4 if slip == "no 2" else 2e-4)
            x[index] += 0 if slip == "no restore" else 1e-4
        return result

    return gradient


@ANSWERS.right
def numeric_nudges_in_place_and_restores(function, x):
    out = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        old = x[i]
        x[i] = old + 1e-5
        up = float(function(x))
        x[i] = old - 1e-5
        out[i] = (up - function(x)) / 2e-5
        x[i] = old
    return out


@ANSWERS.right
def numeric_five_point(function, x):
    def slope(d):
        near, far = function(x + d) - function(x - d), function(x + 2 * d) - function(x - 2 * d)
        return (8 * near - far) / 12e-4

    return np.reshape([slope(1e-4 * d.reshape(x.shape)) for d in np.eye(x.size)], x.shape)


@ANSWERS.right
def numeric_one_sided_small_step(function, x):
    out, base = np.zeros(x.shape), function(x)
    for i in range(x.size):
        moved = x.copy()
        moved.flat[i] += 1e-7
        out.flat[i] = (function(moved) - base) / 1e-7
    return out


@ANSWERS.right
def numeric_by_richardson(function, x):
    return (4 * _numeric(function, x, 1e-4) - _numeric(function, x, 2e-4)) / 3


ANSWERS.right(nudging(), "restores")


@ANSWERS.wrong("scale")
def numeric_steps_back_only_to_x(function, x):
    x, out = x.copy(), np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        x[i] += 1e-5
        up = function(x)
        x[i] -= 1e-5
        out[i] = (up - function(x)) / 2e-5
    return out


@ANSWERS.wrong("mutation")
def numeric_leaves_x_lowered(function, x):
    out = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        x[i] += 1e-7
        up = function(x)
        x[i] -= 2e-7
        out[i] = (up - function(x)) / 2e-7
    return out


@ANSWERS.wrong("formula", None)
def numeric_nudges_all_at_once(function, x):
    return np.full(x.shape, (function(x + 1e-5) - function(x - 1e-5)) / 2e-5)


@ANSWERS.wrong("shape")
def numeric_stays_flat(function, x):
    steps = 1e-5 * np.eye(x.size).reshape(x.size, *x.shape)
    return np.array([(function(x + d) - function(x - d)) / 2e-5 for d in steps])


@ANSWERS.wrong("not-written", None)
def numeric_up_and_down_are_one_array(function, x):
    out = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        up = down = x.copy()
        up[i] += 1e-5
        down[i] -= 1e-5
        out[i] = (function(up) - function(down)) / 2e-5
    return out


@ANSWERS.wrong("unstable")
def numeric_step_relative_to_entry(function, x):
    out = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        d = np.zeros(x.shape)
        d[i] = 1e-5 * x[i]
        out[i] = (function(x + d) - function(x - d)) / (2 * d[i])
    return out


@ANSWERS.wrong("stale-state", "formula", None)
def numeric_step_never_cleared(function, x):
    out, d = np.zeros(x.shape), np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        d[i] = 1e-5
        out[i] = (function(x + d) - function(x - d)) / 2e-5
    return out


@ANSWERS.wrong("scale")
def numeric_over_one_step(function, x):
    return 2 * _numeric(function, x, 1e-5)


@ANSWERS.wrong("unstable", None)
def numeric_with_tiny_step(function, x):
    return _numeric(function, x, 1e-14)
