"""Scaling, splitting and batching rows."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from minigraph.checker import layout
from minigraph.checker.attempt import Attempt, numbers, returned
from minigraph.checker.cases import Inputs
from minigraph.checker.exercise import Exercise, FunctionExercise, several, unpacked
from minigraph.checker.report import Mistake
from minigraph.checker.signatures import Explanation
from minigraph.checker.slips import Slip
from minigraph.checker.trial import Miss, near, require_unchanged
from minigraph.graph import Array
from minigraph.training.data import minibatches, standardise, validation_split


def require_seeded(draw: Callable[[np.random.Generator], Array], attempt: Attempt) -> None:
    """The same generator has to give the same result, and one that has moved on another."""
    seed = attempt.rng.integers(2**32)
    rng = np.random.default_rng(seed)
    first, second, replay = draw(rng), draw(rng), draw(np.random.default_rng(seed))
    if np.array_equal(first, second):
        raise Mistake(
            "randomness",
            "two calls give the same result, though `rng` should have moved on.",
            "Does the randomness come from `rng`, and is its result used?",
        )
    if not np.array_equal(first, replay):
        raise Mistake(
            "randomness",
            "the same seed gives two different results.",
            "`np.random.…` has a seed of its own. Does every random choice come from `rng`?",
        )


def _test_minibatches(answer: Any, attempt: Attempt) -> None:
    def deal(n: int, size: int, rng: np.random.Generator) -> list[Array]:
        batches = list(itertools.islice(returned(answer(n, size, rng)), n + 2))
        arrays = [numbers(batch, "a batch") for batch in batches]
        if any(batch.ndim != 1 for batch in arrays):
            raise Mistake("shape", "each batch has to be a flat array of row numbers.")
        if any(np.asarray(batch).dtype.kind == "f" and len(batch) for batch in batches):
            raise Mistake("crash", "the row numbers are floats, which can't index an array.")
        return [batch.astype(int) for batch in arrays]

    for n, size in [(4, 2), (5, 2), (2, 3), (3, 1), (3, 3), (10, 4), (47, 11)]:
        attempt.show(n=n, batch_size=size)
        batches = attempt.call(deal, n, size, attempt.rng)
        shows = f"yours     {layout.text([batch.tolist() for batch in batches])}"
        wanted = [min(size, n - start) for start in range(0, n, size)]
        if [len(batch) for batch in batches] != wanted:
            raise Mistake(
                "rows",
                f"the batches have sizes {[len(batch) for batch in batches]}, not {wanted}.",
                "Every batch is full, except perhaps the last. What becomes of the rows left over?",
                shows,
            )
        if sorted(np.concatenate(batches)) != list(range(n)):
            raise Mistake(
                "rows",
                "the batches don't hold every row exactly once.",
                "Is each batch a new draw, or a slice of one shuffle?",
                shows,
            )
    attempt.show(n=60, batch_size=20)

    def members(rng: np.random.Generator) -> Array:
        return np.sort(attempt.call(deal, 60, 20, rng), axis=1)

    if (np.diff(members(attempt.rng)) == 1).all():
        raise Mistake(
            "randomness",
            "each batch holds rows that are neighbours in the data.",
            "Are the rows shuffled before they are cut into batches?",
        )
    require_seeded(members, attempt)


def _test_split(answer: Any, attempt: Attempt) -> None:
    names = ("x_train", "y_train", "x_val", "y_val")

    def split(n: int, fraction: float, rng: np.random.Generator) -> list[Array]:
        y = np.arange(n) + 100.0
        given = {"x": np.arange(n)[:, None] * np.ones(2), "y": y}
        handed = {name: array.copy() for name, array in given.items()}
        attempt.show(**given, fraction=fraction)

        def call() -> list[Array]:
            parts = unpacked(answer(*handed.values(), fraction, rng), names)
            return [numbers(part, name) for part, name in zip(parts, names, strict=True)]

        parts: list[Array] = attempt.call(call)
        require_unchanged(given, handed)
        return parts

    # The large cases come first: on a small one, a wrong answer could be right by chance.
    for n, fraction in [(64, 0.25), (80, 0.125), (48, 0.75), (70, 0.27), (70, 0.23), (4, 0.25)]:
        parts = split(n, fraction, attempt.rng)
        held = round(n * fraction)
        _require_partition(parts, [(n - held, 2), (n - held,), (held, 2), (held,)], names)
    require_seeded(lambda rng: np.sort(split(80, 0.5, rng)[3]), attempt)


def _require_partition(parts: list[Array], wanted: list[Any], names: tuple[str, ...]) -> None:
    shapes = [part.shape for part in parts]
    shows = f"shapes of {', '.join(names)}\nyours     {shapes}\nexpected  {wanted}"
    if shapes != wanted and sorted(shapes) == sorted(wanted):
        asks = "Which part gets `fraction` of the rows, and in which order are the four returned?"
        raise Mistake("order", "the parts come back in the wrong order.", asks, shows)
    if [shape[1:] for shape in shapes] != [shape[1:] for shape in wanted] or () in shapes:
        raise Mistake("shape", "the parts have the wrong shapes.", "Do you index rows?", shows)
    x_train, y_train, x_val, y_val = parts
    if np.intersect1d(x_train, x_val).size:
        asks = "Can you cut one shuffle in two, so that no row lands on both sides?"
        raise Mistake("leak", "some rows are in both the training and the validation set.", asks)
    if shapes != wanted or len(np.union1d(x_train, x_val)) != len(x_train) + len(x_val):
        asks = "Where does one part end and the other begin?"
        raise Mistake("rows", "rows are lost, repeated or on the wrong side.", asks, shows)
    if (x_train[:, 0] + 100 != y_train).any() or (x_val[:, 0] + 100 != y_val).any():
        asks = "Are x and y put in the same random order?"
        raise Mistake("rows", "rows of x have been parted from their y.", asks)


def _scaled_by(source: Array, parts: tuple[Array, Array], axis: int | None = 0) -> list[Array]:
    return [(part - source.mean(axis)) / source.std(axis) for part in parts]


def _leaks(miss: Miss) -> bool:
    """Whether moving the last test row changes what becomes of the first rows."""
    moved = miss.case.values["test"].copy()
    moved[-1] += 10
    before, after = miss.trial.got.values(), miss.trial.again(test=moved).values()
    return not all(near(old[0], new[0]) for old, new in zip(before, after, strict=True))


_LEAK_QUESTION = "In real use the test rows don't exist yet. Whose statistics can you know?"

EXERCISES = [
    FunctionExercise(
        "standardise",
        "standardise",
        reference=standardise,
        formula=standardise,
        observe=several("the scaled `train`", "the scaled `test`"),
        inputs=[Inputs(train="2 k", test="2 k"), Inputs(train="6 k", test="4 k")],
        slips=[
            Slip(
                "leak",
                "`test` is scaled by its own mean and standard deviation.",
                _LEAK_QUESTION,
                lambda train, test: (standardise(train, train)[0], standardise(test, test)[0]),
            ),
            Slip(
                "leak",
                "the test rows count towards the mean and standard deviation.",
                _LEAK_QUESTION,
                lambda *parts: _scaled_by(np.vstack(parts), parts),
            ),
            Slip(
                "wrong-axis",
                "all columns share one mean and one standard deviation.",
                "Square feet and bedrooms need different scales. Along which axis do you average?",
                lambda *parts: _scaled_by(parts[0], parts, axis=None),
            ),
            Slip(
                "formula",
                "it divides by the variance.",
                "Which measure of spread is in the same units as the data?",
                lambda train, test: [(x - train.mean(0)) / train.var(0) for x in (train, test)],
            ),
            Explanation(
                "leak", "the scaling depends on the test rows.", _LEAK_QUESTION, _leaks, broad=True
            ),
        ],
    ),
    Exercise("minibatches", "minibatches", _test_minibatches, minibatches),
    Exercise("validation-split", "validation_split", _test_split, validation_split),
]
