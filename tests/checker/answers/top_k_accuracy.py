import heapq

import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("top-k-accuracy")


@ANSWERS.right
def top_k_by_heap(labels, logits, k):
    return sum(row[c] in heapq.nlargest(k, row) for c, row in zip(labels, logits)) / len(labels)


@ANSWERS.right
def top_k_by_counting_rivals(labels, logits, k):
    return np.mean([(row > row[label]).sum() < k for label, row in zip(labels, logits)])


@ANSWERS.wrong("formula", "order")
def top_k_takes_smallest(labels, logits, k):
    return np.mean((np.argsort(logits, axis=1)[:, :k] == labels[:, None]).any(axis=1))


@ANSWERS.wrong("scale", "formula")
def top_k_averages_over_guesses(labels, logits, k):
    return np.mean(np.argsort(-logits, axis=1)[:, :k] == labels[:, None])
