"""Columns whose fields are lists or tensors."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_arrays, read_user_file
from smilebench.datasets.readers.reading import LIMITS

X, Y = np.random.default_rng(0).normal(size=(30, 24)).round(2), np.arange(30) % 3


@pytest.fixture
def as_csv(tmp_path):
    def read(fields, **options):
        pd.DataFrame({"v": fields, "y": Y[: len(fields)]}).to_csv(tmp_path / "t.csv", index=False)
        return read_user_file(tmp_path / "t.csv", "y", **options)

    return read


@pytest.mark.parametrize("form", [np.ndarray.tolist, list, tuple, np.asarray, lambda row: row.reshape(2, 12)])
def test_a_column_of_vectors_is_its_matrix_in_a_frame_and_in_csv(as_csv, form):
    fields = pd.Series([form(row) for row in X], name="v")
    for dataset in (read_arrays(fields.to_frame(), Y), read_arrays(fields, Y), as_csv(fields)):
        np.testing.assert_array_equal(dataset.features, X)
        assert dataset.columns[:2] == ("v 1", "v 2")


@pytest.mark.parametrize(
    "field",
    [
        "[1,-2.5]",
        "[ 1.  -2.5]",
        "[1E+0, -2.5]",
        "array([1. , -2.5], dtype=float32)",
        "tensor([1., -2.5], device='cuda:0')",
    ],
)
def test_a_list_may_be_written_as_any_library_prints_it(as_csv, field):
    assert as_csv([field, "[3, 4]"]).features.tolist() == [[1, -2.5], [3, 4]]


@pytest.mark.parametrize("field", ["[0-10]", "[0 - 10]", "[0, 10)", "(0, 10]", "[none]", "[10 mg]", "(4, or so)"])
def test_other_text_in_brackets_is_a_category(as_csv, field):
    assert as_csv([field, "other"]).text_columns == (0,)


def test_categorical_keeps_lists_whole(as_csv):
    assert as_csv(["[0, 5]", "[6, 9]"], categorical=["v"]).categories == (("[0, 5]", "[6, 9]"),)


@pytest.mark.parametrize(
    "column",
    [
        pa.array(X.tolist()),
        pa.array(X.tolist(), pa.large_list(pa.float64())),
        pa.array(X.tolist(), pa.list_(pa.float64(), 24)),
        pa.array(X.reshape(30, 2, 12).tolist()),
        pa.FixedShapeTensorArray.from_numpy_ndarray(X),
        pa.FixedShapeTensorArray.from_numpy_ndarray(X.reshape(30, 2, 12)),
    ],
    ids=lambda column: str(column.type),
)
def test_arrows_lists_and_tensors_are_read(tmp_path, column):
    parquet.write_table(pa.table({"v": column, "y": Y}), tmp_path / "t.parquet", row_group_size=7)
    np.testing.assert_array_equal(read_user_file(tmp_path / "t.parquet", "y").features, X)
    np.testing.assert_array_equal(read_arrays(pa.table({"v": column}), Y).features, X)


def test_a_missing_list_or_element_is_missing_values(tmp_path, as_csv):
    fields = [None, [1, None], [3, 4]]
    parquet.write_table(pa.table({"v": fields, "y": Y[:3]}), tmp_path / "t.parquet")
    for dataset in (read_user_file(tmp_path / "t.parquet", "y"), as_csv(fields)):
        np.testing.assert_array_equal(dataset.features, [[np.nan, np.nan], [1, np.nan], [3, 4]])


def test_no_precision_is_lost_to_the_first_row():
    assert read_arrays(pd.Series([np.ones(1, np.float32), [0.1]]), [0, 1]).features.tolist() == [[1], [0.1]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (["[1, 2]", "[3]"], "not equally long lists of numbers: see line 3"),
        (["[1, 2]", "lost"], "not equally long lists of numbers: see line 3"),
        ([np.zeros(2000), np.ones(2000)], "line 2, column 'v' is a list that was cut short"),
    ],
)
def test_a_bad_list_is_refused_with_its_place(as_csv, fields, message):
    with pytest.raises(SetupError, match=message):
        as_csv(fields)


@pytest.mark.parametrize("field", [["a", "b"], {"a": 1}, [], [1j]])
def test_other_nested_fields_are_refused_unless_dropped(field):
    frame = pd.DataFrame({"x": [1, 2], "v": [field, field]})
    with pytest.raises(SetupError, match="'v' is nested"):
        read_arrays(frame, [0, 1])
    assert read_arrays(frame, [0, 1], drop=["v"]).columns == ("x",)


def test_the_elements_of_lists_count_towards_the_limits(as_csv, monkeypatch):
    monkeypatch.setitem(LIMITS, "values", 100)
    with pytest.raises(SetupError, match="720 or more values"):
        as_csv(X.tolist())
