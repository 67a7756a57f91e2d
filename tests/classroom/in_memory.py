"""Grades a notebook in the real sandbox, without a course folder or a gradebook."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from minigraph.classroom.course.assignment import Assignment, grade_id
from minigraph.classroom.grading.graded_notebook import fill_in
from minigraph.classroom.grading.rebuild import RebuiltNotebook
from minigraph.classroom.grading.run_order import run_order
from minigraph.classroom.grading.split_tests import plan_tests
from minigraph.classroom.intake.notebook_file import SubmittedCell
from minigraph.classroom.pages.pictures import PictureFiles
from minigraph.classroom.sandbox import runner
from minigraph.classroom.sandbox.job import Job, Step
from tests.classroom.courses import CLONE

POINTS = 4
SETUP = "import numpy as np\nfrom minigraph import Node\nfrom minigraph.check import given"


def real_lesson(name):
    released, solved = (
        nbformat.read(CLONE / folder / name / f"{name}.ipynb", 4)
        for folder in ("exercises", "solutions")
    )
    sources = {grade_id(cell): cell.source for cell in solved.cells}
    tests = {key: source for key, source in sources.items() if key.endswith("-test")}
    return Assignment(name, name, released, tests, sources, {})


def private_lesson(*tests, setup=SETUP, demo="", files=None):
    """One answer, `f` or `F`, and tests named test-0, test-1 and so on, all of them hidden."""

    def cell(name, source, **role):
        return new_code_cell(source, metadata={"nbgrader": {"grade_id": name, **role}})

    sources = {f"test-{number}": source for number, source in enumerate(tests)}
    cells = [
        cell("setup", setup, locked=True),
        new_code_cell(demo, metadata={"tags": ["demo"]}),
        cell("answer", "raise NotImplementedError()", solution=True),
        *(cell(name, "", grade=True, points=POINTS) for name in sources),
    ]
    solutions = {"answer": "import numpy as np\ndef f(x): ...\nclass F: ..."}
    return Assignment("x", "x", new_notebook(cells=cells), sources, solutions, files or {})


def handed_in(assignment, **answers):
    return [
        SubmittedCell(c.cell_type, answers.get(grade_id(c), c.source), grade_id(c))
        for c in assignment.notebook.cells
    ]


def grade(assignment, cells, seconds=20, **options):
    rebuilt = RebuiltNotebook(cells, assignment, PictureFiles({}))
    runs, tests = run_order(rebuilt), plan_tests(assignment)
    steps = [
        Step(tests.get(grade_id(cell.node), cell.node.source), seconds, retry_of)
        for cell, retry_of in runs
    ]
    job = Job(steps, {}, assignment.files, assignment.modules, allow_unconfined=True, **options)
    return fill_in("x.ipynb", rebuilt, runs, runner.run(job))


def points(assignment, answer, **options):
    """What each test of a private lesson gives this answer."""
    graded = grade(assignment, handed_in(assignment, answer=answer), **options)
    return [graded.points[name] for name in assignment.tests]
