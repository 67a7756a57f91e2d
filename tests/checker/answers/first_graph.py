from minigraph import Add, Mul
from tests.checker.answers import Answers

ANSWERS = Answers("first-graph")


@ANSWERS.right
def graph_commuted_and_named(a, b, c):
    return Mul(Add(c, b, name="right"), Add(b, a, name="left"), name="result")


@ANSWERS.right
def graph_multiplied_out(a, b, c):
    return Add(Mul(a, b), Mul(a, c), Mul(b, b), Mul(b, c))


@ANSWERS.wrong("structure", "formula")
def graph_uses_a_twice(a, b, c):
    return Mul(Add(a, b), Add(a, c))


@ANSWERS.wrong("structure")
def graph_swaps_operations(a, b, c):
    return Add(Mul(a, b), Mul(b, c))


@ANSWERS.wrong("crash")
def graph_adds_values(a, b, c):
    return Mul(a.value + b.value, b.value + c.value)
