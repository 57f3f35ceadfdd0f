"""What a column's fields are taken to mean, and the limits on a table."""

import csv

import numpy as np
import pytest

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_user_file
from smilebench.datasets.readers.reading import LIMITS

NAN = np.nan


@pytest.fixture
def read(tmp_path):
    """Read a table given as columns. The label is `kind`, and alternates unless it is given."""

    def read(columns, delimiter=",", **options):
        rows = len(next(iter(columns.values())))
        columns = {"row_mass": [2] * rows} | columns if list(columns) == ["kind"] else columns
        columns = {"kind": ["ab"[row % 2] for row in range(rows)]} | columns
        path = tmp_path / "mine.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([columns, *zip(*columns.values(), strict=True)])
        return read_user_file(path, "kind", **options)

    return read


def said(dataset, words):
    return not dataset.warnings and any(words in decision for decision in dataset.decisions)


@pytest.mark.parametrize(
    ("fields", "values"),
    [
        (["1e3", "+.5", "−2", "3.", "'4", '="5"'], [1000, 0.5, -2, 3, 4, 5]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "1,5E-1"], [1234.5, 1234, 0.15]),
        (["1 234,5", "1'234", "1\u202f000"], [1234.5, 1234, 1000]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1.1%", "50 %", "0"], [0.011, 0.5, 0]),
        (["$1,200.50", "-$3", "($4.00)", "5"], [1200.5, -3, -4, 5]),
        (["1,50 €", "2 €"], [1.5, 2]),
        (["12 kg", "3.5 kg"], [12, 3.5]),
        (["1", "NA", "n/a", "?", "NaN", "None", "#N/A", "-"], [1, *[NAN] * 7]),
    ],
)
def test_numbers_are_read_as_people_write_them(read, fields, values):
    dataset = read({"x": fields})
    np.testing.assert_array_equal(dataset.features[:, 0], values)
    assert dataset.text_columns == ()


@pytest.mark.parametrize("bad", ["1O", "<5", "inf", "1e999", "1_000", "#DIV/0!", "05-Jan", "1.2.3", "4,5", "5%"])
def test_one_bad_field_among_numbers_is_refused_with_its_place(read, bad):
    with pytest.raises(SetupError, match=f"line 4, column 'x': '{bad}'"):
        read({"x": ["1.5", "2.5", bad, "3"]})


def test_numbers_outnumbered_by_one_word_are_not_taken_for_categories(read):
    column = {"x": ["1", "2", *["unknown"] * 6]}
    with pytest.raises(SetupError, match="`missing`"):
        read(column)
    assert np.isnan(read(column, missing=["Unknown"]).features).sum() == 6


def test_categorical_settles_a_mixed_column(read):
    dataset = read({"doors": ["2", "4", "5more", "2"]}, categorical=["Doors"])
    assert (dataset.features[:, 0].tolist(), dataset.text_columns) == ([0, 1, 2, 0], (0,))


def test_categorical_numbers_are_coded_in_numeric_order(read):
    assert read({"x": ["10", "2", "2.0"]}, categorical=["x"]).features[:, 0].tolist() == [1, 0, 0]


def test_a_numeric_missing_marker_matches_any_spelling(read):
    dataset = read({"x": ["-999.0", "1", "-999"]}, missing=["-999"])
    np.testing.assert_array_equal(dataset.features[:, 0], [NAN, 1, NAN])


@pytest.mark.parametrize(("delimiter", "field"), [(",", "1,234"), ("\t", "1,234"), (";", "1.234")])
def test_an_ambiguous_mark_is_refused(read, delimiter, field):
    with pytest.raises(SetupError, match=f"line 3, column 'x': '{field}' is ambiguous.*`decimal`"):
        read({"x": ["7", field]}, delimiter)


@pytest.mark.parametrize(("mark", "value"), [(".", 1234), (",", 1.234)])
def test_an_ambiguous_mark_is_settled_by_the_option_or_by_other_columns(read, mark, value):
    assert read({"x": ["1,234", "7"]}, decimal=mark).features[0, 0] == value
    assert read({"x": ["1,234", "7"], "y": [f"0{mark}5", "1"]}).features[0, 0] == value


@pytest.mark.parametrize(("delimiter", "field"), [(",", "1.234"), (";", "1,234")])
def test_the_separators_usual_mark_is_assumed_and_that_is_said(read, delimiter, field):
    dataset = read({"x": [field, "7"]}, delimiter)
    assert dataset.features[0, 0] == 1.234
    assert said(dataset, "`decimal`")


@pytest.mark.parametrize(("delimiter", "field"), [("\t", "12.500"), (";", "12,500")])
def test_three_padded_decimals_beside_whole_numbers_are_refused(read, delimiter, field):
    with pytest.raises(SetupError, match=r"is ambiguous.*`decimal`"):
        read({"x": [field, "850"]}, delimiter)


def test_na_among_words_is_a_category_until_listed_as_missing(read):
    column = {"region": ["NA", "EU", "None"]}
    assert read(column).features[:, 0].tolist() == [1, 0, 2]
    assert said(read(column), "`missing`")
    np.testing.assert_array_equal(read(column, missing=["NA"]).features[:, 0], [NAN, 0, 1])


def test_na_among_words_is_missing_where_numeric_columns_use_it(read):
    columns = {"region": ["NA", "EU"], "x": ["1", "NA"]}
    assert np.isnan(read(columns).features[0, 0])
    assert said(read(columns), "`categorical`")
    assert read(columns, categorical=["region"]).features[0, 0] == 1


@pytest.mark.parametrize(
    "date",
    ["2024-01-05", "05/01/2024", "5.1.24 13:00", "Jan 5, 2024", "5-Jan-24", "9:30", "81:00:00", "3 days 09:00:00"],
)
def test_dates_are_left_out_and_that_is_said(read, date):
    dataset = read({"when": [date, date], "x": [1, 2]})
    assert dataset.features.tolist() == [[1], [2]]
    assert said(dataset, "'when': it holds dates")


def test_an_empty_column_is_left_out(read):
    dataset = read({"nothing": ["", "NA"], "x": [1, 2]})
    assert dataset.features.shape == (2, 1)
    assert "Left out the empty column 'nothing'." in dataset.notes


def test_an_unnamed_column_is_used_and_can_be_dropped(read):
    columns = {"": [5.5, 2], "x": [1, 2]}
    assert said(read(columns), "`drop` knows them as: 'column 2'")
    assert read(columns, drop=["column 2"]).features.tolist() == [[1], [2]]


def test_case_tells_two_columns_apart_only_when_it_must(read):
    assert read({"x": [1, 2], "X": [3, 4]}, drop=["X"]).features.tolist() == [[1], [2]]


def test_numeric_labels_sort_as_numbers_and_ignore_spelling(read):
    dataset = read({"kind": ["10", "2", "2.0", "-1", "NA"]})
    assert (dataset.classes, dataset.labels.tolist()) == (("-1", "2", "10"), [2, 1, 1, 0])


def test_none_and_a_dash_are_real_labels(read):
    assert read({"kind": ["None", "Mild", "-", "+"]}).classes == ("+", "-", "Mild", "None")


def test_the_dataset_keeps_the_names_of_columns_and_categories(read):
    dataset = read({"soil": ["sand", "clay"], "x": [1, 2], "light": ["sun", "shade"]})
    assert dataset.columns == ("soil", "x", "light")
    assert dataset.categories == (("clay", "sand"), ("shade", "sun"))


def test_one_class_is_refused(read):
    with pytest.raises(SetupError, match="only the class 'a'"):
        read({"kind": ["a", "a", ""]})


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"kind": [-1, 0, 1] * 10}, "The label -1 is a class"),
        ({"kind": list(range(18, 48)) * 2}, "Each of the 30 numbers in 'kind' is a class"),
        ({"kind": ["a", "b", "", ""]}, "Left out 2 rows without a label"),
        ({"x": ["sun", "rain", "fog", "7"]}, "read as text, also in line 5"),
        ({"x": [1, 2], "x ": [3, 4]}, "share a name"),
        ({"x": ["1.5", "2"], "y": ["1,5", "2"]}, "decimal points and others decimal commas"),
    ],
)
def test_a_clear_reading_is_taken_and_said(read, columns, words):
    assert said(read(columns), words)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"kind": [-1, 0, 1, 2] * 10}, "--missing=-1"),
        ({"kind": [row / 7 for row in range(30)]}, "looks continuous"),
        ({"kind": ["0", "1"] * 10 + ["O"]}, "line 22, column 'kind': 'O' stands among labels that are numbers"),
        ({"kind": ["oak", "elm"] * 10 + ["3"]}, "'3' stands among labels that are words"),
        ({"kind": ["1", "2", "None"] * 5}, "'None' may be a class, or a missing label.*`missing`"),
        ({"x": [f"{row % 12}kg" for row in range(30)]}, "'0kg' is a number with text attached"),
    ],
)
def test_a_doubtful_column_is_refused_until_it_is_categorical(read, columns, message):
    with pytest.raises(SetupError, match=f"{message}.*`categorical`"):
        read(columns)
    ((name, values),) = columns.items()
    dataset = read(columns, categorical=[name])
    assert set(dataset.classes if name == "kind" else dataset.categories[0]) == {
        str(value).removesuffix(".0") for value in values
    }


@pytest.mark.parametrize("word", ["NA", "n/a", "null"])
@pytest.mark.parametrize("number", ["1.5", "NA"])
def test_na_among_labels_needs_one_of_two_options(read, word, number):
    columns = {"kind": [word, "EU", "AS"] * 4, "x": [number, *"12345612345"]}
    with pytest.raises(SetupError, match=f"line 2, column 'kind': '{word}' may be a class.*`missing`.*`categorical`"):
        read(columns)
    assert read(columns, categorical=["kind"]).summary().classes == {word: 4, "EU": 4, "AS": 4}
    assert read(columns, missing=[word]).summary().classes == {"EU": 4, "AS": 4}


@pytest.mark.parametrize("labels", [["oak", "elm", "nan"], ["1", "2", "NA"], ["1", "2", "-"]])
def test_what_is_never_a_class_is_no_label(read, labels):
    dataset = read({"kind": labels})
    assert set(dataset.classes) == set(labels[:2])
    assert said(dataset, "Left out 1 row without a label: line 4")


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("bytes", 10, "bytes exceed"),
        ("lines", 3, "5 lines exceed"),
        ("rows", 3, "4 rows exceed"),
        ("features", 1, "2 columns besides the label exceed"),
        ("features", 4, "5 features after one-hot coding exceed"),
        ("categories", 3, "4 categories in column 'name' exceed.*`drop`"),
        ("classes", 1, "2 classes in column 'kind' exceed"),
        ("values", 8, "values .rows times columns. exceed"),
        ("coded values", 19, "20 values after one-hot coding exceed"),
    ],
)
def test_a_table_past_a_limit_is_refused(read, monkeypatch, limit, value, message):
    monkeypatch.setitem(LIMITS, limit, value)
    with pytest.raises(SetupError, match=message):
        read({"x": [1, 2, 3, 4], "name": list("wxyz")})
