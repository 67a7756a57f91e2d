"""A loss with two parameters, whose whole surface can be drawn, and descent on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from minigraph.graph import Array, Node, Variable
from minigraph.widgets.shared.learner_errors import call_with_time_limit, finite, guarded
from minigraph.widgets.shared.picture_and_caption import INK
from minigraph.widgets.shared.plot import Plot

#: A path that gets this far away has diverged, and is followed no further.
MAX_DISTANCE = 1e6


@dataclass
class QuadraticLoss:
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
        """The points that an update visits, and what went wrong if it stopped early."""
        nodes: list[Node] = [Variable([start[0]], "w"), Variable([start[1]], "b")]
        path = [np.array(start, dtype=float)]

        def follow() -> None:
            step = make_step()
            while len(path) <= steps and np.abs(path[-1]).max() < MAX_DISTANCE:
                slopes = self.curvature @ (path[-1] - self.bottom)
                nodes[0].grad, nodes[1].grad = slopes[:1], slopes[1:]
                step(nodes)
                path.append(finite(np.array([node.value.item() for node in nodes]), "The update"))

        with guarded() as caught:
            call_with_time_limit(follow)
        return np.array(path), caught.problem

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


def diverges(losses: Array) -> bool:
    """Whether the last loss is above the first and the few before it. Bouncing does not count."""
    return len(losses) > 1 and bool(losses[-1] > 1.001 * max(losses[0], *losses[-5:-1]))
