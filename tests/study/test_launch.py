"""`minigraph start` with a real JupyterLab."""

import json
import os
import subprocess
import sys
import time
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.study.learner import snapshot


def test_jupyterlab_opens_on_the_first_lesson_with_this_python_as_its_kernel(folder, tmp_path):
    decoy = tmp_path / "data" / "kernels" / "python3"
    decoy.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Another", "language": "python"}
    (decoy / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    environment = os.environ | {
        "JUPYTER_PATH": str(tmp_path / "data"),
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
        "BROWSER": "echo",
    }
    before = snapshot(folder)
    lab = subprocess.Popen([sys.executable, "-m", "minigraph", "start", folder], env=environment)
    try:
        server = running_server(lab, tmp_path / "runtime")

        def get(path):
            request = Request(server["url"] + path)
            request.add_header("Authorization", f"token {server['token']}")
            return build_opener(ProxyHandler({})).open(request, timeout=60)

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


def running_server(lab, runtime):
    for _ in range(600):
        assert lab.poll() is None
        time.sleep(0.2)
        if list(runtime.glob("jpserver-*-open.html")):  # It is written after the server's details.
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text(encoding="utf-8"))
    pytest.fail("JupyterLab did not start")
