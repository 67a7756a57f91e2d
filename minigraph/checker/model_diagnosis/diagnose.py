"""The entry point: check the arguments, measure a copy, and gather the report."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from minigraph.checker.learner_code import silenced
from minigraph.checker.model_diagnosis.findings.order import find_causes
from minigraph.checker.model_diagnosis.measure.copy_session import Snapshot
from minigraph.checker.model_diagnosis.measure.measurements import Measurements
from minigraph.checker.model_diagnosis.report import ModelDiagnosis
from minigraph.training.session import Session


def diagnose(session: Session, x: ArrayLike, y: ArrayLike) -> ModelDiagnosis:
    """Say why a model does not train on these rows. It works on copies, so nothing changes."""
    if not isinstance(session, Session):
        raise TypeError(
            f"diagnose needs a Session, not a {type(session).__name__}, because the loss and the "
            "optimiser matter too. Pass Session(model, loss, optimizer)."
        )
    x, y = session.model.rows(x), np.asarray(y)
    if y.dtype.kind not in "fiub":
        raise ValueError(f"y has to hold numbers, not {y.dtype}. Number the classes from 0.")
    if not y.ndim or len(x) != len(y) or len(x) < 2:
        raise ValueError(
            f"x has shape {x.shape} and y has shape {y.shape}. "
            "They need the same number of rows, and at least two."
        )
    snapshot = Snapshot(session)
    measured = Measurements(snapshot, x, y + 0 if y.dtype == bool else y)
    layers, summary = [], ""
    with silenced(), np.errstate(all="ignore"), snapshot.keeping_global_random_state():
        findings = find_causes(measured)
        with suppress(Exception):  # If the model can't be run, a finding already says why.
            layers = measured.layers
            summary = _summary(measured)
    return ModelDiagnosis(findings, layers, summary)


def _summary(measured: Measurements) -> str:
    loss, baseline = measured.probe.loss, measured.objective.baseline
    if not np.isfinite(loss) or not baseline > 0:
        return ""
    trial = measured.trial()
    outcome = f"to {trial.end * baseline:.3g}" if trial.end < np.inf else "to NaN or infinity"
    return (
        f"The loss is {loss:.3g}, where a constant guess gets {baseline:.3g}. "
        f"On a copy, {trial.steps} steps of training took it {outcome}."
    )
