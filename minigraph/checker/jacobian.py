"""All the slopes of a formula by central differences, with a bound on their error."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from minigraph.graph import Array, Shape

STEP = 1e-6


@dataclass
class NumericJacobian:
    """How every output moves as one input is nudged: one row per entry of that input.

    A last row is for all entries together, which is smooth even where maxima tie.
    """

    shape: Shape
    table: Array
    #: The true slope lies between the two one-sided slopes. At a kink they are far apart.
    error_bound: Array

    @classmethod
    def measure(cls, function: Callable[[Array], Array], x: Array) -> "NumericJacobian":
        centre = function(x).ravel()
        steps = STEP * np.maximum(np.abs(x.ravel()), 0.01)
        nudges = np.vstack([np.diag(steps), np.full(x.size, steps.max())]).reshape(-1, *x.shape)
        steps = np.append(steps, steps.max())[:, None]

        def at(point: Array) -> Array:
            try:
                return function(point).ravel()
            except ValueError:  # The nudge left the function's domain.
                return np.full(centre.size, np.nan)

        up, down = (np.array([at(np.asarray(p)) for p in x + side * nudges]) for side in (1, -1))
        rounding = 1e-15 * np.abs(centre) * (up != down)
        table, bound = (up - down) / (2 * steps), (abs(up + down - 2 * centre) + rounding) / steps
        known = np.isfinite(table) & np.isfinite(bound)
        return cls(x.shape, np.where(known, table, 0), np.where(known, 0.51 * bound, 1e300))

    def gradient(self, grad: Array) -> Array:
        """The chain rule: the input's gradient under this upstream gradient."""
        return (self.table[:-1] @ grad.ravel()).reshape(self.shape)

    def slack(self, grad: Array) -> Array:
        """How far a right gradient may lie from that."""
        return (self.error_bound[:-1] @ np.abs(grad.ravel())).reshape(self.shape)

    def total(self, grad: Array) -> tuple[Array, Array]:
        """What the entries of the gradient have to add up to, and the slack in that."""
        return self.table[-1] @ grad.ravel(), self.error_bound[-1] @ np.abs(grad.ravel())

    def shares(self, grad: Array) -> Array:
        """What each output contributes to that total."""
        return self.table[-1].reshape(grad.shape) * grad
