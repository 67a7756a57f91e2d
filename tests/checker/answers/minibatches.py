import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("minibatches")


@ANSWERS.right
def batches_by_sorting_noise(n, batch_size, rng):
    return np.split(np.argsort(rng.random(n)), range(batch_size, n, batch_size))


@ANSWERS.wrong("rows")
def batches_drop_short_one(n, batch_size, rng):
    rows = rng.permutation(n)
    return [rows[i * batch_size : (i + 1) * batch_size] for i in range(n // batch_size)]


@ANSWERS.wrong("rows")
def batches_reshuffle_each_time(n, batch_size, rng):
    return [rng.permutation(n)[i : i + batch_size] for i in range(0, n, batch_size)]


@ANSWERS.wrong("randomness")
def batches_shuffle_only_within(n, batch_size, rng):
    return [rng.permutation(np.arange(n)[i : i + batch_size]) for i in range(0, n, batch_size)]


@ANSWERS.wrong("randomness")
def batches_use_own_seed(n, batch_size, rng):
    rows = np.random.default_rng(0).permutation(n)
    return [rows[i : i + batch_size] for i in range(0, n, batch_size)]


@ANSWERS.wrong("randomness")
def unshuffled(n, size, rng):
    return np.split(np.arange(n), range(size, n, size))
