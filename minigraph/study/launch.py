"""Open JupyterLab on a learner's folder."""

import json
import os
import signal
import sys
import sysconfig
import time
from pathlib import Path
from typing import Any

from minigraph.study.folder import MARKER

_KERNEL = {
    "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
    "display_name": "Python 3",
    "language": "python",
    "metadata": {"debugger": True},
}
#: On Windows, Jupyter may take five seconds to notice each key press.
_SECONDS_TO_CONFIRM = 12
_SETTINGS = {
    # The start page is for reading, and would otherwise open as source.
    "@jupyterlab/docmanager-extension:plugin": {"defaultViewers": {"markdown": "Markdown Preview"}},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
}


def open_lab(folder: Path, document: str) -> None:
    """Run JupyterLab in this process, showing `document`, until it is shut down."""
    from jupyterlab.labapp import LabApp

    own = folder / MARKER / "jupyter"
    _write_json(own / "settings" / "overrides.json", _SETTINGS)
    # First on the path, so that a `python3` kernel from some other install can't win.
    _write_json(own / "kernels" / "python3" / "kernel.json", _KERNEL)
    _put_first("JUPYTER_PATH", own)
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{document}",
        f"--LabApp.app_settings_dir={own / 'settings'}",
        f"--LabApp.workspaces_dir={own / 'workspaces'}",
        "--allow-root",  # In a container, root is often the only user.
    ]
    # `minigraph` has to work in Lab's terminals. Left to itself, Lab may start a login shell
    # there, which resets the path.
    _put_first("PATH", Path(sysconfig.get_path("scripts")))
    if os.name == "posix":
        shell = os.environ.get("SHELL", "sh")
        options.append(f"--ServerApp.terminado_settings=shell_command={shell}")
    os.chdir(folder)
    _stop_on_second_interrupt()
    LabApp.launch_instance(options)


def _stop_on_second_interrupt() -> None:
    """Jupyter asks before it stops only in a Unix terminal, where its handler replaces this one."""
    last = -float("inf")

    def on_interrupt(*_: Any) -> None:
        nonlocal last
        if time.monotonic() - last < _SECONDS_TO_CONFIRM:
            signal.raise_signal(signal.SIGTERM)  # On this, Jupyter shuts down in good order.
        else:
            last = time.monotonic()
            print("To stop JupyterLab, save your work and press Ctrl+C again.", flush=True)

    signal.signal(signal.SIGINT, on_interrupt)


def _write_json(path: Path, content: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")


def _put_first(variable: str, folder: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))
