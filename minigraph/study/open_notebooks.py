"""Whether JupyterLab has a notebook open, in which case it may hold unsaved work."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil
from jupyter_core.paths import jupyter_runtime_dir


def is_open(notebook: Path) -> bool:
    """Whether one of this user's servers has a browser tab on the notebook, as far as it says."""
    for about in Path(jupyter_runtime_dir()).glob("jpserver-*.json"):
        with suppress(OSError, ValueError, LookupError):  # It has stopped, or wants a password.
            if notebook.resolve() in _open_under(about, notebook.resolve()):
                return True
    return False


def _open_under(about: Path, notebook: Path) -> Iterator[Path]:
    """The open notebooks of one server. It is asked only if it could be serving `notebook`."""
    server = json.loads(about.read_text(encoding="utf-8"))
    root = Path(server["root_dir"]).resolve()
    if notebook.is_relative_to(root) and psutil.pid_exists(server["pid"]):
        headers = {"Authorization": f"token {server['token']}"}
        request = Request(f"{server['url']}api/sessions", headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=10) as response:
            sessions = json.load(response)
        yield from (root / one["path"] for one in sessions if one["kernel"]["connections"])
