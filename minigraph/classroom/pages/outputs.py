"""Turns a step's result into a cell's outputs, with nothing in them that a browser would run."""

from typing import Any

from nbformat import NotebookNode, from_dict

from minigraph.classroom.pages.pictures import is_base64
from minigraph.classroom.sandbox.job import StepResult

CUT = "\n[Output cut: the cell showed more than grading keeps.]\n"


def cell_outputs(result: StepResult, is_test: bool) -> list[NotebookNode]:
    outputs: list[dict[str, Any]] = []
    for kind, data in result.shown + [["stdout", CUT]] * result.is_cut:
        if kind in ("stdout", "stderr"):
            # nbgrader's pages take a test with output on stderr for one that failed.
            name = "stdout" if is_test else kind
            outputs.append({"output_type": "stream", "name": name, "text": data})
        elif kind == "text/plain" or (kind in ("image/png", "image/jpeg") and is_base64(data)):
            outputs.append({"output_type": "display_data", "data": {kind: data}, "metadata": {}})
    if result.error:
        name, lines = "CheckFailed" if result.mistake else "Error", result.error.splitlines()
        outputs.append({"output_type": "error", "ename": name, "evalue": "", "traceback": lines})
    return [from_dict(output) for output in outputs]
