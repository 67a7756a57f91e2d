"""Convolution and pooling."""

from typing import Any

import numpy as np

from minigraph.checker.cases import Case, Inputs
from minigraph.checker.chain_rule import is_linear
from minigraph.checker.exercise import NodeExercise
from minigraph.checker.signatures import Explanation
from minigraph.checker.slips import Corner, OnlyWhen, Slip
from minigraph.checker.slopes import Slopes
from minigraph.checker.trial import Miss, near
from minigraph.curriculum.pairs import forward_and_backward
from minigraph.graph import Array
from minigraph.nodes import Conv2D, MaxPool


def _conv(x: str, W: str, stride: int = 1, padding: int = 0) -> Inputs:
    return Inputs({"stride": stride, "padding": padding}, x=x, W=W, b=W.split()[-1])


def _pool(x: Any, size: int, stride: int) -> Inputs:
    return Inputs({"size": size, "stride": stride}, x=x)


def _kernel(case: Case) -> tuple[int, ...]:
    return case.values["W"].shape[:2] if "W" in case.values else (case.settings["size"],) * 2


def _room(case: Case) -> Array:
    """How far a window can move, down and across."""
    padded = np.add(case.values["x"].shape[1:3], 2 * case.settings.get("padding", 0))
    return padded - _kernel(case)


def _overlaps(case: Case) -> bool:
    stride = case.settings["stride"]
    return bool(((_room(case) >= stride) & (np.array(_kernel(case)) > stride)).any())


def _only_when(condition: str, asks: str, test: Any, kind: str = "window") -> OnlyWhen:
    return OnlyWhen(kind, f"{{what}} is wrong only when {condition}.", asks, test)


_WHERE = "At which row and column does window (i, j) begin?"
_CONDITIONS = [
    _only_when(
        "the stride is above 1",
        _WHERE,
        lambda case: case.settings["stride"] > 1 and (_room(case) >= case.settings["stride"]).any(),
    ),
    _only_when("the stride is above 1", _WHERE, lambda case: case.settings["stride"] > 1),
    _only_when(
        "the stride differs from the size",
        _WHERE,
        lambda case: case.settings["stride"] != case.settings["size"],
    ),
    _only_when(
        "there is padding",
        "Which axes get a border, on which sides? Where does the image lie inside it?",
        lambda case: case.settings["padding"] > 0,
    ),
    _only_when(
        "rows or columns are left over",
        "How many whole windows fit? What becomes of the pixels beyond the last?",
        lambda case: (_room(case) % case.settings["stride"]).any(),
    ),
    _only_when(
        "the kernel is not square",
        "Which of kh and kw goes with the rows, and which with the columns?",
        lambda case: len(set(_kernel(case))) > 1,
    ),
    _only_when(
        "the image is not square",
        "Which axis is the height, and which the width?",
        lambda case: len(set(case.values["x"].shape[1:3])) > 1,
    ),
]
_OVERLAP = _only_when(
    "windows overlap",
    "A pixel in two windows gets a share from each. Are the shares added, or assigned?",
    _overlaps,
    kind="overwrite",
)


def _convolve(x: Array, W: Array, b: Array, stride: int, padding: int) -> Array:
    border = ((0, 0), (padding, padding), (padding, padding), (0, 0))
    padded = np.pad(x, border) if padding else x
    windows = np.lib.stride_tricks.sliding_window_view(padded, W.shape[:2], axis=(1, 2))
    return np.einsum("nrscij,ijcf->nrsf", windows[:, ::stride, ::stride], W) + b


def _one_offset(x: Array, W: Array, b: Array, **settings: int) -> Array:
    last = np.zeros_like(W)
    last[-1, -1] = W[-1, -1]
    return _convolve(x, last, b, **settings)


def _is_flipped(miss: Miss) -> bool:
    x, W, b = miss.case.values.values()
    flipped = Slopes.measure(lambda x: _convolve(x, W[::-1, ::-1], b, **miss.case.settings), x)
    return near(miss.got, flipped.gradient(miss.trial.grad))


def _image(*rows: list[float]) -> list[Any]:
    return np.array(rows)[None, :, :, None].tolist()


EXERCISES = [
    *forward_and_backward(
        "conv2d",
        Conv2D,
        inputs=[
            _conv("1 2 2 1", "2 2 1 1"),
            _conv("1 1 3 1", "1 2 1 1"),
            _conv("1 1 4 1", "1 2 1 1", stride=2),
            _conv("1 1 3 1", "1 2 1 1", stride=2),
            _conv("1 1 1 1", "1 1 1 1", padding=1),
            _conv("2 2 2 2", "1 1 2 3"),
            _conv("1 3 3 1", "2 2 1 1"),
            _conv("2 4 5 3", "2 3 3 2"),
            _conv("1 4 4 2", "2 2 2 3", stride=2),
            _conv("1 5 5 1", "2 2 1 2", stride=2),
            _conv("1 3 4 2", "3 3 2 2", padding=1),
            _conv("2 4 6 2", "3 2 2 3", stride=2, padding=1),
            _conv("1 4 3 1", "2 2 1 1", stride=3, padding=2),
        ],
        forward_slips=[
            Slip(
                "wrong-forward",
                "the kernel is flipped.",
                "Which weight meets the top left pixel of a window?",
                lambda x, W, b, **settings: _convolve(x, W[::-1, ::-1], b, **settings),
            ),
            Slip(
                "overwrite",
                "the value holds only the last kernel offset's contribution.",
                "Does each offset add to the output, or replace it?",
                _one_offset,
            ),
            Slip(
                "wrong-forward",
                "the bias is added once for every kernel offset.",
                "Is the bias inside the loop?",
                lambda x, W, b, **settings: _convolve(x, W, b * W[..., 0, 0].size, **settings),
            ),
            *_CONDITIONS,
        ],
        slips=[
            Explanation(
                "window",
                "{what} comes from a flipped kernel.",
                "Which weight met the top left pixel of a window in `forward`?",
                _is_flipped,
            ),
            _OVERLAP,
            *_CONDITIONS,
        ],
        scale_hint="`forward` takes no average. How often is each share counted?",
    ),
    *forward_and_backward(
        "maxpool",
        MaxPool,
        inputs=[
            _pool("1 2 2 1", 2, 2),
            _pool("1 2 4 1", 2, 2),
            _pool("1 2 3 1", 2, 2),
            _pool(_image([1, 6, 2], [3, 4, 5]), 2, 1),
            _pool(_image([-4, -2], [-1, -3]), 2, 2),
            _pool("2 4 4 3", 2, 2),
            _pool("2 5 7 2", 2, 2),
            _pool("1 6 3 2", 3, 3),
            _pool("2 5 4 2", 2, 1),
            _pool("3 7 5 2", 3, 2),
            _pool("1 5 5 1", 2, 3),
        ],
        forward_slips=_CONDITIONS,
        slips=[
            _OVERLAP,
            *_CONDITIONS,
            Explanation(
                "local-derivative",
                "{what} reaches pixels that were not the maximum of any window.",
                "If such a pixel grows a little, does the output change?",
                lambda miss: miss.got[abs(miss.want) < 1e-6].any() and is_linear(miss),
                allows=lambda trial: False,
                broad=True,
            ),
        ],
        corners=[
            Corner(
                "ties",
                "{what} is wrong where a window's largest values tie.",
                "Tied maxima may share the window's gradient in any way that keeps its total.",
                [
                    _pool(_image([1, 1], [1, 1]), 2, 2),
                    _pool(_image([0, 0, 3, 1], [0, 0, 2, 3]), 2, 2),
                    _pool([[[[2, 1], [2, 5]], [[0, 2], [2, 3]]]], 2, 2),
                    _pool(_image([2, 2, 2], [1, 2, 0]), 2, 1),
                ],
            )
        ],
    ),
    NodeExercise(
        "global-average-pool",
        "GlobalAveragePool",
        formula=lambda x: np.einsum("nhwc->nc", x) / x[0, :, :, 0].size,
        inputs=[Inputs(x="1 h w 1"), Inputs(x="2 h w 3"), Inputs(x="3 2 2 2")],
        axes={"h": "rows", "w": "columns"},
        forward_hint="Over how many pixels is each average taken?",
        scale_hint="Over how many pixels is each average taken?",
    ),
]
