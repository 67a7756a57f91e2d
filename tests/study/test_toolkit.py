"""Which pieces training uses."""

import pytest

import minigraph
from tests.study.learner import SIGMOID_BACKWARD, SIGMOID_FORWARD

TOOLKIT = "mine = study.toolkit()"
CONVOLUTION = """
class Conv2D(given("conv2d-forward")):
    def backward(self, grad, x, W, b):
        s, p = self.stride, self.padding
        padded = np.pad(x, ((0, 0), (p, p), (p, p), (0, 0)))
        grad_x, grad_W = np.zeros(padded.shape), np.zeros(W.shape)
        n, rows, columns, filters = grad.shape
{}
        return grad_x[:, p : p + x.shape[1], p : p + x.shape[2]], grad_W, grad.sum((0, 1, 2))
"""
FOUR_LOOPS = """
        for m, r, c, f in np.ndindex(n, rows, columns, filters):
            window = np.s_[m, r * s : r * s + len(W), c * s : c * s + W.shape[1]]
            grad_x[window] += grad[m, r, c, f] * W[..., f]
            grad_W[..., f] += grad[m, r, c, f] * padded[window]
"""
EACH_OFFSET = """
        for i, j in np.ndindex(W.shape[:2]):
            pixels = np.s_[:, i : i + rows * s : s, j : j + columns * s : s]
            grad_x[pixels] += grad @ W[i, j].T
            grad_W[i, j] = np.einsum("nhwc,nhwf->cf", padded[pixels], grad)
"""


def test_a_node_is_the_learners_once_its_backward_passes(notebook):
    lesson = notebook()
    lesson.exports("sigmoid-forward", "Sigmoid", SIGMOID_FORWARD)
    assert lesson.run(TOOLKIT) == "Every piece is the reference's.\n"
    assert lesson["mine"].nodes["Sigmoid"] is minigraph.Sigmoid

    lesson.exports("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD)
    assert lesson.run(TOOLKIT).startswith("Yours: Sigmoid.\nThe reference's: Add, Mul, MSE, Linear")
    mine = lesson["mine"]
    model = mine.Model([minigraph.layers.Dense(1, "sigmoid")], input_shape=1, seed=0)
    assert type(model.output).backward.__module__ == "mylib.sigmoid"
    assert mine.engine["sort"] is minigraph.kahn_sort and mine.Adam is minigraph.Adam


def test_grading_trains_on_the_reference(notebook, monkeypatch):
    lesson = notebook()
    lesson.exports("sigmoid-backward", "Sigmoid", SIGMOID_BACKWARD)
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    lesson.run(TOOLKIT)
    assert lesson["mine"].nodes["Sigmoid"] is minigraph.Sigmoid


def test_a_product_for_each_kernel_offset_is_quick_enough(notebook):
    notebook().exports("conv2d-backward", "Conv2D", CONVOLUTION.format(EACH_OFFSET))
    assert "Yours: Conv2D." in notebook().run(TOOLKIT)


SLOPE = "self.value * (1 - self.value)"
UNUSABLE = {
    "four loops": ("Conv2D", CONVOLUTION.format(FOUR_LOOPS), "too slow"),
    "a comprehension": (
        "Sigmoid",
        SIGMOID_BACKWARD.replace(
            SLOPE, "np.reshape([s - s * s for s in self.value.flat], x.shape)"
        ),
        "too slow",
    ),
    "vectorize": (
        "Sigmoid",
        SIGMOID_BACKWARD.replace(SLOPE, "np.vectorize(lambda s: s - s * s)(self.value)"),
        "too slow",
    ),
    "a print": ("Sigmoid", SIGMOID_BACKWARD.replace("return", "print('Hi'); return"), "prints"),
    "a size limit": (
        "Sigmoid",
        SIGMOID_BACKWARD.replace("return", "assert x.size < 5000; return"),
        "AssertionError",
    ),
}


@pytest.mark.parametrize(("name", "answer", "why"), UNUSABLE.values(), ids=UNUSABLE)
def test_a_right_answer_unusable_in_training_is_kept_but_not_trained_with(
    notebook, name, answer, why
):
    notebook().exports(f"{name.lower()}-backward", name, answer)
    later = notebook()
    printed = " ".join(later.run(TOOLKIT).split())
    assert f"Your {name} " in printed and why in printed
    assert later["mine"].nodes[name] is getattr(minigraph, name)


FLOAT_LOSS = """
class MSE(Node):
    def forward(self, y, a):
        return float(np.mean((y - a) ** 2))

    def backward(self, grad, y, a):
        return grad * 2 * (y - a) / a.size, grad * 2 * (a - y) / a.size
"""
PASSES = """
def forward_pass(order):
    for node in order:
        node.value = node.forward(*[source.value for source in node.inputs])

def backward_pass(order):
    for node in order:
        node.grad = np.zeros(node.value.shape)
    order[-1].grad = np.ones(order[-1].value.shape)
    for node in order[::-1]:
        values = [source.value for source in node.inputs]
        for source, share in zip(node.inputs, node.backward(node.grad, *values)):
            source.grad = source.grad + share
"""


def test_pieces_that_pass_alone_but_crash_together_are_not_trained_together(notebook):
    lesson = notebook()
    lesson.exports("forward-pass", "forward_pass", PASSES)
    lesson.exports("backward-pass", "backward_pass")
    assert lesson.run(TOOLKIT).startswith("Yours: forward_pass, backward_pass.")

    lesson.exports("mse-backward", "MSE", FLOAT_LOSS)
    printed = " ".join(lesson.run(TOOLKIT).split())
    assert "Your backward_pass passes its check, but fails in training together with" in printed
    assert "MSE" in printed.partition("together")[2] and "np.zeros(node.value.shape)" in printed
    mine = lesson["mine"]
    session = mine.Session(mine.Model([minigraph.layers.Dense(1)], input_shape=1, seed=0))
    losses = [session.train_step([[1.0]], [[2.0]]) for _ in range(5)]
    assert losses == sorted(losses, reverse=True)
