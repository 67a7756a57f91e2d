import json
import re

import pytest

from minigraph.check import EXERCISES
from minigraph.classroom.build import build_course
from tests.checker.solutions import ROOT, cells

LESSONS = sorted(path.stem for path in (ROOT / "course" / "lessons").glob("*.md"))


def notebook(folder, lesson, root=ROOT):
    return json.loads((root / folder / lesson / f"{lesson}.ipynb").read_text(encoding="utf-8"))


def sources(folder, lesson):
    return {cell["id"]: "".join(cell["source"]) for cell in notebook(folder, lesson)["cells"]}


def test_the_committed_notebooks_are_not_stale(tmp_path):
    assert build_course(ROOT / "course" / "lessons", tmp_path) == LESSONS
    for folder in ("solutions", "exercises"):
        for lesson in LESSONS:
            assert notebook(folder, lesson, tmp_path) == notebook(folder, lesson), "minigraph build"


def test_the_lessons_and_the_checker_have_the_same_exercises():
    assert set(cells()) == set(EXERCISES)
    assert len(EXERCISES) >= 45


def test_grade_ids_never_change():
    recorded = (ROOT / "tests" / "classroom" / "grade-ids.txt").read_text(encoding="utf-8").split()
    found = {f"{lesson}/{name}" for lesson in LESSONS for name in sources("exercises", lesson)}
    assert set(recorded) <= found, "Gradebooks and learners' folders keep these ids."


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_has_three_checks_that_import_their_own_checker_and_a_question(lesson):
    code = sources("exercises", lesson)
    tests = {name.removesuffix("-test"): code[name] for name in code if name.endswith("-test")}
    assert len(tests) >= 3
    for name, test in tests.items():
        assert (
            test == f'from minigraph.check import check\n\ncheck("{name}", {EXERCISES[name].name})'
        )
    (question,) = (name for name in code if name.startswith("why-"))
    assert question in (ROOT / "course" / "rubrics.md").read_text(encoding="utf-8")
    if lesson >= "03":
        assert any(EXERCISES[name].reference is None for name in tests)


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_solution_text_is_in_the_exercises(lesson):
    released = "\n".join(text for name in LESSONS for text in sources("exercises", name).values())
    released = " ".join(released.split())
    for name, text in sources("solutions", lesson).items():
        regions = re.findall("BEGIN SOLUTION(.*?)### END SOLUTION", text, re.S)
        for secret in [text] if name.startswith("why-") else regions:
            assert " ".join(secret.split()) not in released
    assert "SOLUTION" not in released
