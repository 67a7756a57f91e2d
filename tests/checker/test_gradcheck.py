import numpy as np
import pytest

import minigraph as mg
from minigraph import Input, Node, Variable
from minigraph.check import Between, Inputs, NodeExercise, examine, gradcheck
from tests.checker.solutions import answer

rng = np.random.default_rng(0)


def softplus(gradient):
    class Softplus(Node):
        def forward(self, x):
            return np.logaddexp(0, x)

        def backward(self, grad, x):
            return (gradient(grad, np.exp(x - self.value)),)

    return Softplus


GRADIENTS = [
    (None, lambda grad, slope: grad * slope),
    ("sign", lambda grad, slope: -grad * slope),
    ("scale", lambda grad, slope: grad * slope / len(grad)),
    ("upstream-ignored", lambda grad, slope: slope),
    ("local-derivative", lambda grad, slope: grad * slope**2),
    ("transposed", lambda grad, slope: (grad * slope).T),
    ("wrong-axis", lambda grad, slope: (grad * slope).sum(axis=0)),
    ("mutation", lambda grad, slope: np.multiply(grad, slope, out=grad)),
]


@pytest.mark.parametrize(("kind", "gradient"), GRADIENTS)
def test_general_signatures_work_for_any_node_and_any_new_exercise(kind, gradient):
    exercise = NodeExercise(
        "softplus", "Softplus", formula=lambda x: np.log1p(np.exp(x)), inputs=[Inputs(x="n k")]
    )
    node = softplus(gradient)
    for report in (gradcheck(node, rng.normal(size=(3, 4))), examine(exercise, node)):
        assert (report.passed, report.mistake) == (kind is None, kind), report


def test_a_new_exercise_can_keep_its_inputs_in_a_range():
    root = NodeExercise("root", "Root", formula=np.sqrt, inputs=[Inputs(x=Between("n", 0.5, 4))])
    methods = {"forward": lambda s, x: x**0.5, "backward": lambda s, g, x: (g / 2 / s.value,)}
    assert examine(root, type("Root", (Node,), methods)).passed


@pytest.mark.parametrize("width", [3, 300])
def test_the_first_wrong_node_on_the_way_back_is_found(width):
    wrong, x = softplus(lambda grad, slope: 2 * grad * slope), Input()
    W = Variable(rng.normal(size=(width, width)).astype(np.float32) / width)
    late = wrong(mg.ReLU(wrong(x) @ W), name="late")
    report = gradcheck(mg.Mean(late), {x: rng.normal(size=(5, width)).astype(np.float32)})
    assert (report.node, report.mistake) == (late, "scale"), report
    assert (late.value, W.grad, W.value.dtype) == (None, None, np.float32)


def test_one_wrong_entry_among_thousands_is_found():
    def nearly(grad, slope):
        slope[-1, -1] = 0
        return grad * slope

    assert not gradcheck(softplus(nearly), np.ones((60, 60)), seed=0)


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_float32_cnn_passes_despite_kinks_and_ties(seed):
    stack = [mg.layers.Conv2D(4, 3, "relu"), mg.layers.MaxPool(2), mg.layers.Flatten()]
    model = mg.Model([*stack, mg.layers.Dense(10)], input_shape=(28, 28, 1), seed=seed)
    digits = mg.datasets.mnist()
    loss = mg.SoftmaxCrossEntropy(digits.y_train[:2], model.output)
    report = gradcheck(loss, {model.input: digits.x_train[:2]}, seed=seed)
    assert report.passed, report


def test_a_value_that_is_not_finite_is_no_pass():
    assert gradcheck(mg.Log, [-1.0]).mistake == "unstable"


def test_a_backward_of_zeros_is_caught_among_the_ties_of_real_images():
    class Idle(mg.MaxPool):
        def backward(self, grad, x):
            return (np.zeros_like(x),)

    images = mg.datasets.mnist().x_train[:4]
    assert gradcheck(mg.MaxPool, images, seed=0).passed
    report = gradcheck(Idle, images, seed=0)
    assert (report.passed, report.undecided) == (False, False)


def test_a_forward_that_draws_random_numbers_cannot_be_checked():
    class Noisy(Node):
        def forward(self, x):
            return x + np.random.default_rng().normal(size=x.shape)

        def backward(self, grad, x):
            return (-100 * grad,)

    report = gradcheck(Noisy, [1.0, 2.0])
    assert (report.passed, report.undecided) == (False, True)
    assert "random numbers" in report.headline


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1, 1e9])
def test_the_scale_of_the_values_changes_no_verdict(scale):
    class Doubled(mg.Add):
        def backward(self, grad, *xs):
            return 2 * grad, grad

    values = [[0.001 * scale, scale], [-1e9, 0]]
    assert gradcheck(mg.Add, *values, seed=0).passed
    assert not gradcheck(Doubled, *values, seed=0).passed
    report = gradcheck(softplus(lambda grad, slope: 2 * grad * slope), [scale, 2 * scale], seed=0)
    assert not report.passed


def test_the_lessons_dropout_passes_alone_and_in_a_model():
    dropout = answer("dropout-backward")
    assert gradcheck(dropout, [1.0, 2.0], [0.0, 1.0], 0.5).passed
    stack = [mg.layers.Dense(4), mg.layers.Dropout(0.5), mg.layers.Dense(1)]
    model = mg.Model(stack, input_shape=2, seed=0, nodes={"Dropout": dropout})
    session = mg.Session(model)
    session.train_step(rng.normal(size=(3, 2)), np.ones((3, 1)))
    assert gradcheck(session.cost).passed


def test_a_node_may_keep_state_and_checking_leaves_it_alone():
    class Centred(Node):
        def __init__(self, x):
            super().__init__(x)
            self.cache, self.running_mean = {}, np.zeros(2)

        def forward(self, x):
            self.cache["rows"] = len(x)
            self.running_mean += 0.1 * x.mean(axis=0)
            return x - x.mean(axis=0)

        def backward(self, grad, x):
            return (grad - grad.sum(axis=0) / self.cache["rows"],)

    node = Centred(Variable(rng.normal(size=(3, 2))))
    assert gradcheck(node).passed
    assert (node.cache, node.running_mean.tolist()) == ({}, [0, 0])


def test_a_slope_that_does_not_exist_accuses_nobody():
    report = gradcheck(Variable(-2.0) ** Variable(2.0))
    assert report.passed or report.undecided
