"""Causes in the steps that the optimiser takes, found by taking other steps on a copy."""

from collections.abc import Iterator

from minigraph.checker.model_diagnosis.findings.finding import Finding, times_baseline
from minigraph.checker.model_diagnosis.measure.measurements import Measurements
from minigraph.checker.model_diagnosis.measure.trials import Trial


def uphill_steps(measured: Measurements) -> Iterator[Finding]:
    trial = measured.trial()
    if trial.end < 1.02 * trial.start and trial.end < 3:
        return
    for factor in (-1, -0.01):
        opposite = measured.trial(factor, from_scratch=True)
        if opposite.end < 0.9 * min(opposite.start, 1):
            yield Finding(
                "uphill-steps",
                f"After the optimiser's steps, the loss is {times_baseline(trial.end)}. "
                "Steps in the opposite direction lower it.",
                "Does the update subtract the gradient, and is the learning rate positive?",
            )
            return


def strong_weight_decay(measured: Measurements) -> Iterator[Finding]:
    if not 0.8 < measured.trial().end < 3:
        return
    trial = measured.trial(from_scratch=True)
    if trial.length < 0.3 and trial.end > 0.8:
        yield Finding(
            "weight-decay",
            f"From new weights, {trial.steps} steps shrink the weights to {trial.length:.0%} of "
            f"their size, and leave a loss that is {times_baseline(trial.end)}.",
            "Is the weight decay far too strong? Usual values are 0.0001 to 0.01.",
        )


def rate_too_high(measured: Measurements) -> Iterator[Finding]:
    """Tried from new weights, which tells a bad rate from bad weights, and sees past its damage."""
    own = measured.trial()
    if own.end < 0.7 or own.moved < 0.2 and measured.loss < 0.7:
        return
    fresh = measured.trial(from_scratch=True)
    if fresh.end < 0.7 or fresh.moved < 0.5:
        return
    for factor in (0.03, 1e-3, 3e-5):
        slower = measured.trial(factor, from_scratch=True)
        blew_up = fresh.end > 5 * max(1, fresh.start)
        if slower.end < (max(1, 0.9 * slower.start) if blew_up else min(0.85, 0.7 * fresh.end)):
            yield Finding(
                "rate-too-high",
                f"After {fresh.steps} steps from new weights, the loss is "
                f"{times_baseline(fresh.end)}. With steps {factor:g} times as large, it is "
                f"{times_baseline(slower.end)}.",
                f"Is the learning rate{_rate(measured)} far too high? Try a new model with "
                f"{factor:g} times that rate, because such steps leave the weights damaged.",
            )
            return
        if slower.moved < 0.1:
            return


def no_update(measured: Measurements) -> Iterator[Finding]:
    trial = measured.trial()
    if trial.moved == 0 and measured.loss > 0.9 and trial.end < float("inf"):
        yield Finding(
            "no-update",
            f"The weights have gradients, but {trial.steps} steps do not change them at all.",
            f"Is the learning rate{_rate(measured)} 0, or has its schedule run out? "
            "Does the optimiser assign to each node's `value`?",
        )


def rate_too_low(measured: Measurements) -> Iterator[Finding]:
    own = measured.trial()
    if not _barely_moves(own) or measured.loss < 0.8:
        return
    crawls = f"{own.steps} steps move the weights by {100 * own.moved:.1g}% of their size"
    asks = f"Is the learning rate{_rate(measured)} far too low?"
    if own.moved < 1e-5:  # Rounding swallows most of such a step, so it can't be scaled up.
        yield Finding("rate-too-low", f"{crawls}, although they have gradients.", asks)
        return
    # Start with a factor that would move the weights by a fair share of their size.
    least = 1000
    while least * own.moved < 0.1:
        least *= 10
    for factor in (least, 10 * least, 100 * least):
        faster = measured.trial(factor)
        if faster.end < min(0.95, 0.8 * own.end):
            yield Finding(
                "rate-too-low",
                f"{crawls}, and leave a loss that is {times_baseline(own.end)}. With steps "
                f"{factor:,} times as large, it falls to {times_baseline(faster.end)}.",
                asks,
            )
            return


def _barely_moves(trial: Trial) -> bool:
    per_100_steps = trial.moved * 100 / trial.steps
    return 0 < per_100_steps < 0.005 and trial.gain < 0.03 and not trial.warming_up


def _rate(measured: Measurements) -> str:
    """The rate as an aside, if the optimiser shows one."""
    rate = getattr(measured.small.session.optimizer, "learning_rate", None)
    return f", {rate:g}," if isinstance(rate, float | int) else ""
