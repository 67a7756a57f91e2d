"""Causes in x and y."""

from collections.abc import Iterator

import numpy as np

from minigraph.checker.model_diagnosis.findings.finding import Finding
from minigraph.checker.model_diagnosis.measure.activations import ignores_input_scale
from minigraph.checker.model_diagnosis.measure.layer_statistics import rms
from minigraph.checker.model_diagnosis.measure.measurements import Measurements
from minigraph.checker.model_diagnosis.measure.simple_fits import relatedness


def not_finite_data(measured: Measurements) -> Iterator[Finding]:
    for name, array in [("x", measured.all_x), ("y", measured.all_y)]:
        bad = np.argwhere(~np.isfinite(array))
        if len(bad):
            yield Finding(
                "not-finite",
                f"{name} holds NaN or infinity in {len(bad):,} of its {array.size:,} entries. "
                f"The first is {name}{bad[0].tolist()}.",
                "Are those missing values, or the result of a division by 0? "
                "Can you fill them in, or leave those rows out?",
            )


def constant_targets(measured: Measurements) -> Iterator[Finding]:
    if not np.ptp(measured.y.astype(float), axis=0).any():
        yield Finding(
            "labels",
            f"y is the same in all {len(measured.y):,} rows, so there is nothing to learn.",
            "Is this the right column? If the data is sorted, can you pass rows from all over it?",
        )


def unscaled_inputs(measured: Measurements) -> Iterator[Finding]:
    probe = measured.probe
    if probe.takes_ids or ignores_input_scale(probe):
        return
    x = measured.x.reshape(len(measured.x), -1).astype(float)
    sizes = np.sqrt(np.mean(x**2, axis=0))
    if sizes.max() > 30:
        column = int(sizes.argmax())
        where = (
            f" Column {column} is the largest." if measured.x.ndim == 2 and x.shape[1] > 1 else ""
        )
        says = (
            f"x runs from {x.min():.4g} to {x.max():.4g}, but first weights suit about ±1.{where}"
        )
    elif (spread := x.std(axis=0).max()) < 0.02:
        says = (
            f"x hardly varies: its largest standard deviation is {spread:.2g}, and about 1 works."
        )
    else:
        return
    yield Finding(
        "unscaled-inputs",
        says,
        "Have you scaled x, exactly once? Standardise each column, or divide pixels by 255.",
    )


def unscaled_targets(measured: Measurements) -> Iterator[Finding]:
    if measured.objective.expects != "values":
        return
    y, trial = measured.targets, measured.trial()
    catching_up = trial.end < 0.8 * trial.start and trial.end > 1.5 and rms(y) < 1000
    settles = rms(y) < 100 and trial.end < 1.5
    if (rms(y) > 30 and not catching_up and not settles) or (rms(y) < 3e-3 and trial.end > 1):
        yield Finding(
            "unscaled-targets",
            f"y has a mean of {y.mean():.3g} and a standard deviation of {y.std():.3g}, but a new "
            "model's outputs, and the usual learning rates, suit about ±1.",
            "Have you standardised y as well as x? You can scale the predictions back afterwards.",
        )


def unrelated_targets(measured: Measurements) -> Iterator[Finding]:
    if len(measured.x) < 200 or measured.probe.takes_ids or measured.loss < 0.8:
        return
    if relatedness(measured.x, measured.targets) < 3:
        yield Finding(
            "unrelated-targets",
            f"In {len(measured.x):,} rows, similar rows of x have no more similar targets than "
            "they would after shuffling y, and the model has not learned y either.",
            "Does each row of y still belong to the same row of x? Was only one of them shuffled?",
        )
