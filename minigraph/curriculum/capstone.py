"""The capstone: train a digit reader, which the checker then tests on other images."""

from typing import Any

import numpy as np

from minigraph import datasets
from minigraph.checker.attempt import Attempt, numbers, returned
from minigraph.checker.exercise import Exercise
from minigraph.checker.report import Mistake
from minigraph.checker.watchdog import Limits
from minigraph.metrics import accuracy

PASS_MARK = 0.96


def _test(answer: Any, attempt: Attempt) -> None:
    data = datasets.mnist()
    # The digits get new numbers on each run. A model that was trained beforehand, perhaps on the
    # test images, knows the old ones: only what is learned from these labels can pass.
    renamed = (np.arange(10) + attempt.rng.integers(1, 10)) % 10
    attempt.show(images=data.x_train, labels=data.y_train)
    model = attempt.call(lambda: returned(answer(data.x_train, renamed[data.y_train])))
    if not hasattr(model, "predict"):
        asks = "Do you return the model, and not the session or its history?"
        raise Mistake("structure", f"it returns a {type(model).__name__}, with no `predict`.", asks)
    rows = attempt.rng.permutation(len(data.x_test))
    logits = attempt.call(lambda: numbers(model.predict(data.x_test[rows])))
    if logits.shape != (len(rows), 10):
        asks = "Does the last layer have one unit for each digit?"
        raise Mistake(
            "shape", f"`predict` gives shape {logits.shape}, not {(len(rows), 10)}.", asks
        )
    score = accuracy(renamed[data.y_test[rows]], logits)
    result = f"reads {score:.2%} of {len(rows):,} images that it was not trained on"
    if score < PASS_MARK:
        raise Mistake(
            "accuracy",
            f"the model {result}, and needs {PASS_MARK:.0%}.",
            "Is it trained inside the function, on the `images` and `labels` that it is given?"
            if score < 0.3
            else "Was the loss still falling at the end? Would more filters or epochs help?",
        )
    attempt.remark = f"Your model {result}."


EXERCISES = [
    Exercise(
        "capstone",
        "train_reader",
        _test,
        limits=Limits(lines=20_000_000, cpu_seconds=300, seconds=1800),
    )
]
