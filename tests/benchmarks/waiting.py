"""How long each command and each solved lesson takes: `python -m tests.benchmarks.waiting`.

"Cold" is a first run, with no bytecode cached and in a new folder. "Warm" is the next.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tests.checker.solutions import ROOT

COMMANDS = [
    (".", "-c", "import numpy"),
    (".", "-c", "import minigraph"),
    (".", "-m", "minigraph", "--help"),
    (".", "-m", "minigraph", "start", "--no-launch"),
    (".", "-m", "minigraph", "progress"),
    (".", "-m", "minigraph", "reset", "6"),
    (".", "-m", "minigraph", "solution", "sort"),
    (".", "-m", "minigraph", "class", "init", "class"),
    ("class", "-m", "minigraph", "class", "demo"),
    ("class", "-m", "minigraph", "class", "grade", "6"),
    ("class", "-m", "minigraph", "class", "report", "6"),
]


def seconds(function, *arguments, **settings):
    start = time.perf_counter()
    function(*arguments, **settings)
    return time.perf_counter() - start


def commands(folder):
    for place, *arguments in COMMANDS:
        with tempfile.TemporaryDirectory() as cache:
            env = os.environ | {"PYTHONPYCACHEPREFIX": cache}
            env.pop("PYTHONDONTWRITEBYTECODE", None)
            settings = {"cwd": folder / place, "env": env, "check": True, "capture_output": True}
            cold, *warm = (
                seconds(subprocess.run, [sys.executable, *arguments], **settings) for _ in range(4)
            )
        print(
            f"{' '.join(arguments[1:]):34} cold {cold:5.2f} s  warm {min(warm):5.2f} s", flush=True
        )


def lessons(folder):
    """In order, in a learner's folder, so that later lessons train on the earlier answers."""
    for path in sorted(ROOT.glob("solutions/*/*.ipynb")):
        resources = {"metadata": {"path": folder / "my-course" / path.stem}}
        cold, warm = (
            seconds(NotebookClient(nbformat.read(path, 4), resources=resources).execute)
            for _ in range(2)
        )
        print(f"{path.stem:34} first {cold:5.1f} s  again {warm:5.1f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        commands(Path(name))
        lessons(Path(name))
