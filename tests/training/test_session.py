import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minigraph as mg
from minigraph import MSE, SGD, Adam, Model, Session, SoftmaxCrossEntropy, datasets, layers

x = np.random.default_rng(0).normal(size=(23, 4))
labels = (x[:, 0] > 0) + 2 * (x[:, 1] > 0)


def classifier(seed=0, optimizer=None, **own):
    stack = [layers.Dense(16, "relu"), layers.Dropout(0.2), layers.Dense(4)]
    model = Model(stack, input_shape=(4,), seed=seed, **own)
    return Session(model, SoftmaxCrossEntropy, optimizer or Adam(0.03))


def test_one_seed_gives_one_result():
    first, again, other = (classifier(seed).fit(x, labels, 3, 5) for seed in (1, 1, 2))
    assert first == again != other


def test_an_epoch_shows_every_row_once_and_shuffles_anew():
    seen = []

    class Spy(MSE):
        def forward(self, y, a):
            seen.append(y.ravel().tolist())
            return super().forward(y, a)

    Session(Model([layers.Dense(1)], input_shape=4, seed=0), Spy).fit(x, np.arange(23), 2, 10)
    assert [len(batch) for batch in seen] == [10, 10, 3] * 2
    assert sorted(sum(seen[:3], [])) == list(range(23))
    assert seen[:3] != seen[3:]


def test_a_short_last_batch_counts_by_its_rows():
    model = Model([layers.Dense(1)], input_shape=1, seed=0)
    Session(model, MSE, SGD(1e-4)).fit(np.zeros(11), np.ones(11), batch_size=10)
    assert_allclose(model[0].b.value, 2e-4 * 1.1, rtol=1e-3)


@pytest.mark.parametrize("y", [labels, labels[:, None], labels * 1.0, np.eye(4)[labels]])
def test_labels_may_come_in_any_usual_form(y):
    history = classifier().fit(x, y, 30, 8, validation=(x, y))
    assert list(history) == ["loss", "accuracy", "val_loss", "val_accuracy"]
    assert history["val_accuracy"][-1] == 1


def test_early_stopping_goes_back_to_the_best_weights():
    session, contrary = classifier(), (x, 3 - labels)
    history = session.fit(x, labels, 100, validation=contrary, patience=3)
    assert len(history["loss"]) == history.best_epoch + 3
    assert session.evaluate(*contrary)["loss"] == min(history["val_loss"])


def test_a_diverging_loss_stops_with_advice():
    session = Session(Model([layers.Dense(1)], input_shape=4, seed=0), MSE, SGD(1e3))
    with pytest.raises(mg.TrainingDiverged, match="learning rate"):
        session.fit(x, x[:, 0], epochs=100)


def test_missing_data_is_named_and_leaves_the_weights_alone():
    session = classifier()
    before = session.model.predict(x)
    with pytest.raises(mg.TrainingDiverged, match="data holds NaN"):
        session.train_step(x * np.nan, labels)
    assert_array_equal(session.model.predict(x), before)


def test_missing_validation_data_is_not_taken_for_a_best_epoch():
    with pytest.raises(mg.TrainingDiverged, match="data holds NaN"):
        classifier().fit(x, labels, 9, validation=(x * np.nan, labels), patience=2)


def test_a_node_that_writes_into_its_input_cannot_reach_the_callers_data():
    class InPlace(mg.Linear):
        def forward(self, X, W, b):
            X *= 2
            return super().forward(X, W, b)

    with pytest.raises(mg.GraphError, match="read-only"):
        classifier(nodes={"Linear": InPlace}).train_step(x.astype(np.float32), labels)


def test_an_interrupt_leaves_a_usable_model_and_its_history():
    calls = iter(range(5, -99, -1))

    def interrupted(order):
        if not next(calls):
            raise KeyboardInterrupt
        mg.forward_pass(order)

    session = classifier(forward_pass=interrupted)
    with pytest.raises(KeyboardInterrupt):
        session.fit(x, labels, 10, 12)
    assert len(session.history["loss"]) == 2
    assert session.fit(x, labels, 30)["loss"][-1] < 0.5


def test_a_learners_own_backward_pass_meets_no_skipped_gradient():
    def own(order):
        mg.backward_pass(order)
        assert all(node.grad is not None for node in order)

    sessions = classifier(), Session(classifier().model, SoftmaxCrossEntropy, Adam(0.03), own)
    assert sessions[0].fit(x, labels, 2) == sessions[1].fit(x, labels, 2)


def test_a_layer_added_later_is_trained():
    session = Session(Model([layers.Dense(3)], input_shape=4, seed=0))
    session.model.add(layers.Dense(1))
    session.train_step(x, x[:, 0])
    assert session.model[1].b.value.any()


def test_memory_is_flat_over_a_long_fit():
    session = classifier()
    tracemalloc.start()
    sizes = []
    for _ in range(3):
        session.fit(x, labels, 100, validation=(x, labels), progress=False)
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[2] - sizes[1] < 20_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": labels[1:]}, "23 rows and y has 22"),
        ({"batch_size": 0}, "batch_size"),
        ({"patience": 2}, "validation"),
        ({"y": labels + 0.5}, "whole class number"),
        ({"y": labels + 1}, "from 0 to 3, not 4"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        classifier().fit(**{"x": x, "y": labels} | arguments)


@pytest.mark.parametrize("seed", range(3))
def test_13_10_1_beats_the_straight_line_on_held_out_houses(seed):
    houses = datasets.ames()
    x_train, x_test = mg.standardise(houses.x_train, houses.x_test)
    y_train, y_test = mg.standardise(houses.y_train, houses.y_test)
    model = Model([layers.Dense(10, "sigmoid"), layers.Dense(1)], input_shape=13, seed=seed)
    Session(model, MSE, SGD(0.02)).fit(x_train, y_train, epochs=60, batch_size=11)
    line = mg.r_squared(y_test, x_test @ np.linalg.lstsq(x_train, y_train)[0])
    assert mg.r_squared(y_test, model.predict(x_test)) >= 0.78 > line
