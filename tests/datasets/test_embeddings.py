import csv
import json
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat
from scipy.io.arff import loadarff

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


def texts_and_labels(folder):
    lines = {path.name: path.read_text(encoding="ascii").splitlines() for path in folder.iterdir()}
    if folder.name == "hwu64":
        return lines["seq.in"], lines["label"]
    (only,) = lines.values()
    if folder.name == "trec50":
        return [line.partition(" ")[2] for line in only], [line.partition(" ")[0] for line in only]
    records = list(map(json.loads, only))
    return [record["text"] for record in records], [str(record["cluster"]) for record in records]


@pytest.mark.parametrize(
    ("name", "n_rows", "n_classes"),
    [("hwu64", 8954, 64), ("trec50", 5452, 50), ("tweet89", 2472, 89), ("googlenews_t", 11_109, 152)],
)
def test_each_text_reaches_the_encoder_beside_its_own_label(inside, mirror, encoder, name, n_rows, n_classes):
    X, y = smilebench.load_dataset(name)
    texts, labels = texts_and_labels(mirror / name)
    assert (list(X["1"]), list(y)) == (list(map(len, texts)), labels)
    assert (len(y), built_in_datasets()[name].rows, y.nunique()) == (n_rows, n_rows, n_classes)


def test_plant_texture_is_what_scipy_reads(inside, mirror):
    X, y = smilebench.load_dataset("plant_texture")
    expected = pd.DataFrame(loadarff(next((mirror / "plant_texture").iterdir()))[0])
    assert list(y) == [label.decode() for label in expected.pop("Class")]
    pd.testing.assert_frame_equal(X, expected)
    assert (X.shape, y.nunique()) == ((1599, 64), 100)


def test_without_the_extra_the_message_names_it(inside, mirror, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(SetupError, match=r"Banking77 is text.*pip install '.\[embeddings\]'"):
        smilebench.load_dataset("banking77")


@pytest.mark.parametrize(
    ("name", "features", "label", "shape"),
    [("orl", "X", "Y", (400, 1024, 40)), ("usps", "fea", "gnd", (2007, 256, 10))],
)
def test_images_are_the_matrices_of_their_file(inside, mirror, name, features, label, shape):
    X, y = smilebench.load_dataset(name)
    arrays = loadmat(mirror / name / built_in_datasets()[name].file)
    np.testing.assert_array_equal(X, arrays[features])
    np.testing.assert_array_equal(y.astype(int), arrays[label].ravel())
    assert (*X.shape, y.nunique()) == shape


@pytest.mark.parametrize("name", ["banking77", "clinc150", "orl", "hwu64", "trec50", "tweet89"])
@pytest.mark.parametrize(
    "content",
    [b"", b"<html>Not found</html>", b"[1]", b'{"train": 1}', b'{"text": null, "cluster": 1}', b"MATLAB 5.0" * 30],
)
def test_another_file_is_not_taken_for_the_dataset(tmp_path, name, content):
    (tmp_path / "file").write_bytes(content)
    assert not has_published_values(tmp_path / "file", built_in_datasets()[name].files[0])
