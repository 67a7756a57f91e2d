"""Right and wrong answers to the course's exercises, each registered by a decorator."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Answer:
    exercise: str
    code: Any
    is_right: bool
    #: The kinds that would describe a wrong answer fairly. None stands for "no diagnosis".
    kinds: tuple = ()

    def __repr__(self):
        return f"{self.exercise}:{self.code.__name__}"


class Answers(list):
    def right(self, exercise):
        return lambda code: self.append(Answer(exercise, code, True)) or code

    def wrong(self, exercise, *kinds):
        return lambda code: self.append(Answer(exercise, code, False, kinds)) or code
