import numpy as np
import pytest

from minigraph import Model, layers, widgets


@pytest.fixture
def model():
    """Predicts the place of the largest of three inputs."""
    model = Model([layers.Dense(3)], input_shape=3)
    model[0].W.value = np.eye(3, dtype=np.float32)
    return model


X, Y = [[9, 0, 0], [0, 1, 0], [0, 0, 5], [0, 2, 0]], [0, 0, 1, 1]


def labels(plot):
    return [text.get_text() for text in plot.axes[1].texts if text.get_text()]


def test_the_matrix_counts_and_the_surest_mistake_comes_first(model, monkeypatch):
    monkeypatch.setattr(
        "minigraph.widgets.shared.show.explore", lambda plot, _, update: (plot, update)
    )
    plot, update = widgets.classifier_view(model, X, Y)
    counts = {text.get_position(): text.get_text() for text in plot.axes[0].texts}
    assert counts == {(0, 0): "1", (1, 0): "1", (2, 1): "1", (1, 1): "1"}
    assert update("all").headline == "Accuracy 50.0%." and labels(plot) == ["1 → 2", "0 → 1"]
    assert update("0").detail == "1 of 2 rows of class 0 are right." and labels(plot) == ["0 → 1"]
    assert update("2").headline == "No row is of class 2."


def test_one_hot_labels_and_no_mistakes_are_fine(model):
    assert (
        widgets.classifier_view(model, np.eye(3), np.eye(3)).caption.headline == "Accuracy 100.0%."
    )


def test_wrong_labels_are_refused_and_nan_shows(model):
    with pytest.raises(ValueError, match="a class from 0 to 2"):
        widgets.classifier_view(model, X, [0, 1, 2, 3])
    model[0].b.value *= np.nan
    assert widgets.classifier_view(model, X, Y).caption.problem == "The model gave NaN."
