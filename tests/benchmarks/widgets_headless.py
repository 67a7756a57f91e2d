"""Run a notebook of every widget again and again without a front end, and count the stalls.

python -m tests.benchmarks.widgets_headless [RUNS]
"""

import sys
from datetime import datetime
from statistics import median

from nbclient.exceptions import CellTimeoutError
from tqdm import trange

from tests.widgets.examples import LIVE, PLAIN, execute_all


def seconds(cell):
    began, ended = (
        datetime.fromisoformat(cell.metadata.execution[f"iopub.status.{status}"])
        for status in ("busy", "idle")
    )
    return (ended - began).total_seconds()


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    times, stalls, figures = {name: [] for name in LIVE | PLAIN}, 0, 0
    for _ in trange(runs, disable=None):
        try:
            cells = execute_all(timeout=30)
        except CellTimeoutError:
            stalls += 1
            continue
        for name, cell in cells.items():
            times[name].append(seconds(cell))
            figures += any(kind.startswith("image/") for kind in cell.outputs[0].data)
    print(f"{runs} runs, {stalls} stalls, {figures} of {runs * len(times)} figures")
    for name, taken in times.items():
        print(f"  {name:<17}median {median(taken):5.2f} s   slowest {max(taken):5.2f} s")
