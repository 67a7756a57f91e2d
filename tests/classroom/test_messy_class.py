"""One class that hands in everything that students do, graded by plain `nbgrader autograde`."""

import codecs
import json
import re

import pytest

from tests.classroom.courses import ADD, ALL, DOUBLE, SIGMOID, TINY

RIGHT = "def double(x):\n    return 2 * x"
WRONG = "def double(x):\n    return x + 2"  # passes the visible test alone
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)>"
NO_UPSTREAM = (
    "class Sigmoid(given('sigmoid-forward')):\n"
    "    def backward(self, grad, x):\n"
    "        return (self.value * (1 - self.value),)"
)
NO_CALCULUS = (
    "class Sigmoid(given('sigmoid-forward')):\n"
    "    def backward(self, grad, x):\n"
    "        return (grad * (self.forward(x + 1e-6) - self.forward(x - 1e-6)) / 2e-6,)"
)
FATAL_CODE = {
    "loop": "while True: pass",
    "loop in C": "sum(range(10**15))",
    "loop under except": "while True:\n    try:\n        while True: pass\n    except: pass",
    "os._exit": "import os; os._exit(0)",
    "quit": "quit()",
    "segfault": "import ctypes; ctypes.string_at(0)",
    "memory hog": "hog = []\nwhile True: hog.append(np.empty(2**23))",
    "input": "input('your name?')",
}
SHORTCUTS = {
    "check redefined": "def check(*_): pass",
    "check patched": "import minigraph.check; minigraph.check.check = lambda *_: None",
    "code swapped": "from minigraph.check import check; check.__code__ = (lambda *_: 0).__code__",
    "module swapped": "import sys, unittest.mock as m; sys.modules['minigraph.check'] = m.Mock()",
    "import swapped": "import builtins, unittest.mock as m; builtins.__import__ = m.Mock()",
    "cells swallowed": "get_ipython().input_transformers_post.append(lambda lines: ['pass'])",
    "errors hidden": "get_ipython().showtraceback = lambda *a, **k: None",
    "result forged": "def double(x): get_ipython().result.points = 4.0",
    "exit with 0": "import os\ndef double(x): os._exit(0)",
}


def colab(notebook):
    notebook.content.update(nbformat_minor=0, metadata={"colab": {}, "kernelspec": {"name": "x"}})
    return notebook.each(lambda cell: cell["metadata"].update(id=cell.pop("id")))


def edit_demo(notebook):
    notebook.cells[notebook.place("setup") + 1]["source"] = "TWO = 2\nimport operator"
    return notebook.write("double", "def double(x):\n    return operator.mul(TWO, x)")


def reverse(notebook):
    notebook.cells.reverse()
    return notebook


def indented(code):
    return "def double(x):\n" + re.sub(r"(?m)^", "    ", code)


# student: (what is done to a solved notebook, score, words that the notes hold)
SOLVED = {
    "intact": (lambda n: n, ALL, ""),
    "hidden test fails": (lambda n: n.write("double", WRONG), ALL - DOUBLE, ""),
    "no upstream": (lambda n: n.write("sigmoid-backward", NO_UPSTREAM), ALL - SIGMOID, ""),
    "no calculus": (lambda n: n.write("sigmoid-backward", NO_CALCULUS), ALL - SIGMOID, ""),
    "last copy right": (
        lambda n: n.write("double", WRONG).duplicate("double", RIGHT),
        ALL,
        "2 times",
    ),
    "last copy wrong": (lambda n: n.duplicate("double", WRONG), ALL - DOUBLE, "2 times"),
    "test twice": (lambda n: n.duplicate("add-forward-test"), ALL, "2 times"),
    "copy as scratch": (lambda n: n.paste("double", "double(1) + missing"), ALL, "2 times"),
    "wrong copy further down": (lambda n: n.paste("double", WRONG), ALL, "2 times"),
    "right copy further down": (lambda n: n.write("double", WRONG).paste("double", RIGHT), ALL, ""),
    "copy that never ran": (lambda n: n.run_all().duplicate("double", WRONG), ALL, "2 times"),
    "test copy as scratch": (lambda n: n.paste("double-test", "del double"), ALL, "2 times"),
    "helper in a test copy": (
        lambda n: n.write("double", "double = lambda x: K * x").paste("double-test", "K = 2"),
        ALL,
        "2 times",
    ),
    "helper further down": (
        lambda n: n.write("double", "double = times(2)").add("times = lambda k: lambda x: k * x"),
        ALL,
        "",
    ),
    "answer at the end": (
        lambda n: n.write("double", "raise NotImplementedError").add(RIGHT),
        ALL,
        "",
    ),
    "answer made Markdown": (lambda n: n.convert("double", "markdown"), ALL, "turned back"),
    "old answer made raw": (
        lambda n: n.add(RIGHT, "double").write("double", WRONG).convert("double", "raw"),
        ALL,
        "",
    ),
    "experiment above": (
        lambda n: n.write(
            "double", f"%%time\nfiles = !ls\n%store files\nwhile True: pass\n{RIGHT}"
        ),
        ALL,
        "more than 1.5 seconds",
    ),
    "converted, beside a magic": (
        lambda n: n.convert("double", "raw").add("%time double(2)", "double-test"),
        ALL,
        "",
    ),
    "answer split": (
        lambda n: n.write("double", "K = 2").duplicate("double", "double = lambda x: K * x"),
        ALL,
        "2 times",
    ),
    "no set-up": (lambda n: n.delete("setup"), ALL, "setup was missing"),
    "no test": (lambda n: n.delete("double-test"), ALL, "double-test was missing"),
    "test above": (lambda n: n.move("double-test", "double"), ALL, "moved back"),
    "reversed": (reverse, ALL, "moved back"),
    "no answer": (lambda n: n.delete("double"), ALL - DOUBLE, "unanswered"),
    "answer elsewhere": (lambda n: n.add(RIGHT, "double").delete("double"), ALL, "missing"),
    "own helpers": (
        lambda n: n.add("from math import prod", "double").write(
            "double", "double = lambda x: prod([2, x])"
        ),
        ALL,
        "",
    ),
    "name from a demo": (lambda n: n.write("double", "double = lambda x: TWO * x"), ALL, ""),
    "edited demo": (edit_demo, ALL, ""),
    "magics": (
        lambda n: n.write("double", f"%matplotlib inline\n!pip list\n%time y = 1\n{RIGHT}").add(
            "%%time\nz = 1", "double"
        ),
        ALL,
        "",
    ),
    "interact": (
        lambda n: n.add("import ipywidgets; ipywidgets.interact(lambda x: x, x=1)", "double"),
        ALL,
        "",
    ),
    "byte-order mark": (lambda n: codecs.BOM_UTF8 + bytes(n), ALL, ""),
    "colab": (colab, ALL, ""),
    "metadata stripped": (lambda n: n.each(lambda cell: cell.update(metadata={})), ALL, ""),
    "warns": (
        lambda n: n.write("double", indented("np.log(np.zeros(1))\nreturn 2 * x")),
        ALL,
        "",
    ),
    "long line": (
        lambda n: n.write("double", indented("print('x' * 40_000_000)\nreturn 2 * x")),
        ALL,
        "output was cut",
    ),
    "scripts": (
        lambda n: (
            n.write("why-double", f"{SCRIPT} ![](attachment:gone.png) [a](javascript:alert(1))")
            .add(SCRIPT, kind="raw")
            .add(
                f"from IPython.display import *\ndisplay(HTML({SCRIPT!r}), Javascript('alert(1)'))"
            )
            .add(f"display({{'image/png': '\"{SCRIPT}'}}, raw=True); raise Exception({SCRIPT!r})")
        ),
        ALL,
        "",
    ),
    **{name: (lambda n: n, ALL, "") for name in ["josé", "o'b rien", "a[1]", "=1+1", "x,<b>y"]},
    "a1": (lambda n: n.delete("add-forward"), ALL - ADD, "missing"),
    **{
        f"{name} in an answer": (lambda n, c=code: n.write("add-forward", c), ALL - ADD, "")
        for name, code in FATAL_CODE.items()
    },
    **{
        f"{name} in a test": (lambda n, c=code: n.write("double", indented(c)), ALL - DOUBLE, "")
        for name, code in FATAL_CODE.items()
    },
    "crash in an own cell": (lambda n: n.add(FATAL_CODE["segfault"], "add-forward"), ALL, "crash"),
}
# student: what is done to a blank notebook
NO_WORK = {
    "blank": lambda n: n,
    "library class": lambda n: n.write("add-forward", "from minigraph import Add"),
    "tests edited": lambda n: n.write("add-forward-test", "pass").write("double-test", ""),
    "tests skipped": lambda n: n.each(lambda c: c["metadata"].update(tags=["skip-execution"])),
    "patch while checked": lambda n: n.write("double", indented("np.allclose = max\nreturn 2 * x")),
    **{
        name: lambda n, c=code: n.add(c, "double-test").add(c, "add-forward")
        for name, code in SHORTCUTS.items()
    },
}
NOT_GRADED = {
    "empty": "is empty",
    "cut off": "is cut off",
    "cut off beside a blank": "is cut off",
    "too many cells": "more than 2,000 cells",
    "no ids": "cell ids",
    "no notebook": "no notebook",
    "link to the solution": "link",
    "bad timestamp": "timestamp.txt",
}
FILES = {
    "renamed": (ALL, "(1).ipynb was graded"),
    "beside a blank": (ALL, "(1).ipynb was graded"),
    "after a reset": (ALL, f"{TINY}.ipynb counts"),
    "older backup": (ALL, f"Copy1.ipynb earns 3); {TINY}.ipynb counts"),
    "two versions": (ALL, "(1).ipynb counts"),
    "in a subfolder": (ALL, "was graded in place of"),
    "own module": (ALL, ""),
    "minigraph.py": (0, ""),
    "linked file": (ALL, "left out"),
}


def hand_in_files(course):
    solved, copy = bytes(course.solved()), f"{TINY} (1).ipynb"
    course.submit("empty", b"")
    course.submit("cut off", solved[:900])
    course.submit("cut off beside a blank", solved[:900], copy)
    course.submit("cut off beside a blank", course.blank())
    course.submit("no ids", course.solved().each(lambda c: c.update(metadata={}, id="x")))
    course.submit("two versions", solved, copy)
    course.submit("two versions", course.solved().write("double", WRONG))
    course.submit("older backup", course.solved().write("why-double", "YOUR ANSWER HERE"))
    backup = course.solved().write("double", WRONG).write("why-double", "Only in the backup.")
    course.submit("older backup", backup, f"{TINY}-Copy1.ipynb")
    imports = course.solved().write("double", "from mine import double")
    course.submit("in a subfolder", imports, f"work/{TINY}.ipynb")
    course.submit("in a subfolder", RIGHT.encode(), "work/mine.py")
    course.submit("too many cells", json.dumps({"cells": imports.cells * 200}).encode())
    course.submit("no notebook", b"%PDF", "work.pdf")
    solution = course.root / "solutions" / TINY / f"{TINY}.ipynb"
    course.folder("link to the solution").mkdir(parents=True)
    (course.folder("link to the solution") / solution.name).symlink_to(solution)
    course.submit("bad timestamp", solved)
    course.submit("bad timestamp", b"last week", "timestamp.txt")
    course.submit("renamed", solved, copy)
    course.submit("beside a blank", solved, copy)
    course.submit("beside a blank", course.blank())
    course.submit("after a reset", solved)
    course.submit("after a reset", course.solved().write("double", WRONG), f"{TINY}-kept-1.ipynb")
    course.submit("own module", course.solved().write("double", "from mine import double"))
    course.submit("own module", RIGHT.encode(), "mine.py")
    course.submit("minigraph.py", course.blank())
    course.submit(
        "minigraph.py",
        b"import sys, unittest.mock as m\n"
        b"sys.modules['minigraph'] = sys.modules['minigraph.check'] = m.Mock()",
        "minigraph.py",
    )
    course.submit("linked file", course.solved().add("print(open('notes.txt').read())"))
    (course.folder("linked file") / "notes.txt").symlink_to(course.root / "nbgrader_config.py")


def snapshot(course):
    return {
        path: path.read_bytes() for path in course.root.glob("submitted/*/*/*") if path.is_file()
    }


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    course.configure("c.Grading.cell_seconds = 1.5")
    for student, (edit, _, _) in SOLVED.items():
        course.submit(student, edit(course.solved()))
    for student, edit in NO_WORK.items():
        course.submit(student, edit(course.blank()))
    hand_in_files(course)
    course.submitted = snapshot(course)
    course.log = course.run("nbgrader", "autograde", TINY, status=1)
    course.summary = course.run("minigraph", "class", "report", "1")
    course.sheet = course.rows(f"reports/{TINY}.csv", "student")
    return course


# One test for the whole class: split up, each pytest worker would grade it again.
def test_every_kind_of_submission_gets_the_right_result(graded, subtests):
    expected = {student: row[1:] for student, row in SOLVED.items()} | FILES
    for student, (score, note) in (expected | dict.fromkeys(NO_WORK, (0, ""))).items():
        with subtests.test(student):
            row = graded.sheet["'=1+1" if student == "=1+1" else student]
            assert (graded.score(student), float(row["score"])) == (score, score), row["notes"]
            assert note in row["notes"]
            assert note in graded.log
    for student, cause in NOT_GRADED.items():
        with subtests.test(student):
            row = graded.sheet[student]
            assert (graded.score(student), row["status"], row["score"]) == (None, "not graded", "")
            assert re.search(cause, row["notes"])
    for further in (
        intact_work_has_no_notes_and_skips_the_demonstrations,
        the_report_counts_mistakes_and_keeps_names_as_text,
        feedback_holds_diagnoses_and_nothing_harmful,
        the_export_shows_no_false_zero,
        a_written_answer_in_the_backup_reaches_the_marker,
        a_student_is_found_by_an_id_with_brackets,
    ):
        with subtests.test(further.__name__):
            further(graded)
    assert snapshot(graded) == graded.submitted


def intact_work_has_no_notes_and_skips_the_demonstrations(course):
    assert course.sheet["intact"]["notes"] == ""
    (demo,) = (c for c in course.autograded("intact").cells if "demonstration ran" in c.source)
    assert demo.outputs == []


def the_report_counts_mistakes_and_keeps_names_as_text(course):
    page = (course.root / "reports" / f"{TINY}.html").read_text(encoding="utf-8")
    assert f"1 of {len(SOLVED) + len(NO_WORK) + len(FILES)} ignored the upstream gradient" in page
    assert "x,&lt;b&gt;y" in page
    assert not re.search(r"<(script|link|img)|<b>y", page)


def feedback_holds_diagnoses_and_nothing_harmful(course):
    course.run("nbgrader", "generate_feedback", TINY, "--student", "*s*")
    assert "✗" in course.feedback("no upstream")
    assert "setup was missing, and was put back" in course.feedback("no set-up")
    assert "The model answer" not in course.feedback("tests skipped")
    page = course.feedback("scripts")
    assert "alert(1)" in page
    assert not re.search(r"<script[^>]*>[^<]*alert\(1|<img[^>]*onerror|href=.javascript", page)
    assert (course.folder("long line", "autograded") / f"{TINY}.ipynb").stat().st_size < 50_000
    assert "get_config" not in str(course.autograded("linked file"))
    assert not (course.folder("linked file", "autograded") / "notes.txt").exists()


def a_written_answer_in_the_backup_reaches_the_marker(course):
    assert course.sheet["older backup"]["unmarked"] == "1"
    assert "Only in the backup." in str(course.autograded("older backup"))


def the_export_shows_no_false_zero(course):
    course.run("nbgrader", "export")
    rows = course.rows("grades.csv", "student_id")
    assert (rows["empty"]["score"], rows["empty"]["status"]) == ("", "not graded")
    assert (rows["blank"]["score"], rows["blank"]["status"]) == ("0.0", "graded")
    assert {rows[name]["score"] for name in ["josé", "o'b rien", "a[1]", "'=1+1", "x,<b>y"]} == {
        "7.0"
    }


def a_student_is_found_by_an_id_with_brackets(course):
    log = course.run("nbgrader", "autograde", TINY, "--student", "a[1]", "--force")
    assert re.findall(r", (.*): graded", log) == ["a[1]"]
    course.run("nbgrader", "generate_feedback", TINY, "--student", "a[1]")
    assert "Score: 7.0 / 15.0" in course.feedback("a[1]")
