import functools
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minigraph as mg
from minigraph import SGD, Adam, CosineDecay, FileError, Model, Session, layers
from tests.training import own_layers as own
from tests.training.released_sessions import make as released

x = np.random.RandomState(0).normal(size=(20, 6, 6, 1))
y = np.arange(20) % 3


def new_session(optimizer):
    stack = [layers.Conv2D(2, (3, 2), "relu", padding=1), layers.MaxPool(2), layers.Flatten()]
    stack += [layers.Dropout(0.3), layers.Dense(3)]
    return Session(Model(stack, input_shape=(6, 6, 1), seed=0), mg.SoftmaxCrossEntropy, optimizer)


@pytest.mark.parametrize(
    "make", [lambda: Adam(CosineDecay(0.01, 10)), lambda: SGD(0.1, momentum=0.9, weight_decay=0.1)]
)
def test_a_resumed_run_equals_one_that_never_stopped(make, tmp_path):
    whole, first_half = new_session(make()), new_session(make())
    whole.fit(x, y, 4, 8)
    first_half.fit(x, y, 2, 8)
    first_half.save(tmp_path / "café 1")
    resumed = Session.load(tmp_path / "café 1")
    assert resumed.history == first_half.history
    resumed.fit(x, y, 2, 8)
    for name, variable in whole.model.parameters.items():
        assert_array_equal(resumed.model.parameters[name].value, variable.value)
    assert [path.name for path in tmp_path.iterdir()] == ["café 1"]


def test_a_file_of_format_1_opens():
    session = Session.load(Path(__file__).with_name("format-1.npz"))
    assert session.optimizer.steps == 6
    assert_allclose(session.evaluate(x, y)["loss"], 1.055518, rtol=1e-5)


def test_an_own_node_has_to_be_named_on_loading(tmp_path):
    class Cube(mg.Node):
        def forward(self, x):
            return x**3

    model = Model([layers.Dense(2, Cube)], input_shape=1)
    model.save(tmp_path / "m")
    with pytest.raises(FileError, match="nodes={'Cube'"):
        Model.load(tmp_path / "m")
    loaded = Model.load(tmp_path / "m", nodes={"Cube": Cube})
    assert_array_equal(loaded.predict([1, 2]), model.predict([1, 2]))


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "m"
    new_session(Adam()).save(path)
    before = path.read_bytes()
    with pytest.raises(FileError, match="your own"):
        new_session(lambda trainables: None).save(path)

    def disk_full(file, **arrays):
        file.write(b"PK")
        raise OSError("No space left")

    monkeypatch.setattr(np, "savez", disk_full)
    with pytest.raises(OSError, match="space"):
        new_session(Adam()).save(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: b"",
        lambda good: good[: len(good) // 2],
        lambda good: good[:300] + b"\xff" * 8 + good[308:],
        lambda good: b"weights,1,2\n",
        lambda good: pickle.dumps({"W": 1}),
    ],
)
def test_damaged_and_foreign_files_get_a_clear_error(damage, tmp_path):
    path = tmp_path / "m"
    new_session(Adam()).save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(FileError, match="damaged, or is not a file that minigraph saved"):
        Session.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, arrays: manifest.update(version=3), "Upgrade"),
        (lambda manifest, arrays: manifest.pop("session"), "Model.load"),
        (lambda manifest, arrays: arrays.pop("5-dense/b"), "damaged.*5-dense/b"),
        (lambda manifest, arrays: arrays.update({"5-dense/b": np.ones(9)}), r"\(9,\)"),
        (lambda manifest, arrays: manifest["model"]["layers"][0].update(kind="np"), "damaged"),
    ],
)
def test_contents_that_do_not_add_up_are_refused(change, message, tmp_path):
    path = tmp_path / "m.npz"
    new_session(Adam()).save(path)
    with np.load(path) as archive:
        arrays = dict(archive)
    manifest = json.loads(arrays.pop("manifest").item())
    change(manifest, arrays)
    np.savez(path, manifest=json.dumps(manifest), **arrays)
    with pytest.raises(FileError, match=message):
        Session.load(path)


@pytest.mark.parametrize("name", released.TARGETS)
def test_a_session_of_format_1_resumes_as_it_did_in_the_release(name):
    folder = Path(released.__file__).parent
    session = Session.load(folder / f"{name}.npz", nodes=released.OWN)
    assert len(session.history["loss"]) == 2
    session.fit(released.x, released.TARGETS[name], 2, 8)
    with np.load(folder / "resumed-weights.npz") as expected:
        for key, node in session.model.parameters.items():
            rounding = 20 * np.finfo(node.value.dtype).eps
            assert_allclose(node.value, expected[f"{name}/{key}"], rtol=0, atol=rounding)


class ReLU(mg.Node):
    def forward(self, x):
        return abs(x)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Model([layers.Dense(5, ReLU), layers.Dense(5, "relu")], input_shape=1, seed=0),
        lambda: Model([layers.Dense(5), ReLU, layers.Dense(5), mg.ReLU], input_shape=1, seed=0),
        lambda: Model([layers.Dense(5, "relu")], input_shape=1, seed=0, nodes={"ReLU": ReLU}),
    ],
)
def test_an_own_class_called_relu_is_not_taken_for_the_librarys(make, tmp_path):
    make().save(tmp_path / "m")
    with pytest.raises(FileError, match="nodes={'ReLU'"):
        Model.load(tmp_path / "m")
    loaded = Model.load(tmp_path / "m", nodes={"ReLU": ReLU})
    assert_array_equal(loaded.predict([-1, 2]), make().predict([-1, 2]))


def test_the_librarys_node_stands_in_for_a_replacement_that_computes_the_same(tmp_path):
    class Linear(mg.Node):
        def forward(self, X, W, b):
            return b + np.einsum("nd,dk->nk", X, W)

    model = Model([layers.Dense(2)], input_shape=1, nodes={"Linear": Linear})
    model.save(tmp_path / "m")
    assert_allclose(Model.load(tmp_path / "m").predict([1, 2]), model.predict([1, 2]))


def test_all_missing_classes_are_named_at_once(tmp_path):
    Model([own.Projection(own.squash), own.Gated(2)], input_shape=4).save(tmp_path / "m")
    with pytest.raises(FileError, match="layers={'Projection': …, 'Gated': …}, nodes={'squash'"):
        Model.load(tmp_path / "m")


@pytest.mark.parametrize("finish", [lambda x: x, functools.partial(mg.Mul, 2)])
def test_code_without_a_name_is_refused_when_saving(finish, tmp_path):
    with pytest.raises(FileError, match="holds no code"):
        Model([own.Projection(finish)], input_shape=4).save(tmp_path / "m")


def test_the_best_epoch_is_saved(tmp_path):
    session = new_session(Adam())
    best_epoch = session.fit(x, y, 3, validation=(x, y), patience=1).best_epoch
    session.save(tmp_path / "m")
    assert Session.load(tmp_path / "m").history.best_epoch == best_epoch > 0
