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


def test_an_optimiser_starts_afresh_on_a_second_model_and_goes_on_with_the_first():
    def make():
        return Adam(mg.CosineDecay(0.03, steps=6))

    shared = make()
    first, second, alone = (classifier(optimizer=o) for o in (shared, shared, make()))
    histories = [session.fit(x, labels, 4) for session in (first, second, alone)]
    assert histories[0] == histories[1] == histories[2]
    assert first.fit(x, labels, 4) == alone.fit(x, labels, 4)


def test_a_changed_loss_or_learning_rate_takes_full_effect():
    changed = classifier()
    changed.loss, changed.optimizer.learning_rate = MSE, np.float64(0.1)
    fresh, y = Session(classifier().model, MSE, Adam(0.1)), np.eye(4)[labels]
    assert changed.fit(x, y, 3, validation=(x, y)) == fresh.fit(x, y, 3, validation=(x, y))
    with pytest.raises(ValueError, match="beta1"):
        changed.optimizer.beta1 = 1


def test_the_loss_declares_what_is_reported():
    assert list(Session(classifier().model, MSE).evaluate(x, np.eye(4)[labels])) == ["loss"]
    model = Model([layers.Dense(1)], input_shape=4, seed=0)
    session = Session(model, mg.BinaryCrossEntropy, Adam(0.1))
    assert session.fit(x, x[:, 0] > 0, 100, validation=(x, x[:, 0] > 0))["val_accuracy"][-1] == 1


@pytest.mark.parametrize("y", [labels, labels[:, None]])
def test_a_cross_entropy_that_declares_nothing_gets_its_integers(y):
    class Undeclared(mg.Node):
        def forward(self, y, z):
            assert y.dtype == labels.dtype
            return np.mean(np.log(np.exp(z).sum(axis=1)) - z[np.arange(len(y)), y])

        def backward(self, grad, y, z):
            p = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
            return np.zeros_like(y), grad * (p - np.eye(4)[y]) / len(y)

    history = Session(classifier().model, Undeclared, Adam(0.03)).fit(x, y, 3, validation=(x, y))
    assert list(history) == ["loss", "val_loss"]
    assert_allclose(history["loss"], classifier().fit(x, y, 3)["loss"], rtol=1e-5)


def test_a_loss_that_declares_nothing_may_take_y_in_any_shape():
    def weighted(y, a):
        return mg.Mean(y[:, 1] * (y[:, 0] - a[:, 0]) ** 2)

    session = Session(Model([layers.Dense(1)], input_shape=1, seed=0), weighted)
    assert session.train_step([0, 0], [[1, 0.5], [3, 1]]) == 4.75


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("bad", [-np.inf, 1e300])
@pytest.mark.parametrize("train", [Session.train_step, lambda *data: Session.fit(*data, 1, 4)])
def test_an_infinite_feature_under_tanh_is_blamed_and_leaves_the_weights_alone(train, bad):
    model = Model([layers.Dense(3, "tanh"), layers.Dense(1)], input_shape=4, seed=0)
    before, spoilt = model.predict(x), x.copy()
    spoilt[7, 2] = bad
    with pytest.raises(mg.TrainingDiverged, match="data holds NaN, infinity.*row 7"):
        train(Session(model), spoilt, x[:, 0])
    assert_array_equal(model.predict(x), before)


def test_a_fit_with_patience_that_diverges_goes_back_to_the_best_weights():
    optimizer = SGD(lambda step: 0.1 if step < 3 else 1e9)
    session, y = Session(Model([layers.Dense(1)], input_shape=4, seed=0), MSE, optimizer), x[:, 0]
    with pytest.raises(mg.TrainingDiverged, match="best epoch, 3"):
        session.fit(x, y, 100, validation=(x, y), patience=50)
    assert session.evaluate(x, y)["loss"] == min(session.history["val_loss"])


def test_memory_is_flat_over_20_sessions_on_one_model():
    stack = [layers.Conv2D(4, 3, "relu"), layers.Flatten(), layers.Dense(4)]
    model, images = Model(stack, input_shape=(16, 16, 1)), np.ones((23, 16, 16, 1))
    sizes = []
    tracemalloc.start()
    for _ in range(20):
        Session(model, SoftmaxCrossEntropy, Adam()).train_step(images, labels)
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] < 1.1 * sizes[1]


def test_a_missing_flatten_is_named():
    session = Session(Model([layers.Dense(4)], input_shape=(5, 5, 1)), SoftmaxCrossEntropy)
    with pytest.raises(mg.ShapeError, match="Flatten"):
        session.train_step(np.ones((23, 5, 5, 1)), labels)
