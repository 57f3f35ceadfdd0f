"""NumPy archives, MATLAB files and Parquet."""

import os
import struct
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from smilebench._errors import SetupError
from smilebench.datasets.readers.read import read_user_file
from smilebench.datasets.readers.reading import LIMITS

X = np.array([[1.5, 2], [np.nan, 4], [5, 1.234]])
Y = np.array(["flint", "ash", "flint"])


@pytest.fixture(params=["npz", "mat"])
def read(request, tmp_path):
    def read(arrays, label="y", **options):
        path = tmp_path / f"mine.{request.param}"
        if request.param == "npz":
            np.savez_compressed(path, **arrays)
        else:
            io.savemat(path, arrays, do_compression=True)
        return read_user_file(path, label, **options)

    return read


@pytest.mark.parametrize("labels", [Y, Y.astype(bytes), np.array([[7], [2], [7]]), np.array([True, False, True])])
def test_the_features_are_the_one_matrix_with_a_row_per_label(read, labels):
    dataset = read({"X": X, "y": labels, "ids": np.arange(3), "weights": np.eye(2)})
    np.testing.assert_array_equal(dataset.features, X)
    assert (dataset.labels.tolist(), dataset.columns) == ([1, 0, 1], ("1", "2"))


def test_a_matrix_of_booleans_is_zeros_and_ones(read):
    dataset = read({"X": X > 1.4, "y": Y})
    assert (dataset.features.tolist(), dataset.text_columns) == ([[1, 1], [0, 1], [1, 0]], ())


def test_options_name_arrays(read):
    arrays = {"A": X, "B": X + 1, "y": Y, "who": [9, 9, 4], "part": ["train", "train", "test"]}
    dataset = read(arrays, features="b", group="who", split_column="part", drop=["1"], missing=["5"])
    np.testing.assert_array_equal(dataset.features[:, 0], [3, np.nan, 1.234 + 1])
    assert (dataset.groups.tolist(), dataset.is_test.tolist()) == ([1, 1, 0], [False, False, True])


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"A": X, "B": X, "y": Y}, r"`features` \(--features\).*A \(3, 2\), B \(3, 2\)"),
        ({"X": X[:2], "y": Y}, r"`features`.*X \(2, 2\)"),
        ({"X": X * 1j, "y": Y}, "real numbers"),
        ({"X": X, "y": np.eye(3)}, r"`label`.*y \(3, 3\)"),
        ({"X": X, "labels": Y}, r"`label`.*labels \(3,\)"),
        ({"X": np.where(X == 4, np.inf, X), "y": Y}, "row 2, column '2': 'inf'"),
    ],
)
def test_unsuitable_arrays_are_refused_by_name(read, arrays, message):
    with pytest.raises(SetupError, match=message):
        read(arrays)


def test_arrays_are_limited_by_their_unpacked_size(read, monkeypatch):
    monkeypatch.setitem(LIMITS, "array bytes", 5000)
    with pytest.raises(SetupError, match="unpacked bytes exceed"):
        read({"X": np.zeros((3, 1000)), "y": Y})


ROWS, KINDS = np.random.default_rng(0).normal(size=(30, 4)), np.arange(30) % 3


def test_examples_may_be_in_columns(read):
    dataset = read({"X": ROWS.T, "y": KINDS[:, None]})
    np.testing.assert_array_equal(dataset.features, ROWS)
    assert "The features are the array 'X', with the examples in its columns." in dataset.notes
    assert dataset.warnings == ()


def test_a_square_matrix_is_refused_until_its_layout_is_given(read):
    arrays = {"X": ROWS[:4], "y": KINDS[:4]}
    with pytest.raises(SetupError, match="--examples-in"):
        read(arrays)
    np.testing.assert_array_equal(read(arrays, examples_in="rows").features, ROWS[:4])
    np.testing.assert_array_equal(read(arrays, examples_in="columns").features, ROWS[:4].T)


PAIRS = np.random.default_rng(0).integers(30, size=(50, 3))


@pytest.mark.parametrize("pairs", [PAIRS[:, :2], PAIRS + 1.0, PAIRS[:, :2].T])
def test_pairs_of_row_numbers_are_not_taken_for_features(read, pairs):
    arrays = {"X": ROWS, "pairs": pairs, "y": np.arange(50) % 2}
    with pytest.raises(SetupError, match="'pairs' seems to hold pairs or triplets of the row numbers of 'X'"):
        read(arrays)
    assert len(read(arrays, features="pairs").features) == 50


@pytest.mark.parametrize("shape", [(30, 5, 5), (8, 30)])
def test_a_matrix_beside_examples_of_another_shape_must_be_named(read, shape):
    arrays = {"images": np.ones(shape), "boxes": ROWS, "y": KINDS}
    with pytest.raises(SetupError, match=r"more than one array could be meant.*`features`"):
        read(arrays)
    np.testing.assert_array_equal(read(arrays, features="boxes").features, ROWS)


@pytest.mark.parametrize("label", ["first", "1"])
def test_the_label_may_be_inside_the_matrix(read, label):
    matrix = np.column_stack([KINDS, ROWS])
    by_rows, by_columns = read({"data": matrix}, label), read({"data": matrix.T}, label, examples_in="columns")
    for dataset in (by_rows, by_columns):
        assert (dataset.features.tolist(), dataset.labels.tolist()) == (ROWS.tolist(), KINDS.tolist())
    with pytest.raises(SetupError, match="--examples-in"):
        read({"data": matrix.T}, label)


def test_last_is_the_last_array_if_that_has_a_label_for_each_row(read):
    assert read({"X": ROWS, "kinds": KINDS}, "last").labels.tolist() == KINDS.tolist()
    inside = read({"data": np.column_stack([ROWS, KINDS]), "names": np.array([*"abcde"])}, "last")
    assert inside.labels.tolist() == KINDS.tolist()


def sides(size, turn=np.asarray):
    return {"xTr": turn(ROWS[:size]), "y": KINDS[:size], "xTe": turn(ROWS[size:]), "yTe": KINDS[size:]}


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
@pytest.mark.parametrize("size", [20, 26])  # 26 leaves a square test matrix
def test_the_files_own_test_rows_are_a_given_split_or_are_said_to_be_unused(read, size, turn):
    alone, both = read(sides(size, turn)), read(sides(size, turn), test_label="yTe")
    assert alone.features.shape == (size, 4)
    assert "not used: 'xTe'. To test on one, set `test_label` (--test-label)" in alone.decisions[0]
    assert (both.features.tolist(), both.labels.tolist()) == (ROWS.tolist(), KINDS.tolist())
    assert both.is_test.tolist() == [row >= size for row in range(30)]


def test_both_sides_may_have_the_label_inside(read):
    matrix = np.column_stack([ROWS, KINDS])
    dataset = read({"a": matrix[:20], "b": matrix[20:]}, "last", features="a", test_features="b")
    assert (dataset.features.tolist(), dataset.is_test.sum()) == (ROWS.tolist(), 10)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test_label": "yTe"}, "set `features`"),
        ({"features": "xTr", "test_label": "yTe"}, "set `test_features`"),
        ({"features": "xTr", "test_features": "xTe"}, "set `test_label`"),
        ({"features": "small"}, "`features` .--features. names 'small', which is not a matrix"),
        ({"features": "xTr", "examples_in": "columns"}, "not a matrix of real numbers with examples in its columns"),
        ({"examples_in": "sideways"}, "Give 'rows' or 'columns'"),
        ({"test_label": "yTe", "split_column": "y"}, "Set only one"),
    ],
)
def test_a_refusal_asks_only_for_an_option_that_is_not_set(read, options, message):
    with pytest.raises(SetupError, match=message) as refusal:
        read(sides(15) | {"xVal": ROWS[15:], "small": ROWS[:5]}, **options)
    assert not any(f"set `{option}`" in str(refusal.value) for option in options)


def test_byte_strings_are_utf8(tmp_path):
    np.savez(tmp_path / "mine.npz", X=X, y=np.char.encode(["érable", "ash", "érable"]))
    assert read_user_file(tmp_path / "mine.npz", "y").classes == ("ash", "érable")


def test_matlabs_version_4_is_read_in_either_byte_order(tmp_path):
    io.savemat(tmp_path / "little", {"X": ROWS, "y": KINDS * 1.0}, format="4", appendmat=False)
    with (tmp_path / "big").open("wb") as file:
        for name, matrix in {b"X\0": ROWS, b"y\0": KINDS[:, None]}.items():
            file.write(struct.pack(">5i", 1000, *matrix.shape, 0, 2) + name + matrix.T.astype(">f8").tobytes())
    for name in ("little", "big"):
        dataset = read_user_file(tmp_path / name, "y")
        assert (dataset.features.tolist(), dataset.labels.tolist()) == (ROWS.tolist(), KINDS.tolist())


def test_arrays_have_a_higher_limit_of_fields_than_text(read, monkeypatch):
    monkeypatch.setitem(LIMITS, "values", 10)
    assert read({"X": ROWS, "y": KINDS}).features.shape == (30, 4)
    monkeypatch.setitem(LIMITS, "array values", 100)
    with pytest.raises(SetupError, match="120 or more values"):
        read({"X": ROWS, "y": KINDS})


def test_nothing_is_unpickled(tmp_path):
    class LeavesTrace:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "trace"),)

    np.savez(tmp_path / "mine.npz", X=X, y=Y, objects=np.array([LeavesTrace()] * 3))
    assert read_user_file(tmp_path / "mine.npz", "y").features.shape == (3, 2)
    with pytest.raises(SetupError, match=r"'objects'.*Nothing is unpickled"):
        read_user_file(tmp_path / "mine.npz", "objects")
    assert not (tmp_path / "trace").exists()


def test_matlab_has_sparse_matrices_and_cell_arrays(tmp_path):
    io.savemat(tmp_path / "mine.mat", {"X": sparse.csc_array(np.eye(3)), "y": Y.astype(object), "about": {"a": 1}})
    dataset = read_user_file(tmp_path / "mine.mat", "y")
    assert (dataset.features.tolist(), dataset.classes) == (np.eye(3).tolist(), ("ash", "flint"))


def test_a_matlab_file_of_one_struct_says_how_to_save_its_fields(tmp_path):
    io.savemat(tmp_path / "mine.mat", {"data": {"X": X, "y": Y}})
    with pytest.raises(SetupError, match=r"a struct is not read.*'-struct'"):
        read_user_file(tmp_path / "mine.mat", "y")


def test_matlabs_hdf5_files_are_refused_by_version(tmp_path):
    (tmp_path / "mine.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    with pytest.raises(SetupError, match=r"version 7\.3.*-v7"):
        read_user_file(tmp_path / "mine.mat", "y")


@pytest.fixture
def parquet(tmp_path):
    columns = {
        "count": pd.array([1, None, 3], dtype="Int64"),
        "soil": pd.Categorical(["sand", None, "clay"]),
        "wet": [True, None, False],
        "day": pd.date_range("2024-01-05", periods=3),
        "vector": list(X),
        "ragged": [[1], [1, 2], []],
        "y": Y,
    }
    pd.DataFrame(columns, index=[8, 3, 5]).to_parquet(tmp_path / "mine.parquet")
    return tmp_path / "mine.parquet"


def test_parquet_gives_numbers_categories_and_lists(parquet):
    dataset = read_user_file(parquet, "y", drop=["ragged"])
    assert dataset.columns == ("count", "soil", "wet", "vector 1", "vector 2")
    np.testing.assert_array_equal(dataset.features, np.hstack([[[1, 1, 1], [np.nan] * 3, [3, 0, 0]], X]))
    with pytest.raises(SetupError, match="'ragged' is nested"):
        read_user_file(parquet, "y")


def test_parquet_without_pyarrow_says_what_to_install(parquet, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SetupError, match="pip install pyarrow"):
        read_user_file(parquet, "y")
