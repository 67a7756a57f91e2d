import pytest

from minigraph.check import MISTAKES, examine
from tests.checker.answers import blind_right, blind_second, blind_wrong, catalogue
from tests.checker.solutions import QUICK, answer

BLIND = [*blind_right.ANSWERS, *blind_wrong.ANSWERS, *blind_second.ANSWERS]
#: `tests/benchmarks/checker.py sweep` tries a thousand.
SEEDS = range(3)


@pytest.mark.parametrize("known", catalogue.ANSWERS, ids=repr)
def test_a_known_answer_gets_its_verdict_on_every_seed(known):
    for seed in SEEDS:
        report = examine(known.exercise, known.code, seed)
        assert report.passed == known.is_right, report
        assert report.mistake in (known.kinds or [None]), report


def test_every_exercise_and_every_kind_has_a_known_wrong_answer():
    wrong = [known for known in catalogue.ANSWERS + BLIND if not known.is_right]
    assert {known.exercise for known in wrong} == set(QUICK)
    assert {kind for known in wrong for kind in known.kinds} == {*MISTAKES, None} - {
        "accuracy",
        "numeric",
        "notebook-variable",
        "not-portable",
    }


def test_answers_written_blind_get_the_right_mark_and_mostly_the_right_kind():
    reports = [(known, examine(known.exercise, known.code, seed=0)) for known in BLIND]
    assert [known for known, report in reports if report.passed != known.is_right] == []
    wrong = [(known, report.mistake) for known, report in reports if not known.is_right]
    others = [(known, kind) for known, kind in wrong if kind not in known.kinds]
    assert len(others) <= 0.1 * len(wrong), others
    assert sum(kind is not None for _, kind in others) <= 0.02 * len(wrong), others


@pytest.mark.parametrize("exercise", QUICK)
def test_the_solution_passes_on_every_seed(exercise):
    solution = answer(exercise)
    for seed in range(10):
        report = examine(exercise, solution, seed)
        assert report.passed, report


@pytest.mark.parametrize("exercise", [*QUICK, "capstone"])
def test_a_blank_is_not_written_yet(exercise):
    report = examine(exercise, answer(exercise, folder="exercises"))
    assert report.mistake == "not-written"
    assert report.headline.endswith(": not written yet.")
