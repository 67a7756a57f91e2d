import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("validation-split")


@ANSWERS.right
def split_by_mask_in_original_order(x, y, fraction, rng):
    held = np.zeros(len(x), dtype=bool)
    held[rng.choice(len(x), round(len(x) * fraction), replace=False)] = True
    return x[~held], y[~held], x[held], y[held]


@ANSWERS.right
def split_by_mask_in_order(x, y, fraction, rng):
    held = rng.permutation(len(x)) < round(len(x) * fraction)
    return x[~held], y[~held], x[held], y[held]


@ANSWERS.wrong("rows")
def split_shuffles_x_and_y_apart(x, y, fraction, rng):
    k, x, y = round(len(x) * fraction), rng.permutation(x), rng.permutation(y)
    return x[k:], y[k:], x[:k], y[:k]


@ANSWERS.wrong("leak", "rows")
def split_trains_on_everything(x, y, fraction, rng):
    held = rng.permutation(len(x))[: round(len(x) * fraction)]
    return x, y, x[held], y[held]


@ANSWERS.wrong("rows", "formula")
def split_rounds_down(x, y, fraction, rng):
    rows, k = rng.permutation(len(x)), int(len(x) * fraction)
    return x[rows[k:]], y[rows[k:]], x[rows[:k]], y[rows[:k]]


@ANSWERS.wrong("randomness")
def split_with_own_seed(x, y, fraction, rng):
    held = np.random.default_rng(0).permutation(len(x)) < round(len(x) * fraction)
    return x[~held], y[~held], x[held], y[held]


@ANSWERS.wrong("randomness")
def unshuffled(x, y, f, rng):
    return (x[(k := round(f * len(x))) :], y[k:], x[:k], y[:k])
