"""`minigraph start` with a real JupyterLab."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from minigraph.study import catalogue
from tests.study.learner import snapshot


@pytest.fixture
def environment(tmp_path):
    return os.environ | {
        "JUPYTER_PATH": str(tmp_path / "data"),
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
        "BROWSER": "echo",
    }


def test_jupyterlab_opens_on_the_first_lesson_with_this_python_as_its_kernel(
    folder, tmp_path, environment
):
    decoy = tmp_path / "data" / "kernels" / "python3"
    decoy.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Another", "language": "python"}
    (decoy / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    before = snapshot(folder)
    lab = subprocess.Popen([sys.executable, "-m", "minigraph", "start", folder], env=environment)
    try:
        server = running_server(lab, tmp_path / "runtime")
        get = partial(request_from, server)
        assert server["token"] and server["root_dir"] == str(folder)
        assert "/lab/tree/01-graphs/01-graphs.ipynb" in get("").url
        kernel = json.load(get("api/kernelspecs"))["kernelspecs"]["python3"]
        assert kernel["spec"]["argv"][0] == sys.executable
        documents = json.load(get("lab/api/settings/@jupyterlab/docmanager-extension:plugin"))
        viewers = documents["schema"]["properties"]["defaultViewers"]["default"]
        assert viewers["markdown"] == "Markdown Preview"
    finally:
        lab.terminate()
        lab.wait(60)
    assert snapshot(folder) == before


@pytest.mark.skipif(os.name != "posix", reason="It sends Ctrl+C to a Unix process group")
@pytest.mark.parametrize("in_terminal", [True, False], ids=["in a terminal", "as on Windows"])
def test_under_run_py_it_takes_two_presses_of_ctrl_c_to_stop(
    folder, tmp_path, environment, in_terminal
):
    keyboard, terminal = os.openpty()
    lab = subprocess.Popen(
        [sys.executable, installed_run_py(tmp_path / "clone"), "start", folder],
        env=environment,
        stdin=terminal if in_terminal else subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        server = running_server(lab, tmp_path / "runtime")
        request_from(server, "api/status")
        os.killpg(lab.pid, signal.SIGINT)
        time.sleep(1)
        assert request_from(server, "api/status").status == 200 and lab.poll() is None
        os.killpg(lab.pid, signal.SIGINT)
        assert lab.wait(60) == 0
        assert not list((tmp_path / "runtime").glob("jpserver-*")), "It did not shut down cleanly."
    finally:
        with suppress(ProcessLookupError):
            os.killpg(lab.pid, signal.SIGKILL)
        os.close(keyboard)
        os.close(terminal)


def installed_run_py(clone):
    """A copy of run.py that takes this Python for the environment it has already set up."""
    python = clone / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n', encoding="utf-8")
    python.chmod(0o755)
    (clone / "pyproject.toml").touch()
    (clone / ".venv" / "installed").write_bytes(bytes(clone))
    return shutil.copy(catalogue.clone() / "run.py", clone)


def request_from(server, path):
    request = Request(server["url"] + path, headers={"Authorization": f"token {server['token']}"})
    return build_opener(ProxyHandler({})).open(request, timeout=60)


def running_server(lab, runtime):
    for _ in range(600):
        assert lab.poll() is None
        time.sleep(0.2)
        if list(runtime.glob("jpserver-*-open.html")):  # It is written after the server's details.
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text(encoding="utf-8"))
    pytest.fail("JupyterLab did not start")
