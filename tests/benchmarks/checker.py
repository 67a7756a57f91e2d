"""The checker's figures: `python -m tests.benchmarks.checker {speed,sweep,mutants,blind}`."""

import argparse
import statistics
import time
from collections import Counter
from multiprocessing import Pool
from unittest import mock

from minigraph.checker.attempt import Halt
from minigraph.checker.stages.base import Stage

from minigraph.check import examine
from tests.checker.answers import blind_right, blind_second, blind_wrong, catalogue
from tests.checker.solutions import QUICK, answer, mutants


def known_answers(exercise):
    """(code, whether it is right) for the solution and the catalogue."""
    listed = [(a.code, a.is_right) for a in catalogue.ANSWERS if a.exercise == exercise]
    return [(answer(exercise), True), *listed]


def speed(options):
    def milliseconds(exercise, code):
        start = time.perf_counter()
        mistake = examine(exercise, code).mistake
        return 0 if mistake == "too-slow" else (time.perf_counter() - start) * 1000

    for exercise in QUICK:
        codes = [code for code, _ in known_answers(exercise)]
        times = [statistics.median(milliseconds(exercise, c) for _ in range(3)) for c in codes]
        print(f"{exercise:24} solution {times[0]:4.0f} ms, slowest answer {max(times):4.0f} ms")


def sweep_one(exercise, seeds):
    """Only the mark matters here, so the first failing case ends a check, with no diagnosis."""
    verdicts, run = Counter(), Stage.run

    def run_or_halt(stage, case):
        if (trial := run(stage, case)).failed:
            raise Halt(None, "")
        return trial

    with mock.patch.object(Stage, "run", run_or_halt):
        for code, is_right in known_answers(exercise):
            for seed in range(seeds):
                report = examine(exercise, code, seed)
                verdicts["as expected" if report.passed == is_right else f"{exercise} WRONG"] += 1
                if report.mistake == "too-slow" and seed == 19:  # A second each, on a fixed graph.
                    break
    print(exercise, dict(verdicts), flush=True)
    return verdicts


def sweep(options):
    with Pool(options.processes) as pool:
        results = pool.starmap(sweep_one, [(e, options.seeds) for e in options.exercises], 1)
    print(dict(sum(results, Counter())))


def count_mutants(options):
    verdicts = Counter()
    for exercise in QUICK:
        for what, code in mutants(exercise):
            passed = examine(exercise, answer(exercise, code), seed=0).passed
            verdicts["survived" if passed else "rejected"] += 1
            if passed:
                print(f"{exercise}: {what}")
    print(dict(verdicts))


def blind(options):
    sets = {"first": blind_right.ANSWERS + blind_wrong.ANSWERS, "second": blind_second.ANSWERS}
    for name, answers in sets.items():
        verdicts = Counter()
        for known in answers:
            report = examine(known.exercise, known.code, seed=0)
            if known.is_right or report.passed:
                verdicts[f"{'right' if known.is_right else 'WRONG'}, passed: {report.passed}"] += 1
            elif report.mistake in known.kinds:
                verdicts["right kind"] += 1
            else:
                verdicts["wrong kind" if report.mistake else "no kind"] += 1
        print(name, dict(verdicts))


if __name__ == "__main__":
    figures = {"speed": speed, "sweep": sweep, "mutants": count_mutants, "blind": blind}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--processes", type=int)
    parser.add_argument("--exercises", nargs="+", default=QUICK)
    options = parser.parse_args()
    figures[options.figure](options)
