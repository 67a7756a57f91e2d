import re
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.transforms import Bbox

from minigraph import Add, Input, Linear, Mul, Neg, Sigmoid, Variable, run, widgets
from tests.widgets.reading import AWKWARD_NAMES, rows, texts


def drawn(node):
    return node._repr_mimebundle_()["image/svg+xml"]


def test_a_node_shows_names_and_the_shapes_that_are_known():
    X = Input("X", shape=(None, 3))
    out = Sigmoid(Linear(X, Variable(np.ones((3, 2)), "W"), Variable([0, 0], "b")), name="a")
    assert {"X", "(None, 3)", "W", "(3, 2)", "Linear", "a", "Sigmoid"} <= {*texts(drawn(out))}
    run(out, {X: np.ones((5, 3))})
    assert {"(5, 3)", "Sigmoid (5, 2)"} <= {*texts(drawn(out))}


def test_nodes_of_one_kind_are_numbered_in_the_order_made():
    x = Variable(2, "x")
    run(end := Mul(Mul(x, x), x))
    assert texts(drawn(end)) == ["Mul₂", "= 8", "Mul₁", "= 4", "x", "= 2"]


def test_an_input_given_twice_gets_two_arrows():
    x = Input("x")
    assert drawn(Add(x, x)).count("marker-end") == 2


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_name_stays_text(name):
    bundle = Neg(Input(name))._repr_mimebundle_()
    assert name in texts(bundle["image/svg+xml"])
    assert "<b>x" not in bundle["text/html"]


def test_a_long_or_unprintable_name_is_tidied():
    assert texts(drawn(Input("a\x00\n" + "b" * 500))) == ["a  " + "b" * 24 + "…"]


@pytest.mark.parametrize("length", [3, 25])
def test_boxes_neither_overlap_nor_leave_the_picture(length):
    nodes = [Input("x"), Input("a rather long name")]
    for _ in range(length):
        nodes.append(Add(*nodes[-2:]))
    paper, *boxes = (
        [float(rect.get(key, 0)) for key in ("x", "y", "width", "height")]
        for rect in ElementTree.fromstring(drawn(nodes[-1])).findall("{*}rect")
    )
    assert len(boxes) == len(nodes) and paper[2] < 1140
    assert all(min(x, y) > 0 and x + w < paper[2] and y + h < paper[3] for x, y, w, h in boxes)
    for one, other in combinations(boxes, 2):
        assert not Bbox.from_bounds(*one).overlaps(Bbox.from_bounds(*other))


def test_a_graph_too_large_to_draw_gets_a_summary():
    node = Input()
    for _ in range(99_999):
        node = Neg(node)
    bundle = node._repr_mimebundle_()
    assert set(bundle) == {"text/plain", "text/html"}
    assert "100,000 nodes and 99,999 edges" in bundle["text/plain"]
    assert "Neg 99,999" in bundle["text/plain"]


def test_the_alt_text_lists_the_graph():
    html = Add(Input("x"), Input("y"), name="q")._repr_mimebundle_()["text/html"]
    assert "q Add from x, y" in re.search('alt="(.*?)"', html)[1]


def test_without_graphviz_a_graph_and_its_steps_are_listed(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    end = Add(Variable(1, "x"), Variable(2, "y"), name="q")
    html = end._repr_mimebundle_()["text/html"]
    assert "pygraphviz is not installed" in html and "from x, y" in html and "<img" not in html
    assert "q = x + y = 1 + 2 = 3" in rows(widgets.stepper(end, backward=False))
    assert "b pick 2 from a" in rows(widgets.sort_stepper({"a": ["b"], "b": []}))
