from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smilebench.evaluation.model import checked_labels
from smilebench.evaluation.program import read_predictions
from smilebench.store.records import Fit, Predictions


def graded(tmp_path, content):
    (tmp_path / "predictions.csv").write_bytes(content)
    return checked_labels(read_predictions(tmp_path / "predictions.csv", 2), 2, np.array([0, 1])).tolist()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_scores_equal_their_definitions(pairs):
    predicted, truth = np.array(pairs).T
    right = predicted == truth
    f1 = [2 * right[truth == c].sum() / ((truth == c).sum() + (predicted == c).sum()) for c in {*truth, *predicted}]
    expected = {
        "accuracy": right.mean(),
        "balanced_accuracy": np.mean([right[truth == c].mean() for c in set(truth)]),
        "macro_f1": np.mean(f1),
    }
    if len(set(truth)) == 1:  # a mean over one class would be the accuracy by another name
        expected |= {"balanced_accuracy": np.nan, "macro_f1": np.nan}
    fit = Fit(0, "ok", predictions=Predictions(list(range(len(pairs))), truth.tolist(), predicted.tolist()))
    assert {metric: fit.score(metric) for metric in expected} == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    "content",
    [
        b"label\n1\n0",
        b'"label"\r\n"1"\r\n"0"\r\n\r\n',
        b"\xef\xbb\xbfLabel \n 1.0\n0e0\n",
        "label\n1\n0\n".encode("utf-16"),
    ],
)
def test_predictions_are_read_as_programs_write_them(tmp_path, content):
    assert graded(tmp_path, content) == [1, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "headed label"),
        (b"1\n0\n", "headed label"),
        (b",label\n0,1\n1,0\n", "one column"),
        (b"label\n1\n0,1\n", "Line 3"),
        (b"label\n1\n", "1 predictions for 2 rows"),
        (b"label\n1\n2\n", "Prediction 2 is the unknown label '2'"),
        (b"label\n0.7\n1\n", "unknown label '0.7'"),
        (b"label\nnan\n1\n", "Prediction 1 is NaN"),
    ],
)
def test_bad_predictions_are_named(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        graded(tmp_path, content)


def test_a_file_far_too_large_is_refused_unread_and_removed(tmp_path, monkeypatch):
    path = tmp_path / "predictions.csv"
    with path.open("wb") as file:
        monkeypatch.setattr(Path, "open", lambda *_, **__: pytest.fail("The file was read."))
        file.write(b"label\n1\n0\n")
        file.flush()
        with pytest.raises(pytest.fail.Exception):  # the guard meets the way that a file is read
            read_predictions(path, 2)
        file.write(b"1\n" * 99_998)
    with pytest.raises(ValueError, match="200,006 bytes, far too many for 2 rows"):
        read_predictions(path, 2)
    assert not path.exists()
