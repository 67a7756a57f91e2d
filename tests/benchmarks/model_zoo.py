"""How often `diagnose` is right, and how long it takes: python -m tests.benchmarks.model_zoo

Each model is diagnosed fresh, after one epoch and after all its epochs. Its final training loss,
as a multiple of a constant guess's, confirms that a healthy model learns and a broken one doesn't.
"""

import argparse
import time

import numpy as np

from minigraph.check import diagnose
from minigraph.checker.model_diagnosis.measure.copy_session import Snapshot
from minigraph.checker.model_diagnosis.measure.measurements import Measurements
from tests.model_diagnosis.zoo import BROKEN, HEALTHY


def relative_loss(session, x, y) -> float:
    try:
        with np.errstate(all="ignore"):
            return Measurements(Snapshot(session), x, y).loss
    except ValueError:
        return np.nan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rows", type=int, help="pass only the first rows to diagnose")
    parser.add_argument("--only", nargs="+", help="names of models, or kinds of finding")
    options = parser.parse_args()
    right, seconds = {"healthy": [], "broken": []}, []
    for expected, recipes in {"healthy": HEALTHY, **BROKEN}.items():
        for name, recipe in recipes.items():
            if options.only and not {name, expected} & set(options.only):
                continue
            found = []
            for epochs in (0, 1, recipe.epochs):
                session, x, y = recipe.build(options.seed, epochs)
                start = time.perf_counter()
                findings = diagnose(session, x[: options.rows], y[: options.rows]).findings
                seconds.append(time.perf_counter() - start)
                found.append(findings[0].kind if findings else "healthy")
            right["healthy" if expected == "healthy" else "broken"] += [
                k == expected for k in found
            ]
            verdict = "" if set(found) == {expected} else f"MISSED: {', '.join(found)}"
            loss = relative_loss(session, x, y)
            print(f"{expected:<21}{name:<32}loss {loss:<9.2g}{max(seconds[-3:]):.1f} s  {verdict}")
    for group, results in right.items():
        print(f"{group}: {sum(results)} of {len(results)} right")
    print(f"seconds: median {np.median(seconds):.2f}, slowest {max(seconds):.2f}")


if __name__ == "__main__":
    main()
