import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import minigraph as mg
from minigraph import Add, Input, Mul, Node, Sum, Variable, run, topological_sort

SHAPES = [(), (3,), (2, 1), (1, 3), (2, 3)]
KINDS = [Add, Mul, mg.Sub, lambda a, b: mg.Tanh(a) * mg.Sigmoid(b), lambda a, b: Mul(a, b, a)]
picks = st.integers(0, 99)


@given(
    shapes=st.lists(st.sampled_from(SHAPES), min_size=1, max_size=3),
    steps=st.lists(st.tuples(st.sampled_from(KINDS), picks, picks), min_size=1, max_size=6),
)
def test_random_graphs_agree_with_numeric_gradients(shapes, steps):
    rng = np.random.default_rng(len(steps))
    feed = {Input(): rng.uniform(-1, 1, shape) for shape in shapes}
    nodes = list(feed)
    for kind, first, second in steps:
        nodes.append(mg.Sin(kind(nodes[first % len(nodes)], nodes[second % len(nodes)])))
    loss = Sum(Add(*nodes) * rng.normal(size=(2, 3)))
    mg.forward_and_backward(topological_sort(feed, loss))
    for node, value in feed.items():
        numeric = mg.numeric_gradient(lambda x, node=node: run(loss, feed | {node: x}), value)
        assert_allclose(node.grad, numeric, atol=1e-6)


def test_a_chain_of_100_000_nodes_needs_no_recursion():
    top = x = Input()
    for _ in range(100_000):
        top = mg.Neg(top)
    mg.forward_and_backward(topological_sort({x: 3}, top))
    assert (top.value, x.grad) == (3, 1)


def test_stacked_diamonds_visit_each_node_once():
    visits = []

    class Half(Node):
        def forward(self, x):
            visits.append(self)
            return x / 2

        def backward(self, grad, x):
            visits.append(self)
            return (grad / 2,)

    top = x = Input()
    for _ in range(1000):
        top = Half(top) + Half(top)
    mg.forward_and_backward(topological_sort({x: 5}))
    assert (top.value, x.grad, len(visits)) == (5, 1, 4000)


def test_the_order_is_fixed_and_holds_just_what_the_target_needs():
    a, b, w = Input("a"), Input("b"), Variable(2, "w")
    Mul(a, a, name="stale")
    top = Mul(Add(a, w, name="left"), Add(b, a, name="right"), name="top")
    order = topological_sort({a: 1, b: 2}, target=top)
    assert [node.name for node in order] == ["a", "w", "b", "left", "right", "top"]
    assert len(topological_sort({a: 1})) == 7


def test_a_cycle_is_named_without_the_nodes_behind_it():
    x = Input()
    hen = Add(x, 1, name="hen")
    egg = Add(hen, 1, name="egg")
    hen.inputs.append(egg)
    with pytest.raises(mg.CycleError, match=": (hen → egg → hen|egg → hen → egg)$"):
        run(Sum(egg, name="omelette"), {x: 1})


def test_an_unfed_input_is_named_with_its_user():
    with pytest.raises(mg.GraphError, match="bias has no value, and total needs it"):
        run(Add(1, Input("bias"), name="total"))


def test_a_shape_mismatch_names_nodes_and_shapes():
    X, W = Input("pixels"), Variable(np.ones((4, 5)), "weights")
    with pytest.raises(
        mg.ShapeError, match=r"layer .*pixels of shape \(2, 3\).*weights .*\(4, 5\)"
    ):
        run(mg.Linear(X, W, np.ones(5), name="layer"), {X: np.ones((2, 3))})


@pytest.mark.parametrize(
    ("value", "message"),
    [(np.ones((2, 4)), r"\(None, 3\), but was fed \(2, 4\)"), ("7", "real"), ([[1], []], "differ")],
)
def test_an_input_refuses_what_does_not_fit(value, message):
    with pytest.raises(mg.GraphError, match=message):
        Input(shape=(None, 3)).value = value


@pytest.mark.parametrize("end", [Sum, mg.Square])
def test_a_rerun_cell_is_recognised(end):
    x = Input()
    for _ in range(2):
        end(x)
    with pytest.raises(mg.GraphError, match="2 ends.*re-run.*target"):
        mg.forward_and_backward(topological_sort({x: [1, 2]}))


def test_only_one_number_is_differentiated():
    with pytest.raises(mg.ShapeError, match=r"one number.*\(2,\)"):
        mg.forward_and_backward(topological_sort(target=mg.Square([1, 2])))


@pytest.mark.parametrize(
    ("result", "message"),
    [(lambda g: g, "comma"), (lambda g: (g, g), "2 gradient"), (lambda g: (g.T,), r"\(2, 1\)")],
)
def test_a_malformed_backward_is_refused(result, message):
    class Careless(mg.Neg):
        def backward(self, grad, x):
            return result(grad)

    with pytest.raises(mg.GraphError, match=message):
        mg.forward_and_backward(topological_sort(target=Sum(Careless([[1, 2]]))))


def test_an_update_in_place_never_reaches_the_callers_array():
    mine = np.array([1.0, 2.0])
    fed, assigned, variable = Input(), Input(), Variable(mine)
    assigned.value = mine
    mg.forward_and_backward(topological_sort({fed: mine}, Sum(fed + assigned + variable)))
    for node in (fed, assigned, variable):
        node.value -= node.grad
    assert_array_equal([mine, fed.value], [[1, 2], [0, 1]])


def test_integer_weights_train_as_floats():
    w = Input()
    mg.forward_and_backward(topological_sort({w: np.array([1, 2])}, Sum(w * w)))
    mg.sgd_update([w], learning_rate=0.1)
    assert_allclose(w.value, [0.8, 1.6])


def test_pixels_never_wrap_round():
    pixels = np.array([200, 0], np.uint8)
    assert_array_equal(
        run([Add(pixels, pixels), mg.Sub(pixels[::-1], pixels)]), [[400, 0], [-200, 200]]
    )


@pytest.mark.parametrize("constant", [2, 2.5, [1, 2], np.float64(2), np.array([1.0, 2.0])])
def test_float32_stays_float32_beside_a_constant(constant):
    w = Variable(np.ones(2, np.float32))
    loss = mg.Mean((constant * w + constant) ** 2 / constant)
    mg.forward_and_backward(topological_sort(target=loss))
    assert (loss.value.dtype, w.grad.dtype) == (np.float32, np.float32)


def test_a_skipped_gradient_is_back_on_the_next_pass():
    X = Input()
    order = topological_sort({X: [[1, 2]]}, Sum(mg.Linear(X, [[3], [4]], [0])))
    mg.forward_pass(order)
    mg.backward_pass(order, skip=[X])
    assert X.grad is None
    mg.backward_pass(order)
    assert_array_equal(X.grad, [[3, 4]])
