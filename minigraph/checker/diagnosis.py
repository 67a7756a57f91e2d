"""From failed trials to one finding, shown on the smallest case that leaves no other reading."""

import heapq
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from minigraph.checker import signatures
from minigraph.checker.attempt import Crash, Halt
from minigraph.checker.cases import Case
from minigraph.checker.layout import MOST_ENTRIES
from minigraph.checker.report import Mistake
from minigraph.checker.signatures import Explanation, Words
from minigraph.checker.slips import Corner
from minigraph.checker.stages.base import Stage
from minigraph.checker.trial import Miss, Trial, differing

MOST_ROUND_CASES = 70
#: Of the faults that leave no numbers to compare, the likeliest cause of the others comes first.
_FAULTS = ("mutation", "stale-state", "not-written", "order", "crash")


def judge(stage: Stage) -> None:
    """Return if the answer is right. Otherwise raise the Mistake that explains it best."""
    rng = stage.attempt.rng
    trials = [stage.run(case) for inputs in stage.inputs for case in inputs.cases(rng)]
    failed = [trial for trial in trials if trial.failed]
    # A small constant that guards against overflow shows best where the overflow would be.
    if all(map(_is_nearly_right, failed)):
        for corner in stage.corners:
            for inputs in corner.inputs:
                for case in (next(inputs.round_cases()), *inputs.cases(rng)):
                    if (trial := stage.run(case)).failed:
                        raise _in_corner(corner, trial)
    if failed:
        raise diagnose(stage, trials)


def _is_nearly_right(trial: Trial) -> bool:
    return trial.fault is None and all(
        miss.differs is not None and not differing(miss.got, miss.want, 1e-5, 1e-3).any()
        for miss in trial.misses
    )


def _in_corner(corner: Corner, trial: Trial) -> Mistake:
    if trial.fault is None:
        miss = trial.misses[0]
        return Mistake(corner.kind, _words(corner.says, miss), corner.asks, miss.comparison())
    if isinstance(trial.fault, Crash) and isinstance(trial.fault.error, ArithmeticError):
        return Mistake(corner.kind, trial.fault.says, corner.asks, trial.fault.shows)
    return trial.fault


def diagnose(stage: Stage, trials: list[Trial]) -> Mistake:
    """The finding for trials of which some failed."""
    faults = [trial for trial in trials if trial.fault]
    finding = _worst_fault(stage, faults) if faults else _explain(stage, trials)
    # A missing transpose, or a sum over the wrong axis, shows best where all axes are equal.
    square = [t for t in trials if _is_square(t.case) and t.misses and not t.fault]
    if square and (finding.kind is None or isinstance(finding, Crash)):
        shown = stage.attempt.case, stage.attempt.printed
        clearer = _explain(stage, square)
        if clearer.kind in ("transposed", "wrong-axis"):
            if isinstance(finding, Crash):
                clearer.shows += f"\n\nWhere the axes differ in length it crashes: {finding.shows}"
            return clearer
        stage.attempt.case, stage.attempt.printed = shown
    return finding


def _is_square(case: Case) -> bool:
    return len(case.sizes) > 1 and len(set(case.sizes.values())) == 1


def _worst_fault(stage: Stage, faults: list[Trial]) -> Mistake:
    worst = min(faults, key=_rank)
    fault = worst.fault
    assert fault is not None
    for trial in _round_trials(stage, faults):
        if trial.fault and (trial.fault.kind, trial.fault.asks) == (fault.kind, fault.asks):
            return trial.fault
    stage.run(worst.case)  # So that the report has this case, and its prints.
    return fault


def _rank(trial: Trial) -> int:
    kind = trial.fault.kind if trial.fault else None
    return _FAULTS.index(kind) if kind in _FAULTS else len(_FAULTS)


def _explain(stage: Stage, trials: list[Trial]) -> Mistake:
    misses = stage.focus([miss for trial in trials for miss in trial.misses])
    # Where an axis has length 1, summing it wrongly and losing it look the same.
    misses = [miss for miss in misses if not signatures.RESHAPED.fits(miss)] or misses
    passed = [trial for trial in trials if not trial.failed]

    def accounts_for_all(explanation: Explanation) -> bool:
        return all(_holds(explanation.fits, miss) for miss in misses) and all(
            _holds(explanation.allows, trial) for trial in passed
        )

    candidates = list(stage.explanations(misses))
    found = next(filter(accounts_for_all, candidates), None)
    if found is None:
        misshapen = any(miss.differs is None for miss in misses)
        found = signatures.SHAPE if misshapen else signatures.unexplained(None)
        misses = [miss for miss in misses if found.fits(miss)]
    rivals = [
        rival
        for rival in candidates
        if not (rival.broad or (found.broad and rival.kind == found.kind != "scale"))
        and not all(_holds(rival.fits, miss) for miss in misses)
    ]
    miss = _smallest(stage, found, rivals, misses)
    shown = stage.run(miss.case)  # Once more, so that the report has this case and its prints.
    miss = next((m for m in shown.misses if m.what == miss.what), miss)
    hint = stage.scale_hint or "Which factor of the formula is missing, or is there twice?"
    asks = _words(found.asks, miss).replace("{hint}", hint)
    return Mistake(stage.kind_of(found), _words(found.says, miss), asks, miss.comparison())


def _smallest(
    stage: Stage, found: Explanation, rivals: list[Explanation], misses: list[Miss]
) -> Miss:
    """The first round case that the finding fits, and no explanation that was ruled out."""
    wrong = {miss.what for miss in misses}
    doubts: dict[Miss, int] = {}
    for trial in _round_trials(stage, [miss.trial for miss in misses]):
        if doubts and (len(doubts) > 20 or trial.case.entries > MOST_ENTRIES):
            break
        fitting = (m for m in trial.misses if m.what in wrong and _holds(found.fits, m))
        if trial.fault is None and (miss := next(fitting, None)):
            doubts[miss] = sum(_holds(rival.fits, miss) for rival in rivals)
            if not doubts[miss]:
                break
    if doubts:
        return min(doubts, key=doubts.__getitem__)
    return min(misses, key=lambda miss: miss.case.entries)


def _round_trials(stage: Stage, failed: list[Trial]) -> Iterator[Trial]:
    """Round cases like those that failed. An axis has length 1 only if it had in one of them."""
    sources = dict.fromkeys(trial.case.source for trial in failed if trial.case.source)
    thin = {axis for trial in failed for axis, length in trial.case.sizes.items() if length == 1}
    cases = heapq.merge(*(source.round_cases(thin) for source in sources), key=lambda c: c.entries)
    return map(stage.run, itertools.islice(cases, MOST_ROUND_CASES))


def _holds(test: Callable[[Any], Any], subject: Miss | Trial) -> bool:
    """An explanation that can't even be worked out for a case does not fit it."""
    try:
        return bool(test(subject))
    except Halt:
        raise
    except (Mistake, ValueError, LookupError, ArithmeticError, TypeError):
        return False


def _words(words: Words, miss: Miss) -> str:
    return (words(miss) if callable(words) else words).replace("{what}", miss.what)
