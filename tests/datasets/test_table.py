"""What `table` makes of a clean file: the arrays, the split and the names."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from minigraph import MSE, Adam, Model, Session, SoftmaxCrossEntropy, datasets, layers, r_squared
from minigraph.datasets import TableError


@pytest.fixture
def read(tmp_path):
    def read_columns(columns, target="y", **options):
        pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index=False)
        return datasets.table(tmp_path / "data.csv", target, **options)

    return read_columns


def trained(data, outputs, loss):
    stack = [layers.Dense(16, "relu"), layers.Dense(outputs)]
    session = Session(Model(stack, input_shape=data.x_train.shape[1], seed=0), loss, Adam(0.01))
    session.fit(data.x_train, data.y_train, epochs=15, progress=False)
    return session


def test_the_species_of_a_penguin_can_be_learned(capsys):
    x_train, y_train, x_test, y_test = data = datasets.penguins()
    assert (x_train.shape, y_train.shape, x_test.shape) == ((275, 11), (275,), (69, 11))
    assert data.class_names == ["Adelie", "Chinstrap", "Gentoo"]
    assert data.feature_names[-4:] == ["sex=female", "sex=male", "sex=(missing)", "year"]
    assert "filled 2 missing values with the median, 45." in capsys.readouterr().out
    assert trained(data, 3, SoftmaxCrossEntropy).evaluate(x_test, y_test)["accuracy"] > 0.95


def test_the_mass_of_a_penguin_can_be_learned_and_read_in_grams(capsys):
    data = datasets.penguins("body_mass_g", quiet=True)
    assert capsys.readouterr().out == ""
    grams = data.in_units(data.y_test)
    assert_allclose(grams, datasets.penguins("body_mass_g", scale=False).y_test)
    assert r_squared(grams, data.in_units(trained(data, 1, MSE).model.predict(data.x_test))) > 0.75
    assert "Left out 2 rows with no body_mass_g: lines 5, 273." in data.notes


def test_the_houses_get_the_same_split_as_from_their_own_loader():
    data = datasets.table(datasets.AMES_CSV, "sale_price", scale=False)
    for part, expected in zip(data, datasets.ames(), strict=True):
        assert_array_equal(part, expected)


def test_the_test_rows_have_no_effect_on_the_training_rows(read):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(size=50), "b": ["p", "q"] * 25, "y": np.arange(50.0)})
    frame.loc[::7, "a"] = np.nan
    before = read(frame)
    test_rows = before.in_units(before.y_test).round().astype(int).ravel()
    frame.loc[test_rows] = [1e6, "new", -5.0]
    after = read(frame)
    assert_array_equal(after.x_train, before.x_train)
    assert_array_equal(after.y_train, before.y_train)
    assert after.feature_names == ["a", "b=p", "b=q"]
    assert not after.x_test[:, 1:].any()


@pytest.mark.parametrize(
    ("y", "options", "classes"),
    [
        ([0, 1] * 10, {}, ["0", "1"]),
        ([-1.0, 1.0] * 10, {}, ["-1", "1"]),
        ([1, 2, 3, 4] * 5, {}, ["1", "2", "3", "4"]),
        ([1, 2, 3, 4] * 5, {"task": "regression"}, []),
        ([5, 10, 20, 9] * 5, {}, []),
        ([5, 10, 20, 9] * 5, {"task": "classification"}, ["5", "9", "10", "20"]),
        (["None", "Insomnia"] * 10, {}, ["Insomnia", "None"]),
        (["+", "-"] * 10, {}, ["+", "-"]),
        (["1st", "2nd"] * 10, {}, ["1st", "2nd"]),
    ],
)
def test_the_target_decides_the_task(read, y, options, classes):
    assert read({"a": range(20), "y": y}, **options).class_names == classes


def test_every_class_has_a_training_row(read):
    for rare_row in range(10):
        y = ["rare" if row == rare_row else "common" for row in range(10)]
        data = read({"a": range(10), "y": y})
        assert (data.y_train.sum(), len(data.y_test)) == (1, 2)


def test_columns_that_teach_nothing_are_left_out(read):
    rows = range(30)
    columns = {
        "PassengerId": rows,
        "": rows,
        "year": [1990 + row for row in rows],
        "name": [f"person {row}" for row in rows],
        "day": [f"{row + 1}/01/2024" for row in rows],
        "constant": 7,
        "empty": "",
        "unwanted": [1, "x"] * 15,
        "y": np.sqrt(rows),
    }
    assert read(columns, drop="Unwanted").feature_names == ["year"]


def test_numbers_can_be_declared_categories(read):
    data = read({"kids": ["0", "1", "3+"] * 9, "y": range(27)}, categories=["kids"])
    assert data.feature_names == ["kids=0", "kids=1", "kids=3+"]


def test_only_the_most_common_categories_get_a_column(read):
    town = [f"town {row % 150}" if row % 2 else "capital" for row in range(600)]
    town += [f"village {row}" for row in range(100)]
    data = read({"town": town, "y": range(700)})
    assert len(data.feature_names) == 100
    assert "town=capital" in data.feature_names


def test_a_column_of_100_000_texts_gets_a_clear_message(read):
    columns = {"text": [f"row {row}" for row in range(100_000)], "y": np.arange(100_000) % 2}
    with pytest.raises(TableError, match="text: left out, because its 100,000 different texts"):
        read(columns)
    with pytest.raises(TableError, match="'text' has 100,000 different values"):
        read(columns, "text")


def test_the_result_keeps_its_names_when_it_is_pickled():
    assert pickle.loads(pickle.dumps(datasets.penguins())).class_names[0] == "Adelie"


def test_pandas_is_imported_only_to_read_a_table():
    code = "import sys, minigraph; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
