"""The time and the peak memory of `minigraph class grade`, for classes of several sizes.

python -m tests.benchmarks.grading_scale 100 250 500 1000
"""

import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil

from tests.benchmarks.grading_speed import generated_course


def measure(course):
    """Seconds, and the peak megabytes of the grader and of all its processes together."""
    command = course.command("minigraph", "class", "grade", course.lesson)
    start, alone, together = time.perf_counter(), 0, 0
    with psutil.Popen(**command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            with suppress(psutil.Error):  # a process ended while it was being measured
                alone = max(alone, grader.memory_info().rss)
                family = [grader, *grader.children(recursive=True)]
                together = max(together, sum(p.memory_full_info().pss for p in family))
            time.sleep(0.2)
    return time.perf_counter() - start, alone / 2**20, together / 2**20


@click.command(help=__doc__)
@click.argument("sizes", type=int, nargs=-1, required=True)
@click.option("--lesson", default="06-backward")
def main(sizes, lesson):
    print("graded  seconds  ms each  grader MB  all MB")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            course = generated_course(Path(folder), lesson, size)
            took, alone, together = measure(course)
            graded = len(course.marks())
        print(f"{graded:6} {took:8.1f} {1000 * took / size:8.0f} {alone:10.0f} {together:7.0f}")


if __name__ == "__main__":
    main()
