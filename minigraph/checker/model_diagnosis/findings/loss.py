"""Causes where the model's outputs, the targets and the loss meet."""

from collections.abc import Iterator

import numpy as np

from minigraph.checker.model_diagnosis.findings.finding import Finding, times_baseline
from minigraph.checker.model_diagnosis.measure.activations import OutputRange, output_range
from minigraph.checker.model_diagnosis.measure.measurements import Measurements
from minigraph.checker.model_diagnosis.measure.objective import declared_or_found_targets
from minigraph.checker.model_diagnosis.measure.simple_fits import explained, orderliness
from minigraph.graph import Array

_FOR_CLASSES = (
    "Is this a classification? Then does the last layer have one unit per class, and the session "
    "loss=SoftmaxCrossEntropy? Without `loss=`, a session uses MSE."
)


def targets_that_do_not_fit(measured: Measurements) -> Iterator[Finding]:
    """Judged by shapes, because such a session can't run at all."""
    probe, y = measured.new_probe(), measured.all_y
    loss, shape = probe.cost.label, probe.session.model.output_shape
    outputs = shape[-1]
    one_per_prediction = y[0].size == np.prod(shape[:-1])
    if not one_per_prediction:
        return
    targets = declared_or_found_targets(probe, measured.x[:4])
    if targets == "values" and outputs > 1 and _whole(y):
        yield Finding(
            "wrong-loss",
            f"y holds one whole number per row, like a class number, but {loss} compares y with "
            f"each of the model's {outputs} outputs.",
            _FOR_CLASSES,
        )
    elif targets != "classes":
        return
    elif not _whole(y):
        yield Finding(
            "wrong-loss",
            f"{loss} takes class numbers, but y holds numbers such as {y[y % 1 != 0][0]:.4g}.",
            "Are you predicting an amount? Then would one output and loss=MSE fit better?",
        )
    elif outputs == 1:
        yield Finding(
            "wrong-loss",
            f"{loss} compares one logit per class, but the model has only one output.",
            "Does the last layer have one unit per class? For two classes, one unit goes with "
            "loss=BinaryCrossEntropy.",
        )
    elif y.min() < 0 or y.max() >= outputs:
        yield Finding(
            "labels",
            f"The labels run from {y.min():g} to {y.max():g}, but the model's {outputs} outputs "
            f"stand for the classes 0 to {outputs - 1}.",
            "Do your class numbers start at 0, and does the last layer have one unit per class?",
        )


def classes_as_amounts(measured: Measurements) -> Iterator[Finding]:
    y = measured.y
    if measured.objective.expects != "values" or y[0].size != 1 or not _whole(y):
        return
    values, counts = np.unique(y.astype(int), return_counts=True)
    numbered = values[0] in (0, 1) and (np.diff(values) == 1).all()
    # Counts and ratings thin out towards their ends, and classes seldom do.
    even = counts.min() > 0.3 * counts.mean()
    if not (numbered and even and 3 <= len(values) <= len(y) / 10):
        return
    # Three classes may well lie in a row by chance.
    poor_with_three = len(values) == 3 and measured.trial().end > 0.7
    if poor_with_three or orderliness(measured.x, y.ravel()) < 0.5:
        yield Finding(
            "wrong-loss",
            f"y holds the whole numbers {values[0]} to {values[-1]}, like class numbers, but "
            f"{measured.probe.cost.label} treats them as amounts: as if class {values[1]} lay "
            f"between classes {values[0]} and {values[2]}.",
            _FOR_CLASSES,
        )


def probabilities_as_amounts(measured: Measurements) -> Iterator[Finding]:
    """Squared errors of probabilities can work, so this is the cause only if nothing else is."""
    reach = output_range(measured.small)
    if measured.objective.expects != "values" or not np.isin(measured.y, (0, 1)).all():
        return
    if reach and reach.low > -0.01 and reach.high < 1.01 and measured.trial().end > 0.7:
        yield Finding(
            "wrong-loss",
            "y holds only 0 and 1, as for classes, and the outputs are probabilities. "
            f"{measured.probe.cost.label} gives those very small gradients: after "
            f"{measured.trial().steps} steps, the loss is {times_baseline(measured.trial().end)}.",
            "Would a cross-entropy fit better, with no activation on the last layer?",
        )


def output_activation(measured: Measurements) -> Iterator[Finding]:
    reach = output_range(measured.small)
    if reach is None:
        return
    probe, objective = measured.small, measured.objective
    loss, layer = probe.cost.label, probe.layer_of[probe.weighted[-1]]
    activation = " and ".join(node.label for node in reach.nodes[:2])
    ends_in = f"Layer {layer} ends in {activation}, so {_describe(reach)}"
    if objective.expects == "logits" and reach.low > -4:
        yield Finding(
            "output-activation",
            f"{ends_in}. But {loss} takes logits, which have to be free to take any value, and "
            "makes probabilities of them itself.",
            "Does the last layer need an activation at all?",
        )
    elif objective.expects == "probabilities" and (reach.low < -0.01 or reach.high > 1.01):
        yield Finding(
            "wrong-loss",
            f"{loss} takes probabilities, but the outputs of layer {layer} can lie outside 0 to 1.",
            "Should the last layer end in a sigmoid or a softmax, or should the loss take logits?",
        )
    elif objective.expects == "values":
        y = measured.targets.reshape(-1, probe.output.value.shape[-1])
        nearest = (
            y + (1 - y.sum(axis=1, keepdims=True)) / y.shape[1] if reach.rows_sum_to_one else y
        )
        if explained(y, nearest.clip(reach.low, reach.high)) < 0.95:
            yield Finding(
                "output-activation",
                f"{ends_in}. But the targets run from {y.min():.3g} to {y.max():.3g}, and many "
                "are out of its reach.",
                "Does the last layer need an activation at all?",
            )


def _whole(y: Array) -> bool:
    return bool((y % 1 == 0).all())


def _describe(reach: OutputRange) -> str:
    low, high = (f"{round(end, 2) + 0.0:g}" for end in (reach.low, reach.high))
    if reach.rows_sum_to_one:
        return "its outputs are probabilities that add up to 1"
    if np.isinf(reach.high):
        return f"its outputs are never below {low}"
    if np.isinf(reach.low):
        return f"its outputs are never above {high}"
    return f"its outputs stay between {low} and {high}"
