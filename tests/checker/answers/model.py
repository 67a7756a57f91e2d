from minigraph import ReLU
from minigraph.check import given
from tests.checker.answers import Answers
from tests.checker.answers.helpers import layer

ANSWERS = Answers("model")


def rectifies_the_output(x, sizes, rng):
    output, weights = layer(x, *sizes[:2], rng)
    for shape in zip(sizes[1:-1], sizes[2:], strict=True):
        output, more = layer(ReLU(output), *shape, rng)
        weights += more
    return ReLU(output), weights


@ANSWERS.right
def model_by_recursion(x, sizes, rng):
    top, first = given("dense")(x, sizes[0], sizes[1], rng)
    if len(sizes) == 2:
        return top, first
    top, rest = model_by_recursion(ReLU(top), sizes[1:], rng)
    return top, first + rest


@ANSWERS.wrong("structure")
def model_finds_last_layer_by_size(x, sizes, rng):
    trainables = []
    for n_in, n_out in zip(sizes, sizes[1:]):
        x, new = given("dense")(x, n_in, n_out, rng)
        trainables += new
        if n_out != sizes[-1]:
            x = ReLU(x)
    return x, trainables


@ANSWERS.wrong("structure")
def model_rectifies_input(x, sizes, rng):
    trainables = []
    for n_in, n_out in zip(sizes, sizes[1:]):
        x, new = given("dense")(ReLU(x), n_in, n_out, rng)
        trainables += new
    return x, trainables


ANSWERS.wrong("structure")(rectifies_the_output)
