"""A table gives the same rows however it was saved, or a message that names the cause."""

import numpy as np
import pytest

from course_lib.data import DataError
from course_lib.data.example_table import example_csv
from course_lib.data.table import read_table

ROWS = [f"{i}.5,{['red', 'blue'][i % 3 == 0]},{['Yes', 'No'][i % 2]}" for i in range(20)]
CLEAN = "\n".join(["size,colour,ill", *ROWS]) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, label="ill", encoding="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "table.csv", label, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        "Patients, 2024\n\n" + CLEAN.replace("\n", "\n,,\n"),
        CLEAN.replace("ill", "ILL").replace("14.5,red,Yes", '"14.5",RED,yes'),
        CLEAN + "3.5,red,\nsize,colour,ill\n",
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, text):
    table = read(text)
    assert table.X.tolist() == [[i + 0.5, "red" if i % 3 else "blue"] for i in range(20)]
    assert table.y.tolist() == ["Yes", "No"] * 10
    assert (table.names, table.numeric, table.text) == (["size", "colour"], [0], [1])


@pytest.mark.parametrize("blank", ["", " ", "NA", "?", "#N/A"])
def test_blanks_are_left_for_the_pipeline(read, blank):
    size, colour = read(CLEAN.replace("0.5,blue", f"{blank},{blank}", 1)).X[0]
    assert np.isnan(size)
    assert colour == ""


def test_a_minus_sign_can_be_a_label(read):
    assert read(CLEAN.replace("Yes", "+").replace("No", "-")).y.tolist() == ["+", "-"] * 10


def test_what_is_left_out_is_said(read):
    lines = [f"{i},p{i},,{row}" for i, row in enumerate([*ROWS, "1,red,"])]
    table = read("\n".join([",name,notes,size,colour,ill", *lines]), ignore=["Colour"])
    assert table.names == ["size"]
    for words in ("no label: 1", "column 1: it has no name", "name: 20 different", "notes: it is"):
        assert words in str(table)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (CLEAN, {"label": "sick"}, "No column is called 'sick'.*colour"),
        (CLEAN, {"ignore": ["age"]}, "No column is called 'age'"),
        (CLEAN, {"ignore": ["size", "colour"]}, "No column is left"),
        (CLEAN, {"label": "size"}, "20 classes.*lesson 12"),
        (CLEAN, {"encoding": "utf-16"}, "CSV UTF-8"),
        ("", {}, "No column"),
        (CLEAN.replace("colour", "Ill"), {}, "Several columns"),
        (CLEAN.replace("No", "Yes"), {}, "at least two classes"),
        (CLEAN + "1,red,Yse\n", {}, "only 1 of the rows are 'Yse'"),
        (CLEAN + "1,5,red,No\n", {}, "Line 22 has 4 cells"),
        (CLEAN + "3 cm,red,No\n", {}, "Line 22 has '3 cm'"),
        (CLEAN.replace(".5", "%"), {}, "Line 2 has '0%'"),
        (CLEAN.replace(",", ";").replace(".5", "") + "1.250;red;No", {}, "fraction or thousands"),
    ],
)
def test_a_fault_is_named(read, text, options, words):
    with pytest.raises(DataError, match=words):
        read(text, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataError, match=r"nowhere\.csv"):
        read_table(tmp_path / "nowhere.csv", "ill")


def test_the_example_is_read():
    table = read_table(example_csv(), "cultivar", ["bottle"])
    assert table.X.shape == (178, 5)
    assert table.X[0, 0] == 14.23
