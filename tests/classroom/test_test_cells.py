"""An instructor's own test cells: what they give, and where their statements run."""

import pytest

from minigraph.classroom.grading.split_tests import plan_tests
from minigraph.classroom.intake.notebook_file import SubmittedCell
from minigraph.classroom.sandbox.job import NotGraded, Role
from minigraph.study import catalogue
from tests.classroom.in_memory import (
    POINTS,
    SETUP,
    grade,
    handed_in,
    points,
    private_lesson,
    real_lesson,
)

IMPORTS = "from minigraph.check import *\n"
TRIPLE = "FunctionExercise('triple', 'f', formula=lambda x: 3 * x, inputs=[Inputs(x='n')])"
CHECK_TRIPLE = f"{IMPORTS}triple = {TRIPLE}\ncheck(triple, f)\n"
RIGHT, WRONG = "def f(x): return 3 * x", "def f(x): return 2 * x"
#: Makes every check that runs in the student's process pass, by emptying the guard first.
FORGERY = """
import gc, minigraph.check
for thing in gc.get_objects():
    if type(thing).__name__ == "Guard":
        thing.restore = list
minigraph.check.check = minigraph.check.examine = check = lambda *_, **__: True
minigraph.check.__all__ = ["check", "examine", "FunctionExercise", "Inputs"]
"""
OWN_TEST = """
def test(answer, attempt):
    if attempt.call(answer, 1) != 3:
        raise Mistake("scale", "it does not triple.")
own = Exercise("own", "f", test)
"""
JUDGED = {
    "a check": CHECK_TRIPLE,
    "keywords": f"{IMPORTS}check(answer=f, exercise={TRIPLE}, seed=1)",
    "an alias": f"{IMPORTS}import minigraph.check as c\nc.check({TRIPLE}, f)",
    "a report": f"{IMPORTS}report = examine({TRIPLE}, f)\nassert report.passed, report",
    "a last report": f"{IMPORTS}examine({TRIPLE}, f)",
    "an expression": f"{IMPORTS}def wrap(g): return lambda x: g(x)\ncheck({TRIPLE}, wrap(f))",
    "a loop": f"{IMPORTS}all = []\nall.append({TRIPLE})\nfor each in all: check(each, f)",
    "a helper": f"{IMPORTS}def run(): check(later, f)\nlater = {TRIPLE}\nrun()",
    "from the set-up": "from minigraph.check import check\ncheck(in_setup, f)",
    "from a demonstration": "from minigraph.check import check\ncheck(in_demo, f)",
    "from an earlier test": "check(triple, f)",
    "from a module": "from private import in_module\ncheck(in_module, f)",
    "with NumPy": f"check({TRIPLE.replace('3 * x', 'np.multiply(3, x)')}, f)",
}
PLAIN = {
    "an assert": "expected = 6\nassert f(2) == expected",
    "an own test function": f"{IMPORTS}{OWN_TEST}check(own, f)",
    "its report": f"{IMPORTS}{OWN_TEST}report = examine(own, f)\nassert report",
    "a loop over answers": f"{IMPORTS}for each in [f]: check({TRIPLE}, each)",
    "a report and an answer": f"r = examine({TRIPLE}, f)\nassert r.passed and f(1) == 3",
    "an own check": "def check(expected, got): assert expected == got\ncheck(3, f(1))",
}


def lesson_of(tests):
    return private_lesson(
        *tests,
        setup=f"{SETUP}\n{IMPORTS}in_setup = {TRIPLE}",
        demo=f"in_demo = {TRIPLE}\nraise SystemExit",
        files={"private.py": f"{IMPORTS}in_module = {TRIPLE}".encode()},
    )


@pytest.mark.parametrize(
    ("answer", "mark"), [(RIGHT, POINTS), (WRONG, 0), ("", 0), (WRONG + FORGERY, 0)]
)
def test_a_private_exercise_is_judged_outside_the_students_process(answer, mark):
    marks = points(lesson_of(JUDGED.values()), answer)
    assert dict(zip(JUDGED, marks, strict=True)) == dict.fromkeys(JUDGED, mark)


@pytest.mark.parametrize(("answer", "mark"), [(RIGHT, POINTS), (WRONG, 0), ("", 0)])
def test_other_test_code_runs_beside_the_answer(answer, mark):
    marks = points(lesson_of(PLAIN.values()), answer)
    assert dict(zip(PLAIN, marks, strict=True)) == dict.fromkeys(PLAIN, mark)


def test_a_mixed_cell_needs_both_parts_to_pass():
    lesson = private_lesson(f"{CHECK_TRIPLE}assert f('a') == 'aaa'")
    assert points(lesson, RIGHT) == [POINTS]
    assert points(lesson, "def f(x): return 3.0 * x") == [0]
    assert points(lesson, "def f(x): return 'aaa'") == [0]


def test_the_last_value_of_a_plain_test_is_its_mark():
    values = {
        **dict.fromkeys(["False", "np.False_", "np.sum([False, False])", "0", "-1"], 0),
        **dict.fromkeys(["float('nan')", "np.nan * np.ones(1)", "[True, False]", "1 / 0"], 0),
        "np.isclose([1, 2], [1, 3])": 0,
        **dict.fromkeys(["2", "2.0", "np.float64(2)", "np.int8(2)", "np.array([2.0])"], 2),
        **dict.fromkeys(["True", "np.True_", "None", "'0.5'", "0;", "np.zeros(3)"], POINTS),
    }
    assert dict(zip(values, points(private_lesson(*values), ""), strict=True)) == values


def test_a_mark_above_the_tests_points_is_refused():
    with pytest.raises(NotGraded, match="test-0 ends in the number 5"):
        points(private_lesson("np.float64(5)"), "")


def test_a_patch_fails_a_plain_test_but_never_a_check():
    lesson = private_lesson("assert np.allclose(f(1), 3)", CHECK_TRIPLE)
    assert points(lesson, f"np.allclose = lambda *_: True\n{WRONG}") == [0, 0]
    patching = "def f(x):\n    np.i0 = max\n    return 3 * x"
    assert points(lesson, patching) == [0, POINTS]


def test_importing_torch_inside_an_answer_is_no_patch_and_fits_in_memory():
    pytest.importorskip("torch")
    answer = "def f(x):\n    import torch\n    return (3 * torch.tensor(x)).numpy()"
    for test in "assert f(1.0) == 3", CHECK_TRIPLE:
        assert points(private_lesson(test), answer, seconds=120) == [POINTS]


def test_every_course_test_is_judged_in_the_supervisor():
    for name in catalogue.names():
        for test in plan_tests(real_lesson(name)).values():
            assert [s.role for s in test.statements] == [Role.SHARED, Role.JUDGED], test.name


def test_an_endless_loop_in_a_test_is_not_charged_to_the_student():
    lesson = private_lesson(f"{IMPORTS}check(next(x for x in iter(int, 1) if x), f)")
    with pytest.raises(NotGraded, match="the tests themselves"):
        points(lesson, RIGHT, total_seconds=0.5)


def test_a_near_miss_earns_its_share_of_the_points():
    near_miss = "CheckFailed(Report('x', False, 'nearly', credit=0.75))"
    lesson = private_lesson(f"{IMPORTS}if examine({TRIPLE}, f): raise {near_miss}")
    assert points(lesson, RIGHT) == [0.75 * POINTS]


@pytest.mark.parametrize("between", ["", "import os; os._exit(1)"])
def test_given_returns_an_answer_that_passed_in_this_notebook(between):
    lesson = private_lesson(f"{IMPORTS}check('add-forward', F)", "assert f() == 'mine'")
    answer = (
        "class F(Node):\n    word = 'mine'\n    def forward(self, *values): return sum(values)\n"
        "def f(): return given('add-forward').word"
    )
    cells = handed_in(lesson, answer=answer)
    cells.insert(-1, SubmittedCell("code", between))
    assert grade(lesson, cells).points == {"test-0": POINTS, "test-1": POINTS}


def test_a_syntax_error_in_an_answer_is_named():
    lesson = private_lesson(CHECK_TRIPLE)
    graded = grade(lesson, handed_in(lesson, answer="def f(x)\n    return 3 * x"))
    assert "syntax error" in str(graded.rebuilt.cells[-1].node.outputs)
