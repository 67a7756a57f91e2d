"""How the time of `datasets.table` grows with the file: python -m tests.benchmarks.table_scaling"""

import argparse
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from minigraph import datasets


def penguins(rows: int) -> pd.DataFrame:
    """Resampled penguins, with a name each and with noise, so that few values repeat."""
    frame = pd.read_csv(datasets.PENGUINS_CSV).sample(rows, replace=True, random_state=0)
    frame["body_mass_g"] += np.random.default_rng(0).normal(size=rows).round(4)
    return frame.assign(name=[f"penguin {row}" for row in range(rows)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 10_000, 100_000, 1_000_000])
    print(f"{'rows':>10}{'seconds':>10}{'µs per row':>12}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "penguins.csv")
        for rows in parser.parse_args().rows:
            penguins(rows).to_csv(path, index=False)
            read = partial(datasets.table, path, "species", quiet=True)
            seconds = min(timeit.repeat(read, number=1, repeat=3))
            print(f"{rows:>10,}{seconds:>10.3f}{1e6 * seconds / rows:>12.1f}")


if __name__ == "__main__":
    main()
