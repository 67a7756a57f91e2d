"""Right and wrong answers to the course's exercises, in one file per exercise.

They are model-written and model-labelled, most of them without sight of the checker. No two wrong
answers to an exercise behave alike.
"""

import importlib
from dataclasses import dataclass
from typing import Any


@dataclass
class Answer:
    exercise: str
    name: str
    code: Any
    is_right: bool
    #: The kinds that would describe a wrong answer fairly. None stands for "no diagnosis".
    kinds: tuple = ()

    def __repr__(self):
        return f"{self.exercise}:{self.name}"


class Answers(list):
    """The answers to one exercise. `right` and `wrong(*kinds)` are decorators that add one."""

    def __init__(self, exercise):
        self.exercise = exercise

    def right(self, code, name=""):
        self.append(Answer(self.exercise, name or code.__name__, code, True))
        return code

    def wrong(self, *kinds):
        def add(code, name=""):
            self.append(Answer(self.exercise, name or code.__name__, code, False, kinds))
            return code

        return add


def answers_to(exercise):
    return importlib.import_module(f"{__name__}.{exercise.replace('-', '_')}").ANSWERS
