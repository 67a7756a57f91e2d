"""Each lesson from top to bottom in a real kernel, demonstrations included."""

import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from tests.checker.solutions import ROOT

LESSONS = sorted(path.name for path in (ROOT / "solutions").iterdir())


def beats_the_line(line, network):
    return network >= 0.78 and network > line


#: What the text says that a lesson's own runs will show: a pattern, and a test of its numbers.
CLAIMS = {
    "07-sgd": (r"straight line ([\d.]+), network ([\d.]+)", beats_the_line),
    "09-overfitting": (r"loss ([\d.]+)\nwithout stopping: loss ([\d.]+)", lambda a, b: 1.2 * a < b),
    "10-classification": (r"after training: ([\d.]+)%", lambda accuracy: accuracy >= 93),
    "12-convolutions": (r"Your model reads ([\d.]+)%", lambda accuracy: accuracy >= 96),
}


def run_all(folder, lesson, place):
    notebook = nbformat.read(ROOT / folder / lesson / f"{lesson}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": place}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_solved_lesson_runs_alone_and_shows_what_it_claims(lesson, tmp_path):
    outputs = run_all("solutions", lesson, tmp_path)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    if lesson in CLAIMS:
        pattern, holds = CLAIMS[lesson]
        found = re.search(pattern, "".join(output.get("text", "") for output in outputs))
        assert holds(*map(float, found.groups())), found[0]


@pytest.mark.parametrize("lesson", LESSONS)
def test_run_all_on_a_blank_first_stops_at_not_written_yet(lesson, tmp_path):
    with pytest.raises(CellExecutionError, match="not written yet") as stop:
        run_all("exercises", lesson, tmp_path)
    assert stop.value.ename == "CheckFailed"
