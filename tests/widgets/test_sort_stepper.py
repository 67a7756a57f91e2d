import copy

import pytest

from minigraph import Add, Input, edges_of
from minigraph.widgets import sort_stepper
from tests.widgets.reading import rows, words

DIAMOND = {"x": ["a", "b"], "a": ["c"], "b": ["c"], "c": []}
CYCLE = {"x": ["a"], "a": ["b"], "b": ["a"]}


def test_in_degrees_fall_as_nodes_are_picked(kernel):
    start, _, second, *_, done = kernel.frames(sort_stepper, DIAMOND)
    assert words(start) == [
        "x",
        "ready",
        "a",
        "in-degree 1",
        "b",
        "in-degree 1",
        "c",
        "in-degree 2",
    ]
    assert words(second) == ["x", "pick 1", "a", "pick 2", "b", "ready", "c", "in-degree 1"]
    assert rows(second) == ["Order so far: x, a", "Ready: b"]
    assert "✓" in done.caption.detail and not done.caption.problem


def test_only_the_first_early_pick_is_marked(kernel):
    frames = kernel.frames(sort_stepper, DIAMOND, sort=lambda _: ["c", "a", "x", "b"])
    assert frames[1].caption.problem == "c came too early: it still waits for a, b."
    assert [word for word in words(frames[-1]) if "✗" in word] == ["✗ c"]


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        (lambda _: "xab", "The sort left out c."),
        (lambda _: "xaabc", "a came twice."),
        (lambda _: ["x", ["a"]], "not in the graph"),
        (lambda _: None, "is a `return` missing?"),
        (lambda edges: edges["y"], "KeyError: 'y'"),
        (lambda _: iter(lambda: "x", None), "x came twice."),
    ],
)
def test_a_faulty_sort_is_explained(sort, expected):
    assert expected in sort_stepper(DIAMOND, sort).caption.problem


def test_a_cycle_shows_who_is_stuck():
    frame = sort_stepper(CYCLE)
    assert "None of a, b can go" in frame.caption.detail
    assert {"x", "✗ a", "✗ b"} <= {*words(frame)}
    assert "should raise a ValueError" in sort_stepper(CYCLE, lambda _: ["x"]).caption.problem


def test_keys_may_be_nodes_and_each_use_counts(kernel):
    x = Input("<b>x</b>")
    start = kernel.show(sort_stepper, edges_of(Add(x, x))).frame
    assert words(start) == ["Add", "in-degree 2", "<b>x</b>", "ready"]


def test_a_sort_cannot_empty_the_callers_graph():
    edges = copy.deepcopy(DIAMOND)
    sort_stepper(edges, lambda given: [given["x"].clear(), given.clear()])
    assert edges == DIAMOND


def test_a_consumer_that_is_no_key_is_named():
    with pytest.raises(ValueError, match="lacks b"):
        sort_stepper({"a": ["b"]})
