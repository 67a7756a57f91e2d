"""A node's derivatives by central differences, with an honest bound on their error."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from minigraph.graph import Array, Shape

STEP = 1e-6
#: An input and output that would need a larger table than this are probed in a few directions.
LARGEST_TABLE = 250_000
DIRECTIONS = 4


@dataclass
class Slopes:
    """How every output moves as one input is nudged: a row for each direction of nudge.

    The directions are the input's entries, or a few random mixtures where it is large. The last
    row is for all entries together, which is smooth even where maxima tie.
    """

    shape: Shape
    table: Array
    #: The true slope lies between the two one-sided slopes. At a kink they are far apart.
    doubt: Array
    mixtures: Array | None

    @classmethod
    def measure(cls, function: Callable[[Array], Array], x: Array) -> "Slopes":
        centre = function(x).ravel()
        steps = STEP * np.maximum(np.abs(x.ravel()), 0.01)
        mixtures = None
        if x.size * max(centre.size, x.size) > LARGEST_TABLE:
            mixtures = np.random.default_rng(0).normal(size=(DIRECTIONS, x.size)) * steps / STEP
            nudges, steps = mixtures * STEP, np.full(DIRECTIONS, STEP)
        else:
            nudges = np.diag(steps)
        nudges = np.vstack([nudges, np.full(x.size, steps.max())]).reshape(-1, *x.shape)
        steps = np.append(steps, steps.max())[:, None]

        def at(point: Array) -> Array:
            try:
                return function(point).ravel()
            except ValueError:  # The nudge left the function's domain.
                return np.full(centre.size, np.nan)

        up, down = (np.array([at(np.asarray(p)) for p in x + side * nudges]) for side in (1, -1))
        rounding = 1e-15 * np.abs(centre) * (up != down)
        table, doubt = (up - down) / (2 * steps), (abs(up + down - 2 * centre) + rounding) / steps
        known = np.isfinite(table) & np.isfinite(doubt)
        return cls(x.shape, np.where(known, table, 0), np.where(known, doubt, 1e300), mixtures)

    def gradient(self, grad: Array) -> Array:
        """The chain rule: the input's gradient under this upstream gradient."""
        return self._shaped(self.table[:-1] @ grad.ravel())

    def slack(self, grad: Array) -> Array:
        """How far a right gradient may lie from that."""
        return self._shaped(0.51 * self.doubt[:-1] @ np.abs(grad.ravel()))

    def total(self, grad: Array) -> tuple[Array, Array]:
        """What the entries of the gradient have to add up to, and the slack in that."""
        return self.table[-1] @ grad.ravel(), 0.51 * self.doubt[-1] @ np.abs(grad.ravel())

    def shares(self, grad: Array) -> Array:
        """What each output contributes to that total."""
        return self.table[-1].reshape(grad.shape) * grad

    def _shaped(self, rows: Array) -> Array:
        return rows.reshape(self.shape) if self.mixtures is None else rows
