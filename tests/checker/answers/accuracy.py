import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("accuracy")


@ANSWERS.right
def accuracy_by_counting_misses(labels, logits):
    misses = [c for c, row in zip(labels, logits.tolist()) if row.index(max(row)) != c]
    return 1 - len(misses) / len(labels)


@ANSWERS.right
def accuracy_from_misses(labels, logits):
    return 1 - np.count_nonzero(logits.argmax(1) - labels) / len(labels)


@ANSWERS.wrong("scale")
def accuracy_in_percent(labels, logits):
    return 100 * np.mean(logits.argmax(axis=1) == labels)


@ANSWERS.wrong("wrong-axis")
def accuracy_flat_argmax(labels, logits):
    return np.mean(logits.argmax() == labels)
