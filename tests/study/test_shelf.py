"""What is kept, where, and what happens when the learner's package is not as it was left."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from minigraph.check import EXERCISES
from minigraph.study.record import read
from tests.study.learner import (
    IN_DEGREES,
    SETUP,
    SIGMOID_BACKWARD,
    SIGMOID_FORWARD,
    edit,
    plain_python,
    snapshot,
    source,
)

RECALL = 'found = given("in-degrees")'
REFERENCE = EXERCISES["in-degrees"].reference
REWRITTEN = IN_DEGREES.replace("users", "consumers")


@pytest.fixture
def module(notebook, folder):
    """The file of an answer that has passed."""
    notebook("02-sorting").carries("in-degrees", "in_degrees", IN_DEGREES)
    return folder / "mylib" / "in_degrees.py"


def test_a_later_lesson_gets_the_learners_answer(notebook, module):
    later = notebook()
    assert later.run(RECALL) == ""
    assert later["found"].__code__.co_filename == str(module)
    assert later["found"]({"a": ["b", "b"], "b": []}) == {"a": 0, "b": 2}


def test_a_wrong_answer_replaces_nothing(notebook, folder, module):
    before = snapshot(folder)
    wrong = IN_DEGREES.replace("sum(", "1 + sum(")
    printed = notebook().run(wrong, 'check("in-degrees", in_degrees)', may_fail=True)
    assert "✗" in printed and snapshot(folder) == before


def test_checking_the_answer_that_given_returned_changes_nothing(notebook, folder, module):
    before = snapshot(folder)
    notebook().carries("in-degrees", "in_degrees", 'in_degrees = given("in-degrees")')
    assert snapshot(folder) == before


def test_an_answer_moves_to_the_learners_own_helper_once_that_passes(notebook, folder):
    forward = SIGMOID_FORWARD.replace("x / 2", 'x / 2 + len(given("in-degrees")({}))')
    notebook().carries("sigmoid-forward", "Sigmoid", forward)
    assert 'given("in-degrees")' in source(folder, "sigmoid")
    notebook().carries("in-degrees", "in_degrees", IN_DEGREES)
    assert "len(in_degrees({}))" in source(folder, "sigmoid")


def test_a_new_answer_that_would_break_another_is_not_carried(notebook, folder):
    lesson = notebook()
    lesson.carries("in-degrees", "in_degrees", IN_DEGREES.replace("(edges)", "(edges, extra=0)"))
    forward = SIGMOID_FORWARD.replace("x / 2", "x / 2 + len(in_degrees({}, extra=1))")
    lesson.carries("sigmoid-forward", "Sigmoid", forward)
    note = notebook().passes("in-degrees", "in_degrees", IN_DEGREES)
    assert "your sigmoid-forward fails its check" in note
    assert "extra=0" in source(folder, "in_degrees")


def test_a_sound_edit_is_used_and_outlasts_the_same_answer_passing_again(notebook, module):
    edit(module, "    return", '    """Edited."""\n    return')
    notebook().carries("in-degrees", "in_degrees", IN_DEGREES)
    later = notebook()
    later.run(RECALL)
    assert later["found"].__doc__ == "Edited."


def test_each_edit_is_kept_when_a_new_answer_takes_its_place(notebook, folder, module):
    for n, answer in enumerate([REWRITTEN, IN_DEGREES], start=1):
        edit(module, "    return", f"    # Edit {n}.\n    return")
        assert f"in_degrees-kept-{n}.py" in notebook().carries("in-degrees", "in_degrees", answer)
        assert answer in source(folder, "in_degrees")
    assert "# Edit 1." in source(folder, "in_degrees-kept-1")
    assert "# Edit 2." in source(folder, "in_degrees-kept-2")


def test_notes_on_the_start_page_are_kept_when_a_pass_rewrites_it(notebook, folder):
    edit(folder / "START.md", "Your course", "My notes")
    assert "START-kept-1.md" in notebook().carries("in-degrees", "in_degrees", IN_DEGREES)
    assert "My notes" in (folder / "START-kept-1.md").read_text(encoding="utf-8")


def test_the_learners_lines_in_init_stay(notebook, folder, module):
    with (folder / "mylib" / "__init__.py").open("a", encoding="utf-8") as init:
        init.write("AUTHOR = 'Zoë'")
    notebook().carries("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    code = "from mylib import *; print(AUTHOR, Sigmoid.__name__, in_degrees.__name__)"
    assert plain_python(folder, code) == "Zoë Sigmoid in_degrees"


SPOILED = {
    "a syntax error": lambda path: edit(path, "def ", "df "),
    "a wrong result": lambda path: edit(path, "sum(", "1 + sum("),
    "an endless loop": lambda path: edit(path, "def ", "while True: pass\ndef "),
    "an exit": lambda path: edit(path, "def ", "raise SystemExit\ndef "),
    "another name": lambda path: edit(path, "def in_", "def "),
    "no file": Path.unlink,
    "no package": lambda path: shutil.rmtree(path.parent),
}


@pytest.mark.parametrize("spoil", SPOILED.values(), ids=SPOILED)
def test_the_reference_stands_in_for_a_spoiled_piece_until_it_passes_again(notebook, module, spoil):
    spoil(module)
    later = notebook()
    assert "Using the reference's in-degrees, because mylib/in_degrees.py" in later.run(RECALL)
    assert later["found"] is REFERENCE

    later.carries("in-degrees", "in_degrees", IN_DEGREES)
    later.run(RECALL)
    assert later["found"].__code__.co_filename == str(module)


def test_a_wrong_edit_to_a_helper_is_noticed_by_what_builds_on_it(notebook, folder, module):
    forward = SIGMOID_FORWARD.replace("x / 2", 'x / 2 + len(given("in-degrees")({}))')
    notebook().carries("sigmoid-forward", "Sigmoid", forward)
    notebook().carries("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD)
    edit(module, "return", "return {1: 1} |")
    assert "Using the reference's sigmoid-backward" in notebook().run("mine = study.toolkit()")


def test_one_broken_module_leaves_the_others_usable(notebook, folder, module):
    notebook().carries("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    edit(module, "def ", "df ")
    edit(folder / "mylib" / "__init__.py", "from", "frm")
    notebook().carries("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD)
    assert "Yours: Sigmoid." in notebook().run("mine = study.toolkit()")


@pytest.mark.parametrize(("text", "why"), [("{", "is damaged"), ('{"version": 2}', "a newer")])
def test_a_record_that_cannot_be_read_sinks_nothing_and_is_left(notebook, folder, text, why):
    record = folder / ".minigraph" / "record.json"
    record.write_text(text, encoding="utf-8")
    lesson = notebook()
    assert why in lesson.passes("in-degrees", "in_degrees", IN_DEGREES)
    assert why in lesson.run(SIGMOID_BACKWARD)
    assert record.read_text(encoding="utf-8") == text


def test_a_record_of_version_1_opens_and_rebuilds_the_package(notebook, folder):
    shutil.copy(Path(__file__).with_name("record-v1.json"), folder / ".minigraph" / "record.json")
    assert read(folder).passed == ["sigmoid-forward", "sigmoid-backward"]
    notebook().carries("in-degrees", "in_degrees", IN_DEGREES)
    assert "Yours: Sigmoid." in notebook().run("mine = study.toolkit()")


def test_an_answer_to_an_exercise_that_is_gone_is_passed_over(notebook, folder, module):
    path = folder / ".minigraph" / "record.json"
    stored = json.loads(path.read_text(encoding="utf-8"))
    stored["answers"]["retired"] = ["def retired():\n    pass"]
    path.write_text(json.dumps(stored), encoding="utf-8")
    notebook().carries("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    assert "retired" in read(folder).answers


def test_a_student_who_fetched_lessons_needs_no_command(notebook, folder, tmp_path):
    home = tmp_path / "home"
    for name in ("03-forward", "06-backward"):
        shutil.copytree(folder / name, home / name)
    notebook("03-forward", home).carries("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    notebook("06-backward", home).carries("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD)
    assert "def forward" in source(home, "sigmoid") and "def backward" in source(home, "sigmoid")


@pytest.mark.parametrize("part", ["solutions", "exercises", "submitted/ann", "autograded/ann"])
def test_nothing_is_written_among_a_courses_notebooks(notebook, folder, part):
    course = folder / "a class"
    (course / "solutions").mkdir(parents=True)
    shutil.copytree(folder / "03-forward", course / part / "03-forward")
    before = sorted(folder.rglob("*"))
    printed = notebook("03-forward", course / part).passes("in-degrees", "in_degrees", IN_DEGREES)
    assert "mylib" not in printed and sorted(folder.rglob("*")) == before


def test_grading_writes_nothing_and_uses_the_reference(notebook, folder, module, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    before = snapshot(folder)
    graded = notebook()
    graded.passes("in-degrees", "in_degrees", REWRITTEN)
    graded.run(RECALL)
    assert graded["found"] is REFERENCE and snapshot(folder) == before


def test_two_kernels_at_once_lose_nothing(folder):
    def kernel(id, name, answer):
        cells = [SETUP]
        for n in range(8):
            cells += [answer.replace("return", f"return_{n} = 0; return"), f'check("{id}", {name})']
        code = f"""if True:
            from IPython.core.interactiveshell import InteractiveShell
            from traitlets.config import Config
            shell = InteractiveShell.instance(config=Config(HistoryManager={{"enabled": False}}))
            for cell in {cells!r}:
                shell.run_cell(cell, store_history=True)
        """
        command = [sys.executable, "-X", "utf8", "-c", code]
        return subprocess.Popen(command, cwd=folder / "03-forward", stdout=subprocess.PIPE)

    kernels = [
        kernel("in-degrees", "in_degrees", IN_DEGREES),
        kernel("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD),
    ]
    assert [k.communicate()[0].count(b"Kept in mylib") for k in kernels] == [8, 8]
    assert sorted(read(folder).passed) == ["in-degrees", "sigmoid-forward"]
    assert "return_7" in source(folder, "in_degrees") and "return_7" in source(folder, "sigmoid")
    assert not list(folder.rglob("*kept*"))
