import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from minigraph import (
    MSE,
    Add,
    Input,
    Linear,
    Mul,
    Sigmoid,
    forward_and_backward,
    run,
    topological_sort,
)


def test_add_and_mul_take_any_number_of_inputs():
    inputs = [Input(), Input(), Input()]
    assert run([Add(*inputs), Mul(*inputs)], dict(zip(inputs, [10, 5, 15], strict=True))) == [
        30,
        750,
    ]


def test_a_layer_and_its_sigmoid():
    layer = Linear([[-1, -2], [-1, -2]], [[2, -3], [2, -3]], [-3, -5])
    assert_array_equal(run(layer), [[-9, 4], [-9, 4]])
    assert_allclose(run(Sigmoid(layer)), [[1.23394576e-04, 9.82013790e-01]] * 2)


def test_mse_is_the_mean_over_all_elements():
    assert_allclose(run(MSE([[1, 2, 3]], [[4.5, 5, 10]])), 23.4166666667)


def test_gradients_of_a_neuron_are_the_same_on_every_pass():
    X, W, b, y = Input(), Input(), Input(), Input()
    cost = MSE(y, Sigmoid(Linear(X, W, b)))
    graph = topological_sort({X: [[-1, -2]] * 2, W: [[2], [3]], b: [-3], y: [1, 2]}, target=cost)
    for _ in range(2):
        forward_and_backward(graph)
        assert_allclose(W.grad, [[5.01028709e-05], [1.00205742e-04]])
        assert_allclose(b.grad, [-5.01028709e-05])
        assert_allclose(y.grad, [0.9999833, 1.9999833])


def test_each_addend_gets_its_own_copy_of_the_whole_gradient():
    total = Add([2, 2], [3, 3], [5, 5])
    forward_and_backward(topological_sort(target=MSE([7, 7], total)))
    assert_array_equal([addend.grad for addend in total.inputs], [[3, 3]] * 3)
    assert not np.shares_memory(total.inputs[0].grad, total.inputs[1].grad)
