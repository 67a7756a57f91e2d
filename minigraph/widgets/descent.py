"""Descent on a loss with two parameters, where the whole surface can be seen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from minigraph.graph import Array, Node, Variable
from minigraph.training.optimizers import sgd_update
from minigraph.widgets import show
from minigraph.widgets.controls import Control, evenly
from minigraph.widgets.frame import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, Caption
from minigraph.widgets.guard import finite, guarded
from minigraph.widgets.plot import Plot, logarithmic, styled
from minigraph.widgets.text import number, short

LINE_STEPS, RACE_STEPS = 40, 100
_LINE_CONTROLS = {
    "rate": Control("Learning rate", evenly(0.01, 0.6, 0.01), 0.1),
    "w": Control("Start w", evenly(-2, 5, 0.1), -1.5),
    "b": Control("Start b", evenly(-3, 4, 0.1), -2.0),
}
_RACE_CONTROLS = {
    "rate": Control("Learning rate", [0.01, 0.02, *evenly(0.05, 1, 0.05)], 0.35),
    "steps": Control("Steps", range(RACE_STEPS + 1), RACE_STEPS),
}
_PENS = [(ORANGE, "o", "-"), (BLUE, "s", "--"), (GREEN, "^", "-."), (PURPLE, "D", ":")]
_PENS += [(INK, "v", "-"), (RED, "P", "--")]


@dataclass
class _Bowl:
    """A quadratic loss: least + (p − bottom)ᵀ curvature (p − bottom) / 2."""

    curvature: Array
    bottom: Array
    least: float = 0.0

    def loss(self, points: Array) -> Array:
        away = points - self.bottom
        return self.least + np.sum(away @ self.curvature * away, axis=-1) / 2

    def descend(
        self,
        start: Sequence[float],
        make_step: Callable[[], Callable[[list[Node]], Any]],
        steps: int,
    ) -> tuple[Array, str]:
        """The points that an update visits, and what went wrong if it broke off."""
        nodes: list[Node] = [Variable([start[0]], "w"), Variable([start[1]], "b")]
        path = [np.array(start, dtype=float)]
        with guarded() as outcome:
            step = make_step()
            while len(path) <= steps and np.abs(path[-1]).max() < 1e6:
                slopes = self.curvature @ (path[-1] - self.bottom)
                nodes[0].grad, nodes[1].grad = slopes[:1], slopes[1:]
                step(nodes)
                path.append(finite(np.array([node.value.item() for node in nodes]), "The update"))
        return np.array(path), outcome.problem

    def draw(self, plot: Plot, axes: Axes, label: str) -> Line2D:
        """Contours across the axes, and a star at the bottom."""
        xs, ys = np.linspace(*axes.get_xlim(), 90), np.linspace(*axes.get_ylim(), 90)
        heights = np.sqrt(self.loss(np.dstack(np.meshgrid(xs, ys))) - self.least)
        levels = np.linspace(0, heights.max(), 13)
        axes.contourf(xs, ys, heights, levels, cmap="Blues", vmax=3 * heights.max())
        axes.contour(xs, ys, heights, levels, colors="#9db4c9", linewidths=0.5)
        star = plot.line(axes, "*", color=INK, mec="white", ms=14, label=label, zorder=4)
        star.set_data(*self.bottom[:, None])
        return star


def _diverges(losses: Array) -> bool:
    """Above where it began, and above its last few steps: a path that only bounces is not."""
    return len(losses) > 1 and bool(losses[-1] > 1.001 * max(losses[0], *losses[-5:-1]))


@styled()
def loss_surface(update: Callable[[list[Node], float], Any] = sgd_update) -> Any:
    """Fit a line y = wx + b by descent. Pass your own `update(trainables, learning_rate)`."""
    x = np.linspace(-0.4, 2.4, 30)
    y = 1.5 * x + 0.5 + np.random.default_rng(1).normal(0, 0.5, x.shape)
    columns = np.column_stack([x, np.ones_like(x)])
    best, squares, *_ = np.linalg.lstsq(columns, y)
    bowl = _Bowl(2 * columns.T @ columns / len(x), best, squares[0] / len(x))

    plot = Plot("A path down the loss of a line fit, the line, and the loss by step.")
    surface, fit, progress = plot.row(
        ("The loss, from above", "slope w", "intercept b"),
        ("The line", "x", "y"),
        ("The loss, by step", "step", "mean squared error"),
        shares=(1.45, 1, 1),
    )
    surface.set(xlim=(-2.5, 5.5), ylim=(-3.5, 4.5))
    star = bowl.draw(plot, surface, "least squares")
    ends = np.array([-0.6, 2.6])
    fit.plot(x, y, ".", color=GREY)
    (ideal,) = fit.plot(ends, best[0] * ends + best[1], "--", color=INK, lw=1.2)
    ideal.set_label("its line and its loss")
    fit.set(xlim=ends, ylim=(-2, 6))
    logarithmic(progress.yaxis)
    progress.axhline(bowl.least, color=INK, ls="--", lw=1.2)
    progress.set(xlim=(0, LINE_STEPS), ylim=(0.1, 1000))
    trail = plot.line(surface, "o-", color=ORANGE, ms=3, lw=1.2, label="descent")
    origin = plot.line(surface, "s", color=ORANGE, mfc="white", ms=7, mew=1.6, label="start")
    line, curve = plot.line(fit, color=ORANGE), plot.line(progress, color=ORANGE)
    banner = surface.text(0.5, 0.92, "✗ diverging", transform=surface.transAxes, ha="center")
    banner.set(color="white", weight="bold", bbox={"color": RED, "boxstyle": "round"})
    plot.moving(banner)
    plot.key(origin, trail, star, ideal)

    def redraw(rate: float, w: float, b: float) -> Caption:
        path, problem = bowl.descend((w, b), lambda: lambda nodes: update(nodes, rate), LINE_STEPS)
        losses = bowl.loss(path)
        trail.set_data(*path.T)
        origin.set_data([w], [b])
        line.set_data(ends, path[-1, 0] * ends + path[-1, 1])
        curve.set_data(range(len(path)), losses)
        banner.set_visible(_diverges(losses))
        went = f"The loss went from {number(losses[0])} to {number(losses[-1])}"
        headline, detail = f"{went} in {len(path) - 1} steps.", ""
        if _diverges(losses):
            too_long = rate * np.linalg.eigvalsh(bowl.curvature)[-1] > 2
            why = (
                "Each step overshoots by more than the last."
                if too_long
                else "Do the steps go uphill?"
            )
            headline, detail = "Diverging.", f"{headline} {why}"
        table = [
            [
                name,
                f"w = {number(end[0])},",
                f"b = {number(end[1])},",
                f"loss {number(bowl.loss(end))}",
            ]
            for name, end in (("descent", path[-1]), ("least squares", best))
        ]
        return Caption(headline, detail, table, problem)

    return show.explore(plot, _LINE_CONTROLS, redraw)


@styled()
def race(optimizers: Mapping[str, Callable[[float], Any]]) -> Any:
    """Race down a narrow valley. Each name has a function from a learning rate to an optimiser."""
    if not optimizers or not all(map(callable, optimizers.values())):
        raise TypeError('race needs a class or a function for each name, as in {"Adam": Adam}.')
    valley, start = _Bowl(np.diag([0.05, 5.0]), np.zeros(2)), (-9.0, 1.5)
    names = [short(str(name)) for name in optimizers]

    columns = min(len(names) + 1, 110 // (max(10, *map(len, names)) + 8))
    height = 336 + 20 * (len(names) // columns)  # The legend grows by rows.
    plot = Plot("The paths of optimisers down a narrow valley, and their losses.", height)
    surface, progress = plot.row(
        ("A narrow valley, from above", "along the valley", "across the valley"),
        ("The loss, by step", "step", "loss"),
        shares=(1.7, 1),
    )
    surface.set(xlim=(-10, 4), ylim=(-2.2, 2.2))
    star = valley.draw(plot, surface, "the bottom")
    logarithmic(progress.yaxis)
    progress.set(xlim=(0, RACE_STEPS), ylim=(1e-8, 100))
    runners = [
        (
            plot.line(surface, color=colour, marker=marker, ms=2.5, lw=0.9, alpha=0.85),
            plot.line(surface, marker, color=colour, ms=8, mec="white", zorder=3),
            plot.line(progress, color=colour, ls=dashes, marker=marker, markevery=20, ms=4, lw=1.4),
        )
        for _, (colour, marker, dashes) in zip(names, cycle(_PENS))
    ]
    for name, (_, _, curve) in zip(names, runners, strict=True):
        curve.set_label(name)
    plot.key(*(curve for _, _, curve in runners), star, columns=columns)

    @lru_cache(maxsize=1)
    def run_all(rate: float) -> list[tuple[Array, str]]:
        def run(make: Callable[[float], Any]) -> tuple[Array, str]:
            return valley.descend(start, lambda: make(rate).step, RACE_STEPS)

        return [run(make) for make in optimizers.values()]

    def redraw(rate: float, steps: int) -> Caption:
        table, problems = [], []
        for name, (whole, problem), (trail, head, curve) in zip(
            names, run_all(rate), runners, strict=True
        ):
            path = whole[: steps + 1]
            losses = valley.loss(path)
            trail.set_data(*path.T)
            head.set_data(*path[-1:].T)
            curve.set_data(range(len(path)), losses)
            fate = "✗ failed" if problem else "✗ diverging" if _diverges(valley.loss(whole)) else ""
            table.append([name, number(losses[-1]), fate])
            problems += [f"{name}: {problem}"] if problem else []
        return Caption(f"The loss after {steps} steps:", "", table, "\n".join(problems))

    return show.explore(plot, _RACE_CONTROLS, redraw)
