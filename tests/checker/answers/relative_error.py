import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("relative-error")


@ANSWERS.right
def relative_by_infinity_norm(a, b):
    top, p, q = (np.linalg.norm(np.ravel(v), np.inf) for v in (a - b, a, b))
    return top / max(p, q) if top else 0


@ANSWERS.right
def relative_with_or(a, b):
    return abs(a - b).max() / (np.abs([a, b]).max() or 1)


@ANSWERS.wrong("formula", "unstable")
def relative_adds_epsilon(a, b):
    return abs(a - b).max() / (max(abs(a).max(), abs(b).max()) + 1e-8)


@ANSWERS.wrong("unstable")
def relative_divides_zero_by_zero(a, b):
    return abs(a - b).max() / max(abs(a).max(), abs(b).max())


@ANSWERS.wrong("formula")
def relative_abs_after_max(a, b):
    size = max(abs(a).max(), abs(b).max())
    return abs((a - b).max()) / size if size else 0.0
