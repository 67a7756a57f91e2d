import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minigraph as mg
from minigraph import Input, Node, Variable, run, topological_sort


class Lookup(Node):
    def forward(self, table, ids):
        return table[ids]

    def backward(self, grad, table, ids):
        grad_table = np.zeros_like(table)
        np.add.at(grad_table, ids, grad)
        return grad_table, np.zeros_like(ids)


class DeclaredLookup(Lookup):
    integer_inputs = (1,)


either = pytest.mark.parametrize("kind", [Lookup, DeclaredLookup])


@either
def test_ids_index_while_a_table_of_integers_trains_as_floats(kind):
    table, ids = Input(), Input()
    order = topological_sort({table: [5, 6, 7], ids: [2, 2, 0]}, mg.Sum(kind(table, ids) * 0.25))
    mg.forward_and_backward(order)
    mg.sgd_update([table], 1)
    assert_allclose(table.value, [4.75, 6, 6.5])
    assert_array_equal(ids.grad, [0, 0, 0])


@either
def test_one_input_can_feed_an_integer_and_a_float_position(kind):
    pixels = Input()
    loss = mg.Sum(kind(np.arange(256) / 2, pixels) + mg.Square(pixels) * 0.001)
    for _ in range(2):
        mg.forward_and_backward(topological_sort({pixels: np.uint8([200])}, loss))
        assert_allclose([loss.value, *pixels.grad], [140, 0.4], rtol=1e-6)


@either
def test_ids_may_be_rearranged_on_their_way(kind):
    ids = Variable([[0, 1], [2, 0]])
    assert_array_equal(run(kind([5, 6, 7], np.concatenate([ids.T[0], ids[0]]))), [5, 7, 5, 6])


@either
def test_a_mask_stays_a_mask(kind):
    assert_array_equal(run(kind([5, 6, 7], [True, False, True])), [5, 7])


@either
@pytest.mark.parametrize(("ids", "message"), [([3], "out of bounds"), ([0.5], "integer")])
def test_a_bad_index_is_named(kind, ids, message):
    with pytest.raises(mg.ShapeError, match=message):
        run(kind([5.0, 6.0, 7.0], ids))


def test_cross_entropy_runs_whatever_its_labels_are_called():
    class CrossEntropy(Node):
        def forward(self, y, z):
            return np.log(np.exp(z).sum()) - np.sum(z * (y == np.arange(2)))

        def backward(self, grad, y, z):
            return np.zeros_like(y), grad * (np.exp(z) / np.exp(z).sum() - np.eye(2)[y])

    logits = Variable([0, 0])
    mg.forward_and_backward(topological_sort(target=CrossEntropy(1, logits)))
    assert_allclose(logits.grad, [0.5, -0.5])


def test_a_parameter_called_labels_is_nothing_special():
    class Halve(Node):
        def forward(self, labels):
            return np.multiply(labels, 0.5, out=np.zeros_like(labels))

    assert run(Halve(1)) == 0.5


def test_a_declared_input_holds_integers_for_a_learners_own_pass():
    node = DeclaredLookup([5, 6, 7], Variable([2]))
    assert node.forward(*[source.value for source in node.inputs]) == [7]
