"""Where there is no fork, nbgrader's own executor runs a job: slowly, and unconfined."""

import re
import tempfile
from pathlib import Path

from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute

from minigraph.classroom.sandbox.job import TEXT_LIMIT, Job, NotGraded, Outcome, lay_out, stopped
from minigraph.classroom.sandbox.shell import show_bundle

# The checker is loaded before the submission's folder can shadow it, and guarded from then on.
PREAMBLE = """
import os, sys
os.environ["NBGRADER_EXECUTION"] = "autograde"
sys.path[:] = [path for path in sys.path if path not in ("", os.getcwd())] + [os.getcwd()]
import minigraph.check
from minigraph.classroom.sandbox.guard import Guard
_guard = Guard()
_guard.watch_foundations()
for _name in {modules!r}:
    __import__(_name)
    _guard.watch(_name)
get_ipython().events.register("post_run_cell", lambda _, restore=_guard.restore: restore())
"""


def run_in_kernel(job: Job) -> list[Outcome]:
    if not job.allow_unconfined:
        raise NotGraded("this machine can't confine it")
    lost: dict[int, Outcome] = {}
    while True:
        cells = [
            new_code_cell("" if number in lost else step.source, metadata={"seconds": step.seconds})
            for number, step in enumerate(job.steps)
        ]
        if (fatal := _execute(job, cells)) is None:
            return [lost.get(number) or _outcome(cell) for number, cell in enumerate(cells)]
        if fatal < 0:
            raise NotGraded("the kernel did not start")
        lost[fatal] = stopped("ended Python, or would not stop")


def _execute(job: Job, cells: list[NotebookNode]) -> int | None:
    """Fill in the cells' outputs, or return the number of the cell that wrecked the kernel."""
    started = [0]
    executor = Execute(
        timeout_func=lambda cell: cell.metadata.get("seconds", 60),
        interrupt_on_timeout=False,
        error_on_timeout={},
        shutdown_kernel="immediate",
        extra_arguments=["--InteractiveShellApp.ignore_cwd=True"],
        on_cell_execute=lambda cell, cell_index: started.append(cell_index),
    )
    executor.comm_open_handlers.clear()  # or an Output widget stalls, and swallows errors
    preamble = new_code_cell(PREAMBLE.format(modules=["minigraph", *job.trusted_modules]))
    notebook = new_notebook()
    notebook.cells = [preamble, *cells]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        lay_out(job.files, Path(folder))
        try:
            executor.preprocess(notebook, {"metadata": {"path": folder}})
        except (DeadKernelError, TimeoutError):
            return started[-1] - 1
    if not _outcome(preamble).finished:
        raise NotGraded(f"the kernel could not load the checker: {_outcome(preamble).error}")
    return None


def _outcome(cell: NotebookNode) -> Outcome:
    outcome = Outcome(finished=cell.execution_count is not None)
    for output in cell.outputs:
        if output.output_type == "error":
            outcome.finished = False
            outcome.error = "\n".join(output.traceback)[:TEXT_LIMIT]
        elif output.output_type == "stream":
            outcome.show(output.name, output.text)
        else:
            show_bundle(outcome, output.data)
            text = output.data.get("text/plain", "")
            if output.output_type == "execute_result" and re.fullmatch(r"\d+\.?\d*", text):
                outcome.value = text
    return outcome
