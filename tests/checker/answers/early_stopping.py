import math

import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("early-stopping")


@ANSWERS.right
def stop_by_counting(losses, patience):
    best, waited = math.inf, 0
    for loss in losses:
        best, waited = (loss, 0) if loss < best else (best, waited + 1)
    return waited >= patience


@ANSWERS.right
def stop_if_best_is_old(losses, patience):
    return min(losses) in losses[: max(0, len(losses) - patience)]


@ANSWERS.wrong("ties", "formula")
def stop_counts_from_last_best(losses, patience):
    return losses[::-1].index(min(losses)) >= patience


@ANSWERS.wrong("formula", None)
def stop_one_epoch_early(losses, patience):
    return len(losses) - losses.index(min(losses)) >= patience


@ANSWERS.wrong("formula")
def late(losses, p):
    return len(losses) - 1 - np.argmin(losses) > p
