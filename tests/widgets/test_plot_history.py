import numpy as np
import pytest

from minigraph import History


def test_a_history_plots_each_score_with_its_best_epoch(tmp_path):
    history = History(loss=[3, 2, 1], val_loss=[4, 3, 5], accuracy=[0.1, 0.5, 0.9])
    history.best_epoch = 2
    plot = history.plot()
    loss, accuracy = plot.axes
    assert [line.get_xydata().tolist() for line in loss.lines[:2]] == [
        [[1, 3], [2, 2], [3, 1]],
        [[1, 4], [2, 3], [3, 5]],
    ]
    assert (accuracy.get_xlabel(), accuracy.get_ylabel()) == ("epoch", "accuracy")
    legend = [text.get_text() for text in plot.legends[0].texts]
    assert legend == ["training", "validation", "best epoch: 2"]
    plot.savefig(tmp_path / "history.svg")
    assert "validation" in (tmp_path / "history.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("losses", [[5], [1, 0], [-1, -7], [1e-9, 1e9], [2, np.nan, np.inf, 1]])
def test_every_finite_loss_is_in_view(losses):
    low, high = History(loss=losses).plot().axes[0].get_ylim()
    assert all(low < loss < high for loss in losses if np.isfinite(loss))


def test_an_empty_history_says_so():
    with pytest.raises(ValueError, match="no epoch yet"):
        History().plot()


def test_a_metric_of_ones_own_gets_a_chart():
    plot = History(loss=[2, 1], recall=[0.3, 0.6], val_recall=[0.2, 0.5]).plot()
    assert [axes.get_ylabel() for axes in plot.axes] == ["loss", "recall"]
    assert plot.axes[1].lines[1].get_ydata() == [0.2, 0.5]
