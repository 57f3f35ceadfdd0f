import csv
import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.io import loadmat

import smilebench
from smilebench._errors import SetupError
from smilebench.config.sources import built_in_datasets
from smilebench.datasets.catalogue import has_published_values


@pytest.fixture
def encoder(monkeypatch):
    """Stands in for the library: a text's vector is its length and its number of line breaks."""
    asked = []

    def model(name, revision, device):
        asked.append((name, len(revision)))
        return SimpleNamespace(encode=lambda texts: np.array([[len(text), text.count("\n")] for text in texts]))

    monkeypatch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(SentenceTransformer=model))
    return asked


def test_each_text_of_banking77_is_encoded_once_and_keeps_its_label(inside, mirror, encoder):
    rows = []
    for name in ("train.csv", "test.csv"):
        with (mirror / "banking77" / name).open(encoding="utf-8") as file:
            rows += csv.DictReader(file)
    for _ in range(2):
        X, y = smilebench.load_dataset("banking77")
        assert (list(X["1"]), list(y)) == ([len(row["text"]) for row in rows], [row["category"] for row in rows])
    assert (len(y), y.nunique(), X["2"].any()) == (13_083, 77, True)
    assert encoder == [("sentence-transformers/all-MiniLM-L6-v2", 40)]


def test_clinc150_leaves_out_what_is_out_of_scope(inside, mirror, encoder):
    X, y = smilebench.load_dataset("clinc150")
    last = json.loads((mirror / "clinc150/data_full.json").read_bytes())["test"][-1]
    assert (set(y.value_counts()), y.nunique(), X["1"].iloc[-1], y.iloc[-1]) == ({150}, 150, len(last[0]), last[1])


def test_without_the_extra_the_message_names_it(inside, mirror, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(SetupError, match=r"Banking77 is text.*pip install '.\[embeddings\]'"):
        smilebench.load_dataset("banking77")


def test_orl_is_the_matrices_of_its_file(inside, mirror):
    X, y = smilebench.load_dataset("orl")
    arrays = loadmat(mirror / "orl/ORL.mat")
    np.testing.assert_array_equal(X, arrays["X"])
    np.testing.assert_array_equal(y.astype(int), arrays["Y"].ravel())


@pytest.mark.parametrize("name", ["banking77", "clinc150", "orl"])
@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>", b"[1]", b'{"train": 1}', b"MATLAB 5.0" * 30])
def test_another_file_is_not_taken_for_the_dataset(tmp_path, name, content):
    (tmp_path / "file").write_bytes(content)
    assert not has_published_values(tmp_path / "file", built_in_datasets()[name].files[0])
