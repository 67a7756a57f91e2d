"""Optimisers compared on their way down a narrow valley."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import cycle
from typing import Any

import numpy as np

from minigraph.graph import Array
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Slider, evenly
from minigraph.widgets.shared.formatting import number, shorten
from minigraph.widgets.shared.picture_and_caption import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    RED,
    Caption,
)
from minigraph.widgets.shared.plot import Plot, logarithmic, styled
from minigraph.widgets.shared.quadratic_loss import QuadraticLoss, diverges

STEPS = 100
_CONTROLS = {
    "rate": Slider("Learning rate", [0.01, 0.02, *evenly(0.05, 1, 0.05)], 0.35),
    "steps": Slider("Steps", range(STEPS + 1), STEPS),
}
_LINE_STYLES = [(ORANGE, "o", "-"), (BLUE, "s", "--"), (GREEN, "^", "-."), (PURPLE, "D", ":")]
_LINE_STYLES += [(INK, "v", "-"), (RED, "P", "--")]


@styled()
def race(optimizers: Mapping[str, Callable[[float], Any]]) -> Any:
    """Race down a narrow valley. Each name has a function from a learning rate to an optimiser."""
    if not optimizers or not all(map(callable, optimizers.values())):
        raise TypeError('race needs a class or a function for each name, as in {"Adam": Adam}.')
    valley, start = QuadraticLoss(np.diag([0.05, 5.0]), np.zeros(2)), (-9.0, 1.5)
    names = [shorten(str(name)) for name in optimizers]

    columns = min(len(names) + 1, 110 // (max(10, *map(len, names)) + 8))
    height = 340 + 20 * (len(names) // columns)  # The legend grows by rows.
    plot = Plot("The paths of optimisers down a narrow valley, and their losses.", height)
    surface, progress = plot.row(
        ("A narrow valley, from above", "along the valley", "across the valley"),
        ("The loss, by step", "step", "loss"),
        shares=(1.15, 1),
    )
    surface.set(xlim=(-10, 4), ylim=(-2.2, 2.2))
    star = valley.draw(plot, surface, "the bottom")
    logarithmic(progress.yaxis)
    progress.set(xlim=(0, STEPS), ylim=(1e-8, 100))
    lines = [
        (
            plot.line(surface, color=colour, marker=marker, ms=2.5, lw=0.9, alpha=0.85),
            plot.line(surface, marker, color=colour, ms=8, mec="white", zorder=3),
            plot.line(progress, color=colour, ls=dashes, marker=marker, markevery=20, ms=4, lw=1.4),
        )
        for _, (colour, marker, dashes) in zip(names, cycle(_LINE_STYLES))
    ]
    for name, (_, _, curve) in zip(names, lines, strict=True):
        curve.set_label(name)
    plot.add_legend(*(curve for _, _, curve in lines), star, columns=columns)

    @lru_cache(maxsize=1)
    def run_all(rate: float) -> list[tuple[Array, str]]:
        def run(make: Callable[[float], Any]) -> tuple[Array, str]:
            return valley.descend(start, lambda: make(rate).step, STEPS)

        return [run(make) for make in optimizers.values()]

    def redraw(rate: float, steps: int) -> Caption:
        table, problems = [], []
        for name, (whole, problem), (trail, head, curve) in zip(
            names, run_all(rate), lines, strict=True
        ):
            path = whole[: steps + 1]
            losses = valley.loss(path)
            trail.set_data(*path.T)
            head.set_data(*path[-1:].T)
            curve.set_data(range(len(path)), losses)
            status = (
                "✗ failed" if problem else "✗ diverging" if diverges(valley.loss(whole)) else ""
            )
            if (reached := len(path) - 1) < steps:
                table.append([name, "–", f"{status}: {number(losses[-1])} at step {reached}"])
            else:
                table.append([name, number(losses[-1]), status])
            problems += [f"{name}: {problem}"] if problem else []
        return Caption(f"The loss after {steps} steps:", "", table, "\n".join(problems))

    return show.explore(plot, _CONTROLS, redraw)
