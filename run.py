"""Run minigraph from a clone, with nothing installed but Python 3.11 or later.

    python run.py start      open the course in JupyterLab
    python run.py test       run the tests; further arguments go to pytest
    python run.py --help     any other minigraph command

The first run makes an environment in .venv, and installs into it.
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

CLONE = Path(__file__).resolve().parent
HOME = CLONE / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str, check: bool = False, cwd: Path | None = None) -> int:
    return subprocess.run([PYTHON, *arguments], check=check, cwd=cwd).returncode


def hand_over(*arguments: str, cwd: Path | None = None) -> int:
    """Run Python, and leave Ctrl+C to it: JupyterLab asks before it stops."""
    signal.signal(signal.SIGINT, lambda *_: None)
    return python(*arguments, cwd=cwd)


def install(extras: str) -> None:
    """Install the clone, unless that was done for this place and these requirements."""
    stamp = HOME / f"installed{extras}"
    wanted = bytes(CLONE) + (CLONE / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted and PYTHON.exists():
        return
    print(f"Setting up {HOME}. This takes a minute or two, once.", flush=True)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    # An older release that has a wheel is better than a newer one that needs a compiler.
    options = ["--quiet", "--prefer-binary", "--editable", f".{extras}"]
    python("-m", "pip", "install", *options, check=True, cwd=CLONE)
    if extras and not shutil.which("chromium"):
        python("-m", "playwright", "install", "chromium")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("[test]")
        options = ["-n", "auto", "--maxprocesses=4", *arguments[1:]]
        return hand_over("-m", "pytest", *options, cwd=CLONE)
    install("")
    return hand_over("-m", "minigraph", *arguments)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("minigraph needs Python 3.11 or later.")
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed, for the reason above. Run the same command to try again.")
    except KeyboardInterrupt:
        sys.exit(130)
