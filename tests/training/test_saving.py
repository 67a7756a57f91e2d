import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import minigraph as mg
from minigraph import SGD, Adam, CosineDecay, FileError, Model, Session, layers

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
