import operator

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minigraph as mg
from minigraph import Input, Variable, run

A = np.array([[1.0, 2.0], [3.0, 4.0]])
CUBE = np.arange(24.0).reshape(2, 3, 4)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "matmul", "pow"])
def test_operators_take_arrays_on_either_side(name):
    apply, B = getattr(operator, name), A.T + 1
    assert_allclose(run([apply(Variable(A), B), apply(A, Variable(B))]), [apply(A, B)] * 2)


def test_operators_take_numbers():
    x = Variable(2)
    assert run(-((1 - x) ** 2) + 3 / x + 2**x) == 4.5


@pytest.mark.parametrize(
    "spelling",
    [
        lambda x: x[1, :, -1],
        lambda x: x.T,
        lambda x: x.mT,
        lambda x: x.transpose(),
        lambda x: x.transpose(0, 2, 1),
        lambda x: x.transpose((1, 0, 2)),
        lambda x: x.swapaxes(0, 1),
        lambda x: x.reshape(-1),
        lambda x: x.reshape(4, 6),
        lambda x: x.reshape((4, 6)),
        lambda x: x.sum(),
        lambda x: x.mean(1, keepdims=True),
        lambda x: np.sum(x, axis=1),
        lambda x: np.mean(x),
        lambda x: np.reshape(x, (6, 4)),
        lambda x: np.transpose(x, axes=(2, 0, 1)),
        lambda x: np.swapaxes(x, 1, 2),
        lambda x: np.concatenate([CUBE, x], axis=-1),
        lambda x: np.stack([x, CUBE + 1]),
        lambda x: np.stack([x, x * 2], axis=2),
        lambda x: np.stack([x, x * 2], axis=-2),
    ],
)
def test_a_numpy_spelling_means_the_same_on_a_node(spelling):
    assert_allclose(run(spelling(Variable(CUBE))), spelling(CUBE), strict=True)


@pytest.mark.parametrize(
    "use",
    [lambda x: np.dot(x, x), lambda x: np.array([x, x]), np.asarray, np.exp, np.max, list, sum],
)
def test_any_other_use_as_an_array_is_refused(use):
    with pytest.raises(TypeError):
        use(Variable(A))


def test_a_node_can_be_the_index_and_repeats_add_up():
    table, ids = Variable(A), Input()
    picked = table[ids[:, 1:]]
    mg.forward_and_backward(mg.topological_sort({ids: [[0, 1, 1]]}, picked.sum()))
    assert_array_equal(picked.value, [[[3, 4], [3, 4]]])
    assert_array_equal(table.grad, [[0, 0], [2, 2]])


def test_true_and_false_select_as_a_mask_and_not_as_positions():
    x, mask = Variable([10, 20, 30]), Input()
    assert_array_equal(run(x[mask[::-1]], {mask: [False, True, True]}), [10, 20])
    assert_array_equal(run(x[mask]), [20, 30])


def test_a_node_may_use_the_names_of_array_methods_for_its_own_attributes():
    class Scaled(mg.Node):
        def forward(self, x):
            self.T, self.mean, self.outputs = 2, x.mean(), x
            return (x - self.mean) / self.T

    assert_array_equal(run(Scaled([0, 4])), [-1, 1])
