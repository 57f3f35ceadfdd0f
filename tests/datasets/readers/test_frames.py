"""Arrays and frames in memory, which are read as the same table in a file is."""

import tracemalloc
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet
from scipy import sparse

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_arrays, read_user_file

X, Y = np.random.default_rng(0).normal(size=(30, 4)).round(2), np.arange(30) % 3
NUMBERS = st.integers(-9999, 9999).map(lambda number: number / 100)
KINDS_OF_FIELD = [
    NUMBERS,
    NUMBERS | st.just(np.inf),
    NUMBERS.map(lambda number: Decimal(f"{number:.2f}")),
    NUMBERS.map(str) | st.sampled_from(["?", "NA", "-999"]),
    NUMBERS.map(str) | st.sampled_from(["1O", "5%"]),
    st.integers(0, 50),
    st.booleans(),
    st.dates(date(2000, 1, 1), date(2030, 1, 1)),
    st.sampled_from(["sand", "Sand", " wet,  cold", "NA", "é", "?"]),
    st.lists(NUMBERS, min_size=2, max_size=2),
    st.lists(NUMBERS, min_size=1, max_size=2),
]


class StreamOfArrow:
    """What a Polars frame shows of itself: a shape, and Arrow's C stream."""

    def __init__(self, table):
        self.shape, self.columns, self.__arrow_c_stream__ = table.shape, table.column_names, table.__arrow_c_stream__


@st.composite
def tables(draw):
    rows = draw(st.integers(2, 14))
    kinds = draw(st.lists(st.sampled_from(KINDS_OF_FIELD), min_size=1, max_size=3))
    labels = draw(st.sampled_from([st.integers(0, 2), st.sampled_from(["fir", "oak", "NA"])]))
    columns = dict(zip("abc", kinds, strict=False)) | {"y": labels}
    fields = {name: draw(st.lists(kind, min_size=rows, max_size=rows)) for name, kind in columns.items()}
    for name, row in draw(st.lists(st.tuples(st.sampled_from(list(fields)), st.integers(0, rows - 1)), max_size=2)):
        fields[name][row] = None
    return pd.DataFrame({"mass": np.arange(rows) / 4} | fields)


def outcome(read, *arguments, **options):
    """What was read, or the refusal, in words that do not depend on the format."""

    def wording(text):
        return text.casefold().replace("line ", "row ").translate(dict.fromkeys(map(ord, "0123456789")))

    try:
        data = read(*arguments, **options)
    except SetupError as error:
        return wording(str(error).removeprefix(f"{arguments[0]}: "))
    warnings = [wording(text) for text in (*data.decisions, *data.warnings) if "row numbers count" not in text]
    categories = repr(data.categories).casefold()
    return repr(data.features.tolist()), data.labels.tolist(), data.class_values, data.columns, categories, warnings


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(tables(), st.sampled_from([{}, {"missing": ["-999", "1O"]}, {"drop": ["a"]}, {"group": "mass"}]))
def test_a_frame_gives_the_dataset_or_the_refusal_of_its_files(tmp_path_factory, frame, options):
    folder = tmp_path_factory.getbasetemp()
    frame.to_csv(folder / "t.csv", index=False)
    frame.to_parquet(folder / "t.parquet")
    features = frame.drop(columns="y")
    arrow = pa.Table.from_pandas(features)
    expected = outcome(read_user_file, folder / "t.csv", "y", **options)
    assert outcome(read_user_file, folder / "t.parquet", "y", **options) == expected
    for table in (features, arrow, StreamOfArrow(arrow)):
        assert outcome(read_arrays, table, frame["y"], **options) == expected


@pytest.mark.parametrize(
    "fields",
    [
        ["1.5", "?", "3"],
        [1.5, "?", 3],
        [Decimal("1.500"), None, Decimal(3)],
        [Decimal("1.5"), Decimal("NaN"), 3],
        np.array([np.float32(1.5), pd.NA, 3], dtype=object),
        pd.array([1.5, None, 3], dtype="Float64"),
        pd.array([1.5, None, 3], dtype="double[pyarrow]"),
        pd.arrays.SparseArray([1.5, np.nan, 3]),
    ],
)
def test_numbers_are_numbers_whatever_holds_them(fields):
    dataset = read_arrays(pd.DataFrame({"x": fields}), [0, 1, 0])
    np.testing.assert_array_equal(dataset.features[:, 0], [1.5, np.nan, 3])
    assert dataset.text_columns == ()


@pytest.mark.parametrize("form", [np.asfortranarray, np.ndarray.tolist, list, sparse.csr_array, pd.DataFrame])
def test_a_matrix_is_read_in_any_form(form):
    dataset = read_arrays(form(X), Y)
    assert (dataset.features.tolist(), dataset.labels.tolist(), dataset.warnings) == (X.tolist(), Y.tolist(), ())


def test_the_callers_frame_is_left_as_it_was():
    frame = pd.DataFrame({"x": [1.0, -999, 3], "soil": ["sand", None, "?"], "v": [[1], None, [2]]})
    before = frame.copy()
    assert np.isnan(read_arrays(frame, [0, 1, 0], missing=[-999]).features[1]).all()
    assert frame.equals(before)


def test_1_may_mark_a_missing_value():
    np.testing.assert_array_equal(read_arrays([[1], [2], [3]], [*"aba"], missing=[1]).features, [[np.nan], [2], [3]])


@pytest.mark.parametrize(("fields", "categories"), [([10, 2, 2], ("2", "10")), (["1.1", "1.10", "2"],) * 2])
def test_a_categorical_column_stays_so(tmp_path, fields, categories):
    frame = pd.DataFrame({"x": pd.Categorical(fields), "y": [0, 1, 0]})
    frame.to_parquet(tmp_path / "t.parquet")
    assert read_arrays(frame[["x"]], frame["y"]).categories == (tuple(categories),)
    assert read_user_file(tmp_path / "t.parquet", "y").categories == (tuple(categories),)


def test_nan_among_text_labels_is_no_label():
    dataset = read_arrays(X, ["fir", "oak"] * 14 + [float("nan"), "fir"])
    assert (dataset.classes, len(dataset.labels)) == (("fir", "oak"), 29)
    assert dataset.decisions == (
        "Left out 1 row without a label: row 29.",
        "The run's row numbers count the labelled rows.",
    )


@pytest.mark.parametrize("values", [(2, 10), (0.0, 1.0), (False, True), ("2", "10"), (1, "b")])
def test_classes_keep_the_callers_type(values):
    assert repr(read_arrays(X, values * 15).class_values) == repr(values)


def test_groups_and_sides_are_columns_or_arrays():
    frame = pd.DataFrame({"y": X[:, 0], "who": np.arange(30) // 5, "part": ["train"] * 20 + ["test"] * 10})
    named = read_arrays(frame, Y, group="who", split_column="last")
    apart = read_arrays(frame[["y"]], Y, group=frame["who"].to_numpy(), split_column=list(frame["part"]))
    for dataset in (named, apart):
        assert (dataset.columns, dataset.groups.tolist(), dataset.is_test.sum()) == (("y",), list(frame["who"]), 10)


def test_coded_columns_are_named_as_the_training_rows_code_them():
    dataset = read_arrays(pd.DataFrame({"soil": ["sand", "clay", "loam"], "x": [1, 2, 3]}), [0, 1, 0])
    assert dataset.coded_columns(np.array([0, 1])) == ["soil=clay", "soil=sand", "x"]


@pytest.mark.parametrize(
    ("features", "labels", "options", "message"),
    [
        (pd.DataFrame({"id": [f"r{row}" for row in range(4000)]}), [0, 1] * 2000, {"keep": ["id"]}, "4,000 categories"),
        (sparse.eye_array(50_000), [0, 1] * 25_000, {}, "columns besides the label exceed"),
        (sparse.eye_array(50_000, 6000), [0, 1] * 25_000, {}, "300,000,000 or more values.* 250,000,000"),
        (X[:, 0], Y, {}, r"has the shape \(30,\)"),
        ([[1, 2], [3]], [0, 1], {}, "not equally long"),
        (X * 1j, Y, {}, "complex numbers"),
        (X, Y[:5], {}, r"X has 30 rows, but y has the shape \(5,\)"),
        (X, Y, {"group": [1, 2]}, "group has the shape"),
        (X, Y, {"sheet": "one"}, "`sheet` is no option"),
    ],
)
def test_unsuitable_data_is_refused(features, labels, options, message):
    with pytest.raises(SetupError, match=message):
        read_arrays(features, labels, **options)


def test_an_array_is_copied_once():
    matrix = np.random.default_rng(0).normal(size=(4000, 500))
    tracemalloc.start()
    read_arrays(matrix, np.arange(4000) % 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * matrix.nbytes


def test_a_named_index_is_no_feature_but_may_be_the_group(tmp_path):
    pd.DataFrame({"x": X[:, 0], "y": Y}, index=pd.Index(Y * 7, name="specimen")).to_parquet(tmp_path / "t.parquet")
    dataset = read_user_file(tmp_path / "t.parquet", "y")
    assert (dataset.columns, dataset.decisions[0]) == (
        ("x",),
        "Left out column 'specimen': it is the index of a pandas frame.",
    )
    assert read_user_file(tmp_path / "t.parquet", "y", group="specimen").groups.tolist() == Y.tolist()


def test_parquet_columns_of_one_name_are_both_read(tmp_path):
    parquet.write_table(pa.table([X[:, 0], Y, X[:, 1]], names=["x", "y", "x"]), tmp_path / "t.parquet")
    assert read_user_file(tmp_path / "t.parquet", "y").features.tolist() == X[:, :2].tolist()


def test_hugging_faces_unlabelled_rows_are_refused_until_they_are_left_out(tmp_path):
    parquet.write_table(pa.table({"x": X[:, 0], "y": [-1] * 3 + list(Y[3:])}), tmp_path / "t.parquet")
    with pytest.raises(SetupError, match="--missing=-1"):
        read_user_file(tmp_path / "t.parquet", "y")
    assert read_user_file(tmp_path / "t.parquet", "y", missing=["-1"]).class_values == (0, 1, 2)
