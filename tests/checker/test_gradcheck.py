import numpy as np
import pytest

import minigraph as mg
from minigraph import Input, Node, Variable
from minigraph.check import Between, Inputs, NodeExercise, examine, gradcheck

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
