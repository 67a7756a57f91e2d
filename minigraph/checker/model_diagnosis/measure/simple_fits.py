"""What simple methods can find in the data, as a yardstick for the model."""

import numpy as np

from minigraph.graph import Array


def _centred(array: Array) -> Array:
    rows = array.reshape(len(array), -1).astype(float)
    return rows - rows.mean(axis=0)


def _scaled(x: Array) -> Array:
    """Each column from its own range, so that all count alike."""
    rows = _centred(x)
    ranges = np.ptp(rows, axis=0)
    return rows[:, ranges > 0] / ranges[ranges > 0]


def linear_fit(x: Array, targets: Array) -> Array | None:
    """The least-squares predictions, or None where so few rows would fit anything."""
    if len(x) < max(16, 4 * x[0].size):
        return None
    rows, y = _scaled(x), targets.reshape(len(x), -1)
    return rows @ np.linalg.lstsq(rows, _centred(y))[0] + y.mean(axis=0)


def neighbour_fit(x: Array, targets: Array, neighbours: int = 3) -> Array:
    """For each row, the mean target of the nearest other rows."""
    rows = _scaled(x)
    distances = (rows**2).sum(axis=1) - 2 * rows @ rows.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, neighbours, axis=1)[:, :neighbours]
    return targets.reshape(len(x), -1)[nearest].mean(axis=1)


def explained(targets: Array, predictions: Array) -> float:
    """R² over all the targets' columns."""
    y = targets.reshape(predictions.shape)
    return float(1 - np.sum((y - predictions) ** 2) / np.sum(_centred(y) ** 2))


def relatedness(x: Array, targets: Array) -> float:
    """By how many standard deviations x tells more about these targets than about shuffled ones."""
    rows, y = _scaled(x), _centred(targets)
    similarity = rows @ rows.T
    np.fill_diagonal(similarity, 0)
    kernels = [similarity, similarity**2]  # The square sees products of two columns.
    nearest = neighbour_fit(x, np.arange(len(x)), neighbours=1).astype(int).ravel()

    def scores(y: Array) -> list[float]:
        return [*(np.sum(y * (kernel @ y)) for kernel in kernels), np.sum(y * y[nearest])]

    rng = np.random.default_rng(0)
    by_chance = np.array([scores(rng.permutation(y)) for _ in range(30)])
    spread = by_chance.std(axis=0) + 1e-30
    return float(np.max(np.abs(scores(y) - by_chance.mean(axis=0)) / spread))


def orderliness(x: Array, labels: Array) -> float:
    """Near 1 if rows whose labels are further apart also lie further apart, as amounts do."""
    values, rows = np.unique(labels), _scaled(x)
    centres = np.array([rows[labels == value].mean(axis=0) for value in values])
    i, j = np.triu_indices(len(values), 1)
    distances = np.linalg.norm(centres[i] - centres[j], axis=1)
    # A rare label has a noisy centre, so it counts for less.
    counts = np.array([np.sum(labels == value) for value in values])
    covariance = np.cov(distances, values[j] - values[i], aweights=np.minimum(counts[i], counts[j]))
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))
