"""`Run.model`: new rows are coded as the training rows were, and the answers are the user's own labels."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import io

import smilebench
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.read import read_arrays, read_user_file, rows_like

Y = np.arange(60) % 3
X = (np.random.default_rng(0).normal(size=(60, 4)) + 10 * np.eye(4)[Y]).round(2)
FRAME = pd.DataFrame({"id": range(60), "a": X[:, 0], "soil": ["sand", "clay"] * 30, "b": X[:, 1], "wet": X[:, 3] > 0})


def run_on(dataset):
    return smilebench.evaluate(["knn1"], {"own": dataset}, n_splits=1)


@pytest.mark.parametrize("suffix", ["npz", "mat", "csv"])
def test_integer_labels_of_a_file_come_back_as_integers(tmp_path, suffix):
    np.savez(tmp_path / "t.npz", X=X, y=Y)
    io.savemat(tmp_path / "t.mat", {"X": X, "y": Y})
    pd.DataFrame(X).add_prefix("x").assign(y=Y).to_csv(tmp_path / "t.csv", index=False)
    run = run_on({"path": tmp_path / f"t.{suffix}", "label": "y"})
    model = run.model("own", "knn1")
    assert (model.predict(X).tolist(), model.predict(X).dtype, model.score(X, Y)) == (Y.tolist(), Y.dtype, 1)
    assert run.predictions("own", "knn1")["label"].dtype == Y.dtype


@pytest.mark.parametrize("classes", [[False, True], [2.0, 10.0], ["2", "10"], [1, "b"]])
def test_labels_from_python_come_back_as_they_were(classes):
    y = [classes[code] for code in (Y > 0).tolist()]
    model = run_on((X, y)).model("own", "knn1")
    assert repr(model.predict(X).tolist()) == repr(y)
    assert model.fit(X, y).score(X, y) == 1
    with pytest.raises(smilebench.SetupError, match="y has the class '7', which the dataset lacks"):
        model.fit(X, [7] * 60)


def test_a_stored_model_gives_the_stored_predictions_on_the_files_raw_rows(tmp_path):
    raw = FRAME.assign(a=np.where(np.arange(60) % 4, X[:, 0], -999), b=[f"{b:.2f} kg" for b in X[:, 1]], y=Y)
    raw.to_csv(tmp_path / "t.csv", index=False)
    run_on({"path": tmp_path / "t.csv", "label": "y", "missing": [-999], "drop": ["id"]}).save(tmp_path / "run")
    run = smilebench.load(tmp_path / "run")
    stored = run.predictions("own", "knn1")
    assert list(run.model("own", "knn1").predict(raw.iloc[stored["row"]])) == list(stored["predicted"])


def test_one_new_row_is_read_by_what_the_whole_file_showed(tmp_path):
    (tmp_path / "t.csv").write_text("x;share;soil;doors;y\n1,5;5%;sand;02;a\n1.234;7%;NA;4;b\nNA;9%;clay;2;a\n")
    dataset = read_user_file(tmp_path / "t.csv", "y", categorical=["doors"])
    dataset.save(tmp_path / "t.npz")
    raw = pd.read_csv(tmp_path / "t.csv", sep=";", dtype=str, keep_default_na=False)
    rows = [rows_like(Dataset.load(tmp_path / "t.npz"), raw.iloc[[row]])[0] for row in range(3)]
    np.testing.assert_array_equal(rows, [[1.5, 0.05, 1, 0], [1234, 0.07, np.nan, 1], [np.nan, 0.09, 0, 0]])
    np.testing.assert_array_equal(rows, dataset.features)
    assert rows_like(dataset, [[1.5, 0.05, "Sand", 9]]).tolist() == [[1.5, 0.05, 1, -1]]
    with pytest.raises(smilebench.SetupError, match="'5 kg' has another unit"):
        rows_like(dataset, raw.assign(share="5 kg"))


@pytest.mark.parametrize(
    "rows",
    [
        FRAME,
        FRAME.iloc[:, ::-1].assign(tags=[["x"]] * 60),
        pa.Table.from_pandas(FRAME),
        FRAME.to_numpy(),
        FRAME.drop(columns="id").to_numpy(),
    ],
)
def test_columns_are_found_by_name_or_by_position(rows):
    dataset = read_arrays(FRAME, Y, drop=["id"])
    np.testing.assert_array_equal(rows_like(dataset, rows), dataset.features)


def test_numbered_columns_are_not_mistaken_for_positions(tmp_path):
    np.savetxt(tmp_path / "t.data", np.column_stack([X, Y]), delimiter=",")
    dataset = read_user_file(tmp_path / "t.data", "last", header=False)
    np.testing.assert_array_equal(rows_like(dataset, pd.read_csv(tmp_path / "t.data", header=None)).round(2), X)
    np.testing.assert_array_equal(rows_like(read_arrays(pd.DataFrame(X), Y), pd.DataFrame(X)[[3, 2, 1, 0]]), X)


def test_booleans_stand_for_0_and_1_in_either_direction():
    frame, matrix = pd.DataFrame(X > 0), X > 0
    for trained, new in [(frame, matrix), (matrix, frame)]:
        np.testing.assert_array_equal(rows_like(read_arrays(trained, Y), new), matrix)


def test_an_embedding_may_come_as_a_column_or_as_a_matrix():
    column = pd.DataFrame({"embedding": list(X)})
    for trained, new in [(column, column.assign(y=Y)), (column, X), (X, column)]:
        np.testing.assert_array_equal(rows_like(read_arrays(trained, Y), new), X)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (FRAME.drop(columns="b"), "X lacks the column 'b'"),
        (X[:, :3], "X has 3 columns, but the dataset has 4"),
        (FRAME.assign(b="high"), "row 1, column 'b': 'high' is not a finite number"),
    ],
)
def test_rows_that_do_not_fit_are_refused(rows, message):
    with pytest.raises(smilebench.SetupError, match=message):
        rows_like(read_arrays(FRAME, Y), rows)


def test_a_dataset_stored_without_column_types_gives_a_model(tmp_path):
    raw = FRAME.drop(columns="id").assign(a=np.where(np.arange(60) % 4, X[:, 0], -999), y=Y)
    raw.to_csv(tmp_path / "t.csv", index=False)
    run = run_on({"path": tmp_path / "t.csv", "label": "y", "missing": [-999]})
    expected, path = run.model("own", "knn1").predict(raw), run.folder / run.provenance.datasets[0].file
    data = Dataset.load(path)
    details = {key: getattr(data, key) for key in ("classes", "text_columns", "notes", "warnings", "columns")}
    np.savez(
        path, features=data.features, labels=data.labels, details=json.dumps(details | {"categories": data.categories})
    )
    model = run.model("own", "knn1")
    assert list(model.predict(raw)) == list(map(str, expected))
    assert model.score(raw, expected) == 1


def test_a_dataset_of_format_1_opens_and_takes_its_categories_as_codes(tmp_path):
    np.savez(tmp_path / "t.npz", features=[[1.5, 0], [2.5, 1]], labels=[0, 1], details='[["a", "b"], [1], [], []]')
    dataset = Dataset.load(tmp_path / "t.npz")
    assert (dataset.class_values, dataset.text_columns) == (("a", "b"), (1,))
    assert rows_like(dataset, [[3, 1]]).tolist() == [[3, 1]]
    with pytest.raises(smilebench.SetupError, match="'sand' is not a finite number"):
        rows_like(dataset, [[3, "sand"]])
