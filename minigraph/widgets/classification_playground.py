"""A small network that learns to tell two classes of points apart, while you watch each neuron."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch

from minigraph.datasets import Split
from minigraph.graph import Array
from minigraph.metrics import binary_accuracy
from minigraph.nodes import BinaryCrossEntropy
from minigraph.nodes.activations import sigmoid
from minigraph.training.layers import Dense
from minigraph.training.optimizers import Adam
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Menu, Settings, Slider
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.image_grid import scale_around_zero
from minigraph.widgets.shared.picture_and_caption import BLUE, GREY, ORANGE, Caption
from minigraph.widgets.shared.plot import Plot, styled
from minigraph.widgets.shared.score_curves import LiveLossCurves
from minigraph.widgets.shared.small_network import Engine, Trainer, node_that_uses

EPOCHS, EPOCHS_PER_FRAME = 2000, 4
#: There are this many points to train on, and as many again are held out.
POINTS = 200
MAX_DEPTH, MAX_WIDTH = 4, 8
#: The network is evaluated on a square grid, from −EDGE to EDGE, with the top row first.
EDGE, GRID_SIDE = 1.1, 64
_TICKS = np.linspace(-EDGE, EDGE, GRID_SIDE)
GRID = np.dstack(np.meshgrid(_TICKS, _TICKS[::-1])).reshape(-1, 2)
_COLOURS = LinearSegmentedColormap.from_list("classes", ["#8fbfee", "white", "#f5b483"])


def xor(labels: Array, rng: np.random.Generator) -> Array:
    """Class 1 has the two quadrants where x₁ and x₂ differ in sign."""
    signs = rng.choice([-1, 1], len(labels))
    quadrants = np.column_stack([signs, np.where(labels, -signs, signs)])
    return quadrants * rng.uniform(0.08, 1, quadrants.shape)


def circles(labels: Array, rng: np.random.Generator) -> Array:
    """Class 1 is a disc inside a ring of class 0."""
    share = rng.random(len(labels))
    radii = np.where(labels, 0.45 * np.sqrt(share), 0.7 + 0.3 * share)
    return _from_polar(radii, rng.uniform(0, 2 * np.pi, len(labels)))


def spirals(labels: Array, rng: np.random.Generator) -> Array:
    """Two arms of 1¾ turns each, half a turn apart."""
    radii = np.sqrt(rng.uniform(0.01, 1, len(labels)))  # Spreads the points evenly along an arm.
    points = _from_polar(radii, 3.5 * np.pi * radii + np.pi * labels)
    return points + rng.normal(0, 0.02, points.shape)


def _from_polar(radii: Array, angles: Array) -> Array:
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


DATA_SETS = {"XOR": xor, "circles": circles, "spirals": spirals}
_CONTROLS = {
    "data": Menu("Data", list(DATA_SETS), "XOR"),
    "activation": Menu("Activation", ["tanh", "relu", "sigmoid", "linear"], "tanh"),
    "depth": Slider("Depth", range(MAX_DEPTH + 1), 1),
    "width": Slider("Width", range(1, MAX_WIDTH + 1), 4),
    "rate": Slider("Learning rate", [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3], 0.03),
}


@styled()
def classification_playground(optimizer: Callable[[float], Any] = Adam, **engine: Any) -> Any:
    """Choose XOR, circles or spirals and a network, and watch it train. Depth counts hidden layers.

    `optimizer` makes an optimiser from a learning rate. It may be your own, and so may `nodes`,
    `sort`, `forward_pass` and `backward_pass`.
    """
    if not callable(optimizer):
        raise TypeError(f"optimizer has to be a class or a function, such as Adam: {optimizer!r}.")
    experiment = _ClassificationPlayground(optimizer, Engine(**engine))
    return show.train(experiment, _CONTROLS, plain_frames=25)


def make_data(name: str) -> Split:
    labels = np.arange(2 * POINTS) % 2
    x, y = DATA_SETS[name](labels, np.random.default_rng(0)), labels[:, None].astype(float)
    return Split(x[:POINTS], y[:POINTS], x[POINTS:], y[POINTS:])


class _ClassificationPlayground:
    def __init__(self, optimizer: Callable[[float], Any], engine: Engine) -> None:
        self.optimizer, self.engine = optimizer, engine
        plot = self.plot = Plot("A decision boundary, each hidden neuron's output, and the loss.")
        plane, neurons, progress = plot.row(
            ("The decision boundary", "x₁", "x₂"),
            ("Each hidden neuron's output", "", ""),
            ("Loss", "epoch", "cross-entropy"),
            shares=(312, 310, 218),
        )
        plane.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        square = (-EDGE, EDGE, -EDGE, EDGE)
        self.background = plot.moving(plane.imshow([[0]], extent=square, interpolation="bilinear"))
        self.points = [
            plot.line(plane, marker, color=colour, ms=4.5, mec="white", mew=0.4, label=label)
            for marker, colour, label in (("o", BLUE, "class 0"), ("^", ORANGE, "class 1"))
        ]
        self.neurons = _NeuronMaps(plot, neurons)
        self.curves = LiveLossCurves(plot, progress, first_span=250)
        shades = [
            Patch(color=_COLOURS(shade), label=label)
            for shade, label in ((0.0, "output below 0"), (1.0, "output above 0"))
        ]
        plot.add_legend(*self.points, *shades, *self.curves.lines.values())

    def train(self, settings: Settings) -> Iterator[bool]:
        hidden = [
            Dense(settings["width"], settings["activation"]) for _ in range(settings["depth"])
        ]
        layers, data = [*hidden, Dense(1)], make_data(settings["data"])
        optimizer = self.optimizer(settings["rate"])
        trainer = self.trainer = Trainer(self.engine, layers, data, optimizer, BinaryCrossEntropy)
        # A hidden layer's output is the input that the next layer multiplies by its weights.
        hidden_nodes = [node_that_uses(layer.W, trainer.model).inputs[0] for layer in layers[1:]]
        for epoch in range(EPOCHS + 1):
            if epoch:
                trainer.step(epoch - 1)
            if has_frame := epoch % EPOCHS_PER_FRAME == 0:
                trainer.evaluate(epoch)
                self.logits = trainer.model.predict(GRID, len(GRID)).reshape(GRID_SIDE, GRID_SIDE)
                self.hidden_outputs = [np.array(node.value) for node in hidden_nodes]
            yield has_frame

    def draw(self) -> Caption:
        trainer = self.trainer
        x, y, _, y_val = trainer.data
        self.background.set_data(_COLOURS(sigmoid(self.logits), bytes=True))
        for label, points in enumerate(self.points):
            points.set_data(*x[y[:, 0] == label].T)
        self.neurons.show(self.hidden_outputs)
        self.curves.grow(trainer)
        scores = {
            "training": ("loss", binary_accuracy(y, trainer.train_outputs)),
            "validation": ("val_loss", binary_accuracy(y_val, trainer.val_outputs)),
        }
        return Caption(
            f"Epoch {trainer.epochs[-1]}.",
            "The picture shows the training points.",
            [
                [name, f"accuracy {accuracy:.1%}", f"loss {number(trainer.history[key][-1])}"]
                for name, (key, accuracy) in scores.items()
            ],
        )


class _NeuronMaps:
    """One small map of the plane per hidden neuron, with one row per layer."""

    #: The side of a map, and the distances from one map to the next, in pixels of the sheet.
    SIDE, ACROSS, DOWN = GRID_SIDE // 2, 36, 60

    def __init__(self, plot: Plot, axes: Axes) -> None:
        self.sheet = np.zeros((MAX_DEPTH * self.DOWN, MAX_WIDTH * self.ACROSS, 4), np.uint8)
        self.image = plot.moving(axes.imshow(self.sheet, interpolation="nearest"))
        axes.set_axis_off()
        self.labels = [
            plot.moving(axes.text(0, row * self.DOWN + 14, "", size=8, color=GREY))
            for row in range(MAX_DEPTH)
        ]

    def show(self, layers: list[Array]) -> None:
        """Each layer is (grid points, neurons). A map is scaled to its own largest output."""
        self.sheet[...] = 255
        for row, outputs in enumerate(layers):
            maps = outputs.T.reshape(-1, GRID_SIDE, GRID_SIDE, 1)[:, ::2, ::2]
            for column, pixels in enumerate(_COLOURS(scale_around_zero(maps)[..., 0], bytes=True)):
                top, left = row * self.DOWN + 20, column * self.ACROSS
                framed = self.sheet[top : top + self.SIDE + 2, left : left + self.SIDE + 2]
                framed[..., :3] = 150
                framed[1:-1, 1:-1] = pixels
        self.image.set_data(self.sheet)
        names = [f"layer {row + 1}" for row in range(len(layers))] or ["There is no hidden layer."]
        for row, label in enumerate(self.labels):
            label.set_text(names[row] if row < len(names) else "")
