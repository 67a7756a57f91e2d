import numpy as np
import pytest
from numpy.testing import assert_array_equal

from minigraph import SGD, Adam, CosineDecay, layers
from minigraph.check import diagnose
from tests.model_diagnosis import own_pieces as own
from tests.model_diagnosis.zoo import Recipe

GLOBAL_RNG = np.random.default_rng(0)


def stack():
    return [layers.Dense(8, "relu"), own.Normalise(0), layers.Dropout(0.2), layers.Dense(3)]


def state(session):
    model = session.model
    nodes = [*model.parameters.values(), *model.buffers.values()]
    gradients = [node.grad for node in model.parameters.values()]
    return [*(node.value for node in nodes), *gradients, session.history["loss"]]


@pytest.mark.parametrize(
    ("optimizer", "rate"), [(Adam, CosineDecay(0.01, 50)), (own.momentum, 0.01), (SGD, 1e-7)]
)
def test_a_later_fit_is_the_same_bit_for_bit(optimizer, rate):
    recipe = Recipe("penguins", stack, optimizer, rate)
    (looked_at, x, y), (untouched, _, _) = recipe.build(epochs=1), recipe.build(epochs=1)
    diagnose(looked_at, x, y)
    for _ in range(2):
        for actual, expected in zip(state(looked_at), state(untouched), strict=True):
            assert_array_equal(actual, expected)
        for session in (looked_at, untouched):
            session.fit(x, y, progress=False)


def test_a_node_that_prints_and_draws_global_random_numbers_leaves_no_trace(capsys):
    class Jitter(own.Identity):
        def forward(self, x):
            print("forward")
            return x + 0.01 * (np.random.normal() + GLOBAL_RNG.normal())

    recipe = Recipe("penguins", lambda: [layers.Dense(8, "relu"), Jitter, layers.Dense(3)])
    session, x, y = recipe.build()
    capsys.readouterr()
    before = np.random.get_state()[2:], GLOBAL_RNG.bit_generator.state
    assert diagnose(session, x, y).findings == []
    assert (np.random.get_state()[2:], GLOBAL_RNG.bit_generator.state) == before
    assert capsys.readouterr().out == ""


def test_a_very_deep_model_can_be_copied():
    recipe = Recipe("penguins", lambda: [layers.Dense(3), *[own.Identity] * 300])
    assert diagnose(*recipe.build()).findings == []
