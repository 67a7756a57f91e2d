"""Causes in how the model is built, which no learning rate can mend."""

from collections.abc import Iterator

import numpy as np

from minigraph.checker.model_diagnosis.findings.finding import Finding
from minigraph.checker.model_diagnosis.measure import simple_fits
from minigraph.checker.model_diagnosis.measure.activations import dropped_shares, is_linear
from minigraph.checker.model_diagnosis.measure.gradients import wrong_node, wrong_weight_gradient
from minigraph.checker.model_diagnosis.measure.layer_statistics import rms
from minigraph.checker.model_diagnosis.measure.measurements import Measurements
from minigraph.checker.model_diagnosis.measure.trials import start_again
from minigraph.graph import Array
from minigraph.graph.errors import listing


def wrong_backward(measured: Measurements) -> Iterator[Finding]:
    """Tried on new weights and small inputs, away from dead units, overflow and clipping."""
    x, y = measured.x[:4], measured.y[:4]
    if not measured.small.takes_ids:
        x = x / max(1, rms(x))
    probe = start_again(measured.new_probe(), x, y)
    wrong = wrong_weight_gradient(probe, x, y)
    outputs = probe.output.value
    in_range = outputs.min() > 0 and outputs.max() < 1
    if wrong is None or (measured.objective.expects == "probabilities" and not in_range):
        return
    evidence = (
        f"Along one direction of {probe.names[wrong.source]}, the gradient says that the loss has "
        f"a slope of {wrong.claimed:.3g}, but the measured slope is {wrong.measured:.3g}."
    )
    if node := wrong_node(probe):
        yield Finding(
            "wrong-backward",
            f"The backward of {probe.describe(node)} does not match its forward. {evidence}",
            f"What does check.gradcheck say about {type(node).__name__}?",
        )
    else:
        yield Finding(
            "wrong-backward",
            f"The backward pass gives wrong gradients, but each node seems right. {evidence}",
            "Does the pass reset every gradient first, and add up what all consumers send?",
        )


def unused_weights(measured: Measurements) -> Iterator[Finding]:
    probe = measured.small
    if unused := [name for weight, name in probe.names.items() if weight not in probe.order]:
        yield Finding(
            "no-gradient",
            f"The loss does not depend on {listing(unused)}, so no gradient gets there.",
            "Does that layer's `connect` use its weights, and return the node that it builds?",
        )
    elif not probe.names:
        yield Finding(
            "no-gradient",
            "The model has no weights, so there is nothing to train.",
            "Does it have a layer with weights, such as Dense?",
        )


def identical_neurons(measured: Measurements) -> Iterator[Finding]:
    """Equal first weights do no harm if the neurons drift apart, so this looks after some steps."""
    probe = measured.small
    hidden = [s for node in probe.weighted[:-1] for s in node.inputs if s in probe.names]
    suspects = [probe.names[w] for w in hidden if w.value.ndim > 1 and _mostly_alike(w.value)]
    if not suspects:
        return
    later = measured.after_steps(6).session.model.parameters
    if alike := [name for name in suspects if _mostly_alike(later[name].value)]:
        value = probe.session.model.parameters[alike[0]].value
        start = "are all 0" if not value.any() else "are the same for each neuron"
        yield Finding(
            "identical-neurons",
            f"The neurons of {listing([name.rpartition('/')[0] for name in alike])} are copies of "
            f"each other. The weights {alike[0]} {start}, and so are their gradients, so training "
            "does not tell the neurons apart.",
            "Did the weights start at zero, or at one constant? What would random ones change?",
        )


def no_nonlinearity(measured: Measurements) -> Iterator[Finding]:
    """Weights that start at 0 can hide a bend, so ordinary first weights are tried too."""
    probe = measured.small
    if not is_linear(probe):
        return
    if not is_linear(start_again(measured.new_probe(), measured.x, measured.y)):
        return
    x, y = measured.x, measured.targets
    line = simple_fits.linear_fit(x, y)
    share = 0.0 if line is None else simple_fits.explained(y, line)
    matrices = [weight for weight in probe.names if weight.value.ndim > 1]
    if len(matrices) > 1 and not _line_will_do(measured, line, share):
        says = f"The {len(matrices)} weight matrices together compute one linear function of x"
    elif line is not None and share < 0.5 and _neighbours_explain(measured) > share + 0.4:
        says = "The model is a linear function of x"
    else:
        return
    limit = "" if line is None else f", and the best one explains {share:.0%} of the variance of y"
    yield Finding(
        "no-nonlinearity",
        f"{says}{limit}.",
        'Is there a hidden layer with an activation that bends, such as Dense(32, "relu")?',
    )


def too_much_dropout(measured: Measurements) -> Iterator[Finding]:
    for node, share in dropped_shares(measured.probe).items():
        if share > 0.88 and measured.trial().end > 0.7:
            yield Finding(
                "too-much-dropout",
                f"{measured.probe.describe(node)} drops {share:.0%} of its input in each step.",
                "Is the rate the share to drop, or did you mean the share to keep?",
            )
            return


def _line_will_do(measured: Measurements, line: Array | None, share: float) -> bool:
    """A stack of linear layers is odd, but no mistake where the data is about linear."""
    if measured.objective.expects == "values":
        if line is None:
            return measured.trial().end < 0.9
        return share > 0.85 or share > _neighbours_explain(measured) - 0.05
    if line is None:
        return measured.x[0].size < 100 and measured.learns  # Too few rows to fit a line to.
    y: Array = measured.targets.reshape(line.shape)
    right = line.argmax(1) == y.argmax(1) if y.shape[1] > 1 else (line > 0.5) == (y > 0.5)
    return bool(right.mean() > 0.93)


def _neighbours_explain(measured: Measurements) -> float:
    predictions = simple_fits.neighbour_fit(measured.x, measured.targets)
    return simple_fits.explained(measured.targets, predictions)


def _mostly_alike(weights: Array) -> bool:
    """Whether over half of the neurons, which are the columns, equal the typical one."""
    columns = weights.reshape(-1, weights.shape[-1])
    typical = np.median(columns, axis=1, keepdims=True)
    alike = np.abs(columns - typical).max(axis=0) <= 1e-4 * np.abs(typical).max()
    return len(alike) > 1 and alike.mean() > 0.5
