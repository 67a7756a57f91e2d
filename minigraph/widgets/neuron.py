"""One neuron with two inputs, fitted by hand."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from minigraph.graph import Array, Constant, Node, run
from minigraph.training.model import LIBRARY_NODES
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Slider, evenly
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.learner_errors import call_with_time_limit, finite
from minigraph.widgets.shared.picture_and_caption import BLUE, GREEN, GREY, INK, ORANGE, Caption
from minigraph.widgets.shared.plot import Plot, styled

GOAL, MAX_Z = 0.03, 10
_RANGE = evenly(-5, 5, 0.1)
_CONTROLS = {
    "w1": Slider("Weight w₁", _RANGE, -0.5),
    "w2": Slider("Weight w₂", _RANGE, 1.0),
    "b": Slider("Bias b", _RANGE, 0.0),
}


@styled()
def neuron(nodes: Mapping[str, type[Node]] | None = None) -> Any:
    """Sliders for the weights and bias of σ(w₁x₁ + w₂x₂ + b), which should tell two classes apart.

    `nodes` may hold your own "Linear", "Sigmoid" and "MSE". They need only `forward`.
    """
    kinds = {**LIBRARY_NODES, **(nodes or {})}
    y = np.repeat([0.0, 1.0], 20)[:, None]
    x = np.random.default_rng(3).normal(0, 0.55, (40, 2)) + np.where(y, [1.4, 0.1], [-0.5, -0.9])
    x = x.clip(-2.8, 2.8)
    classes = [(y[:, 0] == 0, "o", BLUE, "target 0"), (y[:, 0] == 1, "^", ORANGE, "target 1")]

    plot = Plot("Two classes of points, a neuron's output for each, and its loss.")
    plane, fit, meter = plot.row(
        ("The decision boundary", "input x₁", "input x₂"),
        ("The output", "z = w₁x₁ + w₂x₂ + b", "output σ(z)"),
        ("Loss", "", "mean squared error"),
        shares=(3.2, 4, 1.25),
    )
    plane.set(xlim=(-3, 3), ylim=(-3, 3))
    fit.set(xlim=(-MAX_Z * 1.04, MAX_Z * 1.04), ylim=(-0.06, 1.06))
    meter.set(xlim=(-1, 1), ylim=(0, 1), xticks=[])
    side = Polygon([[0, 0]], color=ORANGE, alpha=0.12, lw=0, label="output above 0.5")
    plane.add_patch(plot.moving(side))
    border = plot.line(plane, color=INK, lw=1.2)
    errors = plot.line(fit, color=GREY, lw=0.8, label="error")
    curve = plot.line(fit, color=INK, label="output")
    targets = []
    for rows, marker, colour, label in classes:
        plot.moving(plane.plot(*x[rows].T, marker, color=colour, ms=4.5)[0])
        targets.append(plot.line(fit, marker, color=colour, ms=4.5, label=label))
    bar = plot.line(meter, color=GREY, lw=20, solid_capstyle="butt")
    goal = plot.moving(meter.axhline(GOAL, color=GREEN, ls="--", lw=1.4, label="goal"))
    plot.add_legend(*targets, side, curve, errors, goal)

    grid = np.linspace(-MAX_Z, MAX_Z, 101)[:, None]

    def compute(w1: float, w2: float, b: float) -> list[Array]:
        linear = kinds["Linear"](Constant(x), Constant([[w1], [w2]]), Constant([b]))
        output = kinds["Sigmoid"](linear)
        loss = kinds["MSE"](Constant(y), output)
        values = run([linear, output, loss, kinds["Sigmoid"](Constant(grid))])
        return list(map(finite, values, ["Linear", "Sigmoid", "MSE", "Sigmoid"]))

    def update(w1: float, w2: float, b: float) -> Caption:
        z, a, loss, sigmoid = call_with_time_limit(compute, w1, w2, b)
        curve.set_data(grid, sigmoid)
        z, gaps = z.clip(-MAX_Z, MAX_Z), np.full_like(y, np.nan)  # NaN leaves a gap in a line.
        errors.set_data(np.hstack([z, z, gaps]).ravel(), np.hstack([y, a, gaps]).ravel())
        for (rows, *_), points in zip(classes, targets, strict=True):
            points.set_data(z[rows], y[rows])
        corners = _positive_side(np.array([w1, w2]), b)
        side.set_xy(corners)
        border.set_data(*corners[:2].T)
        bar.set_data([0, 0], [0, loss.item()])
        right = f"{np.sum((a > 0.5) == y)} of {len(y)} points are on the right side."
        verdict = "✓ That meets the goal." if loss <= GOAL else f"Can you get below {GOAL}?"
        return Caption(f"Loss {number(loss.item())}.", f"{right} {verdict}")

    return show.explore(plot, _CONTROLS, update)


def _positive_side(w: np.ndarray, b: float) -> np.ndarray:
    """A square, far larger than the plot, where w·x + b > 0. Its first side is the border."""
    length = np.hypot(*w)
    ahead = w / length if length else np.array([1.0, 0.0])
    distance = np.clip(-b / length, -9, 9) if length else (-9 if b > 0 else 9)
    foot, along = distance * ahead, 20 * np.array([-ahead[1], ahead[0]])
    return foot + np.array([-along, along, along + 40 * ahead, 40 * ahead - along])
