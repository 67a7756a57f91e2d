"""A file as people and spreadsheets save it gives the clean result, or a message with the cause."""

import re

import pytest
from numpy.testing import assert_array_equal

from minigraph import datasets
from minigraph.datasets import TableError

CLEAN = """\
kind,mass,price,town
flat,1.5,1200,Zürich
house,-2.25,34000,Bern
flat,,560,Bern
house,4.125,7800,Zürich
flat,5,910,
house,6.5,1234567,Bern
flat,7.75,2500,Zürich
house,8,3100,Bern
"""
HEADER, BODY = CLEAN.split("\n", 1)
SEMICOLONS = CLEAN.replace(",", ";")


def with_prices(text, spell):
    return re.sub(r"(?<=[,;])\d{3,}(?=[,;])", lambda match: spell(int(match[0])), text)


SAME = {
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",,", ",NA,").replace(",\n", ",NA\n").replace(",", "  "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": re.sub(r"(-?\d)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands commas": with_prices(CLEAN, lambda n: f'"{n:,}"'),
    "thousands points": with_prices(SEMICOLONS, "{:_}".format).replace(".", ",").replace("_", "."),
    "thousands spaces": with_prices(CLEAN, "{:_}".format).replace("_", "\u202f"),
    "Indian thousands": CLEAN.replace("1234567", '"12,34,567"'),
    "exponents": with_prices(CLEAN, "{:.6E}".format),
    "currency": with_prices(CLEAN, lambda n: f'"${n:,.2f}"'),
    "currency in one cell": CLEAN.replace("560", "560 €"),
    "units": with_prices(CLEAN, "{} m²".format),
    "accountants' minus": CLEAN.replace("-2.25", "(2.25)"),
    "typographic minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("560", "５６０"),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "titles": 'Homes, by "price"\nTarget:,price\n,,,\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\nhouse", "\n,,,\n \nhouse"),
    "empty columns": re.sub(r"(?m)^(.+)$", r",\1,,", CLEAN),
    "stray spaces": CLEAN.replace(",", " , "),
    "spaces around quotes": CLEAN.replace("flat", ' "flat" '),
    "letter case": HEADER.upper() + "\n" + BODY.replace("flat", "FLAT.", 1),
    "separate accents": CLEAN.replace("ü", "u\u0308", 1),
    "missing spelled out": CLEAN.replace(",,", ",unknown,").replace(",\n", ",N/A\n"),
    "spreadsheet errors": CLEAN.replace(",,", ",#DIV/0!,").replace(",\n", ",-\n"),
    "short row": CLEAN.replace(",\n", "\n"),
    "row of units": f"{HEADER}\n,kg,CHF,\n{BODY}",
    "header twice": CLEAN.replace("flat,5", HEADER + "\nflat,5"),
    "totals": CLEAN + "Total,30.625,1284637,\nAverage,4.375,160579.6,\n",
    "subtotal": CLEAN.replace("flat,5", "Subtotal,3.375,,\nflat,5"),
    "totals in German": CLEAN + "Gesamt,30.625,1284637,\n",
    "footnotes": CLEAN + "\nSource: a survey\nRows:,8\nThanks to,the agents\n",
    "copied column": re.sub(r"(?m)^(\w+),(.*)$", r"\1,\1,\2", CLEAN),
}


@pytest.fixture
def read(tmp_path):
    def read_text(text, target="price", saved_as="utf-8", **options):
        (tmp_path / "homes.csv").write_bytes(text.encode(saved_as))
        return datasets.table(tmp_path / "homes.csv", target, scale=False, **options)

    return read_text


def assert_same(data, expected):
    for part, expected_part in zip(data, expected, strict=True):
        assert_array_equal(part, expected_part)


def test_the_clean_file_is_read_as_written(read):
    data = read(CLEAN)
    prices = sorted([*data.y_train.flat, *data.y_test.flat])
    assert prices == [560, 910, 1200, 2500, 3100, 7800, 34000, 1234567]
    assert data.x_train[data.y_train[:, 0] == 34000].tolist() == [[0, 1, -2.25, 1, 0, 0]]


@pytest.mark.parametrize("target", ["price", "kind"])
@pytest.mark.parametrize("change", SAME)
def test_a_messy_file_gives_the_same_arrays(read, change, target):
    assert_same(read(SAME[change], target), read(CLEAN, target))


REFUSED = {
    "Line 4 has 'about 560' in column 'price'.*missing=": CLEAN.replace("560", "about 560"),
    "Line 4 has 'inf'": CLEAN.replace("560", "inf"),
    "Line 4 has '5,6,0'": CLEAN.replace("560", '"5,6,0"'),
    "Line 4 has '5k'.*line 2 has '1200'.*one unit": CLEAN.replace("560", "5k"),
    "Line 6 has '€910'.*one unit": CLEAN.replace("560", "$560").replace("910", "€910"),
    "Line 3 has 5 cells, but the header has 4.*quotes": CLEAN.replace("34000", "34,000"),
    "Line 3 can't be split": CLEAN.replace("house", '"house', 1),
    "Columns 2 and 3 are both called 'price'": CLEAN.replace("mass", "price"),
    "Did you mean 'prices'": "Homes, 2024\n" + CLEAN.replace("price", "prices"),
    "add a first line that names the columns": BODY,
    "no rows of data": HEADER,
    "no table in it": "",
    "at least two different values": with_prices(CLEAN, lambda n: "1"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_cannot_be_read_gets_a_message_with_the_cause(read, message):
    with pytest.raises(TableError, match=message):
        read(REFUSED[message])


@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_an_ambiguous_number_needs_the_decimal_option(read, mark, other):
    text = f"a;price\n1;1{mark}234\n2;5{mark}678\n3;900\n4;12\n"
    with pytest.raises(TableError, match=f"Line 2 has '1{mark}234' in column 'price'.*decimal="):
        read(text)
    for decimal, expected in [(mark, 1.234), (other, 1234)]:
        data = read(text, decimal=decimal)
        assert expected in [*data.y_train.flat, *data.y_test.flat]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_needs_the_encoding_option(read, encoding):
    with pytest.raises(TableError, match=f"not utf-8 text: line .*encoding='{encoding}'"):
        read(CLEAN, saved_as=encoding)
    assert_same(read(CLEAN, saved_as=encoding, encoding=encoding), read(CLEAN))


def test_more_spellings_of_a_missing_value_can_be_given(read):
    assert_same(read(CLEAN.replace(",,", ",-999,"), missing=-999), read(CLEAN))


@pytest.mark.parametrize(
    "last_row", ["Average,9,100,Bern", "Total Recall,9,100,Bern", "flat,,,Bern"]
)
def test_an_example_that_looks_like_an_extra_row_is_kept(read, last_row):
    data = read(CLEAN.replace("house", "Average") + last_row, "town")
    assert len(data.y_train) + len(data.y_test) == 8


def test_two_different_columns_with_one_name_are_both_kept(read):
    names = read(CLEAN.replace("kind", "mass")).feature_names
    assert names[:3] == ["mass=flat", "mass=house", "mass (column 2)"]


def test_the_unit_of_the_target_is_kept(read):
    assert read(SAME["currency"]).target_unit == "$"
