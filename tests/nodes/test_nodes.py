import operator

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minigraph as mg
from minigraph import Variable, nodes, run
from minigraph.check import gradcheck

rng = np.random.default_rng(0)


def normal(*shape):
    return rng.normal(size=shape)


def positive(*shape):
    return rng.uniform(0.5, 2, shape)


ELEMENTWISE = [mg.Neg, mg.Exp, mg.Sin, mg.Cos, mg.Square, mg.Tanh, mg.Sigmoid, mg.ReLU, mg.Softmax]
PRODUCTS = [((2, 3), (3, 4)), ((3,), (3, 4)), ((2, 3), (3,)), ((3,), (3,)), ((5, 2, 3), (3, 4))]
CASES = [
    *((kind, [normal(3, 4)], {}) for kind in ELEMENTWISE),
    *((kind, [positive(3, 1), positive(4)], {}) for kind in (mg.Sub, mg.Div, mg.Pow)),
    *((kind, [normal(3, 1), normal(4), normal()], {}) for kind in (mg.Add, mg.Mul)),
    *((mg.MatMul, [normal(*a), normal(*b)], {}) for a, b in PRODUCTS),
    *(
        (kind, [normal(2, 3, 4)], {"axis": axis, "keepdims": keep})
        for kind in (mg.Sum, mg.Mean)
        for axis, keep in [(None, False), (-1, False), ((0, 2), False), (1, True)]
    ),
    (mg.Log, [positive(3)], {}),
    (mg.Reshape, [normal(2, 6)], {"shape": (3, -1)}),
    (mg.Linear, [normal(2, 3), normal(3, 4), normal(4)], {}),
    (mg.Linear, [normal(2, 3), normal(3, 4), normal(1, 4)], {}),
    (mg.MSE, [normal(3, 2), normal(3, 2)], {}),
    (mg.MSE, [normal(3), normal(3, 1)], {}),
    (mg.SoftmaxCrossEntropy, [np.array([2, 0]), normal(2, 3)], {}),
    (mg.SoftmaxCrossEntropy, [np.eye(3)[[2, 0]], normal(2, 3)], {}),
    (mg.Dropout, [normal(2, 3), np.eye(2, 3), np.array(0.3)], {}),
    (mg.Conv2D, [normal(2, 5, 6, 2), normal(2, 3, 2, 3), normal(3)], {}),
    (mg.Conv2D, [normal(2, 5, 6, 2), normal(3, 2, 2, 3), normal(3)], {"stride": 2, "padding": 1}),
    (mg.MaxPool, [normal(2, 5, 7, 2)], {}),
    (mg.MaxPool, [normal(2, 5, 7, 2).round()], {"size": 3, "stride": 1}),
]
cases = pytest.mark.parametrize(("kind", "values", "settings"), CASES)


def test_the_table_holds_every_node():
    assert {kind.__name__ for kind, *_ in CASES} == set(nodes.__all__) - {"unbroadcast"}


@cases
def test_backward_agrees_with_numeric_gradients(kind, values, settings):
    report = gradcheck(kind, *values, seed=0, **settings)
    assert report.passed, report


@cases
def test_float32_stays_float32(kind, values, settings):
    inputs = [Variable(value.astype(np.float32)) for value in values]
    order = mg.topological_sort(target=mg.Sum(kind(*inputs, **settings)))
    mg.forward_and_backward(order)
    assert {x.dtype for node in order for x in (node.value, node.grad)} == {np.dtype(np.float32)}


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "matmul", "pow"])
def test_operators_take_arrays_on_either_side(name):
    apply, a, b = getattr(operator, name), positive(2, 2), positive(2, 2)
    assert_allclose(run([apply(Variable(a), b), apply(a, Variable(b))]), [apply(a, b)] * 2)


def test_operators_take_numbers():
    x = Variable(2)
    assert run(-((1 - x) ** 2) + 3 / x + 2**x) == 4.5


def test_a_power_of_a_negative_number_or_zero_has_a_finite_gradient():
    x = Variable([-3, 0])
    mg.forward_and_backward(mg.topological_sort(target=mg.Sum(x**2 + x**0)))
    assert_array_equal(x.grad, [-6, 0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("build", "value"),
    [
        (mg.Sigmoid, [[1, 0]]),
        (mg.Tanh, [[1, -1]]),
        (mg.Softmax, [[1, 0]]),
        (lambda z: mg.SoftmaxCrossEntropy([1], z), 2000),
    ],
)
def test_logits_of_a_thousand_are_harmless(build, value, dtype):
    logits = Variable(np.array([[1000, -1000]], dtype))
    node = build(logits)
    mg.forward_and_backward(mg.topological_sort(target=mg.Sum(node)))
    assert_allclose(node.value, value)
    assert np.isfinite(logits.grad).all()


@pytest.mark.parametrize(("stride", "padding"), [(1, 0), (2, 1), (3, 2)])
def test_a_convolution_is_a_weighted_sum_over_each_window(stride, padding):
    x, W, b = normal(2, 5, 6, 3), normal(2, 3, 3, 4), normal(4)
    padded = np.pad(x, [(0, 0), (padding, padding), (padding, padding), (0, 0)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2, 3), axis=(1, 2))
    want = np.einsum("nrscij,ijcf->nrsf", windows[:, ::stride, ::stride], W) + b
    assert_allclose(run(mg.Conv2D(x, W, b, stride, padding)), want)


def test_pooling_keeps_each_windows_largest_and_drops_leftovers():
    image = -np.arange(15).reshape(1, 3, 5, 1)
    assert_array_equal(run(mg.MaxPool(image))[0, :, :, 0], [[0, -2]])


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (mg.MSE(np.ones((2, 3)), np.ones((3, 2))), "one shape"),
        (mg.MSE(np.ones(3), np.ones((3, 3))), "one shape"),
        (mg.SoftmaxCrossEntropy([-1], [[1, 2, 3]]), "from 0 to 2, not -1"),
        (mg.SoftmaxCrossEntropy([0.5], [[1, 2, 3]]), "whole numbers"),
        (mg.SoftmaxCrossEntropy([[1, 1]], [[1, 2]]), "sum to 1"),
        (mg.Linear(np.ones((2, 2)), np.ones((2, 2)), np.ones((2, 1))), r"b \(k,\)"),
        (mg.Dropout([1], [1], 1), "below 1"),
        (mg.MaxPool(np.ones((1, 1, 1, 1))), "does not fit"),
    ],
)
def test_what_would_be_silently_wrong_is_refused(node, message):
    with pytest.raises(mg.GraphError, match=message):
        run(node)
