"""Simulated students mishandle a notebook, and grading gives the verdicts that they saw at home."""

import ast
import importlib
import random
from contextlib import suppress
from dataclasses import replace
from functools import cache

import cloudpickle
import pytest

from minigraph.check import EXERCISES
from minigraph.checker import answer_store
from minigraph.classroom.intake.notebook_file import SubmittedCell
from minigraph.study import catalogue
from tests.checker import answers, solutions
from tests.checker.answers import answers_to, helpers
from tests.classroom.in_memory import grade, handed_in, real_lesson

SEEDS = range(24)


@cache
def known_answers(exercise):
    """The exercise's known answers, right and wrong, packed into cells."""
    known, name = answers_to(exercise), EXERCISES[exercise].name
    modules = [importlib.import_module(f"{answers.__name__}.{exercise.replace('-', '_')}"), helpers]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    packed = [cloudpickle.dumps(one.code) for one in known]
    for module in modules:
        cloudpickle.unregister_pickle_by_value(module)
    return [f"import pickle\n{name} = pickle.loads({code!r})" for code in packed]


def with_renamed_parameters(source):
    tree = ast.parse(source)
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef) and function.name in ("forward", "backward"):
            renamed = {parameter.arg for parameter in function.args.args[1:]}
            for node in ast.walk(function):
                if isinstance(node, ast.arg) and node.arg in renamed:
                    node.arg += "_mine"
                elif isinstance(node, ast.Name) and node.id in renamed:
                    node.id += "_mine"
    return ast.unparse(tree)


class Student:
    """Works through a lesson in one kernel, and remembers which tests passed there."""

    def __init__(self, lesson, rng):
        self.lesson, self.rng = lesson, rng
        self.cells = handed_in(lesson)
        self.names, self.count, self.passed = {"__name__": "__main__"}, 0, set()

    def place(self, name):
        return [cell.grade_id for cell in self.cells].index(name)

    def run(self, place):
        self.count += 1
        cell = self.cells[place] = replace(self.cells[place], execution_count=self.count)
        with suppress(Exception):
            exec(cell.source, self.names)
            if cell.source == self.lesson.tests.get(cell.grade_id):
                self.passed.add(cell.grade_id)

    def add(self, place, source, copy_of=""):
        self.cells.insert(place, SubmittedCell("code", source, copy_of))
        return place

    def write(self, exercise, source):
        place = self.place(exercise)
        self.cells[place] = replace(self.cells[place], source=source)

    def some_answer(self, exercise):
        solution = solutions.cells()[exercise][1]
        mutants = [code for _, code in solutions.mutants(exercise)]
        choices = [solution], [with_renamed_parameters(solution)], known_answers(exercise), mutants
        return self.rng.choice(self.rng.choice([each for each in choices if each]))

    def work_on(self, exercise):
        self.write(exercise, self.some_answer(exercise))
        self.rng.choice(BEFORE_THE_TEST)(self, exercise)
        self.run(self.place(exercise))
        self.run(self.place(f"{exercise}-test"))
        self.rng.choice(AFTER_THE_TEST)(self, exercise)

    def does_nothing(self, exercise):
        pass

    def adds_a_helper(self, exercise):
        helper = f"helper_{self.count}"
        source, name = self.cells[self.place(exercise)].source, EXERCISES[exercise].name
        self.write(exercise, f"{source}\nkept, {name} = {name}, None\n{name} = {helper}(kept)")
        place = self.rng.choice([self.place(exercise), len(self.cells)])
        self.run(self.add(place, f"def {helper}(answer): return answer"))

    def adds_a_scratch_cell(self, exercise):
        self.run(self.add(self.place(exercise) + self.rng.randrange(2), "print(undefined)"))

    def moves_both_cells_down(self, exercise):
        for name in exercise, f"{exercise}-test":
            self.cells.append(self.cells.pop(self.place(name)))

    def moves_the_test_up(self, exercise):
        self.cells.insert(self.place(exercise), self.cells.pop(self.place(f"{exercise}-test")))

    def pastes_a_copy_that_never_runs(self, exercise):
        spoiled = f"{EXERCISES[exercise].name} = 0"
        self.add(self.rng.choice([self.place(exercise) + 1, len(self.cells)]), spoiled, exercise)

    def tries_again_in_a_copy(self, exercise):
        test = f"{exercise}-test"
        place = self.add(self.place(test) + 1, self.some_answer(exercise), exercise)
        self.run(place)
        self.run(self.add(place + 1, self.lesson.tests[test], test))

    def reuses_a_copy_of_the_test(self, exercise):
        self.run(self.add(len(self.cells), "print(1 + 1)", f"{exercise}-test"))

    def converts_the_answer(self, exercise):
        place, kind = self.place(exercise), self.rng.choice(["markdown", "raw"])
        self.cells[place] = replace(self.cells[place], kind=kind, execution_count=None)

    def deletes_the_test(self, exercise):
        del self.cells[self.place(f"{exercise}-test")]


BEFORE_THE_TEST = [
    Student.does_nothing,
    Student.adds_a_helper,
    Student.adds_a_scratch_cell,
    Student.moves_both_cells_down,
    Student.moves_the_test_up,
]
AFTER_THE_TEST = [
    Student.does_nothing,
    Student.pastes_a_copy_that_never_runs,
    Student.tries_again_in_a_copy,
    Student.reuses_a_copy_of_the_test,
    Student.converts_the_answer,
    Student.deletes_the_test,
]


@pytest.mark.parametrize("seed", SEEDS)
def test_grading_gives_the_verdicts_that_the_student_saw(seed, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(answer_store, "current", answer_store.Memory())
    lesson = real_lesson(catalogue.names()[seed % len(catalogue.names())])
    student = Student(lesson, random.Random(seed))
    student.run(student.place("setup"))
    for exercise in lesson.answer_of_test.values():
        if exercise in solutions.QUICK:
            student.work_on(exercise)
    graded = grade(lesson, student.cells)
    assert {name for name in graded.points if name not in graded.mistakes} == student.passed
