"""The three sorts of exercise: a node, a function of numbers, and anything else."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from minigraph.checker.attempt import Attempt, returned
from minigraph.checker.cases import Inputs
from minigraph.checker.diagnosis import judge
from minigraph.checker.report import Mistake
from minigraph.checker.signatures import Explanation
from minigraph.checker.slips import Corner, OnlyWhen, Slip
from minigraph.checker.stages.backward import Backward
from minigraph.checker.stages.base import Stage
from minigraph.checker.stages.forward import Forward
from minigraph.checker.stages.function import Call
from minigraph.checker.watchdog import Limits
from minigraph.graph import Node

Slips = Sequence[Slip | OnlyWhen | Explanation]


@dataclass(eq=False)
class Exercise:
    """An exercise with its own `test(answer, attempt)`, which raises a Mistake or returns."""

    id: str
    #: What the learner's function or class is called.
    name: str
    test: Callable[[Any, Attempt], None] | None = None
    #: The library's answer, which `given` hands over. To run it in an answer is to borrow.
    reference: Any = None
    #: Other functions that would do the learner's work.
    also_borrowed: Sequence[Callable[..., Any]] = ()
    #: The exercise whose answer this one's extends.
    builds_on: str | None = None
    limits: Limits = Limits()
    #: A line that a report needs above its case, to say what the values mean.
    about: str = ""

    def judge(self, answer: Any, attempt: Attempt) -> None:
        if self.test is None:
            raise TypeError(f"The exercise {self.id!r} has no test.")
        self.test(answer, attempt)

    def borrowed(self) -> list[Callable[..., Any]]:
        is_function = hasattr(self.reference, "__code__")
        return [*self.also_borrowed, *([self.reference] if is_function else [])]


@dataclass(eq=False, kw_only=True)
class _Compared(Exercise):
    """An exercise whose answer is compared with `formula` on cases drawn from `inputs`."""

    formula: Callable[..., Any]
    inputs: Sequence[Inputs]
    slips: Slips = ()
    corners: Sequence[Corner] = ()
    #: What each axis counts, such as {"d": "features"}.
    axes: Mapping[str, str] = field(default_factory=dict)
    #: The question to ask when the result is off by a factor.
    scale_hint: str = ""

    def __post_init__(self) -> None:
        if not self.inputs:
            raise ValueError(f"The exercise {self.id!r} needs at least one Inputs(...).")

    def borrowed(self) -> list[Callable[..., Any]]:
        return [*super().borrowed(), *filter(lambda f: hasattr(f, "__code__"), [self.formula])]

    def _lore(self) -> dict[str, Any]:
        names = ("formula", "slips", "corners", "axes", "scale_hint")
        return {name: getattr(self, name) for name in names}


@dataclass(eq=False, kw_only=True)
class NodeExercise(_Compared):
    """A Node subclass. Its forward has to match `formula`, and its backward the numeric slopes.

    With `backward=True`, `slips` and `scale_hint` are about the gradients.
    """

    backward: bool = True
    #: Inputs that are not differentiated, and whose gradient is zeros.
    fixed: Collection[str] = ()
    forward_slips: Slips = ()
    forward_hint: str = ""

    def judge(self, answer: Any, attempt: Attempt) -> None:
        if not (isinstance(answer, type) and issubclass(answer, Node)):
            raise Mistake(
                "crash",
                "the check needs a class that extends Node.",
                f"Does it begin `class {self.name}(Node):`, and is it passed without brackets?",
            )
        lore = self._lore()
        about_forward: dict[str, Any] = {
            "slips": self.forward_slips,
            "scale_hint": self.forward_hint,
        }
        stages: dict[str, Stage] = {
            "forward": Forward(answer, attempt, self.inputs, **lore | about_forward)
        }
        if self.backward:
            stages["backward"] = Backward(answer, attempt, self.inputs, fixed=self.fixed, **lore)
        for method, stage in stages.items():
            try:
                judge(stage)
            except Mistake as mistake:
                mistake.method = method
                raise

    def borrowed(self) -> list[Callable[..., Any]]:
        if self.reference is None:
            return super().borrowed()
        method = self.reference.backward if self.backward else self.reference.forward
        return [method, *self.also_borrowed]


def _the_result(function: Callable[..., Any], /, **arguments: Any) -> dict[str, Any]:
    return {"the result": function(*arguments.values())}


def several(*names: str) -> Callable[..., dict[str, Any]]:
    """An `observe` for a function that returns a tuple."""

    def observe(function: Callable[..., Any], /, **arguments: Any) -> dict[str, Any]:
        return dict(zip(names, unpacked(function(*arguments.values()), names), strict=True))

    return observe


def unpacked(result: Any, names: Sequence[str]) -> Sequence[Any]:
    """A returned tuple, which has to have one item for each name."""
    if not isinstance(returned(result), tuple | list) or len(result) != len(names):
        raise Mistake("order", f"it has to return {len(names)} things: {', '.join(names)}.")
    return result


@dataclass(eq=False, kw_only=True)
class FunctionExercise(_Compared):
    """A function that has to behave as `formula` does.

    `observe(function, **arguments)` calls either of them, and names what is to be compared.
    """

    observe: Callable[..., dict[str, Any]] = _the_result
    #: How far a right result may lie from the formula's, beyond rounding.
    slack: float = 0.0

    def judge(self, answer: Any, attempt: Attempt) -> None:
        judge(
            Call(
                answer, attempt, self.inputs, observe=self.observe, slack=self.slack, **self._lore()
            )
        )
