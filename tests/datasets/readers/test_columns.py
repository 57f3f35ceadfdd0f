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


def warned(dataset, words):
    return any(words in warning for warning in dataset.warnings)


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
def test_the_separators_usual_mark_is_assumed_with_a_warning(read, delimiter, field):
    dataset = read({"x": [field, "7"]}, delimiter)
    assert dataset.features[0, 0] == 1.234
    assert warned(dataset, "`decimal`")


def test_na_among_words_is_a_category_until_listed_as_missing(read):
    column = {"region": ["NA", "EU", "None"]}
    assert read(column).features[:, 0].tolist() == [1, 0, 2]
    assert warned(read(column), "`missing`")
    np.testing.assert_array_equal(read(column, missing=["NA"]).features[:, 0], [NAN, 0, 1])


def test_na_among_words_is_missing_where_numeric_columns_use_it(read):
    columns = {"region": ["NA", "EU"], "x": ["1", "NA"]}
    assert np.isnan(read(columns).features[0, 0])
    assert warned(read(columns), "`categorical`")
    assert read(columns, categorical=["region"]).features[0, 0] == 1


@pytest.mark.parametrize(
    "date",
    ["2024-01-05", "05/01/2024", "5.1.24 13:00", "Jan 5, 2024", "5-Jan-24", "9:30", "81:00:00", "3 days 09:00:00"],
)
def test_dates_are_left_out_with_a_warning(read, date):
    dataset = read({"when": [date, date], "x": [1, 2]})
    assert dataset.features.tolist() == [[1], [2]]
    assert warned(dataset, "'when': it holds dates")


def test_an_empty_column_is_left_out(read):
    dataset = read({"nothing": ["", "NA"], "x": [1, 2]})
    assert dataset.features.shape == (2, 1)
    assert "Left out the empty column 'nothing'." in dataset.notes


def test_an_unnamed_column_is_used_and_can_be_dropped(read):
    columns = {"": [5.5, 2], "x": [1, 2]}
    assert warned(read(columns), "'column 2' has no name")
    assert read(columns, drop=["column 2"]).features.tolist() == [[1], [2]]


def test_case_tells_two_columns_apart_only_when_it_must(read):
    assert read({"x": [1, 2], "X": [3, 4]}, drop=["X"]).features.tolist() == [[1], [2]]


def test_numeric_labels_sort_as_numbers_and_ignore_spelling(read):
    dataset = read({"kind": ["10", "2", "2.0", "-1", "NA"]})
    assert (dataset.classes, dataset.labels.tolist()) == (("-1", "2", "10"), [2, 1, 1, 0])


def test_none_and_a_dash_are_real_labels(read):
    assert read({"kind": ["None", "Mild", "-", "+"]}).classes == ("+", "-", "Mild", "None")


@pytest.mark.parametrize("word", ["None", "NA", "-"])
def test_a_word_among_numeric_labels_is_named_and_may_be_a_class(read, word):
    column = {"kind": ["1", "2"] * 10 + [word]}
    assert warned(read(column), f"{word!r} is read as no label. If it is a class, list the column in `categorical`")
    assert set(read(column, categorical=["kind"]).classes) == {"1", "2", word}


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
        ({"x": range(30)}, "'x' looks like an identifier"),
        ({"x": [f"P{row}" for row in range(30)]}, "'x' looks like an identifier"),
        ({"patientId": [row**3 % 1009 for row in range(30)]}, "looks like an identifier"),
        ({"x": np.random.default_rng(0).permutation(100)[:60]}, "'x' looks like an identifier"),
        ({"kind": [-1, 0, 1, 2] * 10}, "--missing=-1"),
        ({"kind": [row / 7 for row in range(30)]}, "looks continuous"),
        (
            {"kind": ["Yes", "yes", "no"]},
            "differ only in case or closing punctuation, and they are kept apart: 'Yes' and 'yes'",
        ),
        ({"x": ["sun", "sun."]}, "closing punctuation"),
        ({"kind": ["a"] * 20 + ["b"]}, "Very small classes"),
        ({"kind": ["0", "1", "0", "O"]}, "line 5, column 'kind': 'O'"),
        ({"kind": ["a", "b", "", ""]}, "50% of the rows have no label"),
        ({"x": [f"{row}kg" for row in range(30)]}, "with text attached"),
        ({"x": [1, 2], "x ": [3, 4]}, "share a name"),
        ({"x": ["1.5", "2"], "y": ["1,5", "2"]}, "decimal points and others decimal commas"),
    ],
)
def test_a_doubtful_table_is_read_with_a_warning(read, columns, words):
    assert warned(read(columns), words)


def test_measurements_without_repeats_are_not_called_identifiers(read):
    assert read({"x": [row**3 % 1009 for row in range(30)], "y": np.arange(30) / 7}).warnings == ()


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
