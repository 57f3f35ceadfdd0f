"""NumPy archives, MATLAB files and Parquet."""

import os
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
    def read(arrays, **options):
        path = tmp_path / f"mine.{request.param}"
        if request.param == "npz":
            np.savez_compressed(path, **arrays)
        else:
            io.savemat(path, arrays, do_compression=True)
        return read_user_file(path, "y", **options)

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
        ({"X": X.T, "y": Y}, r"`features`.*X \(2, 3\)"),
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
    monkeypatch.setitem(LIMITS, "bytes", 5000)
    with pytest.raises(SetupError, match="unpacked bytes exceed"):
        read({"X": np.zeros((3, 1000)), "y": Y})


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
    pytest.importorskip("pyarrow")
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
