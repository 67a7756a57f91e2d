"""How the step h decides how good a numeric slope is."""

from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph import numeric
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import Slider, evenly
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.learner_errors import call_with_time_limit, finite
from minigraph.widgets.shared.picture_and_caption import BLUE, GREY, INK, ORANGE, Caption
from minigraph.widgets.shared.plot import Plot, logarithmic, styled

_STEPS = [float(f"{first}e{power}") for power in range(-14, 0) for first in (1, 2, 5)] + [1.0]
_CONTROLS = {"h": Slider("Step h", _STEPS, 1.0), "x": Slider("Point x", evenly(0, 3, 0.1), 1.0)}
#: An error of exactly 0 has no place on a logarithmic axis, so it is drawn here.
_FLOOR = 2e-14


@styled()
def step_size(central_difference: Callable[..., Any] = numeric.central_difference) -> Any:
    """Secants on sin x, and their error against h. Pass your own `f(function, x, h)`."""
    plot = Plot("Secants on a sine curve, and the error of their slopes against h.")
    near, errors = plot.row(
        ("The secants", "x", "sin x"), ("The error of their slopes", "step h", "error")
    )
    grid = np.linspace(-1.2, 4.2, 200)
    near.plot(grid, np.sin(grid), color=INK)
    near.set(xlim=(grid[0], grid[-1]), ylim=(-1.2, 1.7))
    logarithmic(errors.xaxis)
    logarithmic(errors.yaxis)
    errors.set(xlim=(4e-15, 3), ylim=(1e-14, 3))
    errors.text(0.03, 0.04, "← rounding dominates", transform=errors.transAxes, color=GREY)
    tangent = plot.line(near, ":", color=GREY, label="true slope, cos x")
    methods = [
        (_one_sided, (0, 1), "one-sided", {"color": ORANGE, "ls": "--"}, "s"),
        (central_difference, (-1, 1), "central", {"color": BLUE, "ls": "-"}, "o"),
    ]
    drawn = [
        (
            plot.line(near, marker=marker, markevery=[1, 2], lw=1.4, label=name, **pen),
            plot.line(errors, lw=1.4, **pen),
            plot.line(errors, marker, color=pen["color"], ms=9, mec="white", zorder=3),
        )
        for _, _, name, pen, marker in methods
    ]
    plot.add_legend(tangent, *(secant for secant, _, _ in drawn))

    def update(h: float, x: float) -> Caption:
        truth, ends = np.cos(x), grid[[0, -1]]
        tangent.set_data(ends, np.sin(x) + truth * (ends - x))
        table = [["true slope", f"{truth:.12f}"]]
        for (method, offsets, name, _, _), (secant, curve, dot) in zip(methods, drawn, strict=True):
            *slopes, slope = call_with_time_limit(_slopes, method, name, x, [*_STEPS, h])
            left, right = x + h * np.array(offsets)
            xs = np.array([ends[0], left, right, ends[1]])
            secant.set_data(xs, np.sin(left) + slope * (xs - left))
            curve.set_data(_STEPS, np.abs(np.subtract(slopes, truth)).clip(_FLOOR, 2))
            error = abs(slope - truth)
            dot.set_data([h], [np.clip(error, _FLOOR, 2)])
            table.append([name, f"{slope:.12f}", f"off by {number(error, 2)}"])
        return Caption(f"h = {number(h)} at x = {number(x)}.", table=table)

    return show.explore(plot, _CONTROLS, update)


def _slopes(method: Callable[..., Any], name: str, x: float, steps: list[float]) -> list[float]:
    return [finite(method(np.sin, x, h), f"The {name} difference") for h in steps]


def _one_sided(function: Callable[[float], float], x: float, h: float) -> float:
    return (function(x + h) - function(x)) / h
