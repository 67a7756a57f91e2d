import pytest

from minigraph import Neg, Node, Variable, widgets


def endless(*_):
    while True:
        pass


class Endless(Node):
    forward = step = endless


class EndlessBackward(Neg):
    backward = endless


CALLS = {
    "sort": lambda: widgets.sort_stepper({"a": []}, sort=endless),
    "lazy sort": lambda: widgets.sort_stepper({"a": []}, sort=lambda _: map(endless, "a")),
    "forward": lambda: widgets.stepper(Endless(Variable(1))),
    "backward": lambda: widgets.stepper(EndlessBackward(Variable(1))),
    "neuron": lambda: widgets.neuron({"Sigmoid": Endless}),
    "difference": lambda: widgets.step_size(endless),
    "descent": lambda: widgets.loss_surface(endless),
    "optimiser": lambda: widgets.race({"mine": lambda rate: Endless()}),
    "update": lambda: widgets.loss_curve(update=endless),
    "batches": lambda: widgets.loss_curve(batches=endless),
    "backward pass": lambda: widgets.fit_playground(backward_pass=endless),
}


@pytest.mark.parametrize("name", CALLS)
def test_code_that_never_ends_is_stopped_and_its_line_is_named(name, short_time_limit):
    problem = CALLS[name]().caption.problem
    assert "a loop that never ends" in problem and "in endless" in problem
