import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from minigraph.check import diagnose
from tests.model_diagnosis.zoo import BROKEN, HEALTHY


def test_the_table_holds_the_real_sizes():
    session, x, y = HEALTHY["penguins"].build()
    x, y = x[:100], y[:100]
    hidden, last = diagnose(session, x, y).layers
    model = session.model
    assert hidden.activation == pytest.approx(np.mean(np.tanh(x @ model[0].W.value) ** 2) ** 0.5)
    session.train_step(x, y)
    gradients = np.r_[model[1].W.grad.ravel(), model[1].b.grad]
    assert last.weight_gradient == pytest.approx(np.mean(gradients**2) ** 0.5, rel=1e-4)


def test_the_text_has_the_findings_and_the_table():
    text = str(diagnose(*BROKEN["saturated-units"]["huge biases"].build()))
    assert text.startswith("Found 1 problem.")
    assert "✗ saturated-units: Sigmoid at layer 1-dense is saturated" in text
    assert re.search(r"^1-dense +1 .* 100% saturated$", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("kind", "name", "has_picture"),
    [
        ("identical-neurons", "zeros", True),
        ("not-finite", "NaN weights", True),
        ("labels", "labels from 1", False),
    ],
)
def test_a_notebook_shows_the_findings_with_any_picture(kind, name, has_picture):
    html = diagnose(*BROKEN[kind][name].build())._repr_mimebundle_()["text/html"]
    assert kind in html
    assert ("<img" in html) == has_picture


def test_data_frames_and_lists_are_accepted():
    session, x, y = HEALTHY["penguins"].build()
    assert str(diagnose(session, pd.DataFrame(x), list(y))) == str(diagnose(session, x, y))


def test_bad_arguments_are_refused():
    session, x, y = HEALTHY["penguins"].build()
    with pytest.raises(TypeError, match="needs a Session, not a Model"):
        diagnose(session.model, x, y)
    with pytest.raises(ValueError, match="same number of rows"):
        diagnose(session, x, y[1:])


def test_every_kind_is_documented():
    page = (Path(__file__).parents[2] / "docs/diagnose.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([a-z-]+)` \| [A-Z]", page, re.MULTILINE)) >= set(BROKEN)
