"""The checker's figures: `python -m tests.benchmarks.checker {speed,sweep,mutants,kinds}`."""

import argparse
import io
import statistics
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from multiprocessing import Pool

from minigraph.check import CheckFailed, check, examine
from minigraph.checker import answer_store
from minigraph.checker.diagnosis import faulty_line
from tests.checker.answers import answers_to
from tests.checker.solutions import QUICK, answer, mutants


def milliseconds(exercise, code):
    start = time.perf_counter()
    with suppress(CheckFailed), redirect_stdout(io.StringIO()):
        check(exercise, code)
    return (time.perf_counter() - start) * 1000


def speed(options):
    """The first passing check, later ones, and every known wrong answer that ends by itself."""
    answer_store.use(answer_store.Memory())
    failing = []
    for exercise in options.exercises:
        solution = answer(exercise)
        first, *later = (milliseconds(exercise, solution) for _ in range(4))
        wrong = [
            one for one in answers_to(exercise) if not (one.is_right or "too-slow" in one.kinds)
        ]
        times = [milliseconds(exercise, one.code) for one in wrong]
        failing += times
        passing = f"passing {first:4.0f} ms, then {statistics.median(later):4.0f} ms"
        print(f"{exercise:24} {passing}; slowest failing {max(times):5.0f} ms")
    print(f"Failing checks: median {statistics.median(failing):.0f} ms, most {max(failing):.0f} ms")


def sweep_one(exercise, seeds):
    """A seed changes only the fresh cases, and those run only once the fixed ones have passed."""
    right = [answer(exercise), *(one.code for one in answers_to(exercise) if one.is_right)]
    reports = (examine(exercise, code, seed) for code in right for seed in range(seeds))
    return Counter("passed" if report else f"{exercise} FAILED" for report in reports)


def sweep(options):
    with Pool(options.processes) as pool:
        results = pool.starmap(sweep_one, [(e, options.seeds) for e in options.exercises], 1)
    print(dict(sum(results, Counter())))


def count_mutants(options):
    faulty_line.SECONDS, verdicts = 0, Counter()
    for exercise in options.exercises:
        for what, code in mutants(exercise):
            passed = examine(exercise, answer(exercise, code), seed=0).passed
            verdicts["survived" if passed else "rejected"] += 1
            if passed:
                print(f"{exercise}: {what}")
    print(dict(verdicts))


def kinds(options):
    faulty_line.SECONDS, verdicts = 0, Counter()
    for known in (one for exercise in options.exercises for one in answers_to(exercise)):
        report = examine(known.exercise, known.code, seed=0)
        if known.is_right or report.passed:
            verdicts[f"{'right' if known.is_right else 'WRONG'}, passed: {report.passed}"] += 1
        elif report.mistake in known.kinds:
            verdicts["right kind"] += 1
        else:
            verdicts["another kind" if report.mistake else "no kind"] += 1
    print(dict(verdicts))


if __name__ == "__main__":
    figures = {"speed": speed, "sweep": sweep, "mutants": count_mutants, "kinds": kinds}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--processes", type=int)
    parser.add_argument("--exercises", nargs="+", default=QUICK)
    options = parser.parse_args()
    figures[options.figure](options)
